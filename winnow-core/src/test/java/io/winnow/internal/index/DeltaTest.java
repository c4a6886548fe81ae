package io.winnow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.CorruptIndexException;
import io.winnow.Cursor;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.IndexBuilder;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.Storage;
import io.winnow.TextAnalyzer;
import io.winnow.VectorIndex;
import io.winnow.internal.engine.Options;
import io.winnow.internal.persist.Disk;
import io.winnow.internal.persist.SimulatedDisk;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Contents;
import io.winnow.testing.Data;
import io.winnow.testing.Directories;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Checkpoints that write only what changed, and followers that read only that. */
class DeltaTest {
    private static final int DIMENSION = 16;
    private static final int SIZE = 600;
    private static final int PAYLOAD_BYTES = 2000;

    private final Random random = new Random(1);
    private final AtomicLong written = new AtomicLong();
    private IndexBuilder builder =
            VectorIndex.builder(DIMENSION, Metric.COSINE).degree(6).buildWindow(6);

    @TempDir
    Path directory;

    private VectorIndex open(Disk disk) {
        return Indexes.openOrCreate(
                directory, disk, builder::settings, _ -> {}, Options.DEFAULT.withUpkeep(Runnable::run));
    }

    private VectorIndex open() {
        return open(new CountingDisk(written));
    }

    private Document document(int id) {
        return Document.of(id, Data.gaussian(random, DIMENSION))
                .withKey("key " + id)
                .withPayload(("payload " + random.nextInt()).getBytes(UTF_8))
                .withAttributes(Attributes.of("n", random.nextInt(10)))
                .withText("body", "word" + random.nextInt(10))
                .withVector("image", Data.gaussian(random, 4));
    }

    private VectorIndex loaded(VectorIndex index) {
        index.addTextField("body", TextAnalyzer.WHITESPACE);
        index.addVectorField(
                "image",
                VectorIndex.builder(4, Metric.EUCLIDEAN)
                        .degree(4)
                        .buildWindow(4)
                        .settings());
        index.putAll(IntStream.range(0, SIZE).mapToObj(this::document).toList());
        index.save(directory);
        return index;
    }

    /** Makes writes of each kind. */
    private void change(VectorIndex index) {
        int id = random.nextInt(SIZE);
        index.putAll(List.of(document(id), document(id), document(id + 1)));
        index.namespace("tenant").put(Document.of("no vector").withText("body", "word1"));
        try (Batch batch = index.batch()) {
            batch.setVector(-1, "image", new float[4])
                    .setVector(id, "image", Data.gaussian(random, 4))
                    .putIfAbsent(document(SIZE + random.nextInt(SIZE)))
                    .patch(Filter.ids(id + 2), Attributes.of("patched", true))
                    .delete(id + 3)
                    .commit();
        }
    }

    private List<Path> deltas() {
        return Directories.files(directory, ".delta");
    }

    private static Snapshot stateOf(VectorIndex index) {
        try (Snapshot state = ((WholeIndex) index).engine.acquire()) {
            return state;
        }
    }

    /** Returns each field's edges among the live documents' ids, since another process may have other slots. */
    private static Map<String, List<Long>> edges(VectorIndex index) {
        Map<String, List<Long>> edges = new TreeMap<>();
        stateOf(index).fields().forEach((name, field) -> {
            int[] row = new int[field.settings().degree()];
            for (int slot : field.population().live().toArray()) {
                edges.put(
                        name + field.idOf(slot),
                        Arrays.stream(row, 0, field.layout().graph().neighbours(slot, row))
                                .filter(field.live()::contains)
                                .mapToObj(field::idOf)
                                .toList());
            }
        });
        return edges;
    }

    private static void assertSame(VectorIndex copy, VectorIndex index) {
        copy.check();
        assertThat(Contents.of(copy)).isEqualTo(Contents.of(index));
        assertThat(Contents.of(copy.namespace("tenant"))).isEqualTo(Contents.of(index.namespace("tenant")));
        Query words = Query.text("body", "word1", SIZE);
        assertThat(copy.search(words).ids()).isEqualTo(index.search(words).ids());
        assertThat(copy.stats().unlinked()).isZero();
        assertThat(edges(copy)).isEqualTo(edges(index));
    }

    @ParameterizedTest
    @EnumSource(names = {"FLOAT32", "SQ8", "LVQ4X8", "LEANVEC4X8"})
    void everyReaderOfDeltasGetsTheWritersDocumentsAndEdges(Storage storage) {
        builder = builder.storage(storage);
        try (VectorIndex index = loaded(open());
                VectorIndex eager = VectorIndex.openReadOnly(directory);
                VectorIndex late = VectorIndex.openReadOnly(directory)) {
            ByteBuffer checkpoint = Directories.contents(directory).get("winnow.checkpoint");
            for (int round = 0; round < 3; round++) {
                change(index);
                eager.refresh();
                change(index);
                written.set(0);
                index.save(directory);
                assertThat(written.get()).isLessThan(checkpoint.capacity() / 20);
            }
            assertThat(deltas()).hasSize(3);
            assertThat(Directories.contents(directory)).containsEntry("winnow.checkpoint", checkpoint);
            try (VectorIndex fresh = VectorIndex.openReadOnly(directory);
                    VectorIndex inMemory = VectorIndex.load(directory)) {
                for (VectorIndex copy : List.of(eager, late, fresh, inMemory)) {
                    Object layout = stateOf(copy).layout();
                    copy.refresh();
                    assertThat(stateOf(copy).layout()).isSameAs(layout);
                    assertSame(copy, index);
                }
            }
        }
    }

