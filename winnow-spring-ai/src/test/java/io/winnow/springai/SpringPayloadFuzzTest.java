package io.winnow.springai;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.adapters.Passage;
import io.winnow.adapters.PassageStore;
import io.winnow.adapters.StoreOptions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A document's payload. Other programs write payloads too, so none may keep the store from opening or from reading. */
public class SpringPayloadFuzzTest {
    private static final float[] VECTOR = {1};
    private static final Attributes ATTRIBUTES = Attributes.of(
            "n", 1, "a.b", 0.5, "s", "{\"x\":[1]}", "l", List.of("P1", "2024-01-31T10:30"), "t", Instant.EPOCH);

    public static List<String> seeds() {
        return List.of(
                "\u001en=Integer&a.b=Float%401.1&s=json&l=Character%2CYear&t=Date&e=%5B%5D\nhello",
                "\u001en=BigDecimal+1.00&a.b=%403\nhello",
                "{\"text\":\"hello\",\"metadata\":{\"n\":1,\"a\":{\"b\":0.5},\"s\":{\"x\":[1]},\"l\":[\"P1\",null],\"e\":[]}}",
                "hello");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void findsTheTextOfEachSeed(String seed) {
        assertThat(read(seed.getBytes(UTF_8)).text()).isEqualTo("hello");
    }

    @Test
    void aPayloadThatOnlyBeginsLikeTheAdaptersIsText() {
        for (String payload : List.of(
                "\u001e{\"a JSON text sequence\":\"50%=half\"}\n",
                "\u001e{\"another\":1}\n", "{\"text\":\"hello\",\"metadata\":{\"\":[]}}")) {
            assertThat(read(payload.getBytes(UTF_8)).text()).isEqualTo(payload);
        }
    }

    @Test
    void aPathThatDoesNotFitItsNameIsPassedOver() {
        for (String lengths : List.of("9", "x", "", "1", "2.0", "-1.1", "1.1.1")) {
            assertThat(Metadata.of(read(("\u001ea.b=%40" + lengths).getBytes(UTF_8))))
                    .containsEntry("a.b", 0.5);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        assertThat(Metadata.of(read(input))).isNotEmpty();
    }

    private static Passage read(byte[] payload) {
        try (VectorIndex index =
                VectorIndex.builder(1, Metric.DOT).upkeep(Runnable::run).inMemory()) {
            index.put(Document.of("key", VECTOR).withAttributes(ATTRIBUTES).withPayload(payload));
            PassageStore store = PassageStore.of(index, StoreOptions.DEFAULT, FirstFormat::read);
            store.retypeFirstFormat();
            return store.search(VECTOR, null, 1, Filter.all(), /* withVectors= */ true)
                    .getFirst()
                    .passage();
        }
    }
}
