package io.winnow.internal.graph;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.storage.CodeScorer;
import java.util.Arrays;

/**
 * Chooses a node's edges by Vamana's RobustPrune (Subramanya et al., DiskANN, NeurIPS 2019), for one thread. A
 * candidate is <em>occluded</em> by a chosen neighbour that is nearer to it than the node is.
 *
 * <p>The paper builds the whole graph twice, first with an alpha of 1. Here both passes are within each pruning: the
 * first takes what nothing occludes, and the second what nothing occludes by a factor of alpha.
 */
final class Pruner {
    /** Copies of a node lead nowhere new, and would occlude every other edge. The ring reaches them all. */
    private static final int MAX_COPIES = 2;

    private static final float CHOSEN = -1;

    private final CodeScorer scorer;
    private final float alpha;
    private final LongList candidates = new LongList();
    private int[] slots = new int[0];
    private int[] places = new int[0];
    private float[] distances = new float[0];
    private float[] occlusion = new float[0];

    Pruner(CodeScorer scorer, float alpha) {
        this.scorer = scorer;
        this.alpha = alpha;
    }

    /** Chooses at most {@code most} of a node's candidates, moves them to the front and returns their number. */
    int prune(int node, int[] neighbours, int count, int most) {
        reserve(count);
        float toItself = rank(node, neighbours, count);
        int chosen = 0;
        int first = 0;
        for (; first < candidates.size() && Packed.distance(candidates.get(first)) <= toItself; first++) {
            if (chosen < Math.min(most, MAX_COPIES)) {
                neighbours[chosen++] = Packed.slot(candidates.get(first));
            }
        }
        Arrays.fill(occlusion, 0, candidates.size(), 0);
        for (int i = first; i < candidates.size() && chosen < most; i++) {
            if (occlusion[i] < 1) {
                occlusion[i] = CHOSEN;
                neighbours[chosen++] = Packed.slot(candidates.get(i));
                occludeAfter(i);
            }
        }
        return secondRound(first, neighbours, chosen, most);
    }

    private void reserve(int count) {
        if (slots.length <= count) {
            slots = new int[2 * count + 1];
            places = new int[slots.length];
            distances = new float[slots.length];
            occlusion = new float[slots.length];
        }
    }

    /** Returns the nearest of some candidates that a node's neighbours neither include nor occlude, or else none. */
    int substitute(int node, IntList offered, IntList neighbours) {
        reserve(Math.max(offered.size(), neighbours.size()));
        rank(node, offered.array(), offered.size());
        System.arraycopy(neighbours.array(), 0, slots, 0, neighbours.size());
        for (int i = 0; i < candidates.size(); i++) {
            int slot = Packed.slot(candidates.get(i));
            if (!isAmongFirst(slot, neighbours.size()) && !isOccluded(candidates.get(i), neighbours.size())) {
                return slot;
            }
        }
        return Graph.NONE;
    }

    private boolean isAmongFirst(int slot, int count) {
        for (int i = 0; i < count; i++) {
            if (slots[i] == slot) {
                return true;
            }
        }
        return false;
    }

    /**
     * The first round stops scoring a candidate once anything occludes it. This one finishes that for the few that it
     * gets to, which spares scoring them all against each chosen neighbour.
     */
    private int secondRound(int first, int[] neighbours, int chosenBefore, int most) {
        int chosen = chosenBefore;
        int nearer = 0;
        for (int i = first; i < candidates.size() && chosen < most; i++) {
            long candidate = candidates.get(i);
            if (occlusion[i] == CHOSEN) {
                slots[nearer++] = Packed.slot(candidate);
            } else if (occlusion[i] < alpha && !isOccluded(candidate, nearer)) {
                slots[nearer++] = Packed.slot(candidate);
                neighbours[chosen++] = Packed.slot(candidate);
            }
        }
        return chosen;
    }

    private boolean isOccluded(long candidate, int nearer) {
        scorer.setQuery(Packed.slot(candidate));
        scorer.scoreCached(slots, nearer, distances);
        for (int j = 0; j < nearer; j++) {
            if (Packed.distance(candidate) >= alpha * Math.abs(distances[j])) {
                return true;
            }
        }
        return false;
    }

    /** Sorts the distinct candidates by distance, and returns the node's distance to itself, which coding may blur. */
    private float rank(int node, int[] neighbours, int count) {
        System.arraycopy(neighbours, 0, slots, 0, count);
        slots[count] = node;
        scorer.setQuery(node);
        scorer.score(slots, count + 1, distances);
        candidates.clear();
        for (int i = 0; i < count; i++) {
            if (slots[i] != node) {
                candidates.add(Packed.of(distances[i], slots[i]));
            }
        }
        candidates.sort();
        long[] sorted = candidates.array();
        int distinct = 0;
        for (int i = 0; i < candidates.size(); i++) {
            if (i == 0 || sorted[i] != sorted[distinct - 1]) {
                sorted[distinct++] = sorted[i];
            }
        }
        candidates.resize(distinct);
        return distances[count];
    }

    private void occludeAfter(int chosen) {
        int count = 0;
        for (int i = chosen + 1; i < candidates.size(); i++) {
            places[count] = i;
            slots[count] = Packed.slot(candidates.get(i));
            count += occlusion[i] < 1 ? 1 : 0;
        }
        scorer.setQuery(Packed.slot(candidates.get(chosen)));
        scorer.scoreCached(slots, count, distances);
        for (int j = 0; j < count; j++) {
            int i = places[j];
            occlusion[i] = Math.max(occlusion[i], Packed.distance(candidates.get(i)) / Math.abs(distances[j]));
        }
    }
}
