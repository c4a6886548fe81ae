package io.winnow.internal.engine;

import io.winnow.Workers;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.threads.StoppableWorkers;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Decides which {@link UpkeepSteps} are due, and which thread runs them. Usually an executor does. But a batch that is a
 * large share of the index runs them itself, which takes time only in proportion to that batch.
 *
 * <p>The upkeep has a lock of its own, which is taken before the writers' lock. Only its holder may change the graph or
 * move the index to a new generation. A step that fails does not keep the others from running.
 */
final class UpkeepScheduler {
    /** The most vectors that one step links in the background, so that the other steps get their turns. */
    private static final int SLICE = 2048;

    /** The steps, in the order in which they run. */
    private enum Step {
        RELAYOUT,
        LINK,
        CALIBRATE,
        CALIBRATE_FIELDS,
        MERGE_TEXT,
        CHECKPOINT
    }

    private static final Set<Step> ALL_STEPS = EnumSet.allOf(Step.class);

    private final SnapshotManager snapshots;
    private final Journal journal;
    private final Options options;
    private final Threads threads;
    private final Throttle throttle = new Throttle();
    private final UpkeepSteps steps;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final AtomicBoolean isScheduled = new AtomicBoolean();
    private final AtomicLong writes = new AtomicLong();
    private final Map<Step, Backoff> backoffs = new EnumMap<>(Step.class);
    private final DroppedCursors droppedCursors = new DroppedCursors();
    private volatile boolean isClosing;
    private volatile boolean isStopping;
    private volatile boolean isLoading;

    UpkeepScheduler(SnapshotManager snapshots, Committer committer, Journal journal, Options options, Threads threads) {
        this.snapshots = snapshots;
        this.journal = journal;
        this.options = options;
        this.threads = threads;
        this.steps = new UpkeepSteps(snapshots, committer, journal, throttle);
        ALL_STEPS.forEach(step -> backoffs.put(step, new Backoff()));
    }

    /** Runs an action with no upkeep beside it. */
    <T> T withUpkeepLock(Function<UpkeepSteps, T> action) {
        snapshots.refuseReentry();
        lock.lock();
        try {
            if (isClosing) {
                throw SnapshotManager.closed();
            }
            return action.apply(steps);
        } finally {
            lock.unlock();
        }
    }

    private void holdingLock(Runnable action) {
        withUpkeepLock(_ -> {
            action.run();
            return true;
        });
    }

