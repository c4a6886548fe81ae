package io.winnow.internal.graph;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.TopK;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;

/** Finds the nodes that a new one may get edges to: those that a walk towards it expands. For one thread. */
final class CandidateSearch implements Walk.Visitor {
    /**
     * Among many near-copies, a window fills up with them and holds no node that leads elsewhere. So the walk goes on
     * to nodes that are up to this share farther. Compared with 0.1, this makes linking GloVe half as costly again, and
     * saves its searches a seventh of their distances.
     */
    private static final float SLACK = 0.2f;

    /**
     * If a walk meets fewer new nodes for each hop than this, it stayed within a few tight groups, such as the chunks
     * of some documents. It then takes more candidates. Without those, a graph that grew by documents of 150 chunks
     * needed seven times the distances.
     */
    private static final int NEW_NODES_PER_HOP = 10;

    private static final int NEAREST = 10;
    private static final int MAX_WINDOWS = 4;

    private final CodeScorer scorer;
    private final Walk walk;
    private final int window;
    private final TopK inWindow = new TopK();
    private final TopK nearest = new TopK();
    private final IntList found = new IntList();
    private SlotSet live = SlotSet.empty(0);

    CandidateSearch(Graph graph, CodeScorer scorer, int window) {
        this.scorer = scorer;
        this.walk = new Walk(graph, scorer);
        this.window = window;
    }

    /** Returns the live candidates for a slot, some perhaps twice, in a list that the next call overwrites. */
    IntList find(int slot, int entry, SlotSet liveNow) {
        live = liveNow;
        found.clear();
        inWindow.reset(window);
        nearest.reset(Math.min(NEAREST, window));
        scorer.setQuery(slot);
        walk.start(this);
        walk.enter(entry);
        walk.advance(Integer.MAX_VALUE);
        if (walk.distances() < NEW_NODES_PER_HOP * walk.hops()) {
            addSampleOfScored();
        }
        return found;
    }

    /** The nodes that were scored but not expanded lie in other groups nearby, and give the edges that lead there. */
    private void addSampleOfScored() {
        IntList scored = walk.scored();
        int step = Math.max(1, scored.size() / (2 * window));
        for (int i = 0; i < scored.size(); i += step) {
            if (live.contains(scored.get(i))) {
                found.add(scored.get(i));
            }
        }
    }

    @Override
    public float visit(long node) {
        if (live.contains(Packed.slot(node))) {
            found.add(Packed.slot(node));
            inWindow.offer(node);
            nearest.offer(node);
        }
        if (!inWindow.isFull()) {
            return Float.POSITIVE_INFINITY;
        }
        // Ties are left out, or a walk among copies would visit them all.
        float slack = found.size() < MAX_WINDOWS * window ? SLACK * Math.abs(nearest.worst()) : 0;
        return Math.nextDown(Math.max(inWindow.worst(), nearest.worst() + slack));
    }
}
