package io.winnow.internal.attributes;

import io.winnow.internal.collections.LongList;
import java.util.Arrays;
import java.util.List;

/** A set of keys, as ascending ranges that do not overlap. Both ends belong to a range. */
public final class KeyRanges {
    public static final KeyRanges NONE = new KeyRanges(new long[0], new long[0]);
    public static final KeyRanges ALL = between(Long.MIN_VALUE, Long.MAX_VALUE);

    /** Up to this many ranges are searched without a table of buckets. */
    private static final int FEW = 4;

    final long[] lows;
    final long[] highs;

    /**
     * The keys from the least to the greatest are cut into equal buckets, a few for each range. This has for each bucket
     * the first range that does not end before it, so that a search is of one range or none unless the keys are bunched.
     */
    private final int[] firstRanges;

    private final int bucketShift;

    private KeyRanges(long[] lows, long[] highs) {
        this.lows = lows;
        this.highs = highs;
        long span = lows.length <= FEW ? 0 : highs[highs.length - 1] - lows[0];
        this.bucketShift = Math.max(0, Long.numberOfLeadingZeros(2L * lows.length) - Long.numberOfLeadingZeros(span));
        this.firstRanges = new int[span == 0 ? 0 : (int) (span >>> bucketShift) + 2];
        if (span != 0) {
            for (long high : highs) {
                firstRanges[bucketOf(high) + 1]++;
            }
            for (int bucket = 1; bucket < firstRanges.length; bucket++) {
                firstRanges[bucket] += firstRanges[bucket - 1];
            }
        }
    }

    private int bucketOf(long key) {
        return (int) ((key - lows[0]) >>> bucketShift);
    }

    public static KeyRanges between(long low, long high) {
        return low > high ? NONE : new KeyRanges(new long[] {low}, new long[] {high});
    }

    /** Returns the set of these keys, which it sorts. */
    public static KeyRanges of(LongList keys) {
        keys.sort();
        long[] lows = new long[keys.size()];
        long[] highs = new long[keys.size()];
        int count = 0;
        for (int i = 0; i < keys.size(); i++) {
            long key = keys.get(i);
            if (count == 0 || (key != highs[count - 1] && key != highs[count - 1] + 1)) {
                lows[count++] = key;
            }
            highs[count - 1] = key;
        }
        return new KeyRanges(Arrays.copyOf(lows, count), Arrays.copyOf(highs, count));
    }

    /** Returns the set of the ranges whose ends are listed in ascending order: a low, its high, the next low. */
    public static KeyRanges ofEnds(LongList ends) {
        long[] lows = new long[ends.size() / 2];
        long[] highs = new long[lows.length];
        Arrays.setAll(lows, range -> ends.get(2 * range));
        Arrays.setAll(highs, range -> ends.get(2 * range + 1));
        return new KeyRanges(lows, highs);
    }

    /** Returns the keys that are in any of the sets. */
    public static KeyRanges union(List<KeyRanges> sets) {
        var lows = new LongList();
        var highs = new LongList();
        for (KeyRanges set : sets) {
            for (int range = 0; range < set.size(); range++) {
                lows.add(set.lows[range]);
                highs.add(set.highs[range]);
            }
        }
        lows.sort();
        highs.sort();
        // Sorted apart, the ends still show the gaps: one lies wherever as many ranges have ended as have begun.
        var ends = new LongList();
        for (int i = 0; i < lows.size(); i++) {
            if (i == 0 || (lows.get(i) > highs.get(i - 1) && lows.get(i) - 1 != highs.get(i - 1))) {
                ends.add(lows.get(i));
                ends.add(0);
            }
            ends.array()[ends.size() - 1] = highs.get(i);
        }
        return ofEnds(ends);
    }

    /** Returns the keys of this set and of one whose keys are all greater. */
    public KeyRanges followedBy(KeyRanges later) {
        if (size() == 0 || later.size() == 0) {
            return size() == 0 ? later : this;
        }
        return new KeyRanges(joined(lows, later.lows), joined(highs, later.highs));
    }

    private static long[] joined(long[] first, long[] second) {
        long[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    /** Returns the number of ranges. */
    public int size() {
        return lows.length;
    }

    /** Returns the least key of a set that is not empty. */
    public long least() {
        return lows[0];
    }

    /** Returns the keys in both of two sets that are one range each. */
    public KeyRanges overlap(KeyRanges other) {
        return between(Math.max(lows[0], other.lows[0]), Math.min(highs[0], other.highs[0]));
    }

    @SuppressWarnings("ShortCircuitBoolean") // Which side of a range a key misses on cannot be predicted.
    boolean contains(long key) {
        int range = lows.length == 1 ? 0 : countEndingBefore(key);
        return range < lows.length && (key >= lows[range] & key <= highs[range]);
    }

    /** Returns the first range, from one on, that does not end before a key. */
    int firstReaching(long key, int from) {
        int range = from;
        while (range < highs.length && highs[range] < key) {
            range++;
        }
        return range;
    }

    private int countEndingBefore(long key) {
        if (firstRanges.length == 0) {
            return countBelow(highs, 0, highs.length, key);
        }
        if (key < lows[0] || key > highs[highs.length - 1]) {
            return key < lows[0] ? 0 : highs.length;
        }
        int bucket = bucketOf(key);
        return countBelow(highs, firstRanges[bucket], firstRanges[bucket + 1], key);
    }

    /** Returns how many of some ascending, distinct keys are less than a key, given the least and the most that it can be. */
    static int countBelow(long[] keys, int from, int to, long key) {
        int at = Arrays.binarySearch(keys, from, to, key);
        return at < 0 ? ~at : at;
    }
}
