package io.winnow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.IndexBuilder;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.fixtures.FixtureWriter;
import io.winnow.fixtures.Fixtures;
import io.winnow.fixtures.Script;
import io.winnow.internal.engine.Options;
import io.winnow.internal.persist.Backup;
import io.winnow.internal.persist.Disk;
import io.winnow.internal.persist.SimulatedDisk;
import io.winnow.internal.serial.Source;
import io.winnow.testing.Directories;
import io.winnow.testing.ManualUpkeep;
import io.winnow.testing.Warnings;
import io.winnow.testing.WatchedArenas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Failures and power losses at every step on the disk of a migration, of deltas, of upkeep in the background and of a backup, with
 * a follower looking on.
 */
class UpkeepCrashTest {
    private static final String FIXTURE = FixtureWriter.nameOf(Storage.FLOAT32, Metric.EUCLIDEAN);
    private static final List<SimulatedDisk.Loss> LOSSES = List.of(SimulatedDisk.Loss.values());
    private static final Disk UNSYNCED = new CountingDisk(new AtomicLong());
    private static final String FULL = "No space left on device";

    private final ManualUpkeep upkeep = new ManualUpkeep();
    private final WatchedArenas arenas = new WatchedArenas();
    private final Warnings warnings = new Warnings();

    @TempDir
    Path folder;

    /** The names and payloads that the workload has been told are there, and those that it is waiting for. */
    private Map<String, String> acknowledged = Map.of();

    private Map<String, String> attempted = Map.of();
    private int places;
    private int mostDeltas;

    @AfterEach
    void onlyPlantedFailuresWereLogged() {
        try (warnings) {
            warnings.take().forEach(failure -> assertThat(failure).hasStackTraceContaining(FULL));
        }
    }

    private Path newPlace() {
        return folder.resolve("place" + places++);
    }

    private VectorIndex open(Path directory, Disk disk) {
        IndexBuilder builder = VectorIndex.builder(Script.DIMENSION, Metric.EUCLIDEAN);
        Options options = Options.DEFAULT.withUpkeep(upkeep).withArenas(arenas);
        return Indexes.openOrCreate(directory, disk, builder::settings, _ -> {}, options);
    }

    private static Map<String, String> contents(VectorIndex index) {
        Map<String, String> contents = new TreeMap<>();
        index.forEach(
                Filter.all(), document -> contents.put(Script.nameOf(document), new String(document.payload(), UTF_8)));
        return contents;
    }

    private Path firstFormat() {
        Path directory = new Fixtures(1).unpack(FIXTURE, newPlace());
        try (VectorIndex index = VectorIndex.openReadOnly(directory)) {
            acknowledged = contents(index);
            attempted = acknowledged;
        }
        return directory;
    }

    private static void despiteAFullDisk(Runnable action) {
        try {
            action.run();
        } catch (UncheckedIOException failure) {
            assertThat(failure).hasStackTraceContaining(FULL);
        }
    }

    private void put(VectorIndex index, String key, String payload) {
        attempted = new TreeMap<>(acknowledged);
        attempted.put(key, payload);
        despiteAFullDisk(() -> {
            index.put(Document.of(key, new float[Script.DIMENSION]).withPayload(payload.getBytes(UTF_8)));
            acknowledged = attempted;
        });
        attempted = acknowledged;
        assertThat(contents(index)).isEqualTo(acknowledged);
    }

    /** The first write brings on the migration, and the second comes in the middle of it. */
    private void migrate(Path directory, Disk disk) {
        despiteAFullDisk(() -> {
            try (VectorIndex index = open(directory, disk)) {
                put(index, "key 6", "first");
                arenas.once(1, () -> put(index, "new", "second"));
                upkeep.run();
                arenas.reset();
                put(index, "new", "third");
            }
        });
    }

