package io.winnow.bench.features;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;

/**
 * What one turn of a job takes once it is compiled.
 *
 * @param heapBytes what the calling thread allocates
 * @param results how many the first turn gave
 */
public record Timing(double micros, double heapBytes, int results) {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static final long SPELL_NANOS = 10_000_000;

    /** A JVM compiles in steps, so a job is steady only once for this long it has neither gained nor been compiled. */
    private static final long STEADY_NANOS = 80_000_000;

    private static final long MAX_NANOS = 2_500_000_000L;

    /** Runs a job for a while, and times nothing. */
    public static void rehearse(Job job, Duration time) throws IOException {
        long start = System.nanoTime();
        for (int turn = 0; System.nanoTime() - start < time.toNanos(); turn++) {
            job.run(turn);
        }
    }

    /** Times one turn of a job that nothing can warm, as it starts a process. */
    public static Timing once(Job job) throws IOException {
        long start = System.nanoTime();
        int results = job.run(0);
        return new Timing((System.nanoTime() - start) / 1e3, 0, results);
    }

    /** Runs a job in short spells until it gets no faster, and returns the best spell's mean. */
    public static Timing of(Job job, Compilers compilers) throws IOException {
        long start = System.nanoTime();
        int results = job.run(0);
        var best = new Timing(Double.POSITIVE_INFINITY, 0, results);
        long lastGain = System.nanoTime();
        for (int turn = 1, turns = 1; ; ) {
            long allocated = THREADS.getCurrentThreadAllocatedBytes();
            long compiling = compilers.busyNanos();
            long before = System.nanoTime();
            job.run(turn, turns);
            long now = System.nanoTime();
            allocated = THREADS.getCurrentThreadAllocatedBytes() - allocated;
            turn += turns;
            if (now - before < SPELL_NANOS / 2) {
                turns = (int) Math.min(4L * turns, turns * SPELL_NANOS / (now - before));
                continue;
            }
            double micros = (now - before) / 1e3 / turns;
            boolean wasCompiled = compilers.busyNanos() - compiling > (now - before) / 2;
            lastGain = wasCompiled || micros < 0.95 * best.micros ? now : lastGain;
            best = micros < best.micros ? new Timing(micros, (double) allocated / turns, results) : best;
            boolean isLong = now - before > 3 * STEADY_NANOS && !wasCompiled;
            if (now - lastGain > STEADY_NANOS || now - start > MAX_NANOS || isLong) {
                return best;
            }
        }
    }
}
