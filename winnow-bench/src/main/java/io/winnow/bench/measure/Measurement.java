package io.winnow.bench.measure;

import io.winnow.Work;
import io.winnow.bench.data.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * One pass of a workload's queries, on one thread.
 *
 * @param worstGroupRecall the mean recall of the filter value that did worst
 * @param plan the plan that answered most queries, if the library says
 */
public record Measurement(
        int window,
        int queries,
        double recall,
        double worstGroupRecall,
        double meanMicros,
        double p99Micros,
        double distances,
        double predicateCalls,
        String plan) {
    /** A slow pass ends after this long, but not before the least number of queries. */
    private static final long PASS_NANOS = 700_000_000L;

    private static final int MIN_QUERIES = 100;

    public static Measurement of(Workload workload, Searcher searcher, int window) {
        long[][] answers = new long[workload.size()][];
        long[] nanos = new long[workload.size()];
        List<Work> works = new ArrayList<>();
        int count = 0;
        for (long total = 0; count < nanos.length && (total < PASS_NANOS || count < MIN_QUERIES); count++) {
            long start = System.nanoTime();
            answers[count] = searcher.search(workload.query(count), workload.group(count), window);
            nanos[count] = System.nanoTime() - start;
            total += nanos[count];
            Optional.ofNullable(searcher.lastWork()).ifPresent(works::add);
        }
        Map<Integer, DoubleSummaryStatistics> groups = new HashMap<>();
        var all = new DoubleSummaryStatistics();
        for (int i = 0; i < count; i++) {
            double recall =
                    workload.expected(i) == 0 ? 1 : (double) workload.correct(i, answers[i]) / workload.expected(i);
            all.accept(recall);
            groups.computeIfAbsent(workload.group(i), _ -> new DoubleSummaryStatistics())
                    .accept(recall);
        }
        Latencies latencies = Latencies.ofNanos(Arrays.stream(nanos, 0, count));
        return new Measurement(
                window,
                count,
                all.getAverage(),
                groups.values().stream()
                        .mapToDouble(DoubleSummaryStatistics::getAverage)
                        .min()
                        .orElseThrow(),
                latencies.meanMicros(),
                latencies.p99Micros(),
                works.stream().mapToLong(Work::distances).average().orElse(0),
                works.stream().mapToLong(Work::predicateCalls).average().orElse(0),
                works.stream().collect(Collectors.groupingBy(Work::plan, Collectors.counting())).entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(most -> most.getKey().name().toLowerCase(Locale.ROOT))
                        .orElse(""));
    }

    /** Returns whether the pass ran out of time. It was then long enough to need no warming up. */
    boolean isLong() {
        return 1000 * meanMicros * queries > 2 * PASS_NANOS;
    }

    /** Repeats passes for a while, and returns the one with the median mean latency of the later half. */
    public static Measurement steady(Workload workload, Searcher searcher, int window) {
        List<Measurement> passes = new ArrayList<>();
        long start = System.nanoTime();
        while (passes.size() < 3 || (passes.size() < 40 && System.nanoTime() - start < PASS_NANOS)) {
            passes.add(of(workload, searcher, window));
        }
        List<Measurement> warm = new ArrayList<>(passes.subList(passes.size() / 2, passes.size()));
        warm.sort(Comparator.comparingDouble(Measurement::meanMicros));
        return warm.get(warm.size() / 2);
    }
}
