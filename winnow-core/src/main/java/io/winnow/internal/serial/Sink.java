package io.winnow.internal.serial;

import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.ColdSpace;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Where the parts of an index write themselves; {@link Source} reads them back in the same order. */
public interface Sink {
    void putInt(int value);

    void putLong(long value);

    void putString(String value);

    void putBytes(byte[] values);

    void putInts(int[] values);

    void putLongs(long[] values);

    void putFloats(float[] values);

    /** Writes rows so that they can be mapped. Rows not {@code kept} may be changing, and are written as zeros. */
    void putRows(Rows rows, IntPredicate kept);

    /** The bytes of each row, or null for a row of zeros. */
    interface RowReader {
        @Nullable
        MemorySegment row(int row);
    }

    /** Writes the same bytes as for {@link Rows}, of rows that do not lie together. */
    default void putRows(int stride, int capacity, RowReader rows) {
        throw new UnsupportedOperationException();
    }

    /** Returns the files that cold rows go to, or null if they are written here like the rest. */
    default @Nullable ColdSpace coldSpace() {
        return null;
    }

    /** Makes a finished chunk of the {@link #coldSpace} durable, and refers to it. */
    default void putChunk(Chunk chunk) {
        throw new UnsupportedOperationException();
    }
}
