package io.winnow.valkey.index;

import io.winnow.Facets;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * How many of a search's matches have each value of a field. They come from the library's facets, and no key is read.
 *
 * @param values numbers, or strings as the keys hold them
 * @param missing the matches that lack the field
 */
public record ValueCounts(List<Facets.Count> values, int missing) {
    /**
     * What to count.
     *
     * @param most how many of the commonest values are enough. Of equally common ones, the lesser come first.
     */
    public record Request(SearchRequest search, Field field, int most) {}

    /**
     * Counts, and makes a reply of the counts, on a reader thread. Completes on the main thread, with nothing if only
     * the keys can tell.
     */
    public static CompletableFuture<Optional<Object>> find(
            Indexer index, Request request, boolean canWait, Deadline deadline, Function<ValueCounts, Object> toReply) {
        if (!Verbatim.isKept(index.schema, request.field)) {
            return CompletableFuture.completedFuture(Optional.empty());
        }
        Readers.requireRoom();
        return index.orDropped(index.whenCurrent(canWait, deadline)
                .thenCompose(_ -> Readers.run(
                        canWait, () -> in(index.mirror, request, deadline).map(toReply))));
    }

    private static Optional<ValueCounts> in(Mirror mirror, Request request, Deadline deadline) {
        deadline.check();
        Facets facets = mirror.index().facets(new MirrorSearch(mirror, request.search, deadline).filter());
        String verbatim = Verbatim.nameOf(request.field);
        boolean isNumeric = request.field instanceof Field.Numeric;
        if (isNumeric && facets.max(verbatim) != null) {
            return Optional.empty();
        }
        String attribute = isNumeric ? request.field.alias() : verbatim;
        int limit = Setting.MAX_NONVECTOR_SEARCH_RESULTS_FETCHED.get();
        List<Facets.Count> values = facets.values(attribute, Math.clamp(request.most, 1, limit));
        boolean mayLackValues = values.size() == limit && request.most > limit;
        return mayLackValues || values.stream().anyMatch(count -> Verbatim.isCut(count.value()))
                ? Optional.empty()
                : Optional.of(new ValueCounts(values, facets.missing(attribute)));
    }
}
