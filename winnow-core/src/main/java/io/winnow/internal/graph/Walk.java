package io.winnow.internal.graph;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.Tournament;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.storage.CodeScorer;
import java.lang.foreign.MemorySegment;

/**
 * The best-first search of a graph (Subramanya et al., DiskANN, NeurIPS 2019), for one thread at a time. It expands the
 * nearest candidate until that is past a limit, which a {@link Visitor} sets. The walk has then <em>settled</em>.
 * Unlike the paper's bounded list, it never drops a candidate, so it can go on if the limit is raised.
 */
public final class Walk {
    /** Decides what a walk's nodes are worth, and so when it stops. */
    public interface Visitor {
        /** Takes a node that is being expanded, {@link Packed}, and returns the farthest distance still to expand. */
        float visit(long node);
    }

    /**
     * The most nodes that are expanded at once, so that their cache misses overlap. On three sets of about 50,000
     * vectors, eight were 9 to 19 % faster than one, for up to 3 % more distances. Sixteen gained nothing more.
     */
    private static final int BEAM = 8;

    private final Graph graph;
    private final CodeScorer scorer;
    private final long[] visited;
    private final Tournament candidates = new Tournament();

    /** The slot of each candidate, by its place. */
    private final IntList slots = new IntList();

    private final int[] expanding = new int[BEAM];
    private final int[] batch;
    private final float[] distances;
    private Visitor visitor = _ -> 0;
    private int beam;

    /** The walk has settled when no candidate is less than this. */
    private long bound;

    private int hops;

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    /** The scorer's query is set by the caller, before each start. */
    public Walk(Graph graph, CodeScorer scorer) {
        this.graph = graph;
        this.scorer = scorer;
        this.visited = new long[Math.ceilDiv(graph.edges().capacity(), Long.SIZE)];
        this.batch = new int[BEAM * graph.degree() + 1];
        this.distances = new float[batch.length];
    }

    /** Forgets the last walk. */
    public void start(Visitor newVisitor) {
        for (int i = 0; i < slots.size(); i++) {
            visited[slots.get(i) >>> 6] = 0;
        }
        slots.clear();
        candidates.clear();
        visitor = newVisitor;
        setLimit(Float.POSITIVE_INFINITY);
        hops = 0;
        beam = BEAM;
    }

    /** Makes room, in a walk that has just started, for the candidates of this many hops. */
    public void reserve(int mostHops) {
        int most =
                (int) Math.min((long) mostHops * graph.degree(), graph.edges().capacity());
        slots.reserve(most);
        candidates.reserve(most);
    }

    /** Lets the walk go on with another visitor, under a new limit. */
    public void resume(Visitor newVisitor, float limit) {
        visitor = newVisitor;
        setLimit(limit);
    }

    /** Makes this walk expand nodes strictly best first, so that it is a prefix of every longer one. */
    public void expandSingly() {
        beam = 1;
    }

    /** Adds the node to start from, if there is one. */
    public void enter(int slot) {
        if (slot != Graph.NONE) {
            visited[slot >>> 6] |= 1L << slot;
            batch[0] = slot;
            consider(1);
        }
    }

    /** Makes the walk pass a node by, as if it were not in the graph. */
    public void avoid(int slot) {
        enter(slot);
        candidates.remove(slots.size() - 1);
    }

    /** Sets the farthest distance to expand, until the visitor next does. */
    public void setLimit(float distance) {
        bound = Packed.of(distance, Integer.MAX_VALUE);
    }

    public boolean hasSettled() {
        return candidates.top() >= bound;
    }

    /** Expands about this many nodes, and returns whether the walk has settled. */
    public boolean advance(int steps) {
        for (long end = (long) hops + steps; hops < end && !hasSettled(); ) {
            int nodes = 0;
            // On the way in, each hop finds a better node than any that waits, so the beam opens gradually.
            for (int most = Math.clamp(hops, 1, beam); nodes < most && !hasSettled(); hops++) {
                expanding[nodes++] = visitBest();
            }
            touched += graph.edges().touch(expanding, nodes);
            consider(gather(nodes));
        }
        return hasSettled();
    }

    private int visitBest() {
        long top = candidates.top();
        int slot = slots.get(Packed.slot(top));
        candidates.remove(Packed.slot(top));
        setLimit(visitor.visit(Packed.of(Packed.distance(top), slot)));
        return slot;
    }

    /** Collects the unvisited neighbours. Whether one is visited is a coin toss, so no branch depends on it. */
    private int gather(int nodes) {
        Rows edges = graph.edges();
        MemorySegment memory = edges.memory();
        int count = 0;
        for (int node = 0; node < nodes; node++) {
            long row = (long) expanding[node] * edges.stride();
            for (int i = 0, degree = graph.degree(); i < degree; i++) {
                int neighbour = memory.get(Rows.INT, row + 4L * i) - 1;
                if (neighbour < 0) {
                    break;
                }
                long word = visited[neighbour >>> 6];
                visited[neighbour >>> 6] = word | 1L << neighbour;
                batch[count] = neighbour;
                count += (int) (~word >>> neighbour) & 1;
            }
        }
        return count;
    }

    private void consider(int count) {
        slots.addAll(batch, 0, count);
        scorer.score(batch, count, distances);
        candidates.addAll(distances, count);
    }

    /** Returns the slots of a block that the walk has scored. */
    public long visitedIn(int block) {
        return visited[block];
    }

    /** Returns every slot that the walk has scored. */
    IntList scored() {
        return slots;
    }

    public int hops() {
        return hops;
    }

    public int distances() {
        return slots.size();
    }
}
