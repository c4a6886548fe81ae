package io.winnow.internal.attributes;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** All or a slice of a {@link Run}: slots in the order of their keys, so those of a range lie together. Immutable. */
final class Postings {
    private final long[] keys;

    /** Where each key's slots start, and then where the last one's end. */
    private final int[] starts;

    private final int[] slots;

    private Postings(long[] keys, int[] starts, int[] slots) {
        this.keys = keys;
        this.starts = starts;
        this.slots = slots;
    }

    static Postings of(Entries entries) {
        long[] keys = entries.keys();
        Arrays.sort(keys);
        int[] starts = new int[keys.length + 1];
        int distinct = 0;
        for (int i = 0; i < keys.length; i++) {
            if (distinct == 0 || keys[i] != keys[distinct - 1]) {
                keys[distinct] = keys[i];
                starts[distinct++] = i;
            }
        }
        starts[distinct] = entries.size();
        int[] next = Arrays.copyOf(starts, distinct);
        int[] slots = new int[entries.size()];
        for (int i = 0; i < slots.length; i++) {
            slots[next[Arrays.binarySearch(keys, 0, distinct, entries.key(i))]++] = entries.slot(i);
        }
        return new Postings(Arrays.copyOf(keys, distinct), Arrays.copyOf(starts, distinct + 1), slots);
    }

    /** Reads what follows the keys. */
    static Postings readFrom(Source source, long[] keys, int capacity) {
        int[] starts = source.getInts();
        int[] slots = source.getInts();
        Integrity.require(
                keys.length > 0
                        && starts.length == keys.length + 1
                        && starts[0] == 0
                        && starts[keys.length] == slots.length
                        && areAscending(keys, starts)
                        && Source.areWithin(slots, capacity - 1),
                "an attribute's index is out of order");
        return new Postings(keys, starts, slots);
    }

    private static boolean areAscending(long[] keys, int[] starts) {
        boolean ascend = starts[0] < starts[1];
        for (int i = 1; i < keys.length; i++) {
            ascend &= keys[i - 1] < keys[i] && starts[i] < starts[i + 1];
        }
        return ascend;
    }

    void writeTo(Sink sink) {
        sink.putLongs(keys);
        sink.putInts(starts);
        sink.putInts(slots);
    }

    /** Returns at most this many of the postings, from one on. */
    Postings slice(int from, int most) {
        int to = from + Math.min(most, slots.length - from);
        int first = keyAt(from);
        int end = keyAt(to - 1) + 1;
        int[] sliceStarts = new int[end - first + 1];
        Arrays.setAll(sliceStarts, key -> Math.clamp(starts[first + key], from, to) - from);
        return new Postings(Arrays.copyOfRange(keys, first, end), sliceStarts, Arrays.copyOfRange(slots, from, to));
    }

    /** Returns the place of a posting's key. */
    private int keyAt(int posting) {
        int at = Arrays.binarySearch(starts, posting);
        return at < 0 ? ~at - 1 : at;
    }

    /** Counts the postings of the ranges from one on. */
    long count(KeyRanges wanted, int firstRange) {
        long count = 0;
        for (int range = firstRange, end = 0; range < wanted.size() && end < keys.length; range++) {
            int first = seek(end, wanted.lows[range]);
            end = seekPast(first, wanted.highs[range]);
            count += starts[end] - starts[first];
        }
        return count;
    }

    void list(KeyRanges wanted, int firstRange, IntList out) {
        for (int range = firstRange, end = 0; range < wanted.size() && end < keys.length; range++) {
            int first = seek(end, wanted.lows[range]);
            end = seekPast(first, wanted.highs[range]);
            out.addAll(slots, starts[first], starts[end]);
        }
    }

    void countAll(int[] counts, long least) {
        for (int i = 0; i < keys.length; i++) {
            counts[(int) (keys[i] - least)] += starts[i + 1] - starts[i];
        }
    }

    long leastKey() {
        return keys[0];
    }

    long greatestKey() {
        return keys[keys.length - 1];
    }

    boolean anyMatch(IntPredicate test) {
        return Arrays.stream(slots).anyMatch(test);
    }

    /** Returns the first place from one on whose key is not less than a key. It gallops, as a long list's next key is near. */
    private int seek(int from, long key) {
        if (from == keys.length || keys[from] >= key) {
            return from;
        }
        // The numbers of tags have no gaps, and so tell their place.
        long distance = key - keys[from];
        if (distance > 0 && distance < keys.length - from && keys[from + (int) distance] == key) {
            return from + (int) distance;
        }
        int low = from;
        int step = from == 0 ? keys.length : 1;
        for (; step < keys.length - low && keys[low + step] < key; step *= 2) {
            low += step;
        }
        return KeyRanges.countBelow(keys, low + 1, low + Math.min(step, keys.length - low), key);
    }

    private int seekPast(int from, long key) {
        return key == Long.MAX_VALUE ? keys.length : seek(from, key + 1);
    }

    void addTo(Entries out) {
        for (int key = 0; key < keys.length; key++) {
            for (int at = starts[key]; at < starts[key + 1]; at++) {
                out.add(slots[at], keys[key]);
            }
        }
    }

    int size() {
        return slots.length;
    }

    long bytes() {
        return (long) Long.BYTES * keys.length + (long) Integer.BYTES * (starts.length + slots.length);
    }
}
