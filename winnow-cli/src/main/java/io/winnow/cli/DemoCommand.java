package io.winnow.cli;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorIndex;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Indexes 20,000 English words, and searches them with and without filters.")
final class DemoCommand extends Subcommand {
    private static final int DIMENSION = 100;

    /** One in this many words is kept out of the index, as a query to measure with. */
    private static final int HELD_OUT = 100;

    @Override
    void run() throws IOException {
        List<Document> words = words();
        List<float[]> heldOut = IntStream.range(0, words.size() / HELD_OUT)
                .mapToObj(i -> words.get(HELD_OUT * i).vector())
                .toList();
        try (VectorIndex index = VectorIndex.builder(DIMENSION, Metric.COSINE).inMemory()) {
            long start = System.nanoTime();
            index.putAll(IntStream.range(0, words.size())
                    .filter(i -> i % HELD_OUT != 0)
                    .mapToObj(words::get)
                    .toList());
            out().printf(
                            Locale.ROOT,
                            "Indexed %,d GloVe word vectors (Pennington, Socher and Manning) in %.1f s.%n%n",
                            index.size(),
                            (System.nanoTime() - start) / 1e9);
            showNeighbours(index);
            out().printf(
                            "%nRecall of the 10 nearest against exact search, for %d other words (asked for %s):%n%n",
                            heldOut.size(), Query.DEFAULT_RECALL);
            out().flush();
            measure(index, heldOut);
        }
    }

    private static List<Document> words() throws IOException {
        List<String> words =
                IOUtils.resourceToString("/glove/words.txt", UTF_8).lines().toList();
        ShortBuffer halves = ByteBuffer.wrap(IOUtils.resourceToByteArray("/glove/vectors.f16"))
                .order(LITTLE_ENDIAN)
                .asShortBuffer();
        List<Document> documents = new ArrayList<>();
        for (String word : words) {
            float[] vector = new float[DIMENSION];
            for (int i = 0; i < DIMENSION; i++) {
                vector[i] = Float.float16ToFloat(halves.get());
            }
            documents.add(Document.of(word, vector)
                    .withAttributes(Attributes.of(
                            "initial", word.substring(0, 1), "length", word.length(), "rank", documents.size() + 1)));
        }
        return documents;
    }

    private void showNeighbours(VectorIndex index) throws IOException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (String word : List.of("king", "coffee", "physics")) {
            Document document = index.get(word).orElseThrow();
            for (String where : List.of("", "length >= 10", "initial = 'b' AND rank > 5000")) {
                Query query = Query.nearest(document.vector(), 5)
                        .where(filter(where))
                        .where(Filter.not(Filter.ids(document.id())));
                rows.add(new ArrayList<>(List.of(
                        word,
                        where,
                        index.search(query).hits().stream().map(Hit::key).collect(Collectors.joining(", ")))));
            }
        }
        OutputFormat.TABLE.write(out(), List.of("word", "filter", "nearest"), rows);
    }

    private void measure(VectorIndex index, List<float[]> vectors) throws IOException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (String where : List.of("", "length >= 10", "initial = 'q'")) {
            List<Query> queries = vectors.stream()
                    .map(vector -> Query.nearest(vector, 10).where(filter(where)))
                    .toList();
            List<SearchResult> truths =
                    index.searchAll(queries.stream().map(Query::exact).toList());
            Evaluation.warmUp(index, queries);
            Evaluation run = Evaluation.of(index, queries);
            rows.add(new ArrayList<>(List.of(
                    where.isEmpty() ? "(none)" : where,
                    index.count(filter(where)),
                    run.plans(),
                    Text.rounded(run.recall(truths), 3),
                    Text.rounded(run.meanMicros(), 0) + " us")));
        }
        OutputFormat.TABLE.write(out(), List.of("filter", "matches", "plan", "recall", "mean latency"), rows);
    }

    private static Filter filter(String where) {
        return where.isEmpty() ? Filter.all() : Filter.parse(where);
    }
}
