package io.winnow.c;

import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.SearchResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** The queries of one call. */
final class Searches {
    /** Results pass through the heap about this many at a time. */
    private static final int RESULTS_AT_ONCE = 1 << 16;

    private static final int QUERIES_AT_ONCE = 1024;

    private final Index index;
    private final Metric metric;
    private final long queries;
    private final int count;
    private final SearchParams params;
    private final Filter filter;
    private final Results results;
    private volatile boolean isCancelled;

    /** Takes the arguments that both kinds of search begin with. */
    Searches(Arguments in) {
        index = in.handle(Index.class);
        metric = index.settings.metric();
        queries = in.pointer();
        count = in.count();
        index.mode.requireBatchOf(count);
        params = SearchParams.at(in.pointer(), index.searchWindow);
        filter = IdFilter.of(Interface.at(in.pointer()));
        results = new Results(in.pointer(), count, metric);
    }

    void nearest(long k) {
        int most = k <= RESULTS_AT_ONCE
                ? (int) k
                : Math.clamp(index.vectors.size(), 1, (int) Math.min(k, Integer.MAX_VALUE));
        // The library's own arrays need hold no more than the index has.
        results.reserve(count * Math.min(k, results.isOurs() ? most : Integer.MAX_VALUE));
        int step = Math.clamp(RESULTS_AT_ONCE / most, 1, QUERIES_AT_ONCE);
        for (int from = 0; from < count; from += step) {
            run(from, Math.min(step, count - from), vector -> search(Query.nearest(vector, most)))
                    .forEach(results::add);
        }
        finish();
    }

    /** A limit cuts the full row short, so that a limited row is always a prefix of it. */
    void within(float radius, long limit) {
        Failure.require(!Float.isNaN(radius), "the radius is NaN");
        float distance = Math.clamp(Results.distanceOf(radius, metric), -Float.MAX_VALUE, Float.MAX_VALUE);
        List<List<Hit>> rows = run(
                0,
                count,
                vector -> search(Query.within(vector, distance)).stream()
                        .filter(hit -> Results.isBetter(Results.score(hit, metric), radius, metric))
                        .limit(Math.min(limit, Limits.MAX_K))
                        .toList());
        results.reserve(rows.stream().mapToLong(List::size).sum());
        rows.forEach(results::add);
        finish();
    }

    private List<List<Hit>> run(int first, int size, Function<float[], List<Hit>> search) {
        List<List<Hit>> rows = new ArrayList<>(Collections.nCopies(size, List.of()));
        if (size == 1) {
            rows.set(0, runOne(first, search));
        } else {
            index.pool().run(size, i -> rows.set(i, runOne(first + i, search)));
        }
        return rows;
    }

    private List<Hit> runOne(int row, Function<float[], List<Hit>> search) {
        return pollCancellation() ? List.of() : search.apply(Memory.row(queries, row, index.settings.dimension()));
    }

    private List<Hit> search(Query bare) {
        Query query = params.applyTo(bare.where(filter));
        SearchResult found = index.vectors.search(
                params.cancellation().first() == 0 ? query : query.cancelWhen(this::pollCancellation));
        index.log.write(Log.TRACE, found.work()::explain);
        return found.hits();
    }

    /** The host is not asked again once it has said yes. */
    private boolean pollCancellation() {
        Interface host = params.cancellation();
        if (host.first() != 0 && !isCancelled && Callbacks.bool(host.first(), host.self(), 0, 0, 0, 0)) {
            isCancelled = true;
        }
        return isCancelled;
    }

    private void finish() {
        results.finish();
        if (isCancelled) {
            throw new Failure(Failure.CANCELLED, "the search was cancelled");
        }
    }
}
