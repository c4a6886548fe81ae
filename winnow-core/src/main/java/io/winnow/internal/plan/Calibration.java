package io.winnow.internal.plan;

import io.winnow.Limits;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.List;

/** What each plan needs on this index for each recall, as {@link Calibrator} measured it. Immutable. */
public final class Calibration {
    /** The k that was measured. A smaller one gets the same effort, and a larger one that of the same depth. */
    static final int K = 10;

    /** Below this many vectors a scan is about as fast as any plan, so nothing is measured. */
    public static final int MIN_VECTORS = 2048;

    /** The lengths of walk at which distances per hop are measured. */
    static final int SHORT_WALK = 16;

    static final int LONG_WALK = 256;

    /** Generous efforts, for forced plans on an index that is too small to measure. */
    public static final Calibration NONE = new Calibration(
            0,
            false,
            new Needs(
                    Curves.constant(Collector.MAX_ERROR_BOUND),
                    Curves.constant(0),
                    Curves.constant(20 * K),
                    Curves.constant(1),
                    Curves.constant(1)),
            new Usual(
                    Curves.constant(K), Curves.constant(20 * K), Curves.constant(20 * K), Curves.constant(1), 16, 16));

    /**
     * The efforts that reach each recall.
     *
     * @param errorBounds by how many standard errors the search codes may overstate a distance
     * @param slacks how far past its cutoff the walk goes; see {@link GraphPlan}
     * @param windows how many matches the walk gathers, if it goes by their number alone
     * @param reaches the cells plan's reach; see {@link CellBounds}
     * @param reachesApart the reach for a clustered filter, whose matches lie away from the query
     */
    record Needs(Curves errorBounds, Curves slacks, Curves windows, Curves reaches, Curves reachesApart) {
        /** Returns efforts that are enough for the queries of both. */
        Needs max(Needs other) {
            return new Needs(
                    errorBounds.max(other.errorBounds),
                    slacks.max(other.slacks),
                    windows.max(other.windows),
                    reaches.max(other.reaches),
                    reachesApart.max(other.reachesApart));
        }
    }

    /**
     * The work that a usual query does at those efforts, which the planner prices.
     *
     * @param reranks how many matches must be reranked
     * @param gathered how many matches the walk gathers
     * @param windows how many it would have to gather for the recall, which is fewer, as the slack is for all families
     * @param shares the share of all slots that the cells plan probes
     * @param perHopOfShortWalk the distances computed for each hop
     */
    record Usual(
            Curves reranks,
            Curves gathered,
            Curves windows,
            Curves shares,
            float perHopOfShortWalk,
            float perHopOfLongWalk) {}

    private final int basis;
    private final boolean coversGraph;
    final Needs needs;
    final Usual usual;

    Calibration(int basis, boolean coversGraph, Needs needs, Usual usual) {
        this.basis = basis;
        this.coversGraph = coversGraph;
        this.needs = needs;
        this.usual = usual;
    }

    /** Returns how many vectors there were when it was measured, or 0 if it was not. */
    public int basis() {
        return basis;
    }

    /** Returns false if too few vectors were linked to measure the graph, so that the planner does not use it. */
    public boolean coversGraph() {
        return coversGraph;
    }

    /** Estimates the distances that a walk of this many hops computes. Longer walks meet more visited nodes. */
    double distancesOfWalk(double hops) {
        double along = Math.clamp(Math.log(hops / SHORT_WALK) / Math.log((double) LONG_WALK / SHORT_WALK), 0, 2);
        return hops * usual.perHopOfShortWalk * Math.pow(usual.perHopOfLongWalk / usual.perHopOfShortWalk, along);
    }

    public void writeTo(Sink sink) {
        sink.putInt(basis);
        sink.putInt(coversGraph ? 1 : 0);
        List.of(needs.errorBounds, needs.slacks, needs.windows, needs.reaches, needs.reachesApart)
                .forEach(curves -> sink.putFloats(curves.values()));
        List.of(usual.reranks, usual.gathered, usual.windows, usual.shares)
                .forEach(curves -> sink.putFloats(curves.values()));
        sink.putInt(Float.floatToIntBits(usual.perHopOfShortWalk));
        sink.putInt(Float.floatToIntBits(usual.perHopOfLongWalk));
    }

    /** Version 1 measured only the index's own vectors, which may be far easier than queries, so it is dropped. */
    public static Calibration readFrom(Source source) {
        int basis = source.getInt("the calibration's size", 0, Limits.MAX_VECTORS);
        if (source.version() < 2) {
            source.getList(6, source::getFloats);
            return NONE;
        }
        return new Calibration(
                basis,
                source.getInt("the calibration's flag", 0, 1) == 1,
                new Needs(
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Curves.readFrom(source)),
                new Usual(
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Curves.readFrom(source),
                        Float.intBitsToFloat(source.getInt()),
                        Float.intBitsToFloat(source.getInt())));
    }
}
