package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.fixtures.FixtureWriter;
import io.winnow.fixtures.Fixtures;
import io.winnow.fixtures.Script;
import io.winnow.internal.persist.IndexFiles;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.persist.Tape;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Directories;
import io.winnow.testing.Exact;
import io.winnow.testing.Route;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each format's first release wrote opens whole, and can be searched and written to. */
@ParameterizedClass
@ValueSource(ints = {1, 2})
class FixturesTest {
    @Parameter
    int format;

    @TempDir
    Path directory;

    private Path unpack(String name) {
        new Fixtures(format).unpack(name, directory);
        assertThat(Directories.format(directory)).isEqualTo(format);
        try (SavedIndex saved = SavedIndex.open(new IndexFiles(directory))) {
            assertThat(saved.loggedBytes()).as("the bytes left to replay").isPositive();
        }
        return directory;
    }

    private static Map<String, Document> documentsOf(VectorIndex index) {
        Map<String, Document> documents = new TreeMap<>();
        index.forEach(Filter.all(), document -> documents.put(Script.nameOf(document), document));
        return documents;
    }

    /** Compares every document, each component to within a share of the largest, and searches by every plan. */
    private static void assertHolds(VectorIndex index, Script script, float tolerance) {
        index.check();
        Map<String, Document> actual = documentsOf(index);
        assertThat(actual.keySet()).containsExactlyElementsOf(script.documents().keySet());
        script.documents().forEach((name, expected) -> {
            Document document = actual.get(name);
            assertThat(document.attributes()).isEqualTo(expected.attributes());
            assertThat(document.payload()).isEqualTo(expected.payload());
            assertThat(document.vector()).containsExactly(expected.vector(), within(2 * tolerance));
            assertThat(!expected.hasId() || document.id() == expected.id()).isTrue();
        });
        Exact red = Exact.of(index)
                .where(document -> "red".equals(document.attributes().get("colour")));
        for (Route route : Route.values()) {
            assertThat(red.recall(index, Script.sampleQueries(), route.where(Filter.eq("colour", "red"))))
                    .as("%s", route)
                    .isGreaterThanOrEqualTo(0.95);
        }
    }

