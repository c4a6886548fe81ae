package io.winnow.bench.features;

import static io.winnow.bench.features.Call.Verb.COUNT;
import static io.winnow.bench.features.Call.Verb.EXPORT;
import static io.winnow.bench.features.Call.Verb.FACETS;
import static io.winnow.bench.features.Call.Verb.GET;
import static io.winnow.bench.features.Call.Verb.LIST;
import static io.winnow.bench.features.Call.Verb.OPEN;
import static io.winnow.bench.features.Call.Verb.PATCH;
import static io.winnow.bench.features.Call.Verb.QUERY;
import static io.winnow.bench.features.Call.Verb.SEARCH;
import static io.winnow.bench.features.Calls.many;
import static io.winnow.bench.features.Calls.pages;
import static io.winnow.bench.features.Jobs.doing;
import static io.winnow.bench.features.Jobs.hits;
import static io.winnow.bench.features.Jobs.sizeOf;
import static io.winnow.bench.features.Jobs.times;
import static io.winnow.bench.features.Plain.both;

import io.winnow.Filter;
import io.winnow.Query;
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
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The features, on one corpus. Those that write come last. To time another, add a line here. */
public final class Catalog implements AutoCloseable {
    private static final Where TENTH = new Where("stock", "<", 10);

    private final Corpus corpus;
    private final Path directory;
    private final VectorIndex index;
    private final Calls calls;
    private final Jobs jobs;
    private final Plain plain;
    private final List<Feature> features = new ArrayList<>();

    /** Takes the directory of the corpus's index, which it only reads, and an empty one for what it writes. */
    public Catalog(Corpus corpus, Path directory, Path scratch) {
        this.corpus = corpus;
        this.directory = directory;
        calls = new Calls(corpus);
        jobs = new Jobs(corpus, directory, scratch);
        index = jobs.index();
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
    public Job inJava(List<Call> inputs) {
        return jobs.of(inputs);
    }

    private void searches() {
        Reference exact =
                jobs.beside("an exact search", i -> calls.search(i, 10).with("recall", 1.0));
        add("search", i -> calls.search(i, 10), exact);
        add("search, k 1", i -> calls.search(i, 1), jobs.plainSearch());
        add(
                "search, k 1,000",
                i -> calls.search(i, 1000),
                jobs.beside("an exact search", i -> calls.search(i, 1000).with("recall", 1.0)));
        add(
                "search, 3,072 dimensions",
                calls::wide,
                jobs.beside("an exact search", i -> calls.wide(i).with("recall", 1.0)));
        add(
                "search, dot product",
                calls::dot,
                jobs.beside("an exact search", i -> calls.dot(i).with("recall", 1.0)));
        add(
                "search, 100 queries",
                i -> Call.of(SEARCH, "vectors", many(100, j -> corpus.query(100 * i + j)), "k", 10),
                times("one by one", 100, jobs.plainSearch()));
        addInJava(
                "search, predicate",
                () -> turn -> hits(index, calls.nearest(turn).where(Filter.matching(id -> id % 10 == 0))),
                jobs.beside("a simple filter", i -> calls.search(i, 10).where(TENTH)));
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
                () -> turn -> hits(index, calls.nearest(turn).where(chain)),
                jobs.beside("the same as IN", i -> calls.search(i, 10).where(new Where("owner", "IN", owners))));
        Filter scope = Filter.in("owner", owners);
        addInJava("search, a view of IN 1,000", () -> jobs.searchOf(index.scopedTo(scope)), besideSimple(scope));
    }

    private void filter(String name, Where where, Predicate<Item> test) {
        add("count, " + name, _ -> Call.of(COUNT).where(where), plain.loop(() -> test));
        add("search, " + name, i -> calls.search(i, 10).where(where), besideSimple(where.parse()));
    }

    private void among(String name, Where where, Function<Item, Object> value) {
        add("count, " + name, _ -> Call.of(COUNT).where(where), plain.loop(() -> {
            Set<Object> wanted = new HashSet<>(where.values());
            return item -> wanted.contains(value.apply(item));
        }));
        add(
                "search, " + name,
                i -> calls.search(i, 10).where(where),
                both(besideSimple(where.parse()), Plain.hashing(where.values())));
    }

    private Reference besideSimple(Filter filter) {
        Where simple = new Where("price", "<", 1000.0 * index.count(filter) / corpus.size());
        return jobs.beside("a simple filter", i -> calls.search(i, 10).where(simple));
    }

