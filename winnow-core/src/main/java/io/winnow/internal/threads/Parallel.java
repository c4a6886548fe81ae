package io.winnow.internal.threads;

import io.winnow.Workers;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Spreads a range of numbers over workers. */
public final class Parallel {
    private Parallel() {}

    /**
     * Runs an action for each number below {@code count}, in chunks of neighbours. Each worker gets an action of its
     * own from the supplier, so that it can hold scratch.
     */
    public static void forEach(Workers workers, int count, int chunk, Supplier<IntConsumer> actions) {
        var next = new AtomicLong();
        IntConsumer worker = _ -> {
            IntConsumer action = actions.get();
            for (long from; (from = next.getAndAdd(chunk)) < count; ) {
                if (workers instanceof StoppableWorkers stoppable) {
                    stoppable.requireRunning();
                }
                for (int i = (int) from; i < Math.min(from + chunk, count); i++) {
                    action.accept(i);
                }
            }
        };
        if (count > chunk) {
            workers.run(Math.clamp(workers.count(), 1, Math.ceilDiv(count, chunk)), worker);
        } else if (count > 0) {
            worker.accept(0);
        }
    }
}
