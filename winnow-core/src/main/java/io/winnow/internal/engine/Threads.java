package io.winnow.internal.engine;

import io.winnow.Workers;
import io.winnow.internal.threads.SharedThreads;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** An index's own daemon threads, for upkeep and as its default workers. They start on demand and end when idle. */
public final class Threads implements Executor, AutoCloseable {
    private static final int IDLE_SECONDS = 5;

    private final Set<Thread> started = ConcurrentHashMap.newKeySet();
    private final ThreadPoolExecutor pool = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), this::newThread);
    private volatile Workers workers = new SharedThreads(Runtime.getRuntime().availableProcessors(), this);

    private Thread newThread(Runnable task) {
        started.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("winnow-upkeep")
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        started.add(thread);
        return thread;
    }

    @Override
    public void execute(Runnable task) {
        pool.execute(task);
    }

    public Workers workers() {
        return workers;
    }

    void use(Workers replacement) {
        workers = replacement;
    }

    /** Returns when every thread but the caller's has ended. An interrupt is kept for the caller. */
    @Override
    public void close() {
        pool.shutdown();
        boolean wasInterrupted = false;
        for (Thread thread : started) {
            while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
                try {
                    thread.join();
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                }
            }
        }
        started.clear();
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