    /** Opens the directory in every way. The last writes to it, and so migrates it. */
    private void assertOpensWhole(Script script, float tolerance) {
        Map<String, ByteBuffer> before = Directories.contents(directory);
        try (VectorIndex follower = VectorIndex.openReadOnly(directory);
                VectorIndex copy = VectorIndex.load(directory)) {
            assertHolds(follower, script, tolerance);
            assertHolds(copy, script, tolerance);
            assertThat(Directories.contents(directory)).isEqualTo(before);

            Document added = Document.of("added", Script.sampleQueries().getFirst());
            try (VectorIndex index = VectorIndex.open(directory)) {
                index.put(added);
                script.documents().put("added", added);
            }
            assertThat(Directories.format(directory)).isEqualTo(Source.LATEST_VERSION);
            assertThat(follower.refresh()).isTrue();
            assertHolds(follower, script, tolerance);
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyKindOpensUnderEveryMetric(Storage kind) {
        for (Metric metric : Metric.values()) {
            String name = FixtureWriter.nameOf(kind, metric);
            Directories.delete(directory);
            unpack(name);
            Script script = new Script(Script.SMALL, null).load().goOn();
            try (VectorIndex index = VectorIndex.openReadOnly(directory)) {
                assertThat(index.settings().storage()).isEqualTo(kind);
                assertThat(index.settings().metric()).isEqualTo(metric);
                if (kind != Storage.FLOAT32) {
                    assertDecodesAsItsWriterDid(index, name, script);
                }
            }
            boolean hasFourBits = kind == Storage.LVQ4 || kind == Storage.LEANVEC4X4;
            assertOpensWhole(script, kind == Storage.FLOAT32 ? 0 : hasFourBits ? 0.4f : 0.05f);
        }
    }

    private void assertDecodesAsItsWriterDid(VectorIndex index, String fixture, Script script) {
        FloatBuffer stored = ByteBuffer.wrap(new Fixtures(format).bytes(fixture + "/" + FixtureWriter.VECTORS))
                .asFloatBuffer();
        documentsOf(index).forEach((name, document) -> {
            float[] expected = new float[Script.DIMENSION];
            stored.get(expected);
            if (script.isCheckpointed(name)) {
                assertThat(document.vector()).containsExactly(expected, within(1e-5f));
            }
        });
    }

    /** The first format's calibration is not used any more, so the proof that it is there is in the bytes. */
    private void assertHasEveryStructure(VectorIndex index, byte[] saved) {
        int measured = new Script(Script.LARGE, null).load().documents().size();
        ByteBuffer file = ByteBuffer.wrap(saved).order(ByteOrder.LITTLE_ENDIAN);
        assertThat(IntStream.range(0, saved.length - Long.BYTES)
                        .filter(at -> file.getInt(at) == measured)
                        .map(at -> file.getInt(at + Integer.BYTES)))
                .as("the number of vectors measured, and then a flag or the length of a curve")
                .anyMatch(next -> format == 1 ? next > 0 && next < 1000 && next % 24 == 0 : next == 1);
        try (Snapshot state = ((WholeIndex) index).engine.acquire()) {
            assertThat(state.samples()).containsExactlyElementsOf(Script.sampleQueries());
            assertThat(index.stats().cells()).isGreaterThan(64);

            var cells = new Tape();
            state.layout().partition().writeTo(cells);
            assertThat((int[]) cells.values().getFirst())
                    .as("where each group of centres starts")
                    .hasSizeGreaterThan(2);

            var attributes = new Tape();
            state.attributes().writeTo(attributes);
            assertThat(attributes.values()).as("dense pages").hasAtLeastOneElementOfType(byte[].class);
        }
    }

    @Test
    void aLargeDirectoryOpensWhole() {
        try (VectorIndex index = VectorIndex.openReadOnly(unpack(FixtureWriter.LARGE))) {
            assertHasEveryStructure(
                    index,
                    Directories.contents(directory).get("winnow.checkpoint").array());
            assertThat(index.stats().deleted()).isGreaterThan(5);
            assertThat(index.nextId()).isEqualTo(Script.LARGE + (format == 1 ? 14 : 12));
        }
        assertOpensWhole(new Script(Script.LARGE, null).load().goOn(), 0);
    }

    @Test
    @Timeout(120)
    void aFollowerComesToBeCalibrated() {
        try (VectorIndex index = VectorIndex.openReadOnly(unpack(FixtureWriter.LARGE))) {
            while (((WholeIndex) index)
                            .read(state -> state.population().calibration().basis())
                    == 0) {
                LockSupport.parkNanos(10_000_000);
            }
            assertHolds(index, new Script(Script.LARGE, null).load().goOn(), 0);
        }
    }

    @Test
    void aStreamOpensWhole() {
        byte[] stream = new Fixtures(format).bytes(FixtureWriter.STREAM);
        assertThat(stream[Long.BYTES]).isEqualTo((byte) format);
        try (VectorIndex index = VectorIndex.load(new ByteArrayInputStream(stream))) {
            assertHasEveryStructure(index, stream);
            Script script = new Script(Script.LARGE, null).load();
            assertHolds(index, script, 0);

            index.delete(2);
            script.documents().remove("#2");
            index.save(directory);
            try (VectorIndex saved = VectorIndex.openReadOnly(directory)) {
                assertHolds(saved, script, 0);
            }
        }
    }

    @Test
    void whatWasAcknowledgedReplaysWhateverTheLimits() {
        try (VectorIndex index = VectorIndex.open(unpack(FixtureWriter.WORN))) {
            assertThat(index.size()).isEqualTo(200);
            assertThat(index.attributeNames()).hasSize(8000);
            assertThat(index.nextId()).isEqualTo(1200);
            index.put(index.nextId(), new float[2], Attributes.of("new", 1));
            index.check();
        }
    }

    @Test
    void openingAloneLeavesTheFormatAsItIs() {
        VectorIndex.open(unpack(FixtureWriter.LARGE)).close();
        assertThat(Directories.format(directory)).isEqualTo(format);
        assertThat(Directories.files(directory, ".wal"))
                .allMatch(log -> Directories.contents(directory)
                                .get(log.getFileName().toString())
                                .get(Long.BYTES)
                        == format);
    }
}
