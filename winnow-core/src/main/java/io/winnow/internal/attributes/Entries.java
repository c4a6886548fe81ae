package io.winnow.internal.attributes;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/** Pairs of a slot and a key: the form in which values move between pages and postings. */
final class Entries {
    private int[] slots;
    private long[] keys;
    private int size;

    /** Starts small, as a put makes some for each of its attributes. */
    Entries() {
        this(1);
    }

    Entries(int expected) {
        slots = new int[expected];
        keys = new long[expected];
    }

    void add(int slot, long key) {
        if (size == slots.length) {
            slots = Arrays.copyOf(slots, size + (size >> 1) + 4);
            keys = Arrays.copyOf(keys, slots.length);
        }
        slots[size] = slot;
        keys[size++] = key;
    }

    int slot(int index) {
        return slots[index];
    }

    long key(int index) {
        return keys[index];
    }

    void replaceKeys(LongUnaryOperator newKey) {
        for (int i = 0; i < size; i++) {
            keys[i] = newKey.applyAsLong(keys[i]);
        }
    }

    long[] keys() {
        return Arrays.copyOf(keys, size);
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Returns the page of an entry's slot, or past the last entry a number above every page. */
    int pageAt(int index) {
        return index < size ? slots[index] >>> Page.SHIFT : Integer.MAX_VALUE;
    }

    /** Returns the entries from an index on, for as long as they are in a page. */
    Entries ofPage(int page, int from) {
        int to = from;
        while (pageAt(to) == page) {
            to++;
        }
        var part = new Entries(to - from);
        for (int i = from; i < to; i++) {
            part.add(slots[i], keys[i]);
        }
        return part;
    }

    /** Returns the pairs in the order of their slots, which may be this very list. The keys of one slot keep their order. */
    Entries sortedBySlot() {
        int inOrder = 1;
        while (inOrder < size && slots[inOrder - 1] <= slots[inOrder]) {
            inOrder++;
        }
        if (inOrder >= size) {
            return this;
        }
        long[] order = new long[size];
        Arrays.setAll(order, i -> (long) slots[i] << 32 | i);
        Arrays.sort(order);
        var sorted = new Entries(size);
        for (long pair : order) {
            sorted.add((int) (pair >> 32), keys[(int) pair]);
        }
        return sorted;
    }
}
