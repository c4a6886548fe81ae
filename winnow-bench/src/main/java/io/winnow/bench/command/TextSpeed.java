package io.winnow.bench.command;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Fusion;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.TextAnalyzer;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Passages;
import io.winnow.bench.data.Synthetic;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.measure.InTurns;
import io.winnow.bench.peer.LuceneText;
import io.winnow.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Text and hybrid search on generated passages, beside Lucene with the same analyzer. */
@Command(name = "text", description = "The ten best passages for words, and with --hybrid for words and a vector.")
public final class TextSpeed implements Callable<Integer> {
    private static final int K = 10;
    private static final int QUERIES = 200;
    private static final int DEPTH = Fusion.DEFAULT_DEPTH;

    /** The ranks below this stand for stop words. */
    private static final int FIRST_CONTENT_WORD = 50;

    /** One passage in each of these many has an attribute that is true. */
    private static final List<Integer> SHARES = List.of(2, 10, 100, 1000);

    @Option(names = "--cache", description = "Where Lucene's index is kept (default: ${DEFAULT-VALUE}).")
    private Path cacheRoot = Benchmark.DEFAULT_CACHE;

    @Option(names = "--size", description = "Passages (default: ${DEFAULT-VALUE}).")
    private int size = 1_000_000;

    @Option(names = "--hybrid", description = "Give each passage a vector of 128 dimensions.")
    private boolean isHybrid;

    @Override
    public Integer call() throws IOException {
        try (Dataset data = Synthetic.make(isHybrid ? size : 1, 0);
                VectorIndex index = VectorIndex.builder(isHybrid ? data.dimension() : 1, Metric.EUCLIDEAN)
                        .inMemory()) {
            IntFunction<Document> documents =
                    id -> isHybrid ? passage(id).withVector(data.vectors().get(id)) : passage(id);
            Elapsed build = Elapsed.of(() -> index.putAll(
                    () -> IntStream.range(0, size).mapToObj(documents).iterator()));
            System.out.printf(
                    "Winnow indexed %,d passages in %.1f s of processor time. Their index of text takes %,d bytes each.%n%n",
                    size, build.cpuSeconds(), index.stats().memory().attributes() / size);
            Path folder = new Cache(cacheRoot).folder("lucene", (isHybrid ? "hybrid-" : "text-") + size);
            try (var lucene = new LuceneText(folder, TextAnalyzer.STANDARD, size, documents)) {
                if (isHybrid) {
                    compareHybrid(index, lucene, data.queries());
                } else {
                    compareText(index, lucene);
                }
            }
        }
        return 0;
    }

    private static Document passage(int id) {
        int draw = new SplittableRandom(~id).nextInt(1000);
        Attributes attributes = Attributes.none();
        for (int share : SHARES) {
            attributes = attributes.with(filterName(share), draw % share == 0);
        }
        return Document.of(id).withText(LuceneText.FIELD, Passages.get(id)).withAttributes(attributes);
    }

    private static String filterName(int share) {
        return "1 in " + share;
    }

    private static List<String> queries(int words, int commonestRank) {
        var random = new SplittableRandom(words);
        return Stream.generate(() -> Passages.query(random, words, commonestRank))
                .limit(QUERIES)
                .toList();
    }

    private static void compareText(VectorIndex index, LuceneText lucene) {
        var table = new Table(
                "The ten best passages, microseconds a query", "", List.of("Winnow", "Lucene", "ratio", "same hits"));
        for (int words : new int[] {1, 2, 4, 8, 16}) {
            table.add(words + " words", compareText(index, lucene, queries(words, 1), null));
        }
        for (int words : new int[] {2, 4, 8}) {
            List<String> queries = queries(words, FIRST_CONTENT_WORD);
            table.add(words + " words, none a stop word", compareText(index, lucene, queries, null));
        }
        for (int share : SHARES) {
            String filter = filterName(share);
            table.add("4 words, " + filter + " passing", compareText(index, lucene, queries(4, 1), filter));
        }
        table.print();
    }

    private static List<?> compareText(
            VectorIndex index, LuceneText lucene, List<String> queries, @Nullable String filter) {
        Filter passing = filter == null ? Filter.all() : Filter.eq(filter, true);
        IntFunction<long[]> ours = query -> index.search(
                        Query.text(LuceneText.FIELD, queries.get(query), K).where(passing))
                .ids();
        IntFunction<long[]> theirs = query -> lucene.search(queries.get(query), K, filter);
        double[] micros = InTurns.micros(QUERIES, List.of(ours, theirs));
        return List.of(micros[0], micros[1], micros[1] / micros[0], Table.recall(overlap(ours, theirs)));
    }

    /** Returns the share of the expected ids that were found. */
    private static double overlap(IntFunction<long[]> found, IntFunction<long[]> expected) {
        long common = 0;
        long all = 0;
        for (int query = 0; query < QUERIES; query++) {
            List<Long> wanted = LongStream.of(expected.apply(query)).boxed().toList();
            common += LongStream.of(found.apply(query)).filter(wanted::contains).count();
            all += wanted.size();
        }
        return (double) common / all;
    }

    private static void compareHybrid(VectorIndex index, LuceneText lucene, List<float[]> vectors) {
        var table = new Table(
                "Four words and a vector, each to a depth of " + DEPTH + ", microseconds a query. Lucene runs two"
                        + " searches and no fusion, with ACORN on or off and the least window that meets the recall",
                "passing",
                List.of("Winnow", "recall of its vector", "Lucene", "ratio"));
        List<String> words = queries(4, 1);
        for (int share : SHARES) {
            String filter = filterName(share);
            IntFunction<Query> nearest =
                    query -> Query.nearest(vectors.get(query), DEPTH).where(Filter.eq(filter, true));
            List<long[]> exact = IntStream.range(0, QUERIES)
                    .mapToObj(
                            query -> index.search(nearest.apply(query).exact()).ids())
                    .toList();
            IntFunction<?> ours = query -> index.search(Query.nearest(vectors.get(query), K)
                    .withText(LuceneText.FIELD, words.get(query))
                    .where(Filter.eq(filter, true)));
            List<IntFunction<?>> contenders = new ArrayList<>(List.of(ours));
            for (boolean usesAcorn : new boolean[] {false, true}) {
                IntFunction<long[]> near = tuned(lucene, vectors, filter, usesAcorn, exact);
                contenders.add(query -> List.of(near.apply(query), lucene.search(words.get(query), DEPTH, filter)));
            }
            double[] micros = InTurns.micros(QUERIES, contenders);
            double recall = overlap(query -> index.search(nearest.apply(query)).ids(), exact::get);
            double best = Math.min(micros[1], micros[2]);
            table.add(filter, List.of(micros[0], Table.recall(recall), best, best / micros[0]));
        }
        table.print();
    }

    /** Returns Lucene's search for the vectors at the least window that meets Winnow's default recall. */
    private static IntFunction<long[]> tuned(
            LuceneText lucene, List<float[]> vectors, String filter, boolean usesAcorn, List<long[]> exact) {
        for (int window = DEPTH; ; window += window / 4) {
            int tried = window;
            IntFunction<long[]> search = query -> lucene.search(vectors.get(query), DEPTH, tried, usesAcorn, filter);
            if (window > 100 * DEPTH || overlap(search, exact::get) >= Query.DEFAULT_RECALL) {
                return search;
            }
        }
    }
}
