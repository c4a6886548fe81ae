package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.IndexBuilder;
import io.winnow.Listing;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.TextAnalyzer;
import io.winnow.VectorIndex;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Contents;
import io.winnow.testing.Data;
import io.winnow.testing.ExactText;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A reader of a directory loads what its calls touch, and answers as one that has loaded everything does. */
class OpeningTest {
    private static final int SIZE = 6000;
    private static final int DIMENSION = 4;
    private static final int VOCABULARY = 5000;
    private static final float[] QUERY = {1, 0, 1, 0};

    private static final IndexBuilder BUILDER = VectorIndex.builder(DIMENSION, Metric.EUCLIDEAN)
            .degree(6)
            .buildWindow(6)
            .upkeep(_ -> {});

    @TempDir
    static Path loaded;

    /** The memory that the writer took for attributes and text. */
    private static long wholeBytes;

    @TempDir
    Path directory;

    @BeforeAll
    static void load() {
        try (VectorIndex index = BUILDER.open(loaded)) {
            index.addTextField("body", TextAnalyzer.WHITESPACE);
            index.putAll(documents(0, SIZE));
            // These tags come after the sorted ones.
            IntStream.range(0, 5).forEach(id -> index.patch(id, Attributes.of("file", "added " + id)));
            index.calibrate(List.of());
            wholeBytes = index.stats().memory().attributes();
        }
    }

    private static List<Document> documents(int from, int to) {
        var random = new Random(to);
        return IntStream.range(from, to)
                .mapToObj(id -> Document.of(id, Data.gaussian(random, DIMENSION))
                        .withKey("key " + id)
                        .withText("body", ExactText.words(random, 20, VOCABULARY) + " only" + id)
                        .withAttributes(Attributes.from(Map.of(
                                "file",
                                "file " + id,
                                "kind",
                                "kind " + id % 3,
                                "price",
                                random.nextDouble(),
                                "marks",
                                random.longs(12, 0, 50).boxed().toList()))))
                .toList();
    }

    private static Object search(VectorIndex index, Query query) {
        return index.search(query.withDocuments()).hits().stream()
                .map(hit -> List.of(
                        Contents.of(hit.document()), hit.score(), hit.document().version()))
                .toList();
    }

    /** Returns calls that between them use every kind of saved part. */
    private static List<Function<VectorIndex, Object>> calls() {
        var random = new Random(1);
        Stream<Filter> filters = Stream.of(
                Filter.eq("file", "file 777"),
                Filter.eq("file", "added 3"),
                Filter.eq("file", "file 777 is not there"),
                Filter.parse("file LIKE 'file 12%'"),
                Filter.parse("kind = 'kind 2'"),
                Filter.parse("price BETWEEN 0.8 AND 0.85"),
                Filter.parse("marks IN (0, 9, 10, 11, 20, 30, 40, 49) AND price < 0.01"),
                Filter.parse("marks BETWEEN 5 AND 45"),
                Filter.phrase("body", ExactText.words(random, 2, 3)),
                Filter.words("body", "only9"),
                Filter.prefix("body", "only123"));
        Stream<Function<VectorIndex, Object>> others = Stream.of(
                index -> index.get("key 4321").map(Contents::of),
                index -> index.get(1234).map(Contents::of),
                index -> index.textStats("body"),
                index -> index.list(Listing.of(5).orderBy("file")).items(),
                VectorIndex::attributeNames);
        return Stream.concat(
                        filters.flatMap(filter -> {
                            String words = ExactText.words(random, 3, VOCABULARY) + " only9 only777 missing";
                            return Stream.<Function<VectorIndex, Object>>of(
                                    index -> index.count(filter),
                                    index -> search(
                                            index,
                                            Query.nearest(QUERY, 5)
                                                    .where(filter)
                                                    .exact()),
                                    index -> search(
                                            index, Query.text("body", words, 5).where(filter)));
                        }),
                        others)
                .toList();
    }

    private static List<Object> answers(VectorIndex index) {
        return calls().stream().map(call -> call.apply(index)).toList();
    }

    @Test
    void openingLoadsNoAttributeTextOrTable() {
        try (VectorIndex follower = VectorIndex.openReadOnly(loaded)) {
            assertThat(follower.stats().memory().attributes()).isLessThan(wholeBytes / 100);
            try (Snapshot state = ((WholeIndex) follower).engine.acquire()) {
                assertThat(state.idTable().bytes() + state.keyTable().bytes()).isZero();
                assertThat(follower.get("key 5")).isPresent();
                assertThat(state.keyTable().bytes()).isBetween(1L, 8192L);
            }
        }
    }

