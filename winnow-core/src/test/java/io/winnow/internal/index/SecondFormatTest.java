package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Query;
import io.winnow.VectorIndex;
import io.winnow.fixtures.Fixtures;
import io.winnow.fixtures.SecondFormat;
import io.winnow.internal.persist.IndexFiles;
import io.winnow.internal.persist.LoggedBatches;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Contents;
import io.winnow.testing.Exact;
import io.winnow.testing.Route;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All that the second format added opens as its first release wrote it, from the checkpoint and from the log. */
class SecondFormatTest {
    private static final Fixtures FIXTURES = new Fixtures(2);

    @TempDir
    Path directory;

    private static void assertWhole(VectorIndex index) {
        index.check();
        try (VectorIndex expected = SecondFormat.builder().inMemory()) {
            SecondFormat.load(expected);
            SecondFormat.amend(expected);
            SecondFormat.goOn(expected);
            assertThat(Contents.of(index)).isEqualTo(Contents.of(expected));
            assertThat(index.namespaces()).containsExactly("early", "logged");
            for (String name : index.namespaces()) {
                assertThat(Contents.of(index.namespace(name)))
                        .hasSize(1)
                        .isEqualTo(Contents.of(expected.namespace(name)));
            }
        }
        assertThat(index.size()).isEqualTo(SecondFormat.SIZE - 1);
        assertThat(index.namespace("early").quota()).hasValue(5);
        assertThat(index.namespace("logged").quota()).hasValue(7);
        assertThat(index.vectorFields()).containsOnlyKeys("early", "late");
        assertThat(index.textFields()).containsExactly("body", "title");
        assertThat(index.get(12).orElseThrow().version()).isEqualTo(2);
        assertThat(index.count(Filter.eq("mixed", 2.5))).isEqualTo(2);
        assertThat(index.count(Filter.eq("marks", 15))).isEqualTo(SecondFormat.SIZE - 5);
        assertThat(index.search(Query.text("body", "w700 all", 1).where(Filter.eq("name", "name 700")))
                        .ids())
                .containsExactly(700);
        assertThat(index.count(Filter.phrase("body", "only words"))).isEqualTo(1);
        assertThat(index.search(Query.text("body", "words", 10))).hasSize(4);
        assertThat(index.search(Query.nearest(SecondFormat.vector(-1, 4), 1).on("early"))
                        .ids())
                .containsExactly(11);

        try (Snapshot state = ((WholeIndex) index).engine.acquire()) {
            assertThat(state.layout().store().refiningScorer())
                    .as("the codes of one bit are searched")
                    .isNotNull();
        }
        List<float[]> queries = IntStream.range(0, 20)
                .mapToObj(i -> SecondFormat.vector(5000 + i, SecondFormat.DIMENSION))
                .toList();
        for (Route route : Route.values()) {
            assertThat(Exact.of(index).where(Document::hasVector).recall(index, queries, route))
                    .isGreaterThanOrEqualTo(0.95);
        }
    }

    @Test
    void aDirectoryOpensWhole() {
        FIXTURES.unpack(SecondFormat.FEATURES, directory);
        try (SavedIndex saved = SavedIndex.open(new IndexFiles(directory))) {
            assertThat(saved.deltas()).isOne();
            assertThat(LoggedBatches.of(saved)).hasSize(7);
        }
        try (VectorIndex follower = VectorIndex.openReadOnly(directory);
                VectorIndex index = VectorIndex.open(directory)) {
            assertWhole(follower);
            index.put(-1, SecondFormat.vector(1, SecondFormat.DIMENSION));
            index.delete(-1);
            index.compact();
            assertWhole(index);
        }
    }

    @Test
    void aStreamOpensWhole() {
        try (VectorIndex index =
                VectorIndex.load(new ByteArrayInputStream(FIXTURES.bytes(SecondFormat.FEATURES_STREAM)))) {
            assertWhole(index);
        }
    }
}
