package io.winnow.bench.features;

import static io.winnow.bench.features.Call.Verb.PAGES;
import static io.winnow.bench.features.Call.Verb.PUT;
import static io.winnow.bench.features.Call.Verb.QUERY;
import static io.winnow.bench.features.Call.Verb.SEARCH;

import io.winnow.Query;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes the calls that several features share. The number of an input picks a call's vector, words or keys. */
final class Calls {
    /** A job goes round this many inputs. */
    private static final int INPUTS = 32;

    private final Corpus corpus;

    Calls(Corpus corpus) {
        this.corpus = corpus;
    }

    static List<Call> forEachInput(IntFunction<Call> call) {
        return many(INPUTS, call);
    }

    Call search(int input, int k) {
        return Call.of(SEARCH, "vector", corpus.query(input), "k", k);
    }

    Call wide(int input) {
        return search(input, 10).with("vector", corpus.wide(corpus.query(input)), "on", "wide");
    }

    Call dot(int input) {
        return search(input, 10).with("on", "dot");
    }

    Call query(int input) {
        return Call.of(QUERY, "vector", corpus.query(input), "k", 10);
    }

    Call within(int input, double radius) {
        return Call.of(QUERY, "vector", corpus.query(input), "radius", radius);
    }

    Call words(int input) {
        return Call.of(QUERY, "text", Corpus.words(new SplittableRandom(input), 4), "k", 10);
    }

    static Call pages(Call query) {
        String first = query.has("vector") ? "vector" : "text";
        return Call.of(PAGES, first, query.get(first), "pages", 10, "size", 100);
    }

    Call put(int input, int count, Map<String, Object> attributes) {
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

    Query nearest(int turn) {
        return Query.nearest(corpus.query(turn % INPUTS), 10);
    }

    List<String> keys(int input, int count) {
        return many(count, i -> Corpus.keyOf((input * 7919L + i * 104_729L) % corpus.size()));
    }

    static <T> List<T> many(int count, IntFunction<T> item) {
        return IntStream.range(0, count).mapToObj(item).toList();
    }
}