    @Test
    void aSearchLoadsLittleOfTheIndex() {
        for (Query query : List.of(
                Query.nearest(QUERY, 3),
                Query.nearest(QUERY, 3).where(Filter.eq("file", "file 777")),
                Query.nearest(QUERY, 3).where(Filter.parse("price > 0.99")),
                Query.nearest(QUERY, 1).where(Filter.words("body", "only9")),
                Query.text("body", "only9 only777", 3))) {
            try (VectorIndex follower = VectorIndex.openReadOnly(loaded)) {
                assertThat(follower.attributeNames()).hasSize(4);
                assertThat(follower.search(query)).isNotEmpty();
                assertThat(follower.stats().memory().attributes()).isLessThan(wholeBytes / 4);
            }
        }
    }

    @Test
    void aLoggedReplacementLoadsLittleOfTheIndex() {
        VectorIndex.backUp(loaded, directory);
        try (VectorIndex index = BUILDER.open(directory)) {
            index.putAll(documents(9, 10));
        }
        try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            assertThat(follower.search(Query.text("body", "only9", 3)).ids()).containsExactly(9);
            assertThat(follower.stats().memory().attributes()).isLessThan(wholeBytes / 4);
        }
    }

    @Test
    void aFollowerAnswersAsItsWriterDoes() {
        VectorIndex.backUp(loaded, directory);
        try (VectorIndex index = BUILDER.open(directory);
                VectorIndex idle = VectorIndex.openReadOnly(directory);
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            List<Object> first = answers(index);
            assertThat(answers(follower)).isEqualTo(first);

            index.putAll(documents(770, 790));
            index.delete(
                    Filter.ids(LongStream.range(0, 100).map(i -> 9 + 50 * i).toArray()));
            index.patch(1234, Attributes.of("kind", "kind 2"));
            List<Object> second = answers(index);
            assertThat(second).isNotEqualTo(first);
            follower.refresh();
            assertThat(answers(follower)).isEqualTo(second);

            // A whole checkpoint takes the name of the file that the idle follower has yet to read.
            index.calibrate(List.of());
            assertThat(answers(idle)).isEqualTo(first);
            follower.refresh();
            assertThat(answers(follower)).isEqualTo(second);
            follower.check();
        }
    }

    @Test
    void aFollowerThatMovesItsSlotsNoLongerNeedsTheCheckpoint() {
        VectorIndex.backUp(loaded, directory);
        try (VectorIndex index = BUILDER.open(directory);
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            int capacity = follower.stats().capacity();
            for (int size = SIZE; size <= capacity; size += 1000) {
                index.putAll(documents(size, size + 1000));
            }
            follower.refresh();
            assertThat(follower.stats().capacity()).isGreaterThan(capacity);
            try (Snapshot state = ((WholeIndex) follower).engine.acquire()) {
                assertThat(state.generation().region.mappedBytes()).isZero();
            }
            assertThat(answers(follower)).isEqualTo(answers(index));
        }
    }

    @Test
    void damageIsRefusedWhenItIsMet() throws IOException {
        VectorIndex.backUp(loaded, directory);
        List<Function<VectorIndex, Object>> calls = calls();
        List<Object> expected;
        try (VectorIndex sound = VectorIndex.openReadOnly(directory)) {
            expected = answers(sound);
        }
        int refusedLate = 0;
        try (var file =
                new RandomAccessFile(directory.resolve("winnow.checkpoint").toFile(), "rw")) {
            for (long at = file.length() / 4; at < file.length(); at += file.length() / 11) {
                flip(file, at);
                try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
                    for (int call = 0; call < calls.size(); call++) {
                        try {
                            assertThat(calls.get(call).apply(follower)).isEqualTo(expected.get(call));
                        } catch (CorruptIndexException _) {
                            refusedLate++;
                        }
                    }
                    assertThatThrownBy(follower::check).isInstanceOf(CorruptIndexException.class);
                } catch (CorruptIndexException _) {
                    // The damage was in a field that opening reads.
                }
                flip(file, at);
            }
            assertThat(refusedLate).isGreaterThan(3);
            try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
                file.setLength(file.length() / 2);
                calls.forEach(call ->
                        assertThatThrownBy(() -> call.apply(follower)).isInstanceOf(CorruptIndexException.class));
            }
        }
    }

    private static void flip(RandomAccessFile file, long at) throws IOException {
        file.seek(at);
        int value = file.read();
        file.seek(at);
        file.write(value ^ 1);
    }
}
