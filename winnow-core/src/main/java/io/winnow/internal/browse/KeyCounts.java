package io.winnow.internal.browse;

import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.filter.Selection;

/** How many selected documents have each key of a column: in an array where the keys lie close, else in a hash table. */
final class KeyCounts {
    interface Action {
        void accept(long key, int count);
    }

    /** An array may have this many places for each document, as clearing and reading them costs less than hashing. */
    private static final int PLACES_PER_DOCUMENT = 16;

    private static final int MAX_PLACES = 1 << 24;

    /** The most places that a hash table starts with. */
    private static final int FIRST_TABLE = 2048;

    /** The key of the array's first place. */
    private final long least;

    /** The key at each place of the hash table, or empty for an array. A place whose count is 0 is free. */
    private long[] keys = {};

    private int[] counts;
    private int distinct;

    KeyCounts(Column column, Selection selection) {
        least = column.leastKey();
        long span = column.greatestKey() - least;
        if (span >= 0 && span < Math.min(MAX_PLACES, (long) PLACES_PER_DOCUMENT * selection.size())) {
            counts = new int[(int) span + 1];
            if (column.knowsItsCounts() && 2L * selection.size() > column.count(KeyRanges.ALL) + 2 * span) {
                // Most is selected, so it is less work to take the rest from the totals.
                column.countAll(counts, least);
                selection.forEachOtherKey(column, batch -> countInArray(batch, -1));
            } else {
                selection.forEachKey(column, batch -> countInArray(batch, 1));
            }
        } else {
            keys = new long[Math.clamp(4L * Integer.highestOneBit(selection.size()), 2, FIRST_TABLE)];
            counts = new int[keys.length];
            selection.forEachKey(column, this::countInTable);
        }
    }

    private void countInArray(LongList batch, int each) {
        long[] array = batch.array();
        int[] places = counts;
        for (int i = 0, size = batch.size(); i < size; i++) {
            places[(int) (array[i] - least)] += each;
        }
    }

    private void countInTable(LongList batch) {
        for (int i = 0; i < batch.size(); i++) {
            add(batch.get(i), 1);
            if (2 * distinct > keys.length) {
                grow();
            }
        }
    }

    private void add(long key, int count) {
        long mixed = key * 0x9E37_79B9_7F4A_7C15L;
        int at = (int) Math.unsignedMultiplyHigh((mixed ^ mixed >>> 32) * 0x9E37_79B9_7F4A_7C15L, keys.length);
        while (counts[at] != 0 && keys[at] != key) {
            at = (at + 1) & (keys.length - 1);
        }
        distinct += counts[at] == 0 ? 1 : 0;
        keys[at] = key;
        counts[at] += count;
    }

    private void grow() {
        long[] oldKeys = keys;
        int[] oldCounts = counts;
        keys = new long[2 * oldKeys.length];
        counts = new int[keys.length];
        distinct = 0;
        for (int at = 0; at < oldKeys.length; at++) {
            if (oldCounts[at] != 0) {
                add(oldKeys[at], oldCounts[at]);
            }
        }
    }

    void forEach(Action action) {
        for (int at = 0; at < counts.length; at++) {
            if (counts[at] != 0) {
                action.accept(keys.length == 0 ? least + at : keys[at], counts[at]);
            }
        }
    }
}
