package io.winnow.bench.measure;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/** Times contenders in turns on the same queries, by this thread's processor time, so that noise hits them alike. */
public final class InTurns {
    private static final int MIN_PASSES = 3;
    private static final long MIN_NANOS = 3_000_000_000L;

    private InTurns() {}

    /** Returns each contender's mean microseconds a query in its best pass. A contender is given a query's number. */
    public static double[] micros(int queries, List<IntFunction<?>> contenders) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        double[] best = new double[contenders.size()];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
        long end = threads.getCurrentThreadCpuTime() + MIN_NANOS;
        for (int pass = 0; pass < MIN_PASSES || threads.getCurrentThreadCpuTime() < end; pass++) {
            for (int i = 0; i < best.length; i++) {
                long start = threads.getCurrentThreadCpuTime();
                for (int query = 0; query < queries; query++) {
                    Objects.requireNonNull(contenders.get(i).apply(query));
                }
                best[i] = Math.min(best[i], (threads.getCurrentThreadCpuTime() - start) / 1e3 / queries);
            }
        }
        return best;
    }
}
