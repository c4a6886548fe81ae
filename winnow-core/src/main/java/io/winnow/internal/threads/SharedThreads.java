package io.winnow.internal.threads;

import io.winnow.Workers;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Workers made of the caller and threads from a pool. No task outlives the call, even after a
 * failure or an interrupt, since the caller may go on to free the memory that tasks use.
 */
public record SharedThreads(int count, Executor pool) implements Workers {
    private static final Executor POOL = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("winnow-worker-", 0).factory());

    /** Uses one pool for all indexes. */
    public SharedThreads(int count) {
        this(count, POOL);
    }

    @Override
    public void run(int tasks, IntConsumer task) {
        var next = new AtomicLong();
        var failure = new AtomicReference<@Nullable Throwable>();
        Runnable work = () -> {
            try {
                for (long i; failure.get() == null && (i = next.getAndIncrement()) < tasks; ) {
                    task.accept((int) i);
                }
            } catch (Throwable thrown) {
                failure.compareAndSet(null, thrown);
            }
        };
        var ended = new Semaphore(0);
        int started = 0;
        try {
            try {
                for (; started < Math.min(count, tasks) - 1; started++) {
                    pool.execute(() -> {
                        work.run();
                        ended.release();
                    });
                }
            } catch (RejectedExecutionException _) {
                // The pool's index is closed, and the caller finishes alone.
            }
            work.run();
        } finally {
            ended.acquireUninterruptibly(started);
        }
        switch (failure.get()) {
            case null -> {}
            case RuntimeException exception -> throw exception;
            case Error error -> throw error;
            case Throwable checked -> throw new IllegalStateException(checked);
        }
    }
}
