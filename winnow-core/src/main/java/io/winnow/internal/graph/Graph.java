package io.winnow.internal.graph;

import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The edges of a Vamana graph (Subramanya et al., DiskANN, NeurIPS 2019). Each slot has a fixed row, which holds its
 * neighbours' slots plus one and ends at the first zero.
 *
 * <p>Unlike in the paper, a row's first edge is never pruned, and these edges form one ring through all nodes. So every
 * node can be reached from every other, whatever the data. A node joins the ring after its nearest neighbour, so most
 * of the ring's edges are useful ones. Each cell has an entry of its own, in place of one medoid.
 *
 * <p>Readers take no lock. They may see a row that is half old and half new, but every edge leads to a written vector.
 */
public final class Graph {
    public static final int NONE = -1;

    private final Rows edges;
    private final int degree;

    /** The node at which to enter each cell, plus one. */
    private final int[] entries;

    private volatile int root = NONE;

    /** If changes are tracked, for each row 255 less the place of its first changed edge, or 0 if none has changed. */
    private byte @Nullable [] changes;

    private Graph(Rows edges, int[] entries) {
        this.edges = edges;
        this.degree = edges.stride() / Integer.BYTES;
        this.entries = entries;
    }

    public static Graph empty(int degree, int capacity, int cells, Arena arena) {
        return new Graph(Rows.allocate(arena, degree * Integer.BYTES, capacity), new int[cells]);
    }

    public int degree() {
        return degree;
    }

    Rows edges() {
        return edges;
    }

    /** Returns a node in the cell if it has one, else any node, else {@link #NONE}. */
    public int entry(int cell) {
        int entry = entries[cell];
        return entry == 0 ? root : entry - 1;
    }

    /** Makes a node its cell's entry, unless that has a lower one. A cell's first slot is the nearest to its centre. */
    void offerEntry(int cell, int slot) {
        if (entries[cell] == 0 || slot < entries[cell] - 1) {
            entries[cell] = slot + 1;
        }
        if (root == NONE) {
            root = slot;
        }
    }

    /**
     * Returns how many neighbours pruning leaves in a row. The next few edges to it then cost no pruning. Against leaving
     * an eighth of the row free, this halved the time to link text embeddings, and searches scored as few rows.
     */
    int edgesAfterPruning() {
        int most = degree() - 1;
        return most - most / 4;
    }

    public boolean contains(int slot) {
        return edges.memory().get(Rows.INT, edges.offset(slot)) != 0;
    }

    /** Returns the node after this one on the ring. */
    int next(int slot) {
        return edges.memory().get(Rows.INT, edges.offset(slot)) - 1;
    }

    void setNext(int slot, int next) {
        setEdge(slot, 0, next);
    }

    void setEdge(int slot, int index, int target) {
        edges.memory().set(Rows.INT, edges.offset(slot) + 4L * index, target + 1);
        if (changes != null) {
            changes[slot] = (byte) Math.max(Byte.toUnsignedInt(changes[slot]), Math.max(1, 255 - index));
        }
    }

    /** Notes from now on which edges change, for {@link EdgeChanges}. The graph must stand still. */
    public void trackChanges() {
        changes = new byte[edges.capacity()];
    }

    /** Forgets a row's changes, and returns a place that none of them lies before, or {@link #NONE} if it had none. */
    int takeFirstChange(int slot) {
        int noted = Byte.toUnsignedInt(Objects.requireNonNull(changes)[slot]);
        changes[slot] = 0;
        return noted == 0 ? NONE : 255 - noted;
    }

    /** Copies out a node's edges other than the ring's, and returns their number. */
    public int neighbours(int slot, int[] out) {
        long row = edges.offset(slot);
        int count = 0;
        for (int edge; count + 1 < degree && (edge = edges.memory().get(Rows.INT, row + 4L * (count + 1))) != 0; ) {
            out[count++] = edge - 1;
        }
        return count;
    }

    /** Replaces a node's edges other than the ring's. */
    void setNeighbours(int slot, int[] neighbours, int count) {
        for (int i = 1; i < degree; i++) {
            setEdge(slot, i, i <= count ? neighbours[i - 1] : NONE);
        }
    }

    public long bytes() {
        return edges.bytes() + (long) Integer.BYTES * entries.length + (changes == null ? 0 : changes.length);
    }

    /** Returns a copy that later links leave alone. */
    public Graph copy(Arena arena) {
        var copy = new Graph(Rows.allocate(arena, edges.stride(), edges.capacity()), entries.clone());
        edges.verifyRange(0, edges.capacity());
        MemorySegment.copy(edges.memory(), 0, copy.edges.memory(), 0, (long) edges.stride() * edges.capacity());
        copy.root = root;
        return copy;
    }

    /** Verifies that every edge and entry leads to a node, and that the ring passes through all of them. */
    public void check() {
        int nodes = 0;
        int[] neighbours = new int[degree];
        for (int slot = 0; slot < edges.capacity(); slot++) {
            if (contains(slot)) {
                nodes++;
                requireNode(next(slot));
                for (int i = neighbours(slot, neighbours) - 1; i >= 0; i--) {
                    requireNode(neighbours[i]);
                    Integrity.require(neighbours[i] != slot, "a node of the graph is its own neighbour");
                }
            }
        }
        Integrity.require((root == NONE) == (nodes == 0), "the graph has no entry");
        if (nodes > 0) {
            IntStream.range(0, entries.length).forEach(cell -> requireNode(entry(cell)));
            requireNode(root);
            int steps = 1;
            for (int slot = next(root); slot != root && steps <= nodes; slot = next(slot)) {
                steps++;
            }
            Integrity.require(steps == nodes, "the graph does not reach every node");
        }
    }

    private void requireNode(int slot) {
        Integrity.require(slot >= 0 && slot < edges.capacity() && contains(slot), "an edge of the graph leads nowhere");
    }

    public void writeTo(Sink sink) {
        sink.putInt(root);
        sink.putInts(entries);
        sink.putRows(edges, _ -> true);
    }

    public static Graph readFrom(Source source, int degree, int capacity, int cells) {
        int root = source.getInt("the graph's entry", NONE, capacity - 1);
        int[] entries = source.getInts();
        Integrity.require(
                entries.length == cells && Arrays.stream(entries).allMatch(entry -> entry >= 0 && entry <= capacity),
                "a cell's entry is out of range");
        var graph = new Graph(source.getRows(degree * Integer.BYTES, capacity), entries);
        graph.root = root;
        return graph;
    }
}
