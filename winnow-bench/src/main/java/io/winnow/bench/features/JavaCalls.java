package io.winnow.bench.features;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Cursor;
import io.winnow.Document;
import io.winnow.Facets;
import io.winnow.Fields;
import io.winnow.Filter;
import io.winnow.Listing;
import io.winnow.Query;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Makes calls through the Java library. */
final class JavaCalls {
    private final VectorCollection index;
    private final Path directory;

    JavaCalls(VectorCollection index, Path directory) {
        this.index = index;
        this.directory = directory;
    }

    Job job(List<Call> calls) {
        return turn -> run(calls.get(turn % calls.size()));
    }

    private int run(Call call) {
        return switch (call.verb()) {
            case SEARCH ->
                call.has("vectors")
                        ? searchAll(call)
                        : index.search(query(call)).hits().size();
            case QUERY -> index.search(withTexts(query(call))).hits().size();
            case PAGES -> pages(call);
            case COUNT -> index.count(call.filter());
            case GET ->
                (int) call.<String>list("keys").stream()
                        .flatMap(key -> index.get(key).stream())
                        .count();
            case LIST -> index.list(listing(call).withDocuments()).items().size();
            case FACETS -> facets(call);
            case EXPORT -> export();
            case PUT -> put(call);
            case PATCH -> patch(call);
            case OPEN -> open();
        };
    }

    private static Query withTexts(Query query) {
        return query.withDocuments(Fields.attributes().andTexts());
    }

    static Query query(Call call) {
        int k = call.has("k") ? call.integer("k") : 10;
        Query query;
        if (call.has("radius")) {
            query = Query.within(call.vector(), ((Double) call.get("radius")).floatValue());
        } else if (call.has("like")) {
            query = Query.like(call.<String>list("like").getFirst(), k);
        } else if (call.has("vector")) {
            query = Query.nearest(call.vector(), k);
            query = call.has("text") ? query.withText("text", call.string("text")) : query;
        } else {
            query = Query.text("text", call.string("text"), k);
        }
        query = call.has("on") ? query.on(call.string("on")) : query;
        query = call.has("recall") ? query.recall((Double) call.get("recall")) : query;
        query = call.has("distinct_by") ? query.distinctBy(call.string("distinct_by")) : query;
        query = call.has("group_by") ? query.groupBy(call.string("group_by"), 3) : query;
        query = call.has("mmr") ? query.diversify((Double) call.get("mmr")) : query;
        return query.where(call.filter());
    }

    private int searchAll(Call call) {
        List<Query> queries = call.<float[]>list("vectors").stream()
                .map(vector -> Query.nearest(vector, call.integer("k")))
                .toList();
        return index.searchAll(queries).stream()
                .mapToInt(result -> result.hits().size())
                .sum();
    }

    private int pages(Call call) {
        try (Cursor cursor = index.cursor(withTexts(query(call)))) {
            return IntStream.range(0, call.integer("pages"))
                    .map(_ -> cursor.next(call.integer("size")).hits().size())
                    .sum();
        }
    }

    static Listing listing(Call call) {
        Listing listing = Listing.of(call.integer("size")).where(call.filter());
        listing = call.has("order_by") ? listing.orderBy(call.string("order_by")) : listing;
        listing = call.has("after") ? listing.after(call.string("after")) : listing;
        return call.has("skip") ? listing.skip(call.integer("skip")) : listing;
    }

    private int facets(Call call) {
        Facets facets = index.facets(call.filter());
        if (call.has("values")) {
            call.<String>list("values").forEach(name -> facets.values(name, 10));
        } else if (call.has("ranges")) {
            call.record("ranges").forEach((name, edges) -> facets.ranges(name, ((List<?>) edges).toArray()));
        } else {
            call.<String>list("bounds").forEach(name -> {
                facets.min(name);
                facets.max(name);
            });
        }
        return facets.count();
    }

    private int export() {
        int[] count = {0};
        index.forEach(Filter.all(), _ -> count[0]++);
        return count[0];
    }

    private int put(Call call) {
        List<String> keys = call.list("keys");
        try (Batch batch = index.batch()) {
            if (call.where() != null) {
                batch.delete(call.filter());
            }
            for (int i = 0; i < keys.size(); i++) {
                batch.put(Document.of(keys.get(i), call.<float[]>list("vectors").get(i))
                        .withAttributes(Attributes.from(call.record("attributes")))
                        .withText("text", call.<String>list("texts").get(i)));
            }
            batch.commit();
        }
        return keys.size();
    }

    private int patch(Call call) {
        Attributes set = Attributes.from(call.record("attributes"));
        if (call.where() != null) {
            return index.patch(call.filter(), set);
        }
        try (Batch batch = index.batch()) {
            call.<String>list("keys").forEach(key -> batch.patch(key, set));
            return batch.commit();
        }
    }

    private int open() {
        try (VectorIndex opened = VectorIndex.openReadOnly(directory)) {
            return opened.size();
        }
    }
}
