package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.testing.Data;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

/** An index that is loaded in small writes, and linked afterwards. */
class DeferredLinkingTest {
    private static final int SIZE = 10_000;

    private static VectorIndex loaded() {
        VectorIndex index = Data.builder().deferLinking().upkeep(Runnable::run).inMemory();
        List<float[]> vectors = Data.gaussians(SIZE, 1);
        for (int from = 0; from < SIZE; from += 250) {
            index.putAll(Data.numbered(vectors.subList(from, from + 250), from));
        }
        return index;
    }

    private static void assertComplete(VectorIndex index) {
        index.check();
        Query all = Query.nearest(Data.constant(0), SIZE);
        assertThat(index.search(all).ids())
                .hasSize(SIZE)
                .isEqualTo(index.search(all.exact()).ids());
    }

    @Test
    void aFirstLoadIsClusteredOnceItIsLinked() {
        try (VectorIndex index = loaded()) {
            assertThat(index.stats().cells()).isLessThan(50);
            assertComplete(index);
            assertThat(index.linkAll()).isFalse();
            assertThat(index.stats().cells()).isBetween(90, 100);
            assertComplete(index);
        }
    }

    @Test
    void linkingAllGivesWayAndKeepsWhatItHasDone() throws InterruptedException {
        try (VectorIndex index = loaded()) {
            var checker = new Thread(index::check);
            var unlinkedAtStop = new AtomicInteger();
            index.useWorkers(new Workers() {
                @Override
                public int count() {
                    return 1;
                }

                @Override
                public void run(int tasks, IntConsumer task) {
                    if (index.stats().unlinked() < SIZE - 1000 && checker.getState() == Thread.State.NEW) {
                        unlinkedAtStop.set(index.stats().unlinked());
                        checker.start();
                        while (checker.getState() != Thread.State.WAITING) {
                            LockSupport.parkNanos(100_000);
                        }
                    }
                    Workers.threads(1).run(tasks, task);
                }
            });
            assertThat(index.linkAll()).isTrue();
            checker.join();
            assertThat(index.stats().unlinked()).isPositive().isEqualTo(unlinkedAtStop.get());
            assertThat(index.linkAll()).isFalse();
            assertComplete(index);
        }
    }
}
