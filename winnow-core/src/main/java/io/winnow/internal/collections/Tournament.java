package io.winnow.internal.collections;

import java.util.Arrays;

/**
 * A tournament tree (Knuth, The Art of Computer Programming, 5.2.3) with eight children to a node. It serves as a
 * min-heap for many entries of which few are ever taken. Entries stay where they were appended, and each level above
 * holds the least of each group of eight. Adding costs about one comparison, and taking costs one group on each level.
 * Unlike a binary heap's sifting, neither branches on the data.
 *
 * <p>An entry is a distance {@link Packed} with its <em>place</em>: how many were added before it.
 */
public final class Tournament {
    private static final int SHIFT = 3;
    private static final int GROUP = 1 << SHIFT;

    /** The entries, and then each level of winners. The last group in use is filled up with {@link Packed#FARTHEST}. */
    private final long[][] levels = new long[Math.ceilDiv(Integer.SIZE, SHIFT)][GROUP];

    private int size;
    private long top = Packed.FARTHEST;

    public void clear() {
        size = 0;
        top = Packed.FARTHEST;
    }

    /** Makes room for this many entries in all. */
    public void reserve(int entries) {
        if (levels[0].length < entries + GROUP) {
            levels[0] = Arrays.copyOf(levels[0], entries + GROUP);
        }
    }

    /** Returns how many entries were added, taken or not. */
    public int size() {
        return size;
    }

    /** Returns the least entry not yet taken, or {@link Packed#FARTHEST}. */
    public long top() {
        return top;
    }

    /** Returns the entry at a place, or {@link Packed#FARTHEST} if it was taken. */
    public long get(int place) {
        return levels[0][place];
    }

    public void addAll(float[] distances, int count) {
        if (count == 0) {
            return;
        }
        int from = size;
        size += count;
        long[] level = lengthen(0, size);
        for (int i = 0; i < count; i++) {
            level[from + i] = Packed.of(distances[i], from + i);
        }
        for (int height = 1, to = size; to > GROUP; height++) {
            // A level that is new needs the winner of the first group too.
            from = from <= GROUP ? 0 : from >> SHIFT;
            to = Math.ceilDiv(to, GROUP);
            long[] winners = lengthen(height, to);
            for (int group = from; group < to; group++) {
                winners[group] = least(level, group);
            }
            level = winners;
        }
        top = least(level, 0);
    }

    /** Takes out the entry at a place. */
    public void remove(int place) {
        set(place, Packed.FARTHEST);
    }

    /** Puts back an entry that was taken out. */
    public void restore(long entry) {
        set(Packed.slot(entry), entry);
    }

    private void set(int place, long entry) {
        long winner = entry;
        for (int height = 0, at = place, last = size - 1; height == 0 || last > 0; height++, last >>= SHIFT) {
            levels[height][at] = winner;
            at >>= SHIFT;
            winner = least(levels[height], at);
        }
        top = winner;
    }

    /** Makes room in a level for this many entries, and fills up their last group. */
    private long[] lengthen(int height, int entries) {
        if (levels[height].length < entries + GROUP) {
            levels[height] = Arrays.copyOf(levels[height], entries + entries / 2 + GROUP);
        }
        long[] level = levels[height];
        for (int i = 0; i < GROUP; i++) {
            level[entries + i] = Packed.FARTHEST;
        }
        return level;
    }

    private static long least(long[] level, int group) {
        int at = group << SHIFT;
        return Math.min(
                Math.min(Math.min(level[at], level[at + 1]), Math.min(level[at + 2], level[at + 3])),
                Math.min(Math.min(level[at + 4], level[at + 5]), Math.min(level[at + 6], level[at + 7])));
    }
}
