package io.winnow.c.library;

import io.winnow.Document;
import io.winnow.Facets;
import io.winnow.Filter;
import io.winnow.Listing;
import io.winnow.VectorCollection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that read documents, and answer with a value. */
final class Reads {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int DEFAULT_TOP = 10;

    private Reads() {}

    static Object query(VectorCollection documents, Options options) {
        var answers = new Answers(options);
        return answers.of(documents.search(Queries.query(options, answers)));
    }

    static Object get(VectorCollection documents, Options options) {
        var answers = new Answers(options);
        Stream<Optional<Document>> found = Queries.ids(options)
                .map(ids -> Arrays.stream(ids).mapToObj(documents::get))
                .or(() -> options.strings("keys").map(keys -> keys.stream().map(documents::get)))
                .orElseThrow(() -> new IllegalArgumentException("'ids' or 'keys' must be given"));
        options.finish();
        List<@Nullable Object> records = new ArrayList<>();
        found.forEach(document -> records.add(document.map(answers::of).orElse(null)));
        return records;
    }

    static Object list(VectorCollection documents, Options options) {
        var answers = new Answers(options);
        Listing listing = Listing.of(options.integer("size").orElse(DEFAULT_PAGE_SIZE))
                .where(Queries.filter(options))
                .after(options.string("after").orElse(null))
                .skip(options.integer("skip").orElse(0));
        if (options.has("order_by")) {
            String attribute = options.string("order_by").orElseThrow();
            listing = options.isTrue("descending") ? listing.orderByDescending(attribute) : listing.orderBy(attribute);
        }
        options.finish();
        return answers.of(documents.list(answers.needsMoreThanAttributes() ? listing.withDocuments() : listing));
    }

    /** Answers with a record for each kind of facet, which has a field for each attribute that was asked about. */
    static Object facets(VectorCollection documents, Options options) {
        Filter filter = Queries.filter(options);
        List<String> counted = options.strings("values").orElse(List.of());
        int top = options.integer("top").orElse(DEFAULT_TOP);
        Map<String, Value> edges = options.take("ranges").map(Value::fields).orElse(Map.of());
        List<String> bounded = options.strings("bounds").orElse(List.of());
        options.finish();

        Facets facets = documents.facets(filter);
        return Map.of(
                "count", facets.count(),
                "values", byName(counted, name -> commonest(facets, name, top)),
                "ranges", byName(edges.keySet(), name -> counts(facets, name, Objects.requireNonNull(edges.get(name)))),
                "min", byName(bounded, facets::min),
                "max", byName(bounded, facets::max));
    }

    private static List<?> commonest(Facets facets, String name, int top) {
        return facets.values(name, top).stream()
                .map(each -> Map.of("value", each.value(), "count", each.count()))
                .toList();
    }

    private static List<Integer> counts(Facets facets, String name, Value edges) {
        return Arrays.stream(facets.ranges(name, edges.items().toArray()))
                .boxed()
                .toList();
    }

    private static Map<String, @Nullable Object> byName(
            Collection<String> names, Function<String, @Nullable Object> facet) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        names.forEach(name -> record.put(name, facet.apply(name)));
        return record;
    }

    static int count(VectorCollection documents, Options options) {
        Filter filter = Queries.filter(options);
        options.finish();
        return documents.count(filter);
    }
}
