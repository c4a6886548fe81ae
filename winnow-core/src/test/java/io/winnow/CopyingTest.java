package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code putAll} of a collection brings its fields and its documents together or not at all. */
class CopyingTest {
    private static final IndexSettings IMAGE =
            VectorIndex.builder(3, Metric.EUCLIDEAN).settings();

    private static VectorIndex source() {
        VectorIndex source = VectorIndex.builder(2, Metric.EUCLIDEAN).inMemory();
        source.addVectorField("image", IMAGE);
        source.addTextField("body", TextAnalyzer.WHITESPACE);
        source.putAll(IntStream.range(0, 200)
                .mapToObj(id -> Document.of(id, new float[] {id, 1})
                        .withVector("image", new float[] {id, 2, 3})
                        .withText("body", "word" + id))
                .toList());
        return source;
    }

    @Test
    void aRefusalLeavesNoField(@TempDir Path directory) {
        try (VectorIndex source = source();
                VectorIndex narrow = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory();
                VectorIndex target = VectorIndex.builder(2, Metric.EUCLIDEAN).open(directory)) {
            assertThatIllegalArgumentException().isThrownBy(() -> narrow.putAll(source));
            target.namespace("small").setQuota(199);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> target.namespace("small").putAll(source))
                    .withMessageContaining("quota");
            for (VectorIndex index : List.of(narrow, target)) {
                assertThat(index.vectorFields()).isEmpty();
                assertThat(index.textFields()).isEmpty();
                index.check();
            }
        }
    }

    @Test
    void theBudgetCountsTheNewFields() {
        try (VectorIndex source = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory();
                VectorIndex target = VectorIndex.builder(1, Metric.EUCLIDEAN)
                        .memoryBudget(2_000_000)
                        .inMemory()) {
            source.addVectorField(
                    "wide", VectorIndex.builder(4096, Metric.EUCLIDEAN).settings());
            source.putAll(IntStream.range(0, 50)
                    .mapToObj(id -> Document.of(id).withVector("wide", new float[4096]))
                    .toList());
            assertThatThrownBy(() -> target.putAll(source)).isInstanceOf(MemoryBudgetException.class);
            assertThat(target.vectorFields()).isEmpty();
        }
    }

    @Test
    void aFollowerGetsBoth(@TempDir Path directory) {
        try (VectorIndex source = source();
                VectorIndex target = VectorIndex.builder(2, Metric.EUCLIDEAN).open(directory);
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            target.namespace("copy").putAll(source);
            follower.refresh();
            for (VectorIndex index : List.of(target, follower)) {
                assertThat(index.vectorFields()).isEqualTo(Map.of("image", IMAGE));
                assertThat(index.namespace("copy")
                                .search(Query.nearest(new float[] {7, 2, 3}, 1).on("image"))
                                .ids())
                        .containsExactly(7);
                index.check();
            }
        }
    }

    @Test
    void aReaderMakesPostingsOnlyIfItSearchesText(@TempDir Path directory) {
        try (VectorIndex source = source()) {
            source.save(directory);
        }
        try (VectorIndex reader = VectorIndex.openReadOnly(directory);
                VectorIndex loaded = VectorIndex.load(directory)) {
            assertThat(reader.textFields()).containsExactly("body");
            assertThat(reader.stats().memory().attributes())
                    .isLessThan(loaded.stats().memory().attributes());
            assertThat(reader.search(Query.text("body", "word7", 5)).ids()).containsExactly(7);
            Fields texts = Fields.attributes().andTexts();
            Document found = reader.search(Query.text("body", "word7", 1).withDocuments(texts))
                    .hits()
                    .getFirst()
                    .document();
            assertThat(found.texts()).isEqualTo(Map.of("body", "word7"));
            assertThat(found.vectors()).isEmpty();
            assertThat(found.hasVector()).isFalse();
            assertThat(reader.stats().memory().attributes())
                    .isEqualTo(loaded.stats().memory().attributes());
        }
    }
}
