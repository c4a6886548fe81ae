package io.winnow.internal.collections;

import java.util.Arrays;
import java.util.HashSet;
import java.util.function.IntPredicate;

/** A growable list of ints that hot loops can read in place. */
public final class IntList {
    private int[] values = new int[64];
    private int size;

    public void add(int value) {
        reserve(1)[size++] = value;
    }

    public void addAll(int[] source, int from, int to) {
        System.arraycopy(source, from, reserve(to - from), size, to - from);
        size += to - from;
    }

    /** Adds the slots whose bits are set in a block's word. */
    public void addBlock(int block, long bits) {
        int[] array = reserve(Long.SIZE);
        int count = Long.bitCount(bits);
        long rest = bits;
        // Four at a time, even past the last: a branch on each bit of a sparse word would be mispredicted.
        int at = size;
        do {
            array[at] = block << 6 | Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            array[at + 1] = block << 6 | Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            array[at + 2] = block << 6 | Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            array[at + 3] = block << 6 | Long.numberOfTrailingZeros(rest);
            rest &= rest - 1;
            at += 4;
        } while (rest != 0);
        size += count;
    }

    /** Drops the values from an index on that fail a test. */
    public void retain(int from, IntPredicate test) {
        int end = from;
        for (int i = from; i < size; i++) {
            int value = values[i];
            values[end] = value;
            end += test.test(value) ? 1 : 0;
        }
        size = end;
    }

    /** Keeps only the first of each value from an index on. The values may not be negative. */
    public void removeRepeats(int from) {
        int largest = 0;
        for (int i = from; i < size; i++) {
            largest = Math.max(largest, values[i]);
        }
        if (size - from < largest >> 12) {
            retain(from, new HashSet<Integer>()::add);
        } else {
            long[] seen = new long[(largest >>> 6) + 1];
            retain(from, value -> {
                long before = seen[value >>> 6];
                seen[value >>> 6] = before | 1L << value;
                return (before >>> value & 1) == 0;
            });
        }
    }

    /** Makes room for more values, and returns the array that holds them all. */
    public int[] reserve(int more) {
        if (values.length - size < more) {
            values = Arrays.copyOf(values, Math.max(size + more, size + (size >> 1)));
        }
        return values;
    }

    /** Returns the array whose first {@link #size} values are the list. */
    public int[] array() {
        return values;
    }

    public int get(int index) {
        return values[index];
    }

    public int size() {
        return size;
    }

    /** Shortens the list, or lengthens it over values written into reserved room. */
    public void resize(int newSize) {
        size = newSize;
    }

    public void clear() {
        size = 0;
    }

    public int[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
