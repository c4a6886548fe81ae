package io.winnow.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Listing;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.TextAnalyzer;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.fixtures.Fixtures;
import io.winnow.testing.Directories;
import io.winnow.testing.Route;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checkpoints, deltas, logs, cold files and streams of both formats, with {@linkplain Forgery forged} contents. The input is a
 * byte for the {@link Original}, one for the way to open it, and edits. Opening and {@code check()} may refuse the files
 * as damaged. If they do not, everything must work.
 */
public class FilesFuzzTest {
    enum Original {
        STREAM,
        DIRECTORY,
        FIRST_STREAM,
        FIRST_DIRECTORY,
        FIRST_LEANVEC,
        LEANVEC,
        /** It is large enough for 1-bit codes and a calibration. */
        LARGE_STREAM,
        /** Its checkpoint has lists that lie apart, which a follower reads at their first use. */
        LARGE_DIRECTORY
    }

    private enum Opening {
        TO_WRITE,
        TO_READ,
        INTO_MEMORY
    }

    /** The large ones are slow, and so are drawn only from this byte on. */
    private static final int LARGE = 254;

    private static final Map<Original, Forgery> FORGERIES = new EnumMap<>(Original.class);

    public static List<byte[]> seeds() {
        var random = new Random(1);
        return IntStream.concat(IntStream.range(0, 24), IntStream.of(LARGE, LARGE + 1))
                .mapToObj(original -> randomEdit(original, random))
                .toList();
    }

    private static byte[] randomEdit(int original, Random random) {
        return ByteBuffer.allocate(2 + Forgery.EDIT_BYTES)
                .put((byte) original)
                .putInt(random.nextInt())
                .putInt(random.nextBoolean() ? 1 << (24 + random.nextInt(8)) : random.nextInt())
                .array();
    }

    @ParameterizedTest
    @EnumSource
    void editsThatChangeNothingAreTaken(Original original) throws IOException {
        ByteBuffer edits = ByteBuffer.allocate(256 * Forgery.EDIT_BYTES);
        for (int part = 0; part < 256; part++) {
            edits.put(part * Forgery.EDIT_BYTES, (byte) part);
        }
        assertThat(takes(forgery(original).apply(edits), Opening.TO_READ)).isTrue();
    }

    @Test
    void eachSeedIsRefusedOrHarmless() throws IOException {
        for (byte[] seed : seeds().subList(0, 24)) {
            fuzzerTestOneInput(seed);
        }
    }

    /** A field's name in the log, the length before a stored text's name, and a namespace's name in the checkpoint. */
    @ParameterizedTest
    @ValueSource(strings = {"other", "\4\0\0\0body", "t\0e\0n\0a\0n\0t\0"})
    void partsThatContradictEachOtherAreRefused(String bytes) throws IOException {
        List<Boolean> taken = new ArrayList<>();
        for (Map<String, ByteBuffer> files : forgery(Original.DIRECTORY).withEachChanged(bytes.getBytes(ISO_8859_1))) {
            taken.add(takes(files, Opening.TO_READ));
        }
        assertThat(taken).contains(false);
    }

    /** Its codes are sound, so it did harm only once the index was clustered again. */
    @Test
    void aStoredVectorPastTheLimitIsRefused() throws IOException {
        assertThat(takes(
                        forgery(Original.FIRST_DIRECTORY)
                                .apply(ByteBuffer.wrap(HexFormat.of().parseHex("d04effc4000000"))),
                        Opening.TO_WRITE))
                .isFalse();
    }

    /** Coverage guides Jazzer little here, and slows it fivefold. */
    @Test
    @Tag("slow")
    void thousandsOfRandomEditsAreRefusedOrHarmless() throws IOException {
        var random = new Random(2);
        for (int i = 0; i < 5000; i++) {
            fuzzerTestOneInput(randomEdit(random.nextInt(256), random));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length >= 2) {
            int choice = Byte.toUnsignedInt(input[0]);
            Original original = choice >= LARGE
                    ? List.of(Original.LARGE_DIRECTORY, Original.LARGE_STREAM).get(choice - LARGE)
                    : List.of(Original.values()).get(choice % 6);
            takes(
                    forgery(original).apply(ByteBuffer.wrap(input).position(2)),
                    List.of(Opening.values()).get(Byte.toUnsignedInt(input[1]) % 3));
        }
    }

    private static Forgery forgery(Original original) throws IOException {
        if (!FORGERIES.containsKey(original)) {
            Path scratch = Files.createTempDirectory("winnow-fuzz");
            FORGERIES.put(original, new Forgery(files(original, scratch)));
            Directories.delete(scratch);
        }
        return FORGERIES.get(original);
    }

    private static boolean takes(Map<String, ByteBuffer> files, Opening opening) throws IOException {
        Path directory = Files.createTempDirectory("winnow-fuzz");
        try {
            boolean isChecked = false;
            try (VectorIndex index = open(files, opening, directory.resolve("forged"))) {
                index.check();
                isChecked = true;
                read(index, index);
                index.namespaces().forEach(name -> read(index, index.namespace(name)));
                if (index.size() < 1000 && (opening != Opening.TO_READ || files.size() == 1)) {
                    write(index);
                }
                return true;
            } catch (CorruptIndexException refusal) {
                if (isChecked) {
                    throw new AssertionError("check() missed this", refusal);
                }
                // Only a forged length of a cold file can move checksums away from where they were signed.
                assertThat(refusal)
                        .message()
                        .doesNotContainPattern("(checkpoint|delta|wal|stream) is damaged.*checksum");
                return false;
            } catch (IllegalStateException refusal) {
                // The name of an analyzer was changed.
                assertThat(refusal).hasMessageContaining("analyzer");
                return false;
            }
        } finally {
            Directories.delete(directory);
        }
    }

