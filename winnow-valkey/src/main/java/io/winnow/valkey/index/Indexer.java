package io.winnow.valkey.index;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.KeySet;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.ScanCursor;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Shared;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one index up with the keyspace, on the main thread. A change only marks its key. Between commands the marked
 * keys, and at first all keys, are read and handed to a {@link Writer}, no faster than it takes them.
 */
public final class Indexer {
    private static final long MAX_BACKLOG = 16 << 20;

    private static final int MARKS_PER_SCAN_STEP = 64;

    private record Waiter(long position, Deadline deadline, CompletableFuture<Boolean> ready) {}

    final Schema schema;
    final Mirror mirror;
    final ChangeLog changes = new ChangeLog();
    final Copies copies;
    final Linking linking;
    private final Writer writer;
    private final List<String> identifiers;
    private final SequencedSet<String> marked = new LinkedHashSet<>();
    private final Expiries expiries = new Expiries();
    private final Queue<Waiter> waiters = new PriorityQueue<>(Comparator.comparingLong(Waiter::position));

    /** The keys in the index, if it skipped its initial scan. Otherwise null, as it has every key that it covers. */
    private final @Nullable KeySet members;

    private int db;
    private @Nullable ScanCursor backfill;
    private long scanned;

    /** The keys that were marked during the backfill. The scan may meet them too. */
    private Set<String> markedDuringScan = new HashSet<>();

    /** Until the scan has ended, the saved index that it is compared with. It waits for that to be opened. */
    private @Nullable SavedCopy saved;

    /** How many keys have been marked, and how many of those read. A key that is still marked counts once. */
    private long marks;

    private long reads;
    private long behindSince;
    private boolean isScheduled;
    private boolean isClosed;

    /** Starts from an empty mirror, or from a saved one that the scan brings up to date. It does not own the members. */
    Indexer(
            Schema schema,
            int db,
            String copyName,
            @Nullable KeySet members,
            boolean scans,
            @Nullable SavedCopy saved) {
        this.schema = schema;
        this.db = db;
        this.members = members;
        this.identifiers = schema.fields().stream().map(Field::identifier).toList();
        this.mirror = new Mirror(schema);
        this.copies = new Copies(copyName, mirror, saved == null ? null : saved.directory());
        this.linking = new Linking(mirror);
        this.saved = saved;
        this.writer = new Writer(mirror, saved, () -> MainThread.EXECUTOR.execute(this::onProgress));
        if (saved != null) {
            var _ = saved.opened().thenRunAsync(this::resume, MainThread.EXECUTOR);
        }
        if (scans) {
            backfill = new ScanCursor();
            schedule(MainThread.EXECUTOR);
        } else {
            writer.add(new Writer.Chunk(List.of(), 0, 0));
        }
    }

    public Schema schema() {
        return schema;
    }

    public int db() {
        return db;
    }

    void moveTo(int newDb) {
        db = newDb;
    }

    @Nullable
    KeySet members() {
        return members;
    }

    Shared.SavedIndex saved() {
        return new Shared.SavedIndex(members, copies.current());
    }

    /** Returns whether a key belongs in the index, if it is of the right type. */
    boolean includes(String key) {
        return schema.covers(key) && (members == null || members.contains(key));
    }

    /** Notes that a key which the schema covers has changed. */
    void mark(String key) {
        changes.add(key);
        if (backfill != null) {
            markedDuringScan.add(key);
        }
        if (members != null) {
            members.add(key);
        }
        behindSince = waitingKeys() == 0 ? System.nanoTime() : behindSince;
        marks += marked.add(key) ? 1 : 0;
        schedule(MainThread.EXECUTOR);
    }

    private void schedule(Executor when) {
        if (!isScheduled) {
            isScheduled = true;
            when.execute(() -> {
                isScheduled = false;
                if (!isClosed && !Server.is(Server.LOADING) && pump()) {
                    schedule(MainThread.NEXT_TURN);
                }
            });
        }
    }