    @Test
    void deltasGoOnAcrossClosesUntilTheyWouldSlowOpening() {
        loaded(open()).close();
        List<Integer> counts = new ArrayList<>();
        try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            for (int session = 0; session < 6; session++) {
                try (VectorIndex index = open()) {
                    index.putAll(
                            random.ints(4, 0, SIZE).mapToObj(this::document).toList());
                }
                counts.add(deltas().size());
                follower.refresh();
                try (VectorIndex index = open()) {
                    assertSame(follower, index);
                }
            }
        }
        assertThat(counts).containsExactly(1, 2, 3, 4, 0, 1);
    }

    @Test
    void aLogOfSomeSizeBringsOnADelta() {
        try (VectorIndex index = loaded(open())) {
            for (int id = 0; id < 5; id++) {
                assertThat(deltas()).isEmpty();
                index.put(Document.of(id).withPayload(new byte[1_000_000]));
            }
            assertThat(deltas()).hasSize(1);
            assertThat(deltas().getFirst().toFile().length()).isBetween(1L, 10_000L);
        }
    }

    @Test
    void aFollowerKeepsItsAttributesAndTextAndFreesItsCopiesOnceNobodyReadsThem() {
        try (VectorIndex index = loaded(open());
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            long resting = stateOf(follower).generation().documents.bytes();
            for (int id = 0; id < 40; id++) {
                index.put(Document.of(id, Data.gaussian(random, DIMENSION)).withPayload(new byte[PAYLOAD_BYTES]));
            }
            follower.refresh();
            Snapshot before = stateOf(follower);
            try (Cursor cursor = follower.cursor(
                    Query.nearest(Data.gaussian(random, DIMENSION), 1).withDocuments())) {
                index.save(directory);
                assertThat(follower.refresh()).isTrue();
                assertThat(stateOf(follower).generation().documents.bytes())
                        .isGreaterThan(resting + 40 * PAYLOAD_BYTES);
                assertThat(cursor.next(SIZE))
                        .filteredOn(hit -> hit.document().payload().length == PAYLOAD_BYTES)
                        .hasSize(40);
            }
            assertThat(stateOf(follower).generation().documents.bytes()).isEqualTo(resting);
            assertThat(stateOf(follower).attributes()).isSameAs(before.attributes());
            assertThat(stateOf(follower).text()).isSameAs(before.text());
            assertThat(stateOf(follower).idTable()).isSameAs(before.idTable());
            assertSame(follower, index);
        }
    }

    @Test
    void aFollowersReadersGoOnWhileItsRowsMoveToTheFiles() {
        float[] vector = Data.gaussian(random, DIMENSION);
        byte[] payload = "the same each time".getBytes(UTF_8);
        var isDone = new AtomicBoolean();
        try (VectorIndex index = loaded(open());
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            Document same = Document.of(-1, vector).withKey("same").withPayload(payload);
            index.put(same);
            follower.refresh();
            CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
                while (!isDone.get()) {
                    assertThat(Contents.of(follower.get("same").orElseThrow())).isEqualTo(Contents.of(same));
                }
            });
            try {
                for (int round = 0; round < 30; round++) {
                    index.put(same);
                    follower.refresh();
                    index.save(directory);
                    follower.refresh();
                }
            } finally {
                isDone.set(true);
            }
            reader.join();
            assertThat(deltas()).hasSize(30);
        }
    }

    @Test
    void aFollowerThatReadABatchWhichWasTakenBackStartsAfresh() {
        var disk = new SimulatedDisk(directory);
        try (VectorIndex index = loaded(open(disk));
                VectorIndex replaced = VectorIndex.openReadOnly(directory);
                VectorIndex dropped = VectorIndex.openReadOnly(directory)) {
            for (VectorIndex follower : List.of(replaced, dropped)) {
                follower.refresh();
                disk.watch(step -> {
                    if (step.startsWith("sync") && follower.refresh()) {
                        disk.watch(_ -> {});
                        throw new IOException("No space left on device");
                    }
                });
                assertThatThrownBy(() -> index.put(document(-1))).isInstanceOf(UncheckedIOException.class);
                assertThat(follower.get(-1)).isPresent();
                if (follower.equals(replaced)) {
                    index.put(document(-2));
                }
                index.save(directory);
                follower.refresh();
                assertSame(follower, index);
            }
            assertThat(deltas()).hasSize(2);
        }
    }

    @Test
    void aDeltaThatIsMissingCutShortOrInAnothersPlaceIsRefused() throws IOException {
        try (VectorIndex index = loaded(open())) {
            for (int id = 0; id < 3; id++) {
                index.put(document(id));
                index.save(directory);
            }
        }
        List<Path> deltas = deltas();
        assertThat(deltas).hasSize(3);
        for (int i = 0; i < deltas.size(); i++) {
            Path file = deltas.get(i);
            byte[] whole = Files.readAllBytes(file);
            byte[] flipped = whole.clone();
            flipped[whole.length / 2] ^= 1;
            byte[] other = Files.readAllBytes(deltas.get((i + 1) % deltas.size()));
            for (byte[] damaged : Arrays.asList(Arrays.copyOf(whole, whole.length - 1), flipped, other, null)) {
                Files.delete(file);
                if (damaged != null) {
                    Files.write(file, damaged);
                }
                assertThatThrownBy(this::open).isInstanceOf(CorruptIndexException.class);
                assertThatThrownBy(() -> VectorIndex.openReadOnly(directory)).isInstanceOf(CorruptIndexException.class);
            }
            Files.write(file, whole);
        }
        try (VectorIndex index = open()) {
            index.compact();
            assertThat(deltas()).isEmpty();
        }
    }
}
