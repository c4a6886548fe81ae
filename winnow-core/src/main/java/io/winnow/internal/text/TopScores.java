package io.winnow.internal.text;

import io.winnow.internal.collections.Packed;
import io.winnow.internal.filter.Slots;
import java.util.PriorityQueue;

/** The k highest scores of a text search, with ties going to the lower id. */
final class TopScores {
    /** Orders the worst first. An id is a cache miss away, so it is read only for a tie. */
    private record Entry(int score, int slot, Slots slots) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            return score != other.score
                    ? Integer.compare(score, other.score)
                    : Long.compare(slots.idOf(other.slot), slots.idOf(slot));
        }
    }

    private final int k;
    private final Slots slots;
    private final PriorityQueue<Entry> heap = new PriorityQueue<>();
    private int threshold;

    /** Takes a score, of at least 1, that k documents are known to reach. */
    TopScores(int k, int threshold, Slots slots) {
        this.k = k;
        this.threshold = threshold;
        this.slots = slots;
    }

    /** Returns the least score that may still be kept. */
    int threshold() {
        return threshold;
    }

    void offer(int score, int slot) {
        var entry = new Entry(score, slot, slots);
        if (heap.size() == k) {
            if (entry.compareTo(heap.element()) < 0) {
                return;
            }
            heap.remove();
        }
        heap.add(entry);
        if (heap.size() == k) {
            threshold = heap.element().score;
        }
    }

    /** Returns the best first, each {@link Packed} with the negative of its score times the unit. */
    long[] drain(float unit) {
        long[] entries = new long[heap.size()];
        for (int i = entries.length - 1; i >= 0; i--) {
            Entry entry = heap.remove();
            entries[i] = Packed.of(-entry.score * unit, entry.slot);
        }
        return entries;
    }
}
