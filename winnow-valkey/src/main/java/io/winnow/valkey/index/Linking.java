package io.winnow.valkey.index;

import io.winnow.VectorIndex;
import io.winnow.valkey.server.Server;
import java.util.concurrent.CompletableFuture;

/**
 * Decides when a mirror's new vectors get their place in the graph. No write waits for that, so no search does.
 *
 * <p>A first load that nobody searches is linked when it ends. A graph that is built in one go, and calibrated once,
 * costs much less than one that follows the load.
 */
final class Linking {
    /** A load is under way while the writer works for this share of the time. Slower writes are linked as they come. */
    private static final double LOADING_SHARE = 0.25;

    /** A load has ended, and an index counts as not searched, after this long. */
    private static final long QUIET_NANOS = 200_000_000;

    private final Mirror mirror;
    private CompletableFuture<?> running = CompletableFuture.completedFuture(true);
    private long tickedAt = System.nanoTime();
    private long loadedAt = tickedAt;
    private long searchedAt = tickedAt - QUIET_NANOS;
    private long busyNanosAtTick;

    Linking(Mirror mirror) {
        this.mirror = mirror;
    }

    void onVectorSearch() {
        searchedAt = System.nanoTime();
    }

    /** Returns whether it is linking, or calibrating after that. */
    boolean isRunning() {
        return !running.isDone();
    }

    /** Takes how long the writer has worked in all. */
    void tick(long busyNanos) {
        long now = System.nanoTime();
        if (busyNanos - busyNanosAtTick > LOADING_SHARE * (now - tickedAt)) {
            loadedAt = now;
        }
        tickedAt = now;
        busyNanosAtTick = busyNanos;
        if (isRunning()) {
            return;
        }
        Mirror.Usage usage = mirror.usage();
        boolean isSearched = now - searchedAt < QUIET_NANOS;
        boolean isFirstLoad = now - loadedAt < QUIET_NANOS && 2 * usage.unlinked() > usage.keys();
        if (usage.unlinked() > 0 && (isSearched || !isFirstLoad)) {
            VectorIndex index = mirror.index();
            running = CompletableFuture.runAsync(() -> link(index, isSearched), Writer.THREADS);
        }
    }

    private void link(VectorIndex index, boolean isSearched) {
        try {
            // Only a call that ends by itself calibrates, and until then searches scan.
            if (index.linkAll() && isSearched) {
                index.linkSome();
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!mirror.isClosed()) {
                Server.warn("New vectors could not be linked, so searches for them are slow: " + failure);
            }
        }
    }
}
