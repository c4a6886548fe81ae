package io.winnow.langchain4j;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.data.segment.TextSegment;
import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.adapters.PassageStore;
import io.winnow.adapters.StoreOptions;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A document's payload. Other programs write payloads too, so none may fail a search or lose an attribute. */
public class LangChainPayloadFuzzTest {
    private static final float[] VECTOR = {1};
    private static final Attributes ATTRIBUTES =
            Attributes.of("f", 0.5, "i", 1, "t", Instant.EPOCH, "u", new UUID(1, 2).toString());

    public static List<String> seeds() {
        return List.of(
                "\u001ef=Float&i=BigInteger+1&t=Date&u=UUID\nhello", "\u001ei=Duration+PT1S\nhello", "fi-u\nhello");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void findsTheTextOfEachSeed(String seed) {
        assertThat(read(seed.getBytes(UTF_8)).text()).isEqualTo("hello");
    }

    public static void fuzzerTestOneInput(byte[] input) {
        TextSegment segment = read(input);
        if (segment != null) {
            assertThat(segment.metadata().toMap())
                    .containsOnlyKeys(ATTRIBUTES.asMap().keySet());
            assertThat(segment.metadata().getDouble("f")).isEqualTo(0.5);
        }
    }

    private static TextSegment read(byte[] payload) {
        try (VectorIndex index =
                VectorIndex.builder(1, Metric.DOT).upkeep(Runnable::run).inMemory()) {
            index.put(Document.of("key", VECTOR).withAttributes(ATTRIBUTES).withPayload(payload));
            PassageStore store = PassageStore.of(index, StoreOptions.DEFAULT, Segments::readFirstFormat);
            return Segments.toSegment(store.search(VECTOR, null, 1, Filter.all(), /* withVectors= */ true)
                    .getFirst()
                    .passage());
        }
    }
}
