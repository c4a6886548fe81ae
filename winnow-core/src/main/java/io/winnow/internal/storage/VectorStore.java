package io.winnow.internal.storage;

import io.winnow.internal.serial.Sink;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of one generation of an index, in one storage kind. The capacity and whatever was fitted to the data are
 * fixed for its life. Each slot is written once, before any reader learns of it; threads may write different slots.
 */
public interface VectorStore {
    /** Stores a valid vector, however far it is from those that the store was fitted to. Nothing is clamped. */
    void write(int slot, float[] vector);

    /** Decodes the stored vector. Under cosine it has the length that it was given with. */
    void read(int slot, float[] vector);

    /** Returns the rows that {@link #read} takes most from. */
    ColdRows storedRows();

    /** Returns all that {@link #write} writes to, always in the same order. */
    List<RowTable> tables();

    /** Returns the small codes that plans run on. */
    Codes codes();

    /** Returns a scorer of the index's metric on the search codes. */
    CodeScorer searchScorer();

    /** Returns whether the search codes leave whole dimensions out, so that their error is large for every row. */
    default boolean dropsDimensions() {
        return false;
    }

    /** Returns a scorer of the index's metric on finer codes, or null if the stored vectors come next. */
    default @Nullable CodeScorer refiningScorer() {
        return null;
    }

    /** Returns a scorer of the index's metric on the stored vectors, which reported distances and recall refer to. */
    Scorer storedScorer();

    /**
     * Returns an empty store for the next generation. It keeps the fit unless the sample has moved so far that coding
     * the data again gains more than it loses. An empty sample keeps it too.
     */
    VectorStore successor(List<float[]> sample, int capacity, Arena arena);

    /** Takes a slot from the store whose {@link #successor} this is: byte for byte where the fit is the same. */
    void copyFrom(VectorStore predecessor, int from, int to);

    /** Returns the memory that it holds. */
    long bytes();

    void writeTo(Sink sink, IntPredicate kept);
}
