package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A small row for each slot, from which distances can be estimated. A new format of codes implements this. */
public interface Codes {
    /** Returns a scorer whose queries are points: under cosine, already of unit length. */
    CodeScorer pointScorer(Metric measure);

    /**
     * Returns other points in this format, so that one query can be scored against both, or null if this format is no
     * faster than eight bits a dimension.
     */
    default @Nullable Codes encodeAlike(int count, IntFunction<float[]> points) {
        return null;
    }

    /** Writes what {@link #encodeAlike} returned. */
    default void writeAlike(@Nullable Codes others, Sink sink) {}

    /** Reads what {@link #writeAlike} wrote of this many points. */
    default @Nullable Codes readAlike(int count, Source source) {
        return null;
    }

    /** Returns the cost of scoring a cached row, in nanoseconds on a typical machine. */
    double scoreCost();

    int rowBytes();
}
