package io.winnow.internal.threads;

import io.winnow.Workers;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;

/** Workers whose {@link Parallel} loops give up between chunks, with a {@link CancellationException}, when told to. */
public record StoppableWorkers(Workers workers, BooleanSupplier isStopping) implements Workers {
    @Override
    public int count() {
        return workers.count();
    }

    @Override
    public void run(int tasks, IntConsumer task) {
        workers.run(tasks, task);
    }

    void requireRunning() {
        if (isStopping.getAsBoolean()) {
            throw new CancellationException("the index is closed");
        }
    }
}