    /** Slows a batch if the upkeep is behind. If nobody is doing the upkeep, its writer links some vectors instead. */
    void beforeWrite(Changes changes) {
        Snapshot state = snapshots.peek();
        if (lock.isHeldByCurrentThread() || Upkeep.isLargeShareOf(state, changes.size())) {
            return;
        }
        if (lock.isLocked()) {
            throttle.pace(state, changes, !options.defersLinking());
        } else if (changes.allVectors() > 0
                && state.unlinked() > 2 * Throttle.toleratedUnlinked(state)
                && lock.tryLock()) {
            try {
                if (!isClosing) {
                    attempt(Step.LINK, false, () -> steps.link(2 * changes.allVectors(), workers()));
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Sees to the upkeep after a commit in which this many writes took effect. It never fails. */
    void afterWrite(int applied) {
        writes.incrementAndGet();
        if (lock.isHeldByCurrentThread()) {
            return;
        }
        try {
            Snapshot state = snapshots.peek();
            if (Upkeep.isLargeShareOf(state, applied) && applied >= Upkeep.MIN_BULK) {
                holdingLock(this::finishLoad);
            } else if (options.upkeep() == null && Upkeep.isSmall(state) && isAnyDue()) {
                holdingLock(() -> finish(ALL_STEPS, false));
            }
            schedule();
        } catch (IllegalStateException _) {
            // The index has been closed since.
        }
    }

    private void finishLoad() {
        isLoading = true;
        try {
            finish(ALL_STEPS, true);
        } finally {
            isLoading = false;
        }
    }

    /** Has the executor do what is due, unless it has been asked already. */
    void schedule() {
        if (isAnyDue() && isScheduled.compareAndSet(false, true)) {
            try {
                Objects.requireNonNullElse(options.upkeep(), threads).execute(this::work);
            } catch (RuntimeException | OutOfMemoryError failure) {
                isScheduled.set(false);
                if (!isClosing) {
                    Upkeep.warn("the upkeep could not be started, and the next write will try again", failure);
                }
            }
        }
    }

    private void work() {
        try {
            do {
                try {
                    // The lock is fair, so a writer that waits for room gets it right after the relayout.
                    for (Step step : ALL_STEPS) {
                        if (isDue(step, false)) {
                            holdingLock(() -> run(step, SLICE, false));
                        }
                    }
                } finally {
                    isScheduled.set(false);
                }
            } while (isAnyDue() && isScheduled.compareAndSet(false, true));
        } catch (IllegalStateException _) {
            // The index has been closed.
        }
    }

    private boolean isAnyDue() {
        return !isClosing && ALL_STEPS.stream().anyMatch(step -> isDue(step, false));
    }

    private boolean isDue(Step step, boolean isAtRest) {
        Snapshot state = snapshots.peek();
        if (journal.isReadOnly()
                && (step != Step.CALIBRATE || state.population().calibration().basis() > 0)) {
            // A follower gets its upkeep with the writer's checkpoints, but one of the first format has no calibration.
            return false;
        }
        return backoffOf(step).allows(writes.get())
                && switch (step) {
                    case RELAYOUT -> journal.allowsRelayout() && Upkeep.needsRelayout(state);
                    case LINK -> !options.defersLinking() && state.unlinked() > 0;
                    case CALIBRATE -> isCalibrationDue(state);
                    case CALIBRATE_FIELDS ->
                        state.namedVectors().states().stream().anyMatch(this::isCalibrationDue);
                    case MERGE_TEXT -> state.text().dueMerge() != null;
                    case CHECKPOINT -> journal.wantsCheckpoint(state, isAtRest);
                };
    }

    /** Until its first calibration an index is scanned, so that can wait along with the links. */
    private boolean isCalibrationDue(Snapshot state) {
        return Upkeep.needsCalibration(state)
                && (state.population().calibration().basis() > 0 || !options.defersLinking());
    }

    private Backoff backoffOf(Step step) {
        return Objects.requireNonNull(backoffs.get(step));
    }

    /** Runs each of these steps that is due, to its end. At rest, no more writes are expected soon. */
    private void finish(Set<Step> some, boolean isAtRest) {
        some.forEach(step -> run(step, Integer.MAX_VALUE, isAtRest));
    }

    private void run(Step step, int mostLinks, boolean isAtRest) {
        Workers workers = workers();
        attempt(step, isAtRest, () -> {
            switch (step) {
                case RELAYOUT -> {
                    droppedCursors.collectIfTheyPinMuch(snapshots.peek());
                    steps.relayout(state -> RelayoutPlan.routine(state, 0), workers);
                }
                case LINK -> {
                    // A graph that is mostly still to be built is built best in one go.
                    boolean isMostlyNew = snapshots
                            .peek()
                            .anyField(
                                    field -> 2L * field.population().unlinked().size()
                                            > field.population().live().size());
                    steps.link(isMostlyNew ? Integer.MAX_VALUE : mostLinks, workers);
                }
                case CALIBRATE -> steps.calibrate(snapshots.peek().samples(), workers);
                case CALIBRATE_FIELDS -> steps.calibrateFields(this::isCalibrationDue, workers);
                case MERGE_TEXT -> {
                    for (int left = mostLinks / SLICE; left > 0 && steps.mergeText(); ) {
                        left--;
                    }
                }
                case CHECKPOINT -> steps.checkpoint(isAtRest);
            }
        });
    }

    /** The writes are durable and visible by now, so a failure here must not be reported as theirs. */
    private void attempt(Step step, boolean isAtRest, Runnable action) {
        if (isStopping || !isDue(step, isAtRest)) {
            return;
        }
        try {
            action.run();
            backoffOf(step).succeeded();
        } catch (RuntimeException | OutOfMemoryError | InternalError failure) {
            if (!isStopping) {
                backoffOf(step).failed(writes.get());
                Upkeep.warn("the upkeep step " + step + " failed; a later write will try it again", failure);
            }
        }
    }

    /** Returns the index's workers, which give up once it is being closed. */
    Workers workers() {
        return new StoppableWorkers(threads.workers(), () -> isStopping);
    }

    /** Returns workers that also give up once another thread waits for the upkeep's lock. */
    Workers yieldingWorkers() {
        return new StoppableWorkers(threads.workers(), () -> isStopping || lock.hasQueuedThreads());
    }

    /**
     * Ends the upkeep, and then runs an action. Work under way is finished only if a checkpoint is going to keep it,
     * and a bulk load's is not waited for. No write can be committed any more.
     */
    void close(Runnable action) {
        Snapshot state = snapshots.peek();
        boolean isWorthKeeping =
                journal.wantsCheckpoint(state, true) || (journal.hasWritten() && Upkeep.needsRelayout(state));
        isStopping = !isWorthKeeping || isLoading;
        isClosing = true;
        lock.lock();
        try {
            finish(EnumSet.complementOf(EnumSet.of(Step.CHECKPOINT)), false);
            // Unlike any other step's, the failure of this one is the caller's to hear of.
            if (isWorthKeeping && journal.wantsCheckpoint(snapshots.peek(), true)) {
                steps.checkpoint(true);
            }
        } finally {
            try {
                action.run();
            } finally {
                lock.unlock();
            }
        }
    }
}
