package io.winnow.internal.serial;

import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.ColdSpace;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Where the parts of an index write themselves; {@link Source} reads them back in the same order. */
public interface Sink {
    void putInt(int value);

    void putLong(long value);

    void putString(String value);

    default void putChars(char[] values) {
        putString(new String(values));
    }

    void putBytes(byte[] values);

    void putInts(int[] values);

    void putLongs(long[] values);

    void putFloats(float[] values);

    /**
     * Writes a list of items, each of at least one field and with no rows or parts of its own. A long list in a directory's
     * checkpoint <em>lies apart</em>, in parts that a reader can load singly. Each item is then asked for twice.
     *
     * @param itemsPerPart a power of two
     * @return whether the list lies apart
     */
    default boolean putParts(int count, int itemsPerPart, ObjIntConsumer<Sink> item) {
        for (int index = 0; index < count; index++) {
            item.accept(this, index);
        }
        return false;
    }

    /** Writes a list of one item, and returns whether it lies apart. */
    default boolean putPart(Consumer<Sink> item) {
        return putParts(1, 1, (sink, _) -> item.accept(sink));
    }

    default void putSharedInts(SharedInts values) {
        putInt(values.pageCount());
        putParts(values.pageCount(), 4, (part, page) -> part.putInts(values.savedForm(page)));
    }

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
