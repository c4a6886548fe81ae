package io.winnow.internal.plan;

import io.winnow.Plan;
import io.winnow.Work;
import io.winnow.internal.cells.Centroids;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.slots.SlotSet;
import java.util.function.DoubleUnaryOperator;

/**
 * What each plan is expected to cost for one search, in nanoseconds on a typical machine. The amounts of work come from
 * the filter's counts and the index's calibration. The prices here describe hardware, not data.
 *
 * <p>They need only put the plans in the right order. On three sets of vectors, with 0.2 to 100 % passing a range, the
 * plan that they chose took at most 1.15 times as long as the fastest. With twelve filters of other kinds it took at most
 * 1.2 times, but for a filter of four columns, which on one of two indexes took 1.9 times.
 */
final class Costs {
    /** Indexes up to this size stay in the processor's caches. */
    private static final double CACHE_BYTES = 8 << 20;

    /** The price of a row's cache misses when several overlap, and of each further byte. */
    private static final double MISS = 2;

    private static final double MISS_PER_BYTE = 0.12;

    /** The price of a byte of rows that are read in order. */
    private static final double STREAM_PER_BYTE = 0.025;

    /** The price of a hop besides its distances: the heap, the row of edges, and a wait for misses. */
    private static final double HOP = 100;

    private static final double RERANK_PER_DIMENSION = 0.25;
    private static final double CANDIDATE = 4;
    private static final double BLOCK = 2;
    private static final double CELL_RANKED = 1;
    private static final double CELL_PROBED = 40;

    /** Hops from the entry to where the results are. */
    private static final double APPROACH = 4;

    /** The walk hands over when the rest of it looks this much costlier than another plan. */
    private static final double HANDOVER_MARGIN = 1.3;

    private final Calibration calibration;
    private final double passRate;
    private final double matches;
    private final double perHop;
    private final double perWalkDistance;

    private final double slotsBeforeListing;
    private final DoubleUnaryOperator cellsAtRate;
    private final double graph;
    private final double cells;
    private final double scan;

    Costs(Layout layout, SearchContext search, Effort effort, double passRate) {
        SlotSet live = search.population.live();
        Matcher matcher = search.matcher;
        this.calibration = search.population.calibration();
        this.passRate = passRate;
        this.matches = matcher.passRate() * live.size();

        double rowBytes = layout.store().codes().rowBytes();
        double cold = Math.max(0.25, 1 - CACHE_BYTES / (rowBytes * live.size()));
        double cached = layout.store().codes().scoreCost();
        double scattered = cached + cold * (MISS + MISS_PER_BYTE * rowBytes);
        double perMatch = scattered + passRate * (cached + cold * STREAM_PER_BYTE * rowBytes - scattered);

        double testAll = live.blocks() * (BLOCK + matcher.blockCost());
        double list = matcher.listCost();
        double perRerank = 20 + RERANK_PER_DIMENSION * layout.settings().dimension();
        double reranks = Math.min(matches, effort.reranksAt(passRate));
        this.scan = Math.min(list, testAll) + matches * perMatch + reranks * perRerank;

        double listFirst = list + MatchesByCell.cost(matches);
        this.slotsBeforeListing =
                listFirst < effort.shareAt(passRate) * testAll ? 0 : listFirst / testAll * live.blocks() * Long.SIZE;
        Centroids centroids = layout.partition().centroids();
        double fixed = Double.isInfinite(effort.reachAt(passRate))
                ? Double.POSITIVE_INFINITY
                : centroids.count() * (cached + CELL_RANKED) + reranks * perRerank;
        double outliers = (double) layout.extents().size(layout.partition().outlierCell()) / Math.max(1, live.size());
        this.cellsAtRate = rate -> {
            double share = outliers + effort.shareAt(rate);
            return fixed
                    + Math.min(listFirst, share * testAll)
                    + share * centroids.count() * CELL_PROBED
                    + share * rate * live.size() * perMatch;
        };
        this.cells = cellsAtRate.applyAsDouble(passRate);

        this.perHop = HOP + matcher.slotCost();
        this.perWalkDistance = scattered + CANDIDATE;
        double unlinked = (double) search.population.unlinked().size() / Math.max(1, live.size());
        double results = effort.gatheredAt(passRate);
        this.graph = walk(APPROACH + results / passRate)
                + Math.min(reranks, results) * perRerank
                + unlinked * (testAll + matches * scattered);
    }

    private double walk(double hops) {
        return hops * perHop + calibration.distancesOfWalk(hops) * perWalkDistance;
    }

    /** Returns the expected share of live slots that pass, which is never zero. */
    double passRate() {
        return passRate;
    }

    /** Returns how many slots the cells plan should test before it lists the matches instead. */
    double slotsBeforeListing() {
        return slotsBeforeListing;
    }

    Plan cheapest() {
        return graph < Math.min(cells, scan) ? Plan.GRAPH : cheapestButGraph();
    }

    Plan cheapestButGraph() {
        return cells < scan ? Plan.CELLS : Plan.SCAN;
    }

    /** Returns whether a walk has cost a whole scan, or finding its missing results at this rate looks too costly. */
    boolean shouldLeaveGraph(int hops, int distances, double missing, double observedRate) {
        double spent = hops * perHop + distances * perWalkDistance;
        double rest = spent / hops * missing / observedRate;
        // Where the walk finds few matches, the cells plan has further to go as well.
        return spent > scan
                || (rest > HANDOVER_MARGIN * Math.min(cells, scan)
                        && rest > HANDOVER_MARGIN * Math.min(cellsAtRate.applyAsDouble(observedRate), scan));
    }

    Work.Estimates estimates(boolean isMeasured) {
        double unknown = Double.POSITIVE_INFINITY;
        return new Work.Estimates(matches, isMeasured ? graph : unknown, isMeasured ? cells : unknown, scan);
    }
}