    /** Reads keys for one slice. Returns whether there are more that could be read at once. */
    private boolean pump() {
        long room = MAX_BACKLOG - writer.backlog();
        boolean scans = backfill != null
                && !isPaused()
                && (saved == null || saved.opened().isDone());
        if ((!scans && marked.isEmpty()) || room <= 0 || hasFailed()) {
            return false;
        }
        List<Update> updates = new ArrayList<>();
        long bytes = 0;
        int counted = 0;
        try {
            boolean isStrict = Setting.followsRedis();
            long end = System.nanoTime() + MainThread.SLICE_NANOS;
            while (bytes < room && System.nanoTime() - end < 0 && (!marked.isEmpty() || (scans && backfill != null))) {
                // Marked keys come first, so that new keys are listed in the order of their writes. But they do not
                // starve a scan.
                if (scans && (marked.isEmpty() || (reads + 1) % MARKS_PER_SCAN_STEP == 0)) {
                    scanSome(isStrict, updates);
                }
                if (!marked.isEmpty()) {
                    reads++;
                    updates.add(read(marked.removeFirst(), isStrict));
                }
                for (; counted < updates.size(); counted++) {
                    bytes += updates.get(counted).bytes();
                }
            }
        } catch (RuntimeException | Error failure) {
            writer.fail(failure);
            return false;
        }
        writer.add(new Writer.Chunk(updates, bytes, backfill == null ? reads : -1));
        return backfill != null || !marked.isEmpty();
    }

    /** Reads the next few keys of the backfill, and leaves out those that a saved index has as they are. */
    private void scanSome(boolean isStrict, List<Update> updates) {
        List<String> keys = new ArrayList<>();
        boolean hasMore = backfill != null && backfill.step(db, keys::add);
        scanned += keys.size();
        SavedDigests digests = saved == null
                ? null
                : saved.opened().join().map(SavedCopy.Opened::digests).orElse(null);
        for (String key : keys) {
            Update update = includes(key) ? read(key, isStrict) : null;
            if (update != null && update.values() != null && (digests == null || !digests.strike(update.digest()))) {
                updates.add(markedDuringScan.contains(key) ? update.asRepeat() : update);
            }
        }
        if (!hasMore) {
            endScan();
        }
    }

    private Update read(String key, boolean isStrict) {
        Update update = Update.read(db, key, schema, isStrict);
        long fieldExpiry = Key.NEVER;
        if (update.values() != null && !schema.isJson() && Key.mayFieldsExpire()) {
            fieldExpiry = Key.firstFieldExpiry(db, key, identifiers);
            // Asking moves the server's clock on, and a field that has expired by then has no time to report. So the
            // values that count are those read afterwards.
            update = Update.read(db, key, schema, isStrict);
        }
        expiries.set(key, Math.min(update.expiresAt(), fieldExpiry));
        if (members != null && update.values() == null) {
            members.remove(key);
        }
        return update;
    }

    boolean hasSavedCopy() {
        return saved != null;
    }

    boolean isAboutToScan() {
        return backfill != null && scanned == 0 && reads == 0;
    }

    private void endScan() {
        if (backfill != null) {
            backfill.close();
        }
        backfill = null;
        saved = null;
        markedDuringScan = new HashSet<>();
    }

    private void onProgress() {
        while (!waiters.isEmpty() && (hasFailed() || waiters.element().position <= writer.applied())) {
            settle(waiters.remove().ready);
        }
        resume();
    }

    private void resume() {
        if (backfill != null || !marked.isEmpty()) {
            schedule(MainThread.EXECUTOR);
        }
    }

    /** Runs about ten times a second. Returns whether what a save writes has changed. */
    boolean tick() {
        List<Waiter> late = new ArrayList<>();
        waiters.removeIf(waiter -> waiter.deadline.hasPassed() && late.add(waiter));
        late.forEach(waiter -> waiter.ready.completeExceptionally(new CommandError(CommandError.TIMEOUT)));
        resume();
        if (isClosed || isBackfilling()) {
            return false;
        }
        // A copy would cut the linking short, and lack the calibration that follows it.
        boolean hasNewCopy = copies.tick(!linking.isRunning());
        linking.tick(writer.busyNanos());
        return hasNewCopy;
    }

