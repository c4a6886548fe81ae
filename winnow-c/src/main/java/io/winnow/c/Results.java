package io.winnow.c;

import io.winnow.Hit;
import io.winnow.Metric;
import java.util.List;

/** An {@code svs_search_results_t}, filled a row at a time. */
final class Results {
    private static final int QUERIES = 16;
    private static final int TOTAL = 24;
    private static final int OFFSETS = 32;
    private static final int INDICES = 40;
    private static final int DISTANCES = 48;
    private static final int OFFSETS_CAPACITY = 56;
    private static final int RESULTS_CAPACITY = 64;
    private static final int OWNS_BUFFERS = 72;

    private final long struct;
    private final int queries;
    private final Metric metric;
    private long rows;
    private long total;

    Results(long struct, int queries, Metric metric) {
        this.struct = struct;
        this.queries = queries;
        this.metric = metric;
        Failure.require(isOurs() || hasOffsets(), "the results need num_queries + 1 offsets");
    }

    /** Returns whether the arrays are the library's to allocate. */
    boolean isOurs() {
        return Memory.bool(struct + OWNS_BUFFERS) || (field(OFFSETS) | field(INDICES) | field(DISTANCES)) == 0;
    }

    private boolean hasOffsets() {
        return field(OFFSETS) != 0 && Long.compareUnsigned(field(OFFSETS_CAPACITY), queries) > 0;
    }

    /** Makes sure of room for this many results and empties the struct, or fails and leaves the caller's arrays alone. */
    void reserve(long entries) {
        boolean hasEntries = entries == 0
                || (field(INDICES) != 0
                        && field(DISTANCES) != 0
                        && Long.compareUnsigned(field(RESULTS_CAPACITY), entries) >= 0);
        if (!hasOffsets() || !hasEntries) {
            Failure.require(isOurs(), "the results need room for " + entries + " indices and distances");
            if (!Callbacks.bool(Helper.ALLOCATE_RESULTS.address(), struct, queries + 1L, Math.max(1, entries), 0, 0)) {
                throw new OutOfMemoryError("no memory for " + entries + " results");
            }
        }
        Memory.putWord(struct + QUERIES, 0);
        Memory.putWord(struct + TOTAL, 0);
        Memory.putWord(field(OFFSETS), 0);
    }

    private long field(int offset) {
        return Memory.word(struct + offset);
    }

    void add(List<Hit> row) {
        for (Hit hit : row) {
            Memory.putWord(field(INDICES) + total * Long.BYTES, hit.id());
            Memory.putFloat(field(DISTANCES) + total++ * Float.BYTES, score(hit, metric));
        }
        Memory.putWord(field(OFFSETS) + ++rows * Long.BYTES, total);
    }

    void finish() {
        Memory.putWord(struct + QUERIES, rows);
        Memory.putWord(struct + TOTAL, total);
    }

    /** SVS reports similarities for the dot product and the cosine. */
    static float score(Hit hit, Metric metric) {
        return distanceOf(hit.distance(), metric);
    }

    /** Turns SVS's score into Winnow's distance. The same step turns it back. */
    static float distanceOf(float score, Metric metric) {
        return switch (metric) {
            case EUCLIDEAN -> score;
            case COSINE -> 1 - score;
            case DOT -> 0 - score;
        };
    }

    static boolean isBetter(float score, float other, Metric metric) {
        return metric == Metric.EUCLIDEAN ? score < other : score > other;
    }
}
