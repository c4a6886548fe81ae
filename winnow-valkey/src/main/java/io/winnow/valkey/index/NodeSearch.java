package io.winnow.valkey.index;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.syntax.Knn;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A search of this node. It waits for earlier writes, searches the mirror on a reader thread, and has a {@link
 * RowReader} read the keys. If so many of them have changed meanwhile that the rest do not fill the page, it goes round
 * again for more candidates.
 */
public final class NodeSearch {
    /** Who a search is for. */
    public enum Role {
        /** A client that may be kept waiting. */
        CLIENT,
        /** A transaction or a script, for which all the work happens at once on the main thread. */
        TRANSACTION,
        /** A search of the cluster. Any row up to the end of the page may end up on it. */
        SHARD
    }

    private static final int FIRST_SPARE = 8;

    final Indexer index;
    final SearchRequest request;
    final Deadline deadline;
    ChangeLog.Watch watch;
    private final boolean canWait;
    private final int skipped;
    private int spare;

    public NodeSearch(Indexer index, SearchRequest request, Deadline deadline, Role role) {
        this.index = index;
        this.request = request;
        this.deadline = deadline;
        this.watch = index.changes.watch();
        this.canWait = role != Role.TRANSACTION;
        this.skipped = role == Role.SHARD || request.knn != null ? 0 : Math.min(request.offset(), request.end());
    }

    /** Completes on the main thread. */
    public CompletableFuture<Found> start() {
        Readers.requireRoom();
        CompletableFuture<Found> found = index.markExpired(canWait)
                .thenCompose(_ -> {
                    watch = index.changes.watch();
                    return index.whenCurrent(canWait, deadline);
                })
                .thenCompose(_ -> request.knn != null ? neighbours(request.knn) : matches());
        return index.orDropped(found);
    }

    private CompletableFuture<Found> candidates(int from, int to) {
        return Readers.run(canWait, () -> new MirrorSearch(index.mirror, request, deadline).run(from, to));
    }

    private CompletableFuture<RowReader> read(List<Row> candidates, Comparator<Row> order, int wanted, int shown) {
        var reader = new RowReader(this, candidates, order, wanted, shown);
        return index.markExpired(canWait)
                .thenCompose(_ -> MainThread.inSlices(canWait, reader::step))
                .thenApply(_ -> reader);
    }

    private CompletableFuture<Found> again() {
        spare = Math.max(FIRST_SPARE, 4 * spare);
        return start();
    }

    private CompletableFuture<Found> neighbours(Knn knn) {
        index.linking.onVectorSearch();
        int asked = knn.k() + spare;
        // When the neighbours are sorted by something else, any of them can be on the page.
        int shown = request.sortName() == null ? request.end() : knn.k();
        return candidates(0, asked)
                .thenCompose(found -> read(found.rows(), Row.BY_SCORE, knn.k(), shown)
                        .thenCompose(reader -> {
                            if (!reader.hasEnough() && found.rows().size() == asked) {
                                return again();
                            }
                            var nearest = new Found(reader.rows().size(), 0, reader.rows());
                            return CompletableFuture.completedFuture(
                                    request.sortName() == null ? nearest : Found.merge(List.of(nearest), request));
                        }));
    }

    private CompletableFuture<Found> matches() {
        if (request.sortsByString() && request.end() > 0 && MirrorSearch.sortAttribute(request) == null) {
            return sortedByString();
        }
        return candidates(skipped, request.end() + spare)
                .thenCompose(found -> found.rows().stream()
                                .anyMatch(row -> row.sortValue().stream().anyMatch(Verbatim::isCut))
                        ? sortedByString()
                        : page(found));
    }

    private CompletableFuture<Found> page(Found found) {
        int wanted = request.end() - skipped;
        return read(found.rows(), Row.orderOf(request), wanted, wanted)
                .thenCompose(
                        reader -> !reader.hasEnough() && skipped + found.rows().size() < found.total()
                                ? again()
                                : CompletableFuture.completedFuture(
                                        new Found(found.total() - reader.lost(), skipped, reader.rows())));
    }

    /** Sorts by texts or long tags. Only the keys have those, so that one field of every match is read first. */
    private CompletableFuture<Found> sortedByString() {
        Setting limit = Setting.MAX_NONVECTOR_SEARCH_RESULTS_FETCHED;
        int most = limit.get();
        return candidates(0, most)
                .thenCompose(found -> {
                    CommandError.require(
                            found.total() <= most, "SORTBY a string may have " + most + " matches (" + limit + ")");
                    return read(found.rows(), Row.BY_SCORE, most, 0);
                })
                .thenCompose(reader -> Readers.run(canWait, () -> {
                    List<Row> all = reader.rows();
                    return new Found(
                            all.size(),
                            skipped,
                            all.stream()
                                    .sorted(Row.orderOf(request))
                                    .skip(skipped)
                                    .toList());
                }))
                .thenCompose(this::page);
    }
}
