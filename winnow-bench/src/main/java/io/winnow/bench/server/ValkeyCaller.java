package io.winnow.bench.server;

import static java.util.stream.Collectors.joining;

import io.winnow.bench.features.Call;
import io.winnow.bench.features.Caller;
import io.winnow.bench.features.Compilers;
import io.winnow.bench.features.Corpus;
import io.winnow.bench.features.Feature;
import io.winnow.bench.features.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;

/** Calls Valkey with the module, on one connection. The corpus is in hashes, without its named vectors. */
public final class ValkeyCaller implements Caller {
    private static final Set<String> FIELDS = Set.of("sku", "brand", "file", "tags", "price", "stock", "owner", "text");

    private final WinnowServer server = WinnowServer.alone();
    private final Jedis jedis = server.connect();

    public ValkeyCaller() throws IOException {}

    @Override
    public void open(Corpus corpus, Path directory) throws IOException {
        server.call("FLUSHALL");
        server.call(
                words("FT.CREATE i SCHEMA sku TAG brand TAG file TAG tags TAG price NUMERIC stock NUMERIC owner NUMERIC"
                                + " text TEXT v VECTOR HNSW 6 TYPE FLOAT32 DISTANCE_METRIC L2 DIM "
                                + corpus.dimension())
                        .toArray());
        server.send(corpus.items().stream()
                .map(item -> List.of(
                        "HSET",
                        item.key(),
                        "v",
                        item.vector(),
                        "text",
                        item.text(),
                        "sku",
                        item.sku(),
                        "brand",
                        item.brand(),
                        "file",
                        item.file(),
                        "tags",
                        String.join(",", item.tags()),
                        "price",
                        item.price(),
                        "stock",
                        item.stock(),
                        "owner",
                        item.owner())));
        server.awaitGraph();
    }

    @Override
    public @Nullable Job prepare(List<Call> calls) {
        if (command(calls.getFirst()) == null) {
            return null;
        }
        List<Object[]> commands = calls.stream()
                .map(call -> Objects.requireNonNull(command(call)).toArray())
                .toList();
        Call.Verb verb = calls.getFirst().verb();
        return turn -> {
            Object reply = RespServer.call(jedis, commands.get(turn % commands.size()));
            return switch (verb) {
                case SEARCH, COUNT -> ((Long) ((List<?>) reply).getFirst()).intValue();
                case QUERY, LIST -> ((List<?>) reply).size() / 2;
                case PUT, PATCH -> {
                    // A write is acknowledged before it is indexed, but the next search waits for that.
                    RespServer.call(jedis, "FT.SEARCH", "i", "@sku:{none}", "LIMIT", 0, 0);
                    yield 1;
                }
                default -> Job.UNCOUNTED;
            };
        };
    }

    private static @Nullable List<Object> command(Call call) {
        String filter = call.where() == null ? "*" : filter(call.where());
        boolean isOfOneKey = call.has("keys") && call.list("keys").size() == 1;
        return filter == null
                ? null
                : switch (call.verb()) {
                    case SEARCH, QUERY ->
                        call.has("vector") && call.hasOnly("vector", "k", "radius") ? search(call, filter) : null;
                    case COUNT -> List.of("FT.SEARCH", "i", filter, "LIMIT", 0, 0);
                    case LIST ->
                        call.has("after")
                                ? null
                                : join(
                                        List.of(
                                                "FT.SEARCH",
                                                "i",
                                                filter,
                                                "LIMIT",
                                                call.has("skip") ? call.get("skip") : 0,
                                                call.get("size")),
                                        call.has("order_by") ? List.of("SORTBY", call.get("order_by")) : List.of());
                    case FACETS ->
                        call.has("values")
                                        && FIELDS.contains(
                                                call.<String>list("values").getFirst())
                                ? join(
                                        List.of("FT.AGGREGATE", "i", filter),
                                        words("LOAD 1 @%1$s GROUPBY 1 @%1$s REDUCE COUNT 0 AS n SORTBY 2 @n DESC MAX 10"
                                                .formatted(call.list("values").getFirst())))
                                : null;
                    case PATCH ->
                        isOfOneKey
                                ? List.of(
                                        "HSET",
                                        call.list("keys").getFirst(),
                                        "price",
                                        Objects.requireNonNull(
                                                call.record("attributes").get("price")))
                                : null;
                    case PUT ->
                        isOfOneKey
                                ? List.of(
                                        "HSET",
                                        call.list("keys").getFirst(),
                                        "v",
                                        call.list("vectors").getFirst(),
                                        "text",
                                        call.list("texts").getFirst())
                                : null;
                    default -> null;
                };
    }

    private static List<Object> search(Call call, String filter) {
        String query = call.has("radius")
                ? "@v:[VECTOR_RANGE " + call.get("radius") + " $q]"
                : (filter.equals("*") ? filter : "(" + filter + ")") + "=>[KNN " + call.get("k") + " @v $q]";
        return join(
                List.of(
                        "FT.SEARCH",
                        "i",
                        query,
                        "PARAMS",
                        2,
                        "q",
                        call.vector(),
                        "LIMIT",
                        0,
                        call.has("k") ? call.get("k") : 1000),
                call.verb() == Call.Verb.SEARCH ? List.of("NOCONTENT") : List.of());
    }

    private static @Nullable String filter(Call.Where where) {
        String field = "@" + where.name() + ":";
        boolean isTag = where.values().getFirst() instanceof String;
        String any = isTag
                ? where.values().stream().map(String::valueOf).collect(joining("|", field + "{", "}"))
                : where.values().stream()
                        .map(value -> field + "[" + value + " " + value + "]")
                        .collect(joining("|", "(", ")"));
        return !FIELDS.contains(where.name())
                ? null
                : switch (where.operator()) {
                    case "=", "IN" -> any;
                    case "!=", "NOT IN" -> "-" + any;
                    case "<" -> isTag ? null : field + "[-inf (" + where.value() + "]";
                    case "LIKE" -> any.contains("{%") ? null : any.replace('%', '*');
                    case "words(text, ?)" -> field + where.value();
                    case "phrase(text, ?)" -> field + '"' + where.value() + '"';
                    case "prefix(text, ?)" -> field + where.value() + "*";
                    default -> null;
                };
    }

    private static List<Object> words(String text) {
        return List.of((Object[]) text.split(" ", -1));
    }

    private static List<Object> join(List<Object> first, List<Object> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Override
    public Feature.Reference floor() {
        return new Feature.Reference(
                "`HGETALL` of a key", _ -> ((List<?>) RespServer.call(jedis, "HGETALL", "doc-1")).size());
    }

    @Override
    public Compilers compilers() {
        return Compilers.in(server.info("process_id"));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
