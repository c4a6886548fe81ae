package io.winnow.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Fixed-size rows in one off-heap segment, little-endian. One segment, because finding a page for each row costs more
 * than scoring it. Code that reads {@link #memory} must first {@link #verify} the rows, or take {@link #offset}.
 *
 * @param guard for a mapped file, what verifies its blocks on first use
 */
public record Rows(
        MemorySegment memory,
        int stride,
        int capacity,
        @Nullable Guard guard) {
    public static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfFloat FLOAT = ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    public static final int CACHE_LINE = 64;

    /** Bytes after the last row, so that a kernel may load a whole SIMD vector past the end of any row. */
    public static final int OVERHANG = 64;

    public static final int MAX_TOUCHED = 128 << 10;

    /** Verifies a range of the segment, and throws a {@code CorruptIndexException} if it is damaged. */
    public interface Guard {
        void verify(long offset, long bytes);

        /** Changes a range of ints. In a block that has not been used yet, that waits for its first use. */
        void write(long offset, int[] values);
    }

    /** Returns zeroed rows that start on a pair of cache lines, which processors fetch together. */
    public static Rows allocate(Arena arena, int stride, int capacity) {
        return new Rows(arena.allocate((long) stride * capacity + OVERHANG, 2 * CACHE_LINE), stride, capacity, null);
    }

    /** Returns where a row starts, having verified it. */
    public long offset(int row) {
        long offset = (long) row * stride;
        if (guard != null) {
            guard.verify(offset, stride);
        }
        return offset;
    }

    public void verifyRange(int firstRow, int count) {
        if (guard != null && count > 0) {
            guard.verify((long) firstRow * stride, (long) count * stride);
        }
    }

    public void verify(int[] rows, int count) {
        if (guard != null) {
            for (int i = 0; i < count; i++) {
                guard.verify((long) rows[i] * stride, stride);
            }
        }
    }

    /**
     * Verifies rows and reads a byte of each of their cache lines. Java has no prefetch, but these independent
     * loads overlap their misses. The caller must keep the returned sum, or the compiler drops them.
     */
    public int touch(int[] rows, int count) {
        verify(rows, count);
        int sum = 0;
        if (stride <= 2 * CACHE_LINE) {
            for (int i = 0; i < count; i++) {
                long start = (long) rows[i] * stride;
                sum += memory.get(JAVA_BYTE, start) + memory.get(JAVA_BYTE, start + stride - 1);
            }
            return sum;
        }
        // Past this much the rows would push each other out of the cache, and the processor fetches ahead by itself.
        int length = Math.min(stride, MAX_TOUCHED / Math.max(1, count));
        for (int at = 0; at < length; at += 2 * CACHE_LINE) {
            for (int i = 0; i < count; i++) {
                long start = (long) rows[i] * stride + at;
                sum += memory.get(JAVA_BYTE, start) + memory.get(JAVA_BYTE, start + CACHE_LINE);
            }
        }
        return sum;
    }

    /** Returns whether rows lie close together in order. The processor then fetches ahead by itself. */
    public static boolean isRun(int[] rows, int count) {
        return count > 8 && Integer.compareUnsigned(rows[count - 1] - rows[0] - count + 1, count / 4) < 0;
    }

    /** Changes a row from one of its ints on, without reading a mapped one. The caller gives up the array. */
    public void write(int row, int firstInt, int[] values) {
        long offset = (long) row * stride + (long) Integer.BYTES * firstInt;
        if (guard == null) {
            writeInts(memory, offset, values, 0, values.length);
        } else {
            guard.write(offset, values);
        }
    }

    /** Writes ints singly, so that no reader sees a part of one. */
    public static void writeInts(MemorySegment memory, long offset, int[] values, int from, int to) {
        for (int i = from; i < to; i++) {
            memory.set(INT, offset + (long) Integer.BYTES * (i - from), values[i]);
        }
    }

    public void copyFrom(Rows source, int sourceRow, int row) {
        MemorySegment.copy(source.memory, source.offset(sourceRow), memory, offset(row), stride);
    }

    /** Returns the memory that they hold. Rows in a mapped file hold none. */
    public long bytes() {
        return memory.isMapped() ? 0 : memory.byteSize();
    }
}