    /** A migration appends each row to a cold file in the same way, so a file's writes thin out to the powers of two. */
    private static SimulatedDisk.Watcher withoutRepeats(SimulatedDisk.Watcher watcher) {
        Map<String, Integer> seen = new HashMap<>();
        return step -> {
            if (step.startsWith("open")) {
                seen.remove(step.replace("open", "write"));
            }
            boolean isRow = step.startsWith("write") && step.endsWith(".cold");
            if (!isRow || Integer.bitCount(seen.merge(step, 1, Integer::sum)) == 1) {
                watcher.before(step);
            }
        };
    }

    /** Each step is tried with one kind of loss, and the kinds take turns. */
    private void assertSurvivesPowerLoss(SimulatedDisk disk) throws IOException {
        Path image = newPlace();
        SimulatedDisk.Loss loss = LOSSES.get(places % LOSSES.size());
        disk.writeImage(image, loss, new Random(places));
        try (VectorIndex index = VectorIndex.openReadOnly(image)) {
            index.check();
            assertThat(contents(index)).as("%s", loss).isIn(List.of(acknowledged, attempted));
        }
        Directories.delete(image);
    }

    @ParameterizedTest
    @EnumSource
    void aPowerLossAtAnyStepOfAMigrationLosesNothing(SimulatedDisk.Loss firstLoss) throws IOException {
        places += LOSSES.indexOf(firstLoss);
        Path directory = firstFormat();
        var disk = new SimulatedDisk(directory);
        try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            disk.watch(withoutRepeats(_ -> {
                assertSurvivesPowerLoss(disk);
                follower.refresh();
                assertThat(contents(follower)).isIn(List.of(acknowledged, attempted));
            }));
            migrate(directory, disk);
        }
        assertThat(acknowledged).containsEntry("new", "third").containsEntry("key 6", "first");
        assertThat(Directories.format(directory)).isEqualTo(Source.LATEST_VERSION);
        assertThat(places).isGreaterThan(60);
    }

    /** Runs a workload with the disk full at each step in turn, for that step or from then on. Returns their number. */
    private static int failEachStep(boolean staysFull, Consumer<SimulatedDisk.Watcher> workload) {
        for (int failing = 0; ; failing++) {
            var left = new AtomicInteger(failing);
            workload.accept(step -> {
                int turn = left.getAndDecrement();
                if (turn == 0 || (turn < 0 && staysFull && step.startsWith("write"))) {
                    throw new IOException(FULL);
                }
            });
            if (left.get() >= 0) {
                return failing;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFullDiskAtAnyStepOfAMigrationLosesNothing(boolean staysFull) {
        int steps = failEachStep(staysFull, watcher -> {
            Path directory = firstFormat();
            var disk = new SimulatedDisk(directory);
            disk.watch(withoutRepeats(watcher));
            migrate(directory, disk);
            disk.watch(_ -> {});
            try (VectorIndex index = open(directory, disk)) {
                index.check();
                assertThat(contents(index)).isEqualTo(acknowledged);
                index.delete(5);
            }
            assertThat(Directories.format(directory)).isEqualTo(Source.LATEST_VERSION);
            Directories.delete(directory);
        });
        assertThat(steps).isGreaterThan(60);
    }

    /** Returns a directory of this format that has a delta. */
    private Path withDelta() {
        Path directory = firstFormat();
        migrate(directory, UNSYNCED);
        try (VectorIndex index = open(directory, UNSYNCED)) {
            index.putAll(IntStream.range(0, 100)
                    .mapToObj(i -> Document.of("more " + i, new float[Script.DIMENSION]))
                    .toList());
            index.consolidate();
            index.save(directory);
            acknowledged = contents(index);
            put(index, "new", "in a delta");
            index.save(directory);
        }
        assertThat(Directories.files(directory, ".delta")).hasSize(1);
        return directory;
    }

    private Path copyOf(Path directory) {
        Path copy = newPlace();
        Backup.run(directory, copy, UNSYNCED);
        return copy;
    }

    /** Two deltas, and then a relayout with a write in its middle, which the close saves. */
    private void saveChanges(Path directory, Disk disk) {
        despiteAFullDisk(() -> {
            try (VectorIndex index = open(directory, disk)) {
                put(index, "key 6", "first");
                upkeep.run();
                despiteAFullDisk(() -> index.save(directory));
                put(index, "key 6", "second");
                despiteAFullDisk(() -> index.save(directory));
                mostDeltas = Math.max(
                        mostDeltas, Directories.files(directory, ".delta").size());
                arenas.once(1, () -> put(index, "new", "third"));
                despiteAFullDisk(index::consolidate);
                arenas.reset();
            }
        });
    }

    @Test
    void aPowerLossAtAnyStepOfDeltasAndARelayoutLosesNothing() throws IOException {
        Path directory = withDelta();
        var disk = new SimulatedDisk(directory);
        try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            disk.watch(withoutRepeats(step -> {
                for (int left = decidesWhichFilesCount(step) ? LOSSES.size() : 1; left > 0; left--) {
                    assertSurvivesPowerLoss(disk);
                }
                follower.refresh();
                assertThat(contents(follower)).isIn(List.of(acknowledged, attempted));
            }));
            saveChanges(directory, disk);
        }
        assertThat(acknowledged).containsEntry("new", "third").containsEntry("key 6", "second");
        assertThat(mostDeltas).isEqualTo(3);
        assertThat(Directories.files(directory, ".delta")).isEmpty();
    }

    @Test
    void aFailureToRenameOrToSyncTheDirectoryLosesNothing() {
        assertThat(failEachStepOfSaving(UpkeepCrashTest::decidesWhichFilesCount))
                .isGreaterThan(10);
    }

    @Test
    @Tag("slow")
    void aFailureAtAnyStepOfDeltasAndARelayoutLosesNothing() {
        assertThat(failEachStepOfSaving(_ -> true)).isGreaterThan(100);
    }

    private static boolean decidesWhichFilesCount(String step) {
        return step.startsWith("rename") || step.equals("sync a directory");
    }

    private int failEachStepOfSaving(Predicate<String> isTried) {
        Path start = withDelta();
        Map<String, String> before = acknowledged;
        return failEachStep(false, watcher -> {
            Path directory = copyOf(start);
            acknowledged = before;
            var disk = new SimulatedDisk(directory);
            try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
                disk.watch(withoutRepeats(step -> {
                    if (isTried.test(step)) {
                        watcher.before(step);
                    }
                }));
                saveChanges(directory, disk);
                disk.watch(_ -> {});
                follower.refresh();
                assertThat(contents(follower)).isEqualTo(acknowledged);
                assertSurvivesPowerLoss(disk);
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            Directories.delete(directory);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBackupStaysWholeThroughAnyFailureOfTheNext(boolean compacts) throws IOException {
        Path directory = withDelta();
        Path earlier = copyOf(directory);
        Map<String, String> before = acknowledged;
        try (VectorIndex index = open(directory, UNSYNCED)) {
            put(index, "new", "fourth");
            if (compacts) {
                index.compact();
            }
            for (String key : List.of("first delta", "second delta")) {
                put(index, key, "");
                index.save(directory);
            }
            put(index, "later", "fifth");
            assertThat(Directories.files(directory, ".delta")).hasSize(compacts ? 1 : 3);
            acknowledged = before;
            int steps = failEachStep(false, watcher -> {
                Path backup = copyOf(earlier);
                var disk = new SimulatedDisk(backup);
                disk.watch(step -> {
                    try {
                        watcher.before(step);
                    } catch (IOException failure) {
                        assertSurvivesPowerLoss(disk);
                        throw failure;
                    }
                });
                despiteAFullDisk(() -> Backup.run(directory, backup, disk));
                Backup.run(directory, backup, UNSYNCED);
                try (VectorIndex restored = VectorIndex.openReadOnly(backup)) {
                    assertThat(contents(restored)).isEqualTo(attempted);
                }
            });
            assertThat(steps).isGreaterThan(20);
        }
    }
}
