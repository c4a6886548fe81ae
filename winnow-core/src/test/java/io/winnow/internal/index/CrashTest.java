package io.winnow.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.internal.engine.Options;
import io.winnow.internal.persist.Disk;
import io.winnow.internal.persist.IndexFiles;
import io.winnow.internal.persist.LocalDisk;
import io.winnow.internal.persist.LoggedBatches;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.persist.SimulatedDisk;
import io.winnow.testing.Data;
import io.winnow.testing.Exact;
import io.winnow.testing.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Failures and power losses at every step on the disk, and real kills. */
class CrashTest {
    private static final IndexSettings SETTINGS =
            VectorIndex.builder(2, Metric.EUCLIDEAN).degree(4).settings();
    private static final int STEPS = 8;

    @TempDir
    Path folder;

    /** What the workload has been told is done, and what it is waiting for. */
    private Set<Long> acknowledged = Set.of();

    private Set<Long> attempted = Set.of();
    private int images;

    private static VectorIndex open(Path directory, Disk disk) {
        return Indexes.openOrCreate(directory, disk, () -> SETTINGS, _ -> {}, Options.DEFAULT);
    }

    private static Set<Long> ids(VectorIndex index) {
        index.check();
        return Exact.of(index).documents().stream().map(Document::id).collect(Collectors.toSet());
    }

    /** Each batch deletes one id and adds three. The workload compacts and reopens on the way, and outlives failures. */
    private void runWorkload(Path directory, Disk disk) {
        acknowledged = Set.of();
        attempted = Set.of();
        for (int half = 0; half < 2; half++) {
            try (VectorIndex index = open(directory, disk)) {
                for (int step = half * STEPS / 2; step < (half + 1) * STEPS / 2; step++) {
                    write(index, step);
                    assertThat(ids(index)).isEqualTo(acknowledged);
                }
            } catch (UncheckedIOException failure) {
                assertThat(failure).hasStackTraceContaining("No space left");
            }
        }
    }

    private void write(VectorIndex index, int step) {
        Set<Long> after = new HashSet<>(acknowledged);
        try (Batch batch = index.batch()) {
            batch.delete(3L * step - 1);
            after.remove(3L * step - 1);
            for (long id = 3L * step; id < 3L * step + 3; id++) {
                batch.put(Document.of(id, new float[] {(float) id, 1}));
                after.add(id);
            }
            attempted = after;
            batch.commit();
            acknowledged = after;
            if (step % 4 == 1) {
                index.compact();
            }
        } catch (UncheckedIOException failure) {
            assertThat(failure).hasStackTraceContaining("No space left");
        }
    }

    private void assertSurvivesPowerLoss(SimulatedDisk disk) throws IOException {
        for (SimulatedDisk.Loss loss : SimulatedDisk.Loss.values()) {
            Path image = folder.resolve("image" + images++);
            disk.writeImage(image, loss, new Random(images));
            try (VectorIndex index = open(image, new SimulatedDisk(image))) {
                assertThat(ids(index)).as("%s", loss).isIn(List.of(acknowledged, attempted));
                index.put(-1, new float[2]);
            }
        }
    }

    @Test
    void aPowerLossAtAnyStepLosesNothingAcknowledged() throws IOException {
        Path directory = folder.resolve("index");
        var disk = new SimulatedDisk(directory);
        disk.watch(_ -> assertSurvivesPowerLoss(disk));
        runWorkload(directory, disk);
        assertSurvivesPowerLoss(disk);
        assertThat(acknowledged).hasSize(2 * STEPS + 1);
        assertThat(images).isGreaterThan(100);
    }

    @Test
    void aFailureAtAnyStepFailsOnlyThatWrite() throws IOException {
        int steps = Integer.MAX_VALUE;
        for (int failing = 0; failing < steps; failing++) {
            Path directory = folder.resolve("index" + failing);
            var disk = new SimulatedDisk(directory);
            var left = new AtomicInteger(failing);
            disk.watch(_ -> {
                if (left.getAndDecrement() == 0) {
                    throw new IOException("No space left on device");
                }
            });
            runWorkload(directory, disk);
            steps = left.get() >= 0 ? failing : steps;
            attempted = acknowledged;
            assertSurvivesPowerLoss(disk);
        }
        assertThat(steps).isGreaterThan(30);
    }

    @Test
    void aCleanCloseLeavesNoLogToReplay() {
        runWorkload(folder, new LocalDisk());
        try (SavedIndex saved = SavedIndex.open(new IndexFiles(folder))) {
            assertThat(LoggedBatches.of(saved)).isEmpty();
        }
    }

    @Test
    void aKilledWriterLosesNothingAcknowledged() throws Exception {
        kill(3);
    }

    @Test
    @Tag("slow")
    void aHundredKills() throws Exception {
        kill(100);
    }

    private void kill(int times) throws Exception {
        var random = new Random(1);
        for (int i = 0; i < times; i++) {
            Process writer = Jvm.start(Victim.class, folder.toString());
            long done;
            try (BufferedReader lines = writer.inputReader(UTF_8)) {
                done = Long.parseLong(
                        lines.lines().skip(random.nextInt(150)).findFirst().orElseThrow());
                LockSupport.parkNanos(random.nextInt(3_000_000));
                writer.toHandle().destroyForcibly();
                writer.waitFor();
                done = lines.lines().mapToLong(Long::parseLong).max().orElse(done);
            } finally {
                writer.destroyForcibly();
            }
            try (VectorIndex index = VectorIndex.load(folder)) {
                long next = index.nextId();
                assertThat(next).isIn(done, done + Victim.BATCH);
                assertThat(ids(index))
                        .isEqualTo(LongStream.range(Math.max(0, next - Victim.KEPT), next)
                                .boxed()
                                .collect(Collectors.toSet()));
            }
        }
    }

    /** Keeps the newest ids, and prints the next one after each batch. Its payloads bring frequent checkpoints. */
    static final class Victim {
        static final int BATCH = 10;
        static final int KEPT = 500;

        public static void main(String[] arguments) {
            try (VectorIndex index =
                    VectorIndex.builder(Data.DIMENSION, Metric.EUCLIDEAN).open(Path.of(arguments[0]))) {
                for (int round = 0; round < 10_000; round++) {
                    try (Batch batch = index.batch()) {
                        for (long id = index.nextId(); id < index.nextId() + BATCH; id++) {
                            batch.put(Document.of(id, Data.gaussians(1, id).getFirst())
                                    .withPayload(new byte[8000]));
                            batch.delete(id - KEPT);
                        }
                        batch.commit();
                    }
                    System.out.println(index.nextId());
                }
            }
        }
    }
}
