package io.winnow.internal.plan;

import io.winnow.internal.cells.Extents;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.graph.Walk;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** One query of a calibration: its true neighbours at each level, and the least effort that finds each of them. */
final class Trial {
    /** The levels at which the graph is measured. Deeper ones need no more slack. */
    static final int GRAPH_LEVELS = 4;

    private static final int MAX_HOPS = 4000;

    final float[] query;

    /** The query's own slot, which is left out, or {@link Graph#NONE}. */
    final int own;

    /** The nearest at each level, {@link Packed}. After the levels comes the filter that passes regions. */
    final List<long[]> truths = new ArrayList<>();

    final IntList reranks = new IntList();
    final List<float[]> errorBounds = new ArrayList<>();
    final List<float[]> reaches = new ArrayList<>();
    final List<WalkRecord> walks = new ArrayList<>();

    /** The greatest bound of a cell that is probed, by level. */
    final List<Float> limits = new ArrayList<>();

    float[] bases = {};
    float[] slopes = {};
    float perHopOfShortWalk = 1;
    float perHopOfLongWalk = 1;

    /** The true neighbours' distances on the search codes, by level. */
    private final List<float[]> coded = new ArrayList<>();

    Trial(float[] query, int own) {
        this.query = query;
        this.own = own;
    }

    /** Returns the deepest level that a slot is on: each has a random quarter of the last. */
    static int levelOf(int slot) {
        long mixed = (slot + 1) * 0x9E37_79B9_7F4A_7C15L;
        return Long.numberOfLeadingZeros((mixed ^ mixed >>> 31) * 0xBF58_476D_1CE4_E5B9L) / 2;
    }

    /** Takes the next level's nearest, which may include the query's own slot. */
    void addTruth(long[] nearest, int reranked) {
        truths.add(Arrays.stream(nearest)
                .filter(entry -> Packed.slot(entry) != own)
                .limit(Calibration.K)
                .toArray());
        reranks.add(reranked);
    }

    /** Returns the distance of a level's last true neighbour. */
    float radius(int level) {
        long[] truth = truths.get(level);
        return truth.length == 0 ? Float.NEGATIVE_INFINITY : Packed.distance(truth[truth.length - 1]);
    }

    /**
     * Records the error bound that each neighbour needs: by how many standard errors its code puts it past the last
     * neighbour.
     */
    void measureCodes(CodeScorer scorer) {
        scorer.setQuery(query);
        for (int level = 0; level < truths.size(); level++) {
            int[] slots =
                    Arrays.stream(truths.get(level)).mapToInt(Packed::slot).toArray();
            float[] distances = new float[slots.length];
            scorer.score(slots, slots.length, distances);
            float[] needs = new float[slots.length];
            for (int i = 0; i < slots.length; i++) {
                float past = distances[i] - radius(level);
                needs[i] = past > 0
                        ? Math.min(past / scorer.errorAt(slots[i], distances[i]), Collector.MAX_ERROR_BOUND)
                        : 0;
            }
            coded.add(distances);
            errorBounds.add(needs);
        }
    }

    /** A neighbour is found if its cell's bound is within the limit that the last neighbour sets. */
    void measureCells(CellBounds bounds, Extents extents) {
        bounds.setQuery(query);
        bases = bounds.bases.clone();
        slopes = bounds.slopes.clone();
        for (int level = 0; level < truths.size(); level++) {
            long[] truth = truths.get(level);
            float[] needs = new float[truth.length];
            float limit = bounds.limitFor(radius(level));
            for (int i = 0; i < truth.length; i++) {
                int cell = extents.cellOf(Packed.slot(truth[i]));
                boolean isCertain = cell == bases.length || bases[cell] <= limit;
                needs[i] = isCertain ? 0 : Math.min((bases[cell] - limit) / slopes[cell], CellsPlan.FULL_REACH);
            }
            reaches.add(needs);
            limits.add(limit);
        }
    }

    /** Walks until every level's neighbours are found. The walk's scorer has the query from {@link #measureCodes}. */
    void measureGraph(Walk walk, Layout layout, CellBounds bounds, SlotSet live) {
        Graph graph = layout.graph();
        for (int level = 0; level < Math.min(GRAPH_LEVELS, truths.size() - 1); level++) {
            walks.add(new WalkRecord(coded.get(level)));
            for (int i = 0; i < truths.get(level).length; i++) {
                if (!graph.contains(Packed.slot(truths.get(level)[i]))) {
                    // Searches score the vectors that are not linked yet, whatever the effort.
                    walks.get(level).find(i, 0, 0);
                }
            }
        }
        var scale = new SlackScale(layout.settings().metric());
        walk.start(node -> {
            if (walk.hops() == 0) {
                scale.enterAt(Packed.distance(node));
            }
            int deepest = live.contains(Packed.slot(node)) ? levelOf(Packed.slot(node)) : -1;
            for (int level = 0; level < walks.size(); level++) {
                walks.get(level).visit(node, deepest >= level, scale);
            }
            return Float.POSITIVE_INFINITY;
        });
        walk.expandSingly();
        int entry = graph.entry(Packed.slot(bounds.nearCell(query)));
        if (own != Graph.NONE && own != entry) {
            walk.avoid(own);
        }
        walk.enter(entry);
        walk.advance(Calibration.SHORT_WALK);
        perHopOfShortWalk = (walk.distances() + 1f) / (walk.hops() + 1);
        boolean isExhausted = walk.advance(Calibration.LONG_WALK - Calibration.SHORT_WALK);
        perHopOfLongWalk = (walk.distances() + 1f) / (walk.hops() + 1);
        while (!isExhausted && walk.hops() < MAX_HOPS && !walks.stream().allMatch(record -> record.missing() == 0)) {
            isExhausted = walk.advance(64);
        }
    }
}
