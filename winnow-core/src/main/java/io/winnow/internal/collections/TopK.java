package io.winnow.internal.collections;

import java.util.Arrays;

/** Keeps the k least of the {@link Packed} entries that it is offered, in a binary heap with the worst on top. */
public final class TopK {
    /** The root is at 1. The place after the last entry holds the least long, so a lone child needs no test. */
    private long[] heap = new long[128];

    private int size;
    private int most;

    /** Empties it, to keep at least one entry from now on. */
    public void reset(int newMost) {
        size = 0;
        most = newMost;
    }

    public boolean isFull() {
        return size == most;
    }

    /** Returns the distance that an entry must beat to be kept, which is infinite while there is room. */
    public float worst() {
        return isFull() ? Packed.distance(heap[1]) : Float.POSITIVE_INFINITY;
    }

    public long worstEntry() {
        return heap[1];
    }

    /** Returns whether the entry was kept. */
    public boolean offer(long entry) {
        if (isFull() && entry >= heap[1]) {
            return false;
        }
        siftUp(isFull() ? sinkHole() : append(), entry);
        return true;
    }

    private int append() {
        if (size + 2 == heap.length) {
            heap = Arrays.copyOf(heap, 2 * heap.length);
        }
        heap[size + 2] = Long.MIN_VALUE;
        return ++size;
    }

    /** Drops the top, and sinks its hole to a leaf. That takes no branch on the data, and most entries belong there. */
    private int sinkHole() {
        int hole = 1;
        for (int child = 2; child <= size; child = 2 * hole) {
            long left = heap[child];
            long right = heap[child + 1];
            heap[hole] = Math.max(left, right);
            // The sign of left - right, corrected for overflow.
            long difference = left - right;
            hole = child + (int) ((difference ^ ((left ^ right) & (difference ^ left))) >>> 63);
        }
        return hole;
    }

    private void siftUp(int from, long entry) {
        int hole = from;
        for (; hole > 1 && heap[hole >> 1] < entry; hole >>= 1) {
            heap[hole] = heap[hole >> 1];
        }
        heap[hole] = entry;
    }
}
