package io.winnow.bench.features;

import static io.winnow.bench.features.Call.Verb.COUNT;
import static io.winnow.bench.features.Call.Verb.EXPORT;
import static io.winnow.bench.features.Call.Verb.FACETS;
import static io.winnow.bench.features.Call.Verb.GET;
import static io.winnow.bench.features.Call.Verb.LIST;
import static io.winnow.bench.features.Call.Verb.OPEN;
import static io.winnow.bench.features.Call.Verb.PAGES;
import static io.winnow.bench.features.Call.Verb.PATCH;
import static io.winnow.bench.features.Call.Verb.PUT;
import static io.winnow.bench.features.Call.Verb.QUERY;
import static io.winnow.bench.features.Call.Verb.SEARCH;
import static io.winnow.bench.features.Plain.both;

import io.winnow.Filter;
import io.winnow.Namespace;
import io.winnow.Query;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.bench.features.Call.Where;
import io.winnow.bench.features.Corpus.Item;
import io.winnow.bench.features.Feature.Reference;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;

/** The features, on one corpus. Those that write come last. To time another, add a line here. */
public final class Catalog implements AutoCloseable {
    private static final int INPUTS = 32;
    private static final Where TENTH = new Where("stock", "<", 10);

    private final Corpus corpus;
    private final Path directory;
    private final Path scratch;
    private final VectorIndex index;
    private final JavaCalls java;
    private final Plain plain;
    private final List<Feature> features = new ArrayList<>();
    private final List<VectorIndex> opened = new ArrayList<>();

    /** Takes the directory of the corpus's index, which it only reads, and an empty one for what it writes. */
    public Catalog(Corpus corpus, Path directory, Path scratch) {
        this.corpus = corpus;
        this.directory = directory;
        this.scratch = scratch;
        VectorIndex.backUp(directory, scratch.resolve("index"));
        index = keep(VectorIndex.open(scratch.resolve("index")));
        java = new JavaCalls(index, directory);
        plain = new Plain(corpus, scratch);
        searches();
        filters();
        queries();
        browsing();
        files();
        writes();
    }

    public List<Feature> features() {
        return features;
    }

    /** Returns a job that makes calls through the Java library. */
    public Job inJava(List<Call> calls) {
        return java.job(calls);
    }

    private void searches() {
        Reference exact = beside("an exact search", i -> search(i, 10).with("recall", 1.0));
        add("search", i -> search(i, 10), exact);
        add("search, k 1", i -> search(i, 1), plainSearch());
        add(
                "search, k 1,000",
                i -> search(i, 1000),
                beside("an exact search", i -> search(i, 1000).with("recall", 1.0)));
        add("search, 3,072 dimensions", this::wide, beside("an exact search", i -> wide(i).with("recall", 1.0)));
        add("search, dot product", this::dot, beside("an exact search", i -> dot(i).with("recall", 1.0)));
        add(
                "search, 100 queries",
                i -> Call.of(SEARCH, "vectors", many(100, j -> corpus.query(100 * i + j)), "k", 10),
                times("one by one", 100, plainSearch()));
        addInJava(
                "search, predicate",
                () -> turn -> hits(index, nearest(turn).where(Filter.matching(id -> id % 10 == 0))),
                beside("a simple filter", i -> search(i, 10).where(TENTH)));
    }

