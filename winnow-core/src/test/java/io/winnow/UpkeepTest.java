package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.testing.Contents;
import io.winnow.testing.Data;
import io.winnow.testing.Directories;
import io.winnow.testing.Exact;
import io.winnow.testing.ManualUpkeep;
import io.winnow.testing.Route;
import io.winnow.testing.Warnings;
import io.winnow.testing.WatchedArenas;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Upkeep beside writers: who does it, what it holds up, and how it fails. */
@Timeout(300)
class UpkeepTest {
    private static final int SIZE = 5000;

    private final ManualUpkeep upkeep = new ManualUpkeep();
    private final WatchedArenas arenas = new WatchedArenas();
    private final IndexBuilder builder =
            Data.builder().degree(8).buildWindow(16).upkeep(upkeep).arenas(arenas);

    @TempDir
    Path directory;

    private static VectorIndex loaded(VectorIndex index) {
        index.putAll(Data.numbered(Data.lowRank(SIZE, 1), 0));
        return index;
    }

    private static void replace(VectorIndex index, int first, int count) {
        index.putAll(Data.numbered(Data.lowRank(count, first + 2L), first));
    }

    /** Deletes enough for a relayout, in batches that are too small to do it themselves. */
    private static void deleteAFifth(VectorIndex index) {
        for (int from = SIZE * 4 / 5; from < SIZE; from += 200) {
            index.delete(Filter.between("n", from, from + 199));
        }
    }

    private static void assertSearchable(VectorIndex index) {
        index.check();
        for (Route route : Route.values()) {
            assertThat(Exact.of(index).recall(index, Data.lowRank(20, -1), route))
                    .isGreaterThanOrEqualTo(0.95);
        }
    }

    @Test
    void aBulkLoadLeavesNothingToDo() {
        try (VectorIndex index = loaded(builder.open(directory));
                VectorIndex follower = VectorIndex.openReadOnly(directory)) {
            assertThat(upkeep.isDue()).isFalse();
            for (VectorIndex each : List.of(index, follower)) {
                assertThat(each.stats().unlinked()).isZero();
                assertThat(each.search(Query.nearest(Data.lowRank(1, 0).getFirst(), 10))
                                .work()
                                .distances())
                        .isLessThan(SIZE / 2);
            }
        }
    }

    @Test
    void aSmallWriteLeavesItsUpkeepToTheExecutor() {
        try (VectorIndex index = loaded(builder.inMemory())) {
            replace(index, 0, 20);
            deleteAFifth(index);
            assertThat(index.stats().unlinked()).isEqualTo(20);
            assertThat(index.stats().deleted()).isEqualTo(1020);
            assertSearchable(index);
            upkeep.run();
            assertThat(index.stats().unlinked()).isZero();
            assertThat(index.stats().deleted()).isZero();
            assertSearchable(index);
        }
    }

    @Test
    void writersGoOnWhileARelayoutStandsStill() {
        try (VectorIndex index = loaded(builder.open(directory))) {
            deleteAFifth(index);
            List<List<Object>> expected = new ArrayList<>();
            arenas.once(
                    2,
                    () -> CompletableFuture.runAsync(() -> {
                                replace(index, 0, 30);
                                for (int id = 100; id < 300; id++) {
                                    index.setAttributes(id, Attributes.of("late", id));
                                }
                                index.put(Document.of("late", Data.constant(1)).withPayload(new byte[] {1, 2}));
                                index.delete(7);
                                expected.addAll(Contents.of(index));
                            })
                            .join());
            upkeep.run();
            assertThat(index.stats().deleted()).isEqualTo(31);
            assertThat(Contents.of(index)).isEqualTo(expected);
            assertSearchable(index);
        }
    }

    @Test
    void aWriterThatWaitsForRoomGoesOnBeforeTheRestOfTheUpkeep() throws InterruptedException {
        try (VectorIndex index = loaded(builder.open(directory))) {
            deleteAFifth(index);
            var written = new AtomicInteger();
            var stuckAt = new AtomicInteger(Integer.MAX_VALUE);
            var unlinkedAtLastCommit = new AtomicInteger();
            var writer = new Thread(() -> {
                while (written.get() <= stuckAt.get()) {
                    try (Batch batch = index.batch()) {
                        Data.numbered(Data.lowRank(100, 3), 0).forEach(batch::put);
                        // A predicate runs inside the commit, and so tells how far the upkeep had come by then.
                        batch.require(Filter.ids(0).and(Filter.matching(_ -> {
                            unlinkedAtLastCommit.set(index.stats().unlinked());
                            return true;
                        })));
                        batch.commit();
                    }
                    written.incrementAndGet();
                }
            });
            // The relayout stands still until the writer has used up the spare slots.
            arenas.once(2, () -> {
                writer.start();
                while (!(LockSupport.getBlocker(writer) instanceof AbstractQueuedSynchronizer)) {
                    LockSupport.parkNanos(1_000_000);
                }
                stuckAt.set(written.get());
            });

            upkeep.run();
            writer.join();
            assertThat(unlinkedAtLastCommit).hasPositiveValue();
            assertSearchable(index);
        }
    }

