package io.winnow.internal.collections;

import java.util.Arrays;

/** A growable list of longs that hot loops can read in place. */
public final class LongList {
    private long[] values = new long[64];
    private int size;

    public void add(long value) {
        reserve(1)[size++] = value;
    }

    /** Makes room for more values, and returns the array that holds them all. */
    public long[] reserve(int more) {
        if (values.length - size < more) {
            values = Arrays.copyOf(values, Math.max(size + more, size + (size >> 1)));
        }
        return values;
    }

    /** Returns the array whose first {@link #size} values are the list. */
    public long[] array() {
        return values;
    }

    public long get(int index) {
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

    public void sort() {
        Arrays.sort(values, 0, size);
    }

    public long[] toArray() {
        return Arrays.copyOf(values, size);
    }
}