    /** A search is set beside one whose filter is as simple as can be, and passes about as many. */
    private void filters() {
        List<Object> owners = many(1000, i -> i * 10L * 7919);
        List<Object> skus = many(1000, i -> Corpus.skuOf((long) i * corpus.size() / 1000));
        List<Object> keys = many(1000, i -> Corpus.keyOf((long) i * corpus.size() / 1000));
        List<Object> ids = many(1000, i -> (long) i * corpus.size() / 1000);
        LocalDate day = Corpus.FIRST_DAY.plusDays(100);
        filter("a tag", new Where("brand", "=", "brand7"), item -> item.brand().equals("brand7"));
        filter("a range", new Where("price", "<", 100.0), item -> item.price() < 100);
        filter(
                "a date",
                new Where("added", "<", day.toString()),
                item -> item.added().isBefore(day));
        filter(
                "a list's tag",
                new Where("tags", "=", "tag7"),
                item -> item.tags().contains("tag7"));
        filter(
                "not a tag",
                new Where("brand", "!=", "brand7"),
                item -> !item.brand().equals("brand7"));
        filter(
                "a range of tags",
                new Where("sku", "<", "sku11"),
                item -> item.sku().compareTo("sku11") < 0);
        filter(
                "LIKE 'a%'",
                new Where("sku", "LIKE", "sku1a%"), item -> item.sku().startsWith("sku1a"));
        filter(
                "LIKE '%a%'",
                new Where("sku", "LIKE", "%ab%"), item -> item.sku().contains("ab"));
        filter(
                "AND, OR, NOT",
                new Where("", "(stock < 50 AND NOT price < 800) OR (brand = ? AND tags != 'tag1')", "brand7"),
                item -> (item.stock() < 50 && item.price() >= 800)
                        || (item.brand().equals("brand7") && !item.tags().contains("tag1")));
        filter(
                "a circle",
                new Where("", "place WITHIN CIRCLE(45, 7, ?)", 200_000),
                item -> Math.hypot(
                                item.place().latitude() - 45,
                                0.707 * (item.place().longitude() - 7))
                        < 1.8);
        filter(
                "a word",
                new Where("text", "words(text, ?)", "w20"),
                item -> item.text().contains("w20 "));
        filter(
                "a phrase",
                new Where("text", "phrase(text, ?)", "w1 w2"),
                item -> item.text().contains("w1 w2 "));
        filter(
                "a prefix",
                new Where("text", "prefix(text, ?)", "w19"),
                item -> item.text().contains("w19"));
        among("IN 1,000 numbers", new Where("owner", "IN", owners), Item::owner);
        among("NOT IN 1,000 numbers", new Where("owner", "NOT IN", owners), Item::owner);
        among("IN 1,000 tags", new Where("sku", "IN", skus), Item::sku);
        among("NOT IN 1,000 tags", new Where("sku", "NOT IN", skus), Item::sku);
        among("IN 1,000 ids", new Where("id()", "IN", ids), Item::id);
        among("IN 1,000 keys", new Where("key()", "IN", keys), Item::key);
        Filter chain = Filter.anyOf(
                owners.stream().map(owner -> Filter.eq("owner", owner)).toList());
        addInJava(
                "search, OR of 1,000 numbers",
                () -> turn -> hits(index, nearest(turn).where(chain)),
                beside("the same as IN", i -> search(i, 10).where(new Where("owner", "IN", owners))));
        Filter scope = Filter.in("owner", owners);
        addInJava("search, a view of IN 1,000", () -> searchOf(index.scopedTo(scope)), besideSimple(scope));
    }

    private void filter(String name, Where where, Predicate<Item> test) {
        add("count, " + name, _ -> Call.of(COUNT).where(where), plain.loop(() -> test));
        add("search, " + name, i -> search(i, 10).where(where), besideSimple(where.parse()));
    }

    private void among(String name, Where where, Function<Item, Object> value) {
        add("count, " + name, _ -> Call.of(COUNT).where(where), plain.loop(() -> {
            Set<Object> wanted = new HashSet<>(where.values());
            return item -> wanted.contains(value.apply(item));
        }));
        add(
                "search, " + name,
                i -> search(i, 10).where(where),
                both(besideSimple(where.parse()), Plain.hashing(where.values())));
    }

    private Reference besideSimple(Filter filter) {
        Where simple = new Where("price", "<", 1000.0 * index.count(filter) / corpus.size());
        return beside("a simple filter", i -> search(i, 10).where(simple));
    }

    private void queries() {
        Reference hundred = beside("a query for 100", i -> query(i).with("k", 100));
        Reference thirty = beside("a query for 30", i -> query(i).with("k", 30));
        Reference words = beside("a query of the words", this::words);
        add("query", this::query, both(plainSearch(), plain.documents(10)));
        add(
                "query, k 1,000",
                i -> query(i).with("k", 1000),
                both(beside("a search", i -> search(i, 1000)), plain.documents(1000)));
        add("query, IN 1,000 tags", i -> query(i).where(new Where("sku", "IN", many(1000, Corpus::skuOf))), hundred);
        add(
                "query, not a tag",
                i -> query(i).where(new Where("brand", "!=", "brand7")),
                beside("a query", this::query));
        add(
                "query, a range",
                i -> query(i).where(TENTH),
                both(beside("a search", i -> search(i, 10).where(TENTH)), plain.documents(10)));
        add("query, a radius of 100", i -> Call.of(QUERY, "vector", corpus.query(i), "radius", radius(i)), hundred);
        add(
                "query, like a document",
                i -> Call.of(QUERY, "like", Corpus.keyOf(i), "k", 10),
                beside("a query", this::query));
        add("query, distinct", i -> query(i).with("distinct_by", "file"), beside("a query", this::query));
        add("query, groups", i -> query(i).with("group_by", "file"), thirty);
        add(
                "query, diverse",
                i -> query(i).with("mmr", 0.5),
                both(beside("a search for 100", i -> search(i, 100)), plain.documents(10)));
        add("query, 10 pages of 100", i -> pages(query(i)), beside("a query for 1,000", i -> query(i).with("k", 1000)));
        add("text", this::words, both(plain.loop(() -> item -> item.text().contains("w20 ")), plain.documents(10)));
        add("text, filtered", i -> words(i).where(TENTH), words);
        add(
                "text, 100 words",
                i -> words(i).with("text", Corpus.words(new SplittableRandom(i), 100)),
                plain.loop(() -> item -> item.text().contains("w20 ")));
        add(
                "text, groups",
                i -> words(i).with("group_by", "file"),
                beside("a query for 30", i -> words(i).with("k", 30)));
        add("text, 10 pages of 100", i -> pages(words(i)), beside("a query for 1,000", i -> words(i).with("k", 1000)));
        add(
                "hybrid",
                i -> query(i).with("text", words(i).get("text")),
                both(beside("a search for 100", i -> search(i, 100)), words));
    }