    private void settle(CompletableFuture<Boolean> ready) {
        Throwable failure = writer.failure();
        if (failure == null) {
            ready.complete(true);
        } else {
            ready.completeExceptionally(
                    new CommandError("The index is being built again, since it failed with " + failure));
        }
    }

    private CompletableFuture<Boolean> whenApplied(long position, Deadline deadline) {
        var ready = new CompletableFuture<Boolean>();
        if (isClosed) {
            ready.completeExceptionally(dropped());
        } else if (writer.applied() >= position || hasFailed()) {
            settle(ready);
        } else {
            waiters.add(new Waiter(position, deadline, ready));
        }
        return ready;
    }

    /** Returns whether more writes wait than should. */
    public boolean isBehind() {
        long waiting = isBackfilling() ? marked.size() : waitingKeys();
        return waiting >= Setting.MAX_MUTATION_QUEUE_SIZE.get() && !hasFailed();
    }

    /** Marks the keys that have expired by now. */
    CompletableFuture<Boolean> markExpired(boolean canWait) {
        long now = Server.now();
        return MainThread.inSlices(canWait, () -> {
            boolean hasDue = !isClosed && expiries.hasDue(now);
            if (hasDue) {
                mark(expiries.removeFirst());
            }
            return hasDue;
        });
    }

    /**
     * Completes on the main thread, when the index holds every key and every write so far. A caller that cannot wait
     * does the reading itself.
     */
    public CompletableFuture<Boolean> whenCurrent(boolean canWait, Deadline deadline) {
        return markExpired(canWait).thenCompose(_ -> {
            if (!canWait) {
                catchUp(deadline);
            }
            return whenApplied(marks, deadline);
        });
    }

    private void catchUp(Deadline deadline) {
        CommandError.require(
                !isBackfilling() || (ScanCursor.keysIn(db) <= Setting.BACKFILL_BATCH_SIZE.get() && !isPaused()),
                "The index is still reading the existing keys, and a search in MULTI or a script cannot wait for it");
        while (writer.applied() < marks && !hasFailed()) {
            deadline.check();
            if (!pump()) {
                LockSupport.parkNanos(50_000);
            }
        }
    }

    boolean hasFailed() {
        return writer.failure() != null;
    }

    public boolean isBackfilling() {
        return writer.applied() < 0;
    }

    /**
     * Returns whether the backfill waits for the server to get below {@code maxmemory}. A server evicts only when a
     * command comes, so one that may evict goes on for a search that waits.
     */
    public boolean isPaused() {
        return backfill != null && Server.is(Server.OUT_OF_MEMORY) && (waiters.isEmpty() || !Server.is(Server.EVICTS));
    }

    /** Returns the share of the backfill that is done. Its last step, the commit, counts as a hundredth. */
    public double backfilled() {
        return isBackfilling() ? Math.min(0.99, scanned / Math.max(1.0, (double) ScanCursor.keysIn(db))) : 1;
    }

    long waitingKeys() {
        return marks - Math.max(0, writer.applied());
    }

    /** Returns for how long writes have been waiting without a break. */
    long delaySeconds() {
        return waitingKeys() == 0 ? 0 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - behindSince);
    }

    /** Returns the memory that counts against {@code maxmemory}. */
    long bytes() {
        return mirror.usage().bytes() + expiries.bytes();
    }

    boolean isClosed() {
        return isClosed;
    }

    /** Returns a command's outcome. If the index was dropped meanwhile, a failure says so. */
    <T> CompletableFuture<T> orDropped(CompletableFuture<T> outcome) {
        return outcome.exceptionallyCompose(failure -> CompletableFuture.failedFuture(isClosed ? dropped() : failure));
    }

    CommandError dropped() {
        return new CommandError("Index " + schema.name() + " was dropped or replaced during the command");
    }

    void close() {
        isClosed = true;
        endScan();
        marked.clear();
        writer.close();
        copies.close();
        // Not at once: what follows a failure may read the keyspace, and the server may be half way through a flush.
        MainThread.EXECUTOR.execute(() -> waiters.forEach(waiter -> waiter.ready.completeExceptionally(dropped())));
    }
}
