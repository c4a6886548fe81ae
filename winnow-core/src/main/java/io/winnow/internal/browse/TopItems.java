package io.winnow.internal.browse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Keeps the first k, in some order, of the items that it is offered. */
final class TopItems<T> {
    private final int most;
    private final Comparator<T> order;
    private final PriorityQueue<T> kept;
    private @Nullable T last;

    TopItems(int most, Comparator<T> order) {
        this.most = most;
        this.order = order;
        this.kept = new PriorityQueue<>(order.reversed());
    }

    /** Returns the item that another must come before to be kept, or null while there is room. */
    @Nullable
    T last() {
        return last;
    }

    void offer(T item) {
        if (last == null || order.compare(item, last) < 0) {
            if (last != null) {
                kept.poll();
            }
            kept.add(item);
            last = kept.size() == most ? kept.peek() : null;
        }
    }

    /** Removes all but the first this many, and returns those in order. What a listing skips is thus never sorted. */
    List<T> takeAfter(int skipped) {
        List<T> lastFirst = new ArrayList<>();
        while (kept.size() > skipped) {
            lastFirst.add(kept.remove());
        }
        return lastFirst.reversed();
    }
}
