package io.winnow.bench.measure;

import java.util.stream.LongStream;

/** How long some calls took. */
public record Latencies(int count, double meanMicros, double p99Micros) {
    public static Latencies ofNanos(LongStream nanos) {
        long[] sorted = nanos.sorted().toArray();
        return new Latencies(
                sorted.length,
                LongStream.of(sorted).average().orElseThrow() / 1000,
                sorted[(int) (0.99 * sorted.length)] / 1000.0);
    }
}
