package io.winnow.internal.plan;

import io.winnow.internal.cells.Extents;
import io.winnow.internal.collections.IntList;
import java.util.Arrays;

/** A filter's matches, listed once and chained by cell. Probing a cell then costs its matches, not its slots. */
final class MatchesByCell {
    private final Extents extents;
    private final IntList slots = new IntList();

    /** For each cell its last match, and for each match the one before it in its cell: places in the list, or -1. */
    private final int[] last;

    private final IntList before = new IntList();

    MatchesByCell(Layout layout) {
        this.extents = layout.extents();
        this.last = new int[extents.withoutVector() + 1];
    }

    /** Returns the cost of chaining this many matches, in nanoseconds. */
    static double cost(double matches) {
        return 3 * matches;
    }

    void list(SearchContext search) {
        search.list(slots);
        Arrays.fill(last, -1);
        int[] links = before.reserve(slots.size());
        // Two passes, so that the first one's cache misses overlap.
        for (int i = 0; i < slots.size(); i++) {
            links[i] = extents.cellOf(slots.get(i));
        }
        for (int i = 0; i < slots.size(); i++) {
            int cell = links[i];
            links[i] = last[cell];
            last[cell] = i;
        }
    }

    /** Offers a cell's live matches, and returns their number. */
    int offer(SearchContext search, int cell) {
        int count = 0;
        for (int i = last[cell]; i >= 0; i = before.get(i)) {
            if (search.population.live().contains(slots.get(i))) {
                search.collector.offer(slots.get(i));
                count++;
            }
        }
        return count;
    }
}