    private void browsing() {
        int half = corpus.size() / 2;
        Comparator<Item> byPrice = Comparator.comparingDouble(Item::price);
        Call page = Call.of(LIST, "size", 20);
        Call byPrices = page.with("order_by", "price");
        Reference twenty = plain.documents(20);
        String token = Objects.requireNonNull(
                index.list(JavaCalls.listing(byPrices.with("skip", half))).nextToken());
        add("get", i -> Call.of(GET, "keys", keys(i, 1)), plain.documents(1));
        add("get 1,000", i -> Call.of(GET, "keys", keys(i, 1000)), plain.documents(1000));
        add("list", _ -> page, both(plain.heap(Comparator.comparingLong(Item::id), 20), twenty));
        add("list by a number", _ -> byPrices, both(plain.heap(byPrice, 20), twenty));
        add(
                "list by a tag",
                _ -> page.with("order_by", "sku"),
                both(plain.heap(Comparator.comparing(Item::sku), 20), twenty));
        add(
                "list by a list",
                _ -> page.with("order_by", "tags"),
                both(plain.heap(Comparator.comparing(item -> Collections.min(item.tags())), 20), twenty));
        add("list, skip half", _ -> byPrices.with("skip", half), both(plain.heap(byPrice, half), twenty));
        add("list, after half", _ -> byPrices.with("after", token), both(plain.heap(byPrice, 20), twenty));
        values("a tag", "brand", item -> List.of(item.brand()));
        values("unique tags", "sku", item -> List.of(item.sku()));
        values("a list", "tags", Item::tags);
        values("a number", "price", item -> List.of(item.price()));
        values("a date", "added", item -> List.of(item.added()));
        add(
                "facets, filtered",
                _ -> Call.of(FACETS, "values", List.of("brand")).where(TENTH),
                plain.tally(item -> item.stock() < 10, item -> List.of(item.brand())));
        add(
                "facets, 100 ranges",
                _ -> Call.of(FACETS, "ranges", Map.of("price", many(99, i -> 10.0 * (i + 1)))),
                plain.tally(_ -> true, item -> List.of((int) item.price() / 10)));
        add(
                "facets, 100 ranges of tags",
                _ -> Call.of(FACETS, "ranges", Map.of("brand", many(90, i -> "brand" + (10 + i)))),
                plain.tally(_ -> true, item -> List.of(item.brand())));
        add("facets, bounds", _ -> Call.of(FACETS, "bounds", List.of("price")), plain.heap(byPrice, 1));
        addInJava(
                "stats",
                () -> _ -> index.stats().size()
                        + index.attributeNames().size()
                        + index.textFields().size(),
                plain.loop(() -> item -> item.stock() > 0));
    }

    private void values(String what, String name, Function<Item, List<?>> values) {
        add("facets, " + what, _ -> Call.of(FACETS, "values", List.of(name)), plain.tally(_ -> true, values));
    }

    private void files() {
        Reference reading = Plain.reading("the files", directory, _ -> true);
        add("export", _ -> Call.of(EXPORT), plain.documents(corpus.size()));
        add("open to read", _ -> Call.of(OPEN), reading);
        addInJava("open to write", this::reopening, reading);
        addInJava("load into memory", () -> _ -> sizeOf(VectorIndex.load(directory)), reading);
        addInJava("check", () -> doing(index::check), reading);
        addInJava("save", () -> into(index::save), plain.copying(directory));
        addInJava("back up", () -> into(copy -> VectorIndex.backUp(directory, copy)), plain.copying(directory));
    }

    private Job reopening() {
        VectorIndex.backUp(directory, scratch.resolve("reopened"));
        return _ -> sizeOf(VectorIndex.open(scratch.resolve("reopened")));
    }

