package io.winnow;

import java.util.Arrays;
import java.util.List;

/**
 * How the rankings of a query's parts are combined. Immutable. Each part is searched to the same depth, and a hit's
 * score is the sum of what each part gives it.
 */
public final class Fusion {
    /** The least number of results that each part is asked for, unless {@link #depth} sets another. */
    public static final int DEFAULT_DEPTH = 40;

    private static final Fusion RECIPROCAL_RANK = new Fusion(true, List.of(), DEFAULT_DEPTH);

    private final boolean isByRank;
    private final List<Double> weights;
    private final int depth;

    private Fusion(boolean isByRank, List<Double> weights, int depth) {
        this.isByRank = isByRank;
        this.weights = weights;
        this.depth = depth;
    }

    /**
     * Reciprocal rank fusion (Cormack, Clarke and Buettcher, SIGIR 2009): a part gives its n-th result {@code weight /
     * (60 + n)}. This is the default, and needs no tuning.
     *
     * @param weights one for each of the query's {@linkplain Query#parts() parts}; with none, each weighs 1
     */
    public static Fusion reciprocalRank(double... weights) {
        return weights.length == 0 ? RECIPROCAL_RANK : new Fusion(true, valid(weights), DEFAULT_DEPTH);
    }

    /**
     * A part gives its best result its weight, its last result 0, and the others what lies between in proportion to
     * their distances or text scores.
     *
     * @param weights one for each of the query's {@linkplain Query#parts() parts}; with none, each weighs 1
     */
    public static Fusion weightedScores(double... weights) {
        return new Fusion(false, valid(weights), DEFAULT_DEPTH);
    }

    private static List<Double> valid(double[] weights) {
        for (double weight : weights) {
            if (!(weight >= 0 && weight <= Limits.MAX_COMPONENT)) {
                throw new IllegalArgumentException(
                        "a weight must be from 0 to " + Limits.MAX_COMPONENT + ", not " + weight);
            }
        }
        return Arrays.stream(weights).boxed().toList();
    }

    /** Returns a copy that asks each part for this many results, or for the query's k if that is more. */
    public Fusion depth(int results) {
        return new Fusion(isByRank, weights, IndexSettings.requireRange("the depth", results, 1, Limits.MAX_K));
    }

    /** Returns whether ranks are fused, and not scores. */
    public boolean isByRank() {
        return isByRank;
    }

    /** Returns the weights, of which there are none if all are 1. */
    public List<Double> weights() {
        return weights;
    }

    /** Returns the least number of results that each part is asked for. */
    public int leastDepth() {
        return depth;
    }

    @Override
    public String toString() {
        return (isByRank ? "reciprocalRank" : "weightedScores") + weights + " to depth " + depth;
    }
}