    private static VectorIndex open(Map<String, ByteBuffer> files, Opening opening, Path directory) throws IOException {
        if (files.size() == 1) {
            return VectorIndex.load(
                    new ByteArrayInputStream(files.get(Forgery.CHECKPOINT).array()));
        }
        Files.createDirectory(directory);
        for (Map.Entry<String, ByteBuffer> file : files.entrySet()) {
            Files.write(directory.resolve(file.getKey()), file.getValue().array());
        }
        return switch (opening) {
            case TO_WRITE -> VectorIndex.open(directory);
            case TO_READ -> VectorIndex.openReadOnly(directory);
            case INTO_MEMORY -> VectorIndex.load(directory);
        };
    }

    /** A name that is damaged is just another name, so the fields are those that the index says it has. */
    private static void read(VectorIndex index, VectorCollection collection) {
        List<Document> documents = new ArrayList<>();
        collection.forEach(Filter.all(), documents::add);
        assertThat(documents).hasSize(collection.size());
        for (Route route : Route.values()) {
            assertThat(collection.search(
                            route.apply(Query.nearest(ones(index.settings().dimension()), 10))))
                    .hasSize((int) documents.stream()
                            .filter(Document::hasVector)
                            .limit(10)
                            .count());
        }
        index.vectorFields()
                .forEach((field, settings) -> assertThat(collection.search(
                                Query.nearest(ones(settings.dimension()), 10).on(field)))
                        .hasSize((int) documents.stream()
                                .filter(each -> each.vector(field) != null)
                                .limit(10)
                                .count()));
        for (String field : index.textFields()) {
            if (index.textStats(field).analyzer().equals(TextAnalyzer.WHITESPACE)) {
                assertThat(collection.search(Query.text(field, "all", 10)))
                        .hasSize(Math.min(10, collection.count(Filter.words(field, "all"))));
            }
        }
        for (Document document : documents.subList(0, Math.min(4, documents.size()))) {
            document.attributes().asMap().forEach((name, value) -> {
                assertThat(collection.list(Listing.of(3).orderBy(name)).total()).isEqualTo(documents.size());
                if (value instanceof String || value instanceof Long) {
                    assertThat(collection.count(Filter.eq(name, value).and(Filter.ids(document.id()))))
                            .isOne();
                }
            });
        }
    }

    private static void write(VectorIndex index) {
        int size = index.size();
        String key = "a key that no edit spells";
        index.put(Document.of(key, ones(index.settings().dimension())));
        index.compact();
        index.check();
        assertThat(index.delete(key)).isTrue();
        assertThat(index.size()).isEqualTo(size);
        index.save(OutputStream.nullOutputStream());
    }

    private static float[] ones(int dimension) {
        float[] vector = new float[dimension];
        Arrays.fill(vector, 1);
        return vector;
    }

    private static Map<String, ByteBuffer> files(Original original, Path scratch) {
        return switch (original) {
            case STREAM -> {
                var bytes = new ByteArrayOutputStream();
                try (VectorIndex index = Sample.inMemory()) {
                    index.save(bytes);
                }
                yield stream(bytes.toByteArray());
            }
            case DIRECTORY -> Directories.contents(withALog(scratch));
            case FIRST_STREAM -> stream(new Fixtures(1).bytes("lvq4x8-cosine/winnow.checkpoint"));
            case FIRST_DIRECTORY -> Directories.contents(new Fixtures(1).unpack("float32-euclidean", scratch));
            case FIRST_LEANVEC -> Directories.contents(new Fixtures(1).unpack("leanvec4x8-dot", scratch));
            case LEANVEC -> Directories.contents(new Fixtures(2).unpack("leanvec8x8-cosine", scratch));
            case LARGE_DIRECTORY -> Directories.contents(new Fixtures(2).unpack("features", scratch));
            case LARGE_STREAM -> stream(new Fixtures(2).bytes("features.stream"));
        };
    }

    private static Map<String, ByteBuffer> stream(byte[] bytes) {
        return Map.of(Forgery.CHECKPOINT, ByteBuffer.wrap(bytes));
    }

    /** Returns a directory with a delta, and a log with a record of each kind. No upkeep runs, so no checkpoint takes them in. */
    private static Path withALog(Path scratch) {
        Path live = scratch.resolve("live");
        try (VectorIndex index = VectorIndex.builder(Sample.DIMENSION, Metric.EUCLIDEAN)
                .degree(3)
                .open(live)) {
            Sample.fill(index);
            Sample.put(index, 20, 21);
        }
        try (VectorIndex index = VectorIndex.builder(Sample.DIMENSION, Metric.EUCLIDEAN)
                .upkeep(_ -> {})
                .open(live)) {
            index.patch(5, Attributes.of("number", 7));
            Sample.put(index, 22, 23);
            index.linkSome();
            index.save(live);
            Sample.put(index, 11, 14);
            Stream.of(index, index.namespace("tenant")).forEach(collection -> {
                collection.patch("key 1", Attributes.of("number", 2.5));
                collection.setVector(2, "other", ones(2));
                collection.delete(0);
            });
            index.addTextField("title", TextAnalyzer.WHITESPACE);
            index.addVectorField("third", index.settings());
            index.namespace("tenant").setQuota(50);
            VectorIndex.backUp(live, scratch.resolve("copy"));
        }
        assertThat(Directories.files(scratch.resolve("copy"), ".delta")).isNotEmpty();
        return scratch.resolve("copy");
    }
}