    private void writes() {
        int document = 1000;
        Map<String, Object> attributes = Map.of("file", "new", "price", 5.5, "stock", 1000);
        add(
                "patch",
                i -> Call.of(PATCH, "keys", keys(i, 1), "attributes", Map.of("price", i + 0.5)),
                plain.sync(document));
        add(
                "patch 1,000",
                i -> Call.of(PATCH, "keys", keys(i, 1000), "attributes", Map.of("price", i + 0.5)),
                both(plain.sync(100_000), plain.documents(1000)));
        add(
                "patch a tenth",
                i -> Call.of(PATCH, "attributes", Map.of("price", i + 0.5)).where(TENTH),
                both(plain.sync(10 * corpus.size()), plain.documents(corpus.size() / 10)));
        add("put", i -> put(i, 1, attributes), both(plain.sync(document), plainSearch()));
        add(
                "put, replacing a file",
                i -> put(i, 20, attributes).where(new Where("file", "=", "new")),
                both(plain.sync(20 * document), linking(20)));
        add("put 100", i -> put(i, 100, attributes), both(plain.sync(100 * document), linking(100)));
        addInJava(
                "search, a namespace of 100",
                () -> searchOf(tenant()),
                new Reference(
                        "an index of 100",
                        lazily(() -> searchOf(filled(keep(corpus.builder().inMemory()))))));
        addInJava(
                "put and drop a namespace of 100",
                () -> _ -> tenant().drop(),
                both(both(plain.sync(100 * document), plain.sync(100)), linking(100)));
    }

    /** A new vector must search for its neighbours, with the build's window. */
    private Reference linking(int vectors) {
        return times("a search for each", vectors, beside("a search", i -> search(i, 64)));
    }

    private static Reference times(String name, int count, Reference each) {
        return new Reference(name, turn -> (int) each.job().run(turn * count, count));
    }

    private Namespace tenant() {
        return filled(index.namespace("tenant"));
    }

    private <T extends VectorCollection> T filled(T collection) {
        collection.putAll(many(100, i -> corpus.items().get(i).document()));
        return collection;
    }

    private Call put(int input, int count, Map<String, Object> attributes) {
        return Call.of(
                PUT,
                "keys",
                many(count, i -> "new-" + i),
                "vectors",
                many(count, i -> corpus.query(input * count + i)),
                "texts",
                many(count, i -> corpus.items().get(i).text()),
                "attributes",
                attributes);
    }

    private Call search(int input, int k) {
        return Call.of(SEARCH, "vector", corpus.query(input), "k", k);
    }

    private Call wide(int input) {
        return search(input, 10).with("vector", corpus.wide(corpus.query(input)), "on", "wide");
    }

    private Call dot(int input) {
        return search(input, 10).with("on", "dot");
    }

    private Call query(int input) {
        return Call.of(QUERY, "vector", corpus.query(input), "k", 10);
    }

    private Call words(int input) {
        return Call.of(QUERY, "text", Corpus.words(new SplittableRandom(input), 4), "k", 10);
    }

    private static Call pages(Call query) {
        String first = query.has("vector") ? "vector" : "text";
        return Call.of(PAGES, first, query.get(first), "pages", 10, "size", 100);
    }

    private Query nearest(int turn) {
        return Query.nearest(corpus.query(turn % INPUTS), 10);
    }

    private double radius(int input) {
        return index.search(Query.nearest(corpus.query(input), 100))
                .hits()
                .getLast()
                .distance();
    }

    private List<String> keys(int input, int count) {
        return many(count, i -> Corpus.keyOf((input * 7919L + i * 104_729L) % corpus.size()));
    }

    private Reference plainSearch() {
        return beside("a search", i -> search(i, 10));
    }

    private Reference beside(String name, IntFunction<Call> calls) {
        return new Reference(name, lazily(() -> java.job(many(INPUTS, calls))));
    }

    private void add(String name, IntFunction<Call> calls, Reference reference) {
        Supplier<List<Call>> inputs = () -> many(INPUTS, calls);
        features.add(new Feature(name, inputs, () -> java.job(inputs.get()), reference));
    }

    private void addInJava(String name, Supplier<Job> job, Reference reference) {
        features.add(new Feature(name, List::of, job, reference));
    }

    private Job searchOf(VectorCollection collection) {
        return turn -> hits(collection, nearest(turn));
    }

    private static int hits(VectorCollection collection, Query query) {
        return collection.search(query).hits().size();
    }

    private static Job doing(Runnable action) {
        return _ -> {
            action.run();
            return 1;
        };
    }

    private Job into(Consumer<Path> writer) {
        return _ -> {
            writer.accept(scratch.resolve("copy"));
            PathUtils.deleteDirectory(scratch.resolve("copy"));
            return 1;
        };
    }

    private static Job lazily(Supplier<Job> maker) {
        List<Job> made = new ArrayList<>();
        return turn -> {
            if (made.isEmpty()) {
                made.add(maker.get());
            }
            return made.getFirst().run(turn);
        };
    }

    private static <T> List<T> many(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }

    private static int sizeOf(VectorIndex index) {
        try (index) {
            return index.size();
        }
    }

    private VectorIndex keep(VectorIndex other) {
        opened.add(other);
        return other;
    }

    @Override
    public void close() {
        opened.forEach(VectorIndex::close);
    }
}
