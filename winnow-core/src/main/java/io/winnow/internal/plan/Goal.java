package io.winnow.internal.plan;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What one search must find: the k nearest, the nearest of each of k groups, or all within a radius.
 *
 * @param k for a range, only a guess at the number of results
 * @param radius infinite unless this is a range
 * @param groupOf gives a slot's group, if the results must be of different ones
 * @param nearest how many of the nearest must be found as well, whatever their groups
 */
public record Goal(int k, float radius, @Nullable IntFunction<Object> groupOf, int nearest) {
    public static Goal nearest(int k) {
        return within(Float.POSITIVE_INFINITY, k);
    }

    public static Goal within(float radius, int k) {
        return new Goal(k, radius, null, k);
    }

    /** Returns the least number of results, if this many match. */
    int results() {
        return Math.max(k, nearest);
    }

    boolean isRange() {
        return Float.isFinite(radius);
    }

    /** Returns the k that the effort is looked up for. A k below the calibrated one gets the same effort as that. */
    int depth() {
        return Math.max(results(), Calibration.K);
    }
}
