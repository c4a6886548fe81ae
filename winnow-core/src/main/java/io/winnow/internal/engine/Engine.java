package io.winnow.internal.engine;

import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.Workers;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.journal.SnapshotFormat;
import io.winnow.internal.memory.MappedFaults;
import io.winnow.internal.state.Checker;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.text.TextIndex;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.NoRoom;
import io.winnow.internal.write.Staging;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * An open index. Readers hold the current {@link Snapshot} for as long as they need it, writers go through the {@link
 * Committer}, and the {@link UpkeepScheduler} keeps the index fast beside them.
 */
public final class Engine {
    public final IndexSettings settings;
    private final SnapshotManager snapshots;
    private final Journal journal;
    private final Options options;
    private final MemoryBudget budget;
    private final Threads threads = new Threads();
    private final Committer committer;
    private final UpkeepScheduler scheduler;
    private final AtomicBoolean isClosed = new AtomicBoolean();

    /** Takes over the hold on a state, and the journal. */
    public Engine(Snapshot initial, Journal journal, Options options) {
        this.settings = initial.settings();
        this.snapshots = new SnapshotManager(initial);
        this.journal = journal;
        this.options = options;
        this.budget = new MemoryBudget(options.memoryBudget(), initial.allocator());
        this.committer = new Committer(snapshots, journal, budget);
        this.scheduler = new UpkeepScheduler(snapshots, committer, journal, options, threads);
    }

    /** Starts the upkeep that a replay has left. */
    public void start() {
        scheduler.afterWrite(0);
    }

    /** Returns the current state, which the caller must close. It should be read through {@link #guarded}. */
    public Snapshot acquire() {
        return snapshots.acquire();
    }

    /** Reads one state of the index. */
    public <T> T read(Function<Snapshot, T> reader) {
        try (Snapshot state = snapshots.acquire()) {
            return guarded(state, reader);
        }
    }

    /** Reads a state that the caller holds, and reports a mapped file that has been cut short as damage. */
    public static <T> T guarded(Snapshot state, Function<Snapshot, T> reader) {
        return MappedFaults.translate(() -> {
            state.generation().region.requireFileIntact();
            return reader.apply(state);
        });
    }

    public Workers workers() {
        return threads.workers();
    }

    public void useWorkers(Workers workers) {
        threads.use(Objects.requireNonNull(workers, "workers"));
    }

    public void requireWritable() {
        snapshots.peek();
        if (journal.isReadOnly()) {
            throw new IllegalStateException("the index is open only to read");
        }
    }

    /** Refuses a vector that does not suit a named field as it is now. */
    public void requireValid(String field, float[] vector) {
        Vectors.requireValid(
                vector, snapshots.peek().namedVectors().require(field).settings(), field);
    }

    /** Returns an empty batch. */
    public Changes newChanges(String namespace) {
        return new Changes(settings, namespace, budget);
    }

    /** Commits a batch, empties it, and returns how many of its writes took effect. */
    public int write(Changes changes, Filter scope) {
        requireWritable();
        snapshots.refuseReentry();
        scheduler.beforeWrite(changes);
        int applied = MappedFaults.translate(() -> {
            try {
                return committer.commit(changes, scope, Staging.inPlace(workers()));
            } catch (NoRoom _) {
                return scheduler.withUpkeepLock(steps -> makeRoomAndCommit(steps, changes, scope));
            }
        });
        // The upkeep after a bulk load is long, and needs the room that the batch takes.
        changes.close();
        scheduler.afterWrite(applied);
        return applied;
    }

    /**
     * A batch that is a large share of the index is clustered together with it, while other writers wait. For a smaller
     * batch, the relayout runs beside them.
     */
    private int makeRoomAndCommit(UpkeepSteps steps, Changes changes, Filter scope) {
        if (!Upkeep.isLargeShareOf(snapshots.peek(), Math.max(changes.puts(), changes.allVectors()))) {
            try {
                // The upkeep that this waited for may have made room.
                return committer.commit(changes, scope, Staging.inPlace(workers()));
            } catch (NoRoom _) {
                steps.relayout(
                        state -> RelayoutPlan.routine(state, 0).withMoreSpare(2 * changes.puts()), scheduler.workers());
            }
        }
        return committer.commit(changes, scope, Staging.moving(workers()));
    }

    /** Does upkeep that the user has asked for. */
    private <T> T runUpkeep(Function<UpkeepSteps, T> action) {
        requireWritable();
        T outcome = MappedFaults.translate(() -> scheduler.withUpkeepLock(action));
        scheduler.afterWrite(0);
        return outcome;
    }

    public boolean linkSome() {
        return runUpkeep(steps -> {
            link(steps, Upkeep.LINK_SOME_VECTORS);
            return snapshots.peek().unlinked() > 0;
        });
    }

