package io.winnow.internal.persist;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** A thread that nobody else knows of, and so nobody interrupts. An interrupt would close a {@code FileChannel}. */
public final class UninterruptedThread extends Thread {
    private UninterruptedThread(Runnable task) {
        super(task, "winnow-mapping");
        setDaemon(true);
    }

    /** Runs an action on such a thread, and waits for it. The calls that it makes in turn share that thread. */
    public static <T> T call(Supplier<T> action) {
        if (currentThread() instanceof UninterruptedThread) {
            return action.get();
        }
        try {
            return CompletableFuture.supplyAsync(action, task -> new UninterruptedThread(task).start())
                    .join();
        } catch (CompletionException thrown) {
            if (thrown.getCause() instanceof Error error) {
                throw error;
            }
            throw thrown.getCause() instanceof RuntimeException cause ? cause : thrown;
        }
    }
}
