package io.winnow.valkey.index;

import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Knn;
import io.winnow.valkey.syntax.Numbers;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import io.winnow.valkey.syntax.VectorField;
import io.winnow.valkey.syntax.VectorRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Answers a request from a mirror alone, on any thread. Nothing has been read from the rows' keys yet. */
final class MirrorSearch {
    /** Under the cosine, the score of a zero vector against any other. */
    private static final float DIRECTIONLESS_SCORE = 1;

    private final Mirror mirror;
    private final SearchRequest request;
    private final Deadline deadline;

    /** The keys in each vector range, with their scores. */
    private final IdentityHashMap<VectorRange, Map<String, Float>> inRange = new IdentityHashMap<>();

    MirrorSearch(Mirror mirror, SearchRequest request, Deadline deadline) {
        this.mirror = mirror;
        this.request = request;
        this.deadline = deadline;
    }

    /** Returns the matches between two places in their order. Neighbours are always from the first on, by score. */
    Found run(int from, int to) {
        deadline.check();
        Filter filter = filter();
        if (request.knn != null) {
            List<Row> nearest = to == 0 ? List.of() : nearest(request.knn, filter, to);
            return new Found(nearest.size(), 0, nearest);
        }
        if (to <= from) {
            return new Found(mirror.index().count(filter), from, List.of());
        }
        if (request.sortName() != null && request.sortField() == null) {
            Found all = listed(filter, 0, Math.max(1, mirror.index().size()));
            return new Found(
                    all.total(),
                    from,
                    all.rows().stream()
                            .sorted(Row.orderOf(request))
                            .limit(to)
                            .skip(from)
                            .toList());
        }
        return listed(filter, from, to);
    }

    Filter filter() {
        return request.condition.toFilter(range ->
                Filter.keys(inRange.computeIfAbsent(range, this::keysIn).keySet()));
    }

    /** Returns the attribute by which a mirror can put the matches in the order of SORTBY, or null. */
    static @Nullable String sortAttribute(SearchRequest request) {
        return switch (request.sortField()) {
            case Field.Numeric field -> field.alias();
            case Field.Tag field when Verbatim.isKept(request.schema, field) -> Verbatim.nameOf(field);
            case null, default -> null;
        };
    }

    private Found listed(Filter filter, int from, int to) {
        Listing listing = Listing.of(to - from).where(filter).skip(from);
        String attribute = sortAttribute(request);
        if (attribute != null) {
            listing = request.isDescending() ? listing.orderByDescending(attribute) : listing.orderBy(attribute);
        }
        ListPage page = mirror.index().list(listing);
        List<Row> rows = new ArrayList<>(page.items().size());
        for (ListPage.Item item : page.items()) {
            Row row = row(Objects.requireNonNull(item.key()), from + rows.size());
            rows.add(
                    attribute == null
                            ? row
                            : new Row(
                                    row.key(),
                                    row.score(),
                                    Row.sortValueOf(item.attributes().get(attribute)),
                                    row.fields()));
        }
        return new Found(page.total(), from, rows);
    }

    /** Returns a row with the scores of its vector ranges, and the one that it is sorted by. */
    private Row row(String key, double score) {
        String sortName = request.sortName();
        boolean sortsByOwnScore = request.knn != null && request.knn.scoreName().equals(sortName);
        List<?> sortValue = sortsByOwnScore ? List.of(score) : List.of();
        Map<String, String> fields = request.ranges.isEmpty() ? Map.of() : new LinkedHashMap<>();
        for (VectorRange range : request.ranges) {
            Float distance = inRange.getOrDefault(range, Map.of()).get(key);
            if (distance != null && range.scoreName() != null) {
                fields.put(range.scoreName(), Numbers.score(distance));
                sortValue = range.scoreName().equals(sortName) ? Row.sortValueOf(distance) : sortValue;
            }
        }
        return new Row(key, score, sortValue, fields);
    }

    private List<Row> nearest(Knn knn, Filter filter, int count) {
        VectorField field = knn.field();
        List<Row> rows = new ArrayList<>();
        BiConsumer<String, Float> add = (key, score) -> rows.add(row(key, score));
        if (!field.isDirectionless(knn.vector())) {
            Query query = Query.nearest(knn.vector(), count).where(filter);
            search(field, knn.window() > 0 ? query.window(knn.window()) : query, add);
        }
        if (rows.size() < count || rows.getLast().score() > DIRECTIONLESS_SCORE) {
            addDirectionless(field, knn.vector(), filter, count, add);
        }
        rows.sort(Row.BY_SCORE);
        return rows.subList(0, Math.min(count, rows.size()));
    }

    private Map<String, Float> keysIn(VectorRange range) {
        VectorField field = range.field();
        Map<String, Float> scores = new HashMap<>();
        if (!field.isDirectionless(range.vector())) {
            Query query = Query.within(range.vector(), field.distanceOf(range.radius()));
            search(field, query, scores::put);
        }
        if (range.radius() >= DIRECTIONLESS_SCORE) {
            int all = Math.max(1, mirror.index().size());
            addDirectionless(field, range.vector(), Filter.all(), all, scores::put);
        }
        return scores;
    }

    private void search(VectorField field, Query query, BiConsumer<String, Float> action) {
        Query onField = request.schema.isMainVector(field.alias()) ? query : query.on(field.alias());
        SearchResult result =
                mirror.index().search((field.isExact() ? onField.exact() : onField).cancelWhen(deadline::hasPassed));
        CommandError.require(!result.isCutShort(), CommandError.TIMEOUT);
        for (Hit hit : result) {
            action.accept(Objects.requireNonNull(hit.key()), field.score(hit));
        }
    }

    /** The library takes no zero vector under the cosine. These are the keys that have one, or all if the query is one. */
    private void addDirectionless(
            VectorField field, float[] query, Filter filter, int count, BiConsumer<String, Float> action) {
        if (field.settings().metric() == Metric.COSINE) {
            Filter scoresOne = field.isDirectionless(query)
                    ? Schema.isPresent(field)
                    : Filter.eq(Schema.DIRECTIONLESS, field.alias());
            mirror.index()
                    .list(Listing.of(count).where(scoresOne.and(filter)))
                    .items()
                    .forEach(item -> action.accept(Objects.requireNonNull(item.key()), DIRECTIONLESS_SCORE));
        }
    }
}