    public boolean linkAll() {
        return runUpkeep(steps -> {
            try {
                journal.noteUnloggedWork();
                steps.link(Integer.MAX_VALUE, scheduler.yieldingWorkers());
                calibrateIfDue(steps);
            } catch (CancellationException _) {
                // Another thread waits for the upkeep's lock.
            }
            return snapshots.peek().unlinked() > 0;
        });
    }

    private void link(UpkeepSteps steps, int most) {
        if (snapshots.peek().unlinked() > 0) {
            journal.noteUnloggedWork();
            steps.link(most, scheduler.workers());
        }
        calibrateIfDue(steps);
    }

    private void calibrateIfDue(UpkeepSteps steps) {
        if (Upkeep.needsCalibration(snapshots.peek())) {
            steps.calibrate(snapshots.peek().samples(), scheduler.workers());
        }
        steps.calibrateFields(Upkeep::needsCalibration, scheduler.workers());
    }

    public void consolidate() {
        runUpkeep(steps -> {
            if (snapshots
                    .peek()
                    .anyField(field -> field.occupied() > field.live().size())) {
                journal.noteUnloggedWork();
                steps.relayout(state -> RelayoutPlan.routine(state, 0), scheduler.workers());
            }
            link(steps, Integer.MAX_VALUE);
            return true;
        });
    }

    public void compact() {
        runUpkeep(steps -> {
            journal.noteUnloggedWork();
            steps.relayout(RelayoutPlan::compacting, scheduler.workers());
            steps.compactText();
            steps.link(Integer.MAX_VALUE, scheduler.workers());
            steps.calibrate(snapshots.peek().samples(), scheduler.workers());
            steps.calibrateFields(_ -> true, scheduler.workers());
            steps.checkpoint(false);
            return true;
        });
    }

    /** The samples are in no log, so they count only once a checkpoint has them. */
    public void calibrate(List<float[]> samples) {
        runUpkeep(steps -> {
            Snapshot before = snapshots.peek();
            steps.calibrate(samples, scheduler.workers());
            try {
                steps.checkpoint(false);
            } catch (RuntimeException | Error failure) {
                snapshots.update(current -> Upkeep.withCalibrationOf(before, current));
                throw failure;
            }
            return true;
        });
    }

    /** Writes a checkpoint and returns true, if this is the index's own directory. */
    public boolean checkpointIfIn(Path directory) {
        return journal.isIn(directory)
                && runUpkeep(steps -> {
                    steps.checkpoint(false);
                    return true;
                });
    }

    /** Gives an action the current state with only what is live, in a form that can be written beside writers. */
    public void copy(Consumer<SnapshotFormat.Frozen> action) {
        MappedFaults.translate(() -> {
            try (SnapshotFormat.Frozen frozen = scheduler.withUpkeepLock(_ -> freezeWhatIsLive())) {
                action.accept(frozen);
                return true;
            }
        });
    }

    private SnapshotFormat.Frozen freezeWhatIsLive() {
        try (SnapshotFormat.Frozen frozen = snapshots.exclusively(SnapshotFormat.Frozen::of)) {
            Snapshot state = frozen.snapshot();
            state.generation().region.requireFileIntact();
            if (!Upkeep.holdsDeadData(state)) {
                return frozen.detached(Upkeep.withText(state, TextIndex::compacted));
            }
            try (Snapshot purged = Upkeep.purge(state, !options.defersLinking(), scheduler.workers())) {
                return SnapshotFormat.Frozen.of(purged);
            }
        }
    }

    /** Brings a follower up to date, and returns whether it was behind. */
    public boolean refresh() {
        if (!journal.isReadOnly()) {
            snapshots.peek();
            return false;
        }
        // A delta changes the graph, which only the holder of the upkeep's lock may.
        boolean wasBehind =
                MappedFaults.translate(() -> scheduler.withUpkeepLock(_ -> snapshots.exclusively(this::follow)));
        scheduler.schedule();
        return wasBehind;
    }

    private boolean follow(Snapshot state) {
        Snapshot next = journal.follow(state, workers());
        if (next != null) {
            snapshots.publish(next);
        }
        return next != null;
    }

    /** The graph must stand still for this, but writers go on. */
    public void check() {
        MappedFaults.translate(() -> scheduler.withUpkeepLock(_ -> {
            journal.verify();
            try (Snapshot state = snapshots.exclusively(current -> {
                Checker.checkCells(current);
                return current.retain();
            })) {
                Checker.check(state);
            }
            return true;
        }));
    }

    public void close() {
        snapshots.refuseReentry();
        if (isClosed.getAndSet(true)) {
            return;
        }
        try {
            committer.close();
            scheduler.close(() -> {
                snapshots.exclusively(_ -> {
                    snapshots.publish(null);
                    return true;
                });
                journal.close();
            });
        } finally {
            threads.close();
        }
    }
}
