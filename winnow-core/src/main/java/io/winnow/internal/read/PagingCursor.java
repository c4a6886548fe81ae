package io.winnow.internal.read;

import io.winnow.Cursor;
import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.internal.state.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Pages by asking for at least twice as many whenever it runs out. A walk of the graph goes on from where it stopped. A
 * search is complete, so one that is deeper than all that was yielded must bring something new, and nothing that a
 * shallower one saw and dropped can be lost.
 */
public final class PagingCursor implements Cursor {
    private final Snapshot state;
    private final Query query;
    private final Filter scope;

    /** What the results so far stand for: their slots, or their values of the distinct attribute. */
    private final Set<Object> taken = new HashSet<>();

    private final List<Long> ready = new ArrayList<>();
    private final ArrangedPages arranged = new ArrangedPages();
    private final HeldPlanners planners = new HeldPlanners();
    private @Nullable QueryExecutor last;
    private int next;
    private int depth;
    private boolean isExhausted;
    private boolean isClosed;

    /** Takes over the hold on a state. */
    public PagingCursor(Snapshot state, Query query, Filter scope) {
        this.state = state;
        this.query = query;
        this.scope = scope;
    }

    @Override
    public synchronized SearchResult next(int count) {
        if (isClosed) {
            throw new IllegalStateException("the cursor is closed");
        }
        if (count < 1 || count > Limits.MAX_K) {
            throw new IllegalArgumentException("a page must be from 1 to " + Limits.MAX_K + " results, not " + count);
        }
        var executor = new QueryExecutor(state, query, scope);
        executor.resume(planners, last);
        last = executor;
        if (query.groupAttribute() != null || query.relevanceWeight() < 1) {
            return arranged.next(executor, count, query.groupAttribute() != null);
        }
        while (ready.size() - next < count && !isExhausted && !executor.wasCutShort()) {
            refill(executor, count);
        }
        int from = next;
        next = Math.min(from + count, ready.size());
        return executor.result(
                ready.subList(from, next).stream().mapToLong(Long::longValue).toArray());
    }

    private void refill(QueryExecutor executor, int count) {
        int deeper = Math.clamp(Math.max(2L * depth, (long) depth + count), 1, Integer.MAX_VALUE);
        long[] entries = executor.nearest(deeper);
        if (executor.wasCutShort()) {
            // What it found may be far from the nearest, and would spoil the order of later pages.
            return;
        }
        List<Long> waiting = new ArrayList<>(ready.subList(next, ready.size()));
        Arrays.stream(entries)
                .filter(entry -> taken.addAll(executor.valuesOf(entry)))
                .forEach(waiting::add);
        ready.clear();
        Arrays.stream(executor.inOrder(waiting)).forEach(ready::add);
        next = 0;
        depth = deeper;
        isExhausted = entries.length < deeper;
    }

    @Override
    public synchronized void close() {
        if (!isClosed) {
            isClosed = true;
            planners.giveBack();
            state.close();
        }
    }
}
