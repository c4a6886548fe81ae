package io.winnow.internal.plan;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.Tournament;
import io.winnow.internal.slots.SlotSet;

/**
 * An inverted-file search (Jegou, Douze and Schmid, PAMI 2011). In place of a fixed number of cells, it probes them in
 * the order of their {@linkplain CellBounds bounds}, until the next bound is past the k-th best match. In each cell it
 * tests the filter first, and scores only what passes.
 */
final class CellsPlan {
    /** Enough to bring any point of any cell within its bound. */
    static final float FULL_REACH = 1e4f;

    /**
     * A filter counts as clustered if it passes this many times more often in its matches' cells than overall. On two
     * sets of embeddings, the longer reach gave such filters 0.1 % more recall for up to 4 % more distances. The work for
     * random filters stayed the same.
     */
    private static final double CLUSTERING = 2;

    /** Matches are scored, which tightens the bound, once this many have gathered. */
    private static final int WORTH_SCORING = 24;

    private final Layout layout;
    private final CellBounds bounds;
    private final MatchesByCell listed;
    private final Tournament queue = new Tournament();
    private final IntList probed = new IntList();

    /** The next cells, {@link Packed} with their bounds. The filter's data for them loads together. */
    private final long[] ahead = new long[8];

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    /** The filter's matches are listed once testing this many slots has cost as much. */
    private double slotsBeforeListing;

    private boolean isListed;
    private long probedSlots;
    private long passed;

    /** The sum, over matches, of the pass rate among the rest of the match's cell. */
    private double localRates;

    CellsPlan(Layout layout, CellBounds bounds) {
        this.layout = layout;
        this.bounds = bounds;
        this.listed = new MatchesByCell(layout);
    }

    void run(SearchContext search, Effort effort, Costs costs) {
        search.startCollector(effort.errorBoundAt(costs.passRate()));
        bounds.setQuery(search.query);
        search.distances += bounds.scored();
        probed.clear();
        slotsBeforeListing = costs.slotsBeforeListing();
        isListed = false;
        probedSlots = 0;
        passed = 0;
        localRates = 0;
        probe(search, layout.partition().outlierCell());
        double reach = Math.min(effort.reachAt(costs.passRate()), FULL_REACH);
        // The estimated pass rate set the reach. The rate that the cells showed may call for more.
        for (double done = -1; reach > done + 0.005; reach = Math.min(observedReach(effort), FULL_REACH)) {
            enqueue((float) reach);
            do {
                probeInOrder(search);
                // That may raise the cutoff, and bring more cells within it.
                search.collector.refine();
            } while (Packed.distance(queue.top()) <= limit(search) && !search.deadline.isUp());
            done = reach;
        }
    }

    /** Orders the cells not yet probed. */
    private void enqueue(float reach) {
        queue.clear();
        queue.addAll(bounds.at(reach), bounds.slopes.length);
        for (int i = 0; i < probed.size(); i++) {
            queue.remove(probed.get(i));
        }
    }

    private float limit(SearchContext search) {
        return bounds.limitFor(search.collector.correctedCutoff());
    }

    private void probeInOrder(SearchContext search) {
        Collector collector = search.collector;
        for (int count; (count = fetchAhead(search, limit(search))) > 0; ) {
            for (int i = 0; i < count; i++) {
                if (Packed.distance(ahead[i]) > limit(search) || search.deadline.isUp()) {
                    putBack(i, count);
                    return;
                }
                probed.add(Packed.slot(ahead[i]));
                probe(search, Packed.slot(ahead[i]));
                if (collector.pending() >= WORTH_SCORING) {
                    collector.flush();
                }
            }
        }
    }

    /** Takes the next cells whose bounds are within a limit, and returns their number. */
    private int fetchAhead(SearchContext search, float limit) {
        int count = 0;
        for (; count < ahead.length && Packed.distance(queue.top()) <= limit; count++) {
            ahead[count] = queue.top();
            queue.remove(Packed.slot(ahead[count]));
        }
        for (int next = 0; next < count && !isListed; next++) {
            int[] runs = layout.extents().runsOf(Packed.slot(ahead[next]));
            for (int i = 0; i < runs.length; i += 2) {
                touched += search.matcher.touch(runs[i], runs[i + 1]);
            }
        }
        return count;
    }

    private void putBack(int from, int to) {
        for (int i = from; i < to; i++) {
            queue.restore(ahead[i]);
        }
    }

    private void probe(SearchContext search, int cell) {
        if (!isListed && probedSlots >= slotsBeforeListing) {
            listed.list(search);
            isListed = true;
        }
        int passing = isListed ? listed.offer(search, cell) : testBlocks(search, cell);
        int size = layout.extents().size(cell);
        probedSlots += size;
        passed += passing;
        localRates += size > 1 ? (double) passing * (passing - 1) / (size - 1) : 0;
    }

    private int testBlocks(SearchContext search, int cell) {
        SlotSet live = search.population.live();
        int[] runs = layout.extents().runsOf(cell);
        int passing = 0;
        for (int i = 0; i < runs.length; i += 2) {
            int lastBlock = (runs[i + 1] - 1) >>> 6;
            long inRun = -1L << runs[i];
            for (int block = runs[i] >>> 6; block < lastBlock; block++) {
                passing += search.offerPassing(block, live.word(block) & inRun);
                inRun = -1;
            }
            passing += search.offerPassing(lastBlock, live.word(lastBlock) & inRun & -1L >>> -runs[i + 1]);
        }
        return passing;
    }

    private double observedReach(Effort effort) {
        if (passed == 0) {
            return 0;
        }
        double overall = (double) passed / probedSlots;
        double local = localRates / (double) passed;
        return local > CLUSTERING * overall ? effort.reachApartAt(local) : effort.reachAt(overall);
    }
}