    private void queries() {
        Reference hundred = jobs.beside("a query for 100", i -> calls.query(i).with("k", 100));
        Reference thirty = jobs.beside("a query for 30", i -> calls.query(i).with("k", 30));
        Reference words = jobs.beside("a query of the words", calls::words);
        add("query", calls::query, both(jobs.plainSearch(), plain.documents(10)));
        add(
                "query, k 1,000",
                i -> calls.query(i).with("k", 1000),
                both(jobs.beside("a search", i -> calls.search(i, 1000)), plain.documents(1000)));
        add(
                "query, IN 1,000 tags",
                i -> calls.query(i).where(new Where("sku", "IN", many(1000, Corpus::skuOf))),
                hundred);
        add(
                "query, not a tag",
                i -> calls.query(i).where(new Where("brand", "!=", "brand7")),
                jobs.beside("a query", calls::query));
        add(
                "query, a range",
                i -> calls.query(i).where(TENTH),
                both(jobs.beside("a search", i -> calls.search(i, 10).where(TENTH)), plain.documents(10)));
        add("query, a radius of 100", i -> calls.within(i, hundredthDistance(i)), hundred);
        add(
                "query, like a document",
                i -> Call.of(QUERY, "like", List.of(Corpus.keyOf(i)), "k", 10),
                jobs.beside("a query", calls::query));
        add("query, distinct", i -> calls.query(i).with("distinct_by", "file"), jobs.beside("a query", calls::query));
        add("query, groups", i -> calls.query(i).with("group_by", "file"), thirty);
        add(
                "query, diverse",
                i -> calls.query(i).with("mmr", 0.5),
                both(jobs.beside("a search for 100", i -> calls.search(i, 100)), plain.documents(10)));
        add(
                "query, 10 pages of 100",
                i -> pages(calls.query(i)),
                jobs.beside("a query for 1,000", i -> calls.query(i).with("k", 1000)));
        add("text", calls::words, both(plain.loop(() -> item -> item.text().contains("w20 ")), plain.documents(10)));
        add("text, filtered", i -> calls.words(i).where(TENTH), words);
        add(
                "text, 100 words",
                i -> calls.words(i).with("text", Corpus.words(new SplittableRandom(i), 100)),
                plain.loop(() -> item -> item.text().contains("w20 ")));
        add(
                "text, groups",
                i -> calls.words(i).with("group_by", "file"),
                jobs.beside("a query for 30", i -> calls.words(i).with("k", 30)));
        add(
                "text, 10 pages of 100",
                i -> pages(calls.words(i)),
                jobs.beside("a query for 1,000", i -> calls.words(i).with("k", 1000)));
        add(
                "hybrid",
                i -> calls.query(i).with("text", calls.words(i).get("text")),
                both(jobs.beside("a search for 100", i -> calls.search(i, 100)), words));
    }

    private double hundredthDistance(int input) {
        return index.search(Query.nearest(corpus.query(input), 100))
                .hits()
                .getLast()
                .distance();
    }

    private void browsing() {
        int half = corpus.size() / 2;
        Comparator<Item> byPrice = Comparator.comparingDouble(Item::price);
        Call page = Call.of(LIST, "size", 20);
        Call byPrices = page.with("order_by", "price");
        Reference twenty = plain.documents(20);
        String token = Objects.requireNonNull(
                index.list(JavaCalls.listing(byPrices.with("skip", half))).nextToken());
        add("get", i -> Call.of(GET, "keys", calls.keys(i, 1)), plain.documents(1));
        add("get 1,000", i -> Call.of(GET, "keys", calls.keys(i, 1000)), plain.documents(1000));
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
        addInJava("open to write", jobs::reopening, reading);
        addInJava("load into memory", () -> _ -> sizeOf(VectorIndex.load(directory)), reading);
        addInJava("check", () -> doing(index::check), reading);
        addInJava("save", () -> jobs.into(index::save), plain.copying(directory));
        addInJava("back up", () -> jobs.into(copy -> VectorIndex.backUp(directory, copy)), plain.copying(directory));
    }

    private void writes() {
        int document = 1000;
        Map<String, Object> attributes = Map.of("file", "new", "price", 5.5, "stock", 1000);
        add(
                "patch",
                i -> Call.of(PATCH, "keys", calls.keys(i, 1), "attributes", Map.of("price", i + 0.5)),
                plain.sync(document));
        add(
                "patch 1,000",
                i -> Call.of(PATCH, "keys", calls.keys(i, 1000), "attributes", Map.of("price", i + 0.5)),
                both(plain.sync(100_000), plain.documents(1000)));
        add(
                "patch a tenth",
                i -> Call.of(PATCH, "attributes", Map.of("price", i + 0.5)).where(TENTH),
                both(plain.sync(10 * corpus.size()), plain.documents(corpus.size() / 10)));
        add("put", i -> calls.put(i, 1, attributes), both(plain.sync(document), jobs.plainSearch()));
        add(
                "put, replacing a file",
                i -> calls.put(i, 20, attributes).where(new Where("file", "=", "new")),
                both(plain.sync(20 * document), jobs.linking(20)));
        add("put 100", i -> calls.put(i, 100, attributes), both(plain.sync(100 * document), jobs.linking(100)));
        addInJava("search, a namespace of 100", () -> jobs.searchOf(jobs.tenant()), jobs.besideSmallIndex());
        addInJava(
                "put and drop a namespace of 100",
                () -> _ -> jobs.tenant().drop(),
                both(both(plain.sync(100 * document), plain.sync(100)), jobs.linking(100)));
    }

    private void add(String name, IntFunction<Call> call, Reference reference) {
        Supplier<List<Call>> inputs = () -> Calls.forEachInput(call);
        features.add(new Feature(name, inputs, () -> jobs.of(inputs.get()), reference));
    }

    private void addInJava(String name, Supplier<Job> job, Reference reference) {
        features.add(new Feature(name, List::of, job, reference));
    }

    @Override
    public void close() {
        jobs.close();
    }
}
