package io.winnow.valkey.index;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Applies updates to a mirror in the background, in order. */
final class Writer {
    /** A backfill commits in large steps, which cluster better, and in which its memory still shows in time. */
    private static final int BACKFILL_STEP = 20_000;

    /** A write of 1,024 or more may count as a bulk load, whose upkeep the library does before it returns. */
    private static final int LIVE_STEP = 1000;

    static final Executor THREADS = Executors.newCachedThreadPool(
            Thread.ofPlatform().daemon().name("winnow-writer-", 0).factory());

    /**
     * Updates that were read together.
     *
     * @param position how many marked keys have been read with these; or -1 during a backfill
     */
    record Chunk(List<Update> updates, long bytes, long position) {}

    private final Mirror mirror;
    private final Runnable onProgress;
    private final Deque<Chunk> chunks = new ArrayDeque<>();
    private final @Nullable SavedCopy saved;
    private boolean hasOpened;
    private long backlog;
    private long applied = -1;
    private boolean isRunning;
    private long startedAt;
    private long busyNanos;
    private boolean isClosed;
    private @Nullable Throwable failure;

    /** The callback runs on the writer's thread. */
    Writer(Mirror mirror, @Nullable SavedCopy saved, Runnable onProgress) {
        this.mirror = mirror;
        this.saved = saved;
        this.onProgress = onProgress;
    }

    synchronized void add(Chunk chunk) {
        chunks.add(chunk);
        backlog += chunk.bytes;
        start();
    }

    /** Frees the mirror, once the work under way has ended. */
    synchronized void close() {
        isClosed = true;
        chunks.clear();
        start();
    }

    private void start() {
        if (!isRunning) {
            THREADS.execute(this::run);
            isRunning = true;
            startedAt = System.nanoTime();
        }
    }

    /** Returns the bytes of updates that wait. */
    synchronized long backlog() {
        return backlog;
    }

    /** Returns how long it has worked in all. */
    synchronized long busyNanos() {
        return busyNanos + (isRunning ? System.nanoTime() - startedAt : 0);
    }

    /** Returns the position that searches see, which is -1 until the backfill is committed. */
    synchronized long applied() {
        return applied;
    }

    /** Returns why the mirror can no longer be trusted, or null. */
    synchronized @Nullable Throwable failure() {
        return failure;
    }

    void fail(Throwable cause) {
        synchronized (this) {
            failure = cause;
        }
        onProgress.run();
    }

    private void run() {
        try {
            if (!hasOpened) {
                hasOpened = true;
                mirror.open(saved == null ? Optional.empty() : saved.opened().join());
            }
        } catch (RuntimeException | Error thrown) {
            fail(thrown);
        }
        while (true) {
            List<Chunk> taken;
            synchronized (this) {
                if (isClosed) {
                    break;
                }
                if (failure != null || chunks.isEmpty()) {
                    busyNanos = busyNanos();
                    isRunning = false;
                    return;
                }
                taken = List.copyOf(chunks);
                chunks.clear();
            }
            try {
                apply(taken);
            } catch (RuntimeException | Error thrown) {
                fail(thrown);
            }
        }
        mirror.close();
    }

    private void apply(List<Chunk> taken) {
        long position = taken.getLast().position;
        int keys = mirror.index().size();
        int step = applied() < 0 ? Math.max(BACKFILL_STEP, keys / 2) : Math.max(LIVE_STEP, keys / 10);
        for (Chunk chunk : taken) {
            for (Update update : chunk.updates) {
                mirror.apply(update);
                if (mirror.uncommitted() >= step) {
                    mirror.commit();
                }
            }
        }
        if (position >= 0) {
            mirror.commit();
            mirror.endScan();
        }
        synchronized (this) {
            backlog -= taken.stream().mapToLong(Chunk::bytes).sum();
            applied = position;
        }
        onProgress.run();
    }
}
