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
 * Committer}, and the {@link Maintainer} keeps the index fast beside them.
 */
public final class Engine {
    public final IndexSettings settings;
    private final States states;
    private final Journal journal;
    private final Options options;
    private final MemoryBudget budget;
    private final Threads threads = new Threads();
    private final Committer committer;
    private final Maintainer maintainer;
    private final AtomicBoolean isClosed = new AtomicBoolean();

    /** Takes over the hold on a state, and the journal. */
    public Engine(Snapshot initial, Journal journal, Options options) {
        this.settings = initial.settings();
        this.states = new States(initial);
        this.journal = journal;
        this.options = options;
        this.budget = new MemoryBudget(options.memoryBudget(), initial.allocator());
        this.committer = new Committer(states, journal, budget);
        this.maintainer = new Maintainer(states, committer, journal, options, threads);
    }

    /** Starts the upkeep that a replay has left. */
    public void start() {
        maintainer.afterWrite(0);
    }

    /** Returns the current state, which the caller must close. It should be read through {@link #guarded}. */
    public Snapshot acquire() {
        return states.acquire();
    }

    /** Reads one state of the index. */
    public <T> T read(Function<Snapshot, T> reader) {
        try (Snapshot state = states.acquire()) {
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
        states.peek();
        if (journal.isReadOnly()) {
            throw new IllegalStateException("the index is open only to read");
        }
    }

    /** Refuses a vector that does not suit a named field as it is now. */
    public void requireValid(String field, float[] vector) {
        Vectors.requireValid(
                vector, states.peek().extras().vectors().require(field).settings(), field);
    }

    /** Returns an empty batch. */
    public Changes newChanges(String namespace) {
        return new Changes(settings, namespace, budget);
    }

    /** Commits a batch, empties it, and returns how many of its writes took effect. */
    public int write(Changes changes, Filter scope) {
        requireWritable();
        states.refuseReentry();
        maintainer.beforeWrite(changes);
        int applied = MappedFaults.translate(() -> {
            try {
                return committer.commit(changes, scope, Staging.inPlace(workers()));
            } catch (NoRoom _) {
                return maintainer.alone(chores -> makeRoomAndCommit(chores, changes, scope));
            }
        });
        // The upkeep after a bulk load is long, and needs the room that the batch takes.
        changes.close();
        maintainer.afterWrite(applied);
        return applied;
    }

    /**
     * A batch that is much of the index is clustered along with it, and other writers wait for that as they do for the
     * batch. For a smaller one the index is moved beside them.
     */
    private int makeRoomAndCommit(Chores chores, Changes changes, Filter scope) {
        if (!Upkeep.isMuchOf(states.peek(), Math.max(changes.puts(), changes.allVectors()))) {
            try {
                // The upkeep that this waited for may have made room.
                return committer.commit(changes, scope, Staging.inPlace(workers()));
            } catch (NoRoom _) {
                chores.relayout(
                        state -> RelayoutPlan.routine(state, 0).withMoreSpare(2 * changes.puts()),
                        maintainer.workers());
            }
        }
        return committer.commit(changes, scope, Staging.moving(workers()));
    }

    /** Does upkeep that the user has asked for. */
    private <T> T tend(Function<Chores, T> action) {
        requireWritable();
        T outcome = MappedFaults.translate(() -> maintainer.alone(action));
        maintainer.afterWrite(0);
        return outcome;
    }

    public boolean linkSome() {
        return tend(chores -> {
            link(chores, Upkeep.SOME);
            return states.peek().unlinked() > 0;
        });
    }

    public boolean linkAll() {
        return tend(chores -> {
            try {
                journal.noteUnloggedWork();
                chores.link(Integer.MAX_VALUE, maintainer.yieldingWorkers());
                calibrateIfDue(chores);
            } catch (CancellationException _) {
                // Another thread waits for the upkeep's lock.
            }
            return states.peek().unlinked() > 0;
        });
    }

    private void link(Chores chores, int most) {
        if (states.peek().unlinked() > 0) {
            journal.noteUnloggedWork();
            chores.link(most, maintainer.workers());
        }
        calibrateIfDue(chores);
    }

    private void calibrateIfDue(Chores chores) {
        if (Upkeep.needsCalibration(states.peek())) {
            chores.calibrate(states.peek().samples(), maintainer.workers());
        }
        chores.calibrateFields(Upkeep::needsCalibration, maintainer.workers());
    }

    public void consolidate() {
        tend(chores -> {
            if (states.peek().anyField(field -> field.occupied() > field.live().size())) {
                journal.noteUnloggedWork();
                chores.relayout(state -> RelayoutPlan.routine(state, 0), maintainer.workers());
            }
            link(chores, Integer.MAX_VALUE);
            return true;
        });
    }

    public void compact() {
        tend(chores -> {
            journal.noteUnloggedWork();
            chores.relayout(RelayoutPlan::compacting, maintainer.workers());
            chores.compactText();
            chores.link(Integer.MAX_VALUE, maintainer.workers());
            chores.calibrate(states.peek().samples(), maintainer.workers());
            chores.calibrateFields(_ -> true, maintainer.workers());
            chores.checkpoint(false);
            return true;
        });
    }

    /** The samples are in no log, so they count only once a checkpoint has them. */
    public void calibrate(List<float[]> samples) {
        tend(chores -> {
            Snapshot before = states.peek();
            chores.calibrate(samples, maintainer.workers());
            try {
                chores.checkpoint(false);
            } catch (RuntimeException | Error failure) {
                states.update(current -> Upkeep.withCalibrationOf(before, current));
                throw failure;
            }
            return true;
        });
    }

    /** Writes a checkpoint and returns true, if this is the index's own directory. */
    public boolean checkpointIfIn(Path directory) {
        return journal.isIn(directory)
                && tend(chores -> {
                    chores.checkpoint(false);
                    return true;
                });
    }

    /** Gives an action the current state with only what is live, in a form that can be written beside writers. */
    public void copy(Consumer<SnapshotFormat.Frozen> action) {
        MappedFaults.translate(() -> {
            try (SnapshotFormat.Frozen frozen = maintainer.alone(_ -> freezeWhatIsLive())) {
                action.accept(frozen);
                return true;
            }
        });
    }

    private SnapshotFormat.Frozen freezeWhatIsLive() {
        try (SnapshotFormat.Frozen frozen = states.exclusively(SnapshotFormat.Frozen::of)) {
            Snapshot state = frozen.snapshot();
            state.generation().region.requireFileIntact();
            if (!Upkeep.holdsRemains(state)) {
                return frozen.detached(Upkeep.withText(state, TextIndex::compacted));
            }
            try (Snapshot purged = Upkeep.purge(state, !options.defersLinking(), maintainer.workers())) {
                return SnapshotFormat.Frozen.of(purged);
            }
        }
    }

    /** Brings a follower up to date, and returns whether it was behind. */
    public boolean refresh() {
        if (!journal.isReadOnly()) {
            states.peek();
            return false;
        }
        // A delta changes the graph, which only the holder of the upkeep's lock may.
        boolean wasBehind = MappedFaults.translate(() -> maintainer.alone(_ -> states.exclusively(this::follow)));
        maintainer.schedule();
        return wasBehind;
    }

    private boolean follow(Snapshot state) {
        Snapshot next = journal.follow(state, workers());
        if (next != null) {
            states.publish(next);
        }
        return next != null;
    }

    /** The graph must stand still for this, but writers go on. */
    public void check() {
        MappedFaults.translate(() -> maintainer.alone(_ -> {
            journal.verify();
            try (Snapshot state = states.exclusively(current -> {
                Checker.checkCells(current);
                return current.retain();
            })) {
                Checker.check(state);
            }
            return true;
        }));
    }

    public void close() {
        states.refuseReentry();
        if (isClosed.getAndSet(true)) {
            return;
        }
        try {
            committer.close();
            maintainer.close(() -> {
                states.exclusively(_ -> {
                    states.publish(null);
                    return true;
                });
                journal.close();
            });
        } finally {
            threads.close();
        }
    }
}