    @Test
    void writersDoTheUpkeepThemselvesIfTheExecutorNeverDoes() {
        try (VectorIndex index = loaded(builder.inMemory())) {
            for (int first = 0; first < SIZE; first += 100) {
                replace(index, first, 100);
                assertThat(index.stats().unlinked()).isLessThan(2200);
                assertThat(index.stats().capacity()).isLessThan(SIZE * 3 / 2);
            }
            assertSearchable(index);
        }
    }

    @Test
    void aRelayoutThatFailsBacksOffAndHoldsNothingElseUp() {
        try (var warnings = new Warnings();
                VectorIndex index = loaded(builder.open(directory))) {
            deleteAFifth(index);
            arenas.beforeEach(WatchedArenas::fail);
            List<Path> logs = Directories.files(directory, ".wal");
            for (int id = 0; id < 30; id++) {
                replace(index, id, 1);
                // A large value brings on a checkpoint, and needs no memory off the heap.
                index.setAttributes(id, Attributes.of("large", "x".repeat(200_000)));
                upkeep.run();
                assertThat(index.stats().unlinked()).isZero();
            }
            assertThat(warnings.take()).hasSizeBetween(3, 7).hasOnlyElementsOfType(OutOfMemoryError.class);
            assertThat(Directories.files(directory, ".wal")).doesNotContainAnyElementsOf(logs);

            arenas.reset();
            for (int id = 0; id < 70; id++) {
                index.setAttributes(id, Attributes.none());
                upkeep.run();
            }
            assertThat(index.stats().deleted()).isZero();
            assertThat(warnings.take()).isEmpty();
        }
    }

    @Test
    void theDefaultThreadsKeepUpAndEndWithTheIndex() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        IndexBuilder byDefault =
                VectorIndex.builder(Data.DIMENSION, Metric.EUCLIDEAN).degree(8).buildWindow(16);
        try (VectorIndex index = loaded(byDefault.open(directory))) {
            for (int first = 0; first < SIZE; first += 50) {
                replace(index, first, 50);
                float[] written = index.get(first).orElseThrow().vector();
                assertThat(index.search(Query.nearest(written, 1).where(Filter.eq("n", first)))
                                .ids())
                        .containsExactly(first);
            }
            assertThat(index.stats().capacity()).isLessThan(SIZE * 3 / 2);
            assertSearchable(index);
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(thread -> !before.contains(thread))
                .noneMatch(thread -> thread.getName().startsWith("winnow"));
        try (VectorIndex index = VectorIndex.openReadOnly(directory)) {
            assertThat(index.size()).isEqualTo(SIZE);
            assertSearchable(index);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBudgetRefusesWritesBeforeItIsExceeded(boolean isInDirectory) {
        long budget = 3 << 20;
        var peak = new AtomicLong();
        arenas.beforeEach(() -> peak.accumulateAndGet(arenas.bytes(), Math::max));
        builder.upkeep(Runnable::run).memoryBudget(budget);
        try (VectorIndex index = isInDirectory ? builder.open(directory) : builder.inMemory()) {
            assertThatThrownBy(() -> {
                        for (int first = 0; first < 100_000; first += 100) {
                            replace(index, first, 100);
                        }
                    })
                    .isInstanceOf(MemoryBudgetException.class)
                    .hasMessageContaining("its budget is " + budget);
            Stats full = index.stats();
            assertThat(full.size() % 100).isZero();
            assertThat(peak.get()).isLessThan(budget);
            assertThat(full.memory().total()).isBetween(budget / 4, budget / 2);
            assertThatThrownBy(() -> replace(index, -100, 100)).isInstanceOf(MemoryBudgetException.class);
            assertThat(index.stats()).isEqualTo(full);

            index.delete(Filter.lt("n", full.size() / 2));
            replace(index, -100, 100);
            index.check();
        }
    }
}
