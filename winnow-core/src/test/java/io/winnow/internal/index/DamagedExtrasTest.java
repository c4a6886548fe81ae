package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.CorruptIndexException;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.TextAnalyzer;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Like {@link FieldsFuzzTest}, for text, namespaces and named vectors. */
class DamagedExtrasTest {
    /** More than the calls with which the sample is written. */
    private static final int FIELDS = 400;

    private static VectorIndex sample() {
        VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN).degree(2).inMemory();
        index.addTextField("body", TextAnalyzer.WHITESPACE);
        index.addVectorField("other", index.settings());
        for (VectorCollection collection : List.of(index, index.namespace("tenant"))) {
            collection.putAll(IntStream.range(0, 5)
                    .mapToObj(
                            id -> Document.of(id).withText("body", "all w" + id).withVector("other", new float[] {id}))
                    .toList());
        }
        index.compact();
        return index;
    }

    private static byte[] saved(VectorIndex index, int field, int bits) {
        return FieldsFuzzTest.saved(
                index,
                field,
                ByteBuffer.allocate(7).put((byte) 0).put((byte) 1).putInt(bits).array());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 0x7FFF_0000, -1})
    void aWrongNumberInAnyFieldIsRefusedOrHarmless(int bits) {
        try (VectorIndex sample = sample()) {
            assertThat(saved(sample, FIELDS, bits)).isEqualTo(FieldsFuzzTest.saved(sample, 0, new byte[0]));
            int refused = 0;
            for (int field = 0; field < FIELDS; field++) {
                try (VectorIndex index = VectorIndex.load(new ByteArrayInputStream(saved(sample, field, bits)))) {
                    index.check();
                    use(index, index);
                    index.namespaces().forEach(name -> use(index, index.namespace(name)));
                } catch (CorruptIndexException _) {
                    refused++;
                }
            }
            assertThat(refused).isGreaterThan(30);
        }
    }

    /** A name that is damaged is just another name, so the fields are those that the index says it has. */
    private static void use(VectorIndex index, VectorCollection collection) {
        collection.forEach(
                Filter.all(), document -> assertThat(document.texts()).isNotNull());
        for (String field : index.textFields()) {
            if (index.textStats(field).analyzer().equals(TextAnalyzer.WHITESPACE)) {
                assertThat(collection.search(Query.text(field, "all", 10)))
                        .hasSize(collection.count(Filter.words(field, "all")));
            }
        }
        index.vectorFields()
                .keySet()
                .forEach(field -> assertThat(collection.search(
                                Query.nearest(new float[1], 10).on(field)))
                        .hasSize(collection.count(Filter.hasVector(field))));
    }
}
