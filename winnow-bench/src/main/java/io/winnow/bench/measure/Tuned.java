package io.winnow.bench.measure;

import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.IntPredicate;

/** A contender at the smallest window that reaches a recall, and the windows that were tried on the way. */
public record Tuned(Measurement best, boolean reachesRecall, List<Measurement> tried) {
    public static final double RECALL = 0.99;

    /** Neighbouring windows of the grid differ by this factor. */
    private static final double GRID = 1.05;

    private static final int MAX_WINDOW = 10_240;

    public static Tuned of(Workload workload, Contender contender) {
        return of(workload, contender, RECALL);
    }

    public static Tuned of(Workload workload, Contender contender, double recall) {
        return of(workload, contender, recall, 0);
    }

    /** Starts from the window that an earlier run left in a file, and leaves its own there. */
    public static Tuned remembering(Path file, Workload workload, Contender contender) throws IOException {
        String key = workload.key() + "/" + contender.name();
        Properties windows = Cache.read(file);
        Tuned tuned = of(workload, contender, RECALL, Integer.parseInt(windows.getProperty(key, "0")));
        windows.setProperty(key, String.valueOf(tuned.best.window()));
        Cache.write(file, windows);
        return tuned;
    }

    /** Takes a guess at the window, or 0. */
    private static Tuned of(Workload workload, Contender contender, double recall, int guess) {
        Searcher searcher = contender.prepare().apply(workload.partition());
        List<Measurement> tried = new ArrayList<>();
        IntPredicate reaches = window -> {
            tried.add(Measurement.of(workload, searcher, window));
            return tried.getLast().recall() >= recall - 1e-9;
        };
        // Steps away from a guess start at the grid's, and grow to doubling.
        double step = guess == 0 ? 2 : GRID;
        int low = contender.leastWindow() - 1;
        int high = Math.max(guess, contender.leastWindow());
        for (; !reaches.test(high); step = Math.min(2, step * step)) {
            if (2 * high > MAX_WINDOW) {
                return new Tuned(tried.getLast(), false, tried);
            }
            low = high;
            high = (int) Math.ceil(high * step);
        }
        for (; low < contender.leastWindow() && high > contender.leastWindow(); step = Math.min(2, step * step)) {
            int lower = Math.clamp((long) Math.ceil(high / step), contender.leastWindow(), high - 1);
            if (reaches.test(lower)) {
                high = lower;
            } else {
                low = lower;
            }
        }
        while (high - low > 1 && high > GRID * low) {
            int middle = (low + high) / 2;
            if (reaches.test(middle)) {
                high = middle;
            } else {
                low = middle;
            }
        }
        int chosen = high;
        Measurement best = tried.stream()
                .filter(pass -> pass.window() == chosen && pass.isLong())
                .findAny()
                .orElseGet(() -> Measurement.steady(workload, searcher, chosen));
        System.err.printf(
                Locale.ROOT,
                "%s, %s: window %d, recall %.4f, %.1f us, %.0f distances %s%n",
                workload.key(),
                contender.name(),
                high,
                best.recall(),
                best.meanMicros(),
                best.distances(),
                best.plan());
        return new Tuned(best, true, tried);
    }

    /** Times the chosen window again, and keeps the faster of the two passes. */
    public Tuned again(Workload workload, Contender contender) {
        Measurement pass = Measurement.of(workload, contender.prepare().apply(workload.partition()), best.window());
        return pass.meanMicros() < best.meanMicros() ? new Tuned(pass, reachesRecall, tried) : this;
    }

    /** Returns the mean latency, which is infinite if no window reached the recall. */
    public double micros() {
        return reachesRecall ? best.meanMicros() : Double.POSITIVE_INFINITY;
    }
}
