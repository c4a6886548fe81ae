package io.winnow.valkey.index;

import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a recent copy of a mirror in the {@link CopyFolder}, for a restart and for a replica's full sync. It need not
 * be current, since a load compares it with the keys. So it is made in the background, and only when a good part of the
 * index has changed.
 */
final class Copies {
    /** A smaller index is built as quickly as it is read. */
    private static final int FEWEST_KEYS = 2000;

    /** A new copy is due after writes to one key in this many. */
    private static final int STALE_SHARE = 10;

    /** Likewise once the writes have stopped. A key costs a restart some tens of times more to index than to load. */
    private static final int STALE_SHARE_AT_REST = 200;

    /** The ticks without a write after which an index is at rest. */
    private static final int RESTING_TICKS = 20;

    /** It waits until no more than one vector in this many is out of the graph. */
    private static final int UNLINKED_SHARE = 100;

    /** What the copies of this index's definition are called. */
    final String name;

    private final Mirror mirror;
    private @Nullable Path current;
    private @Nullable CompletableFuture<Path> next;
    private long writesAtCurrent;
    private long writesAtNext;
    private long writesAtTick;
    private long quietTicks;

    Copies(String name, Mirror mirror, @Nullable Path loaded) {
        this.name = name;
        this.mirror = mirror;
        this.current = loaded;
    }

    @Nullable
    Path current() {
        return current;
    }

    /** Returns about how many keys a load would have to index again. */
    long unsaved() {
        long keys = mirror.usage().keys();
        return current == null ? keys : Math.min(keys, mirror.writes() - writesAtCurrent);
    }

    /** Starts a copy or takes a finished one, on the main thread. Returns whether the current one has changed. */
    boolean tick(boolean mayStart) {
        if (!Setting.SAVE_INDEXES.isOn() && current != null) {
            current = null;
            return true;
        }
        long writes = mirror.writes();
        quietTicks = writes == writesAtTick ? quietTicks + 1 : 0;
        writesAtTick = writes;
        if (next == null && mayStart && isDue()) {
            writesAtNext = writes;
            next = CompletableFuture.supplyAsync(mirror::copy, Writer.THREADS);
        }
        CompletableFuture<Path> made = next;
        if (made == null || !made.isDone()) {
            return false;
        }
        try {
            current = CopyFolder.take(made.join(), name);
            writesAtCurrent = writesAtNext;
            next = null;
            return true;
        } catch (IOException | CompletionException failure) {
            Server.warn("An index could not be copied for saving, so a load will build it: " + failure);
            close();
            return false;
        }
    }

    private boolean isDue() {
        long stale = mirror.writes() - writesAtNext;
        if (stale == 0 || !Setting.SAVE_INDEXES.isOn()) {
            return false;
        }
        Mirror.Usage usage = mirror.usage();
        return (usage.keys() >= FEWEST_KEYS || current != null)
                && stale > usage.keys() / (quietTicks < RESTING_TICKS ? STALE_SHARE : STALE_SHARE_AT_REST)
                && usage.unlinked() <= usage.keys() / UNLINKED_SHARE;
    }

    /** Drops a copy that is being made. The catalog removes the others. */
    void close() {
        if (next != null) {
            var _ = next.thenAcceptAsync(Workspace::remove, Writer.THREADS);
            next = null;
        }
    }
}
