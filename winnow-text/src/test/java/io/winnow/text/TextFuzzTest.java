package io.winnow.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.VectorIndex;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A text, and after a line feed a query. Under each analyzer the text must find itself, as words and as a phrase, and
 * what a phrase passes must pass its words too.
 */
public class TextFuzzTest {
    private static final List<String> ANALYZERS = List.of("standard", "english", "whitespace", "german");

    /** The compiler wants it spelled out, as the module exports this package. */
    public TextFuzzTest() {}

    public static List<String> seeds() {
        return List.of(
                "The quick fox's running, e-mail: a@b.org 3.14\nfox",
                "parseHTTPRequest_v2 snake_case x86-64\nsnake_case",
                "東京都の天気 Straße İstanbul ﬁné 😀 ไทย\n天気");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void eachSeedHasAQueryThatFindsItsText(String seed) {
        assertThat(ANALYZERS.stream().filter(analyzer -> finds(analyzer, seed)).toList())
                .isNotEmpty();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        finds(ANALYZERS.get(input.length % ANALYZERS.size()), new String(input, UTF_8));
    }

    private static boolean finds(String analyzer, String input) {
        String[] lines = input.split("\n", 2);
        String text = lines[0];
        String query = lines[lines.length - 1];
        try (VectorIndex index =
                VectorIndex.builder(1, Metric.DOT).upkeep(Runnable::run).inMemory()) {
            index.addTextField("body", analyzer);
            index.put(Document.of(1).withText("body", text));
            index.check();
            int searchable = index.textStats("body").documents();
            assertThat(index.search(Query.text("body", text, 2))).hasSize(searchable);
            List<Hit> hits = index.search(Query.text("body", query, 2)).hits();
            assertThat(hits).allMatch(hit -> hit.score() > 0 && Float.isFinite(hit.score()));
            try {
                assertThat(index.count(Filter.words("body", text))).isGreaterThanOrEqualTo(searchable);
                assertThat(index.count(Filter.phrase("body", text))).isGreaterThanOrEqualTo(searchable);
                assertThat(index.count(Filter.phrase("body", query)))
                        .isLessThanOrEqualTo(index.count(Filter.words("body", query)));
                assertThat(index.count(Filter.prefix("body", query))).isBetween(0, 1);
            } catch (IllegalArgumentException refusal) {
                assertThat(refusal).hasMessageContaining("terms");
            }
            return !hits.isEmpty();
        }
    }
}
