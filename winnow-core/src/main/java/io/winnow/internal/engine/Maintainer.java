package io.winnow.internal.engine;

import io.winnow.Workers;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.memory.StoppableWorkers;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/**
 * Decides which {@link Chores} are due, and who does them. They run on an executor, but a write that is a good part of
 * the index does them itself: it then waits for no more than its own size calls for, and leaves the index at its best.
 *
 * <p>The upkeep has a lock of its own, which is taken before the writers'. Its holder alone may change the graph or
 * move the index to a new generation. A step that fails does not keep the others from running.
 */
final class Maintainer {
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

    private final States states;
    private final Journal journal;
    private final Options options;
    private final Threads threads;
    private final Throttle throttle = new Throttle();
    private final Chores chores;
    private final ReentrantLock lock = new ReentrantLock(true);
    private final AtomicBoolean isScheduled = new AtomicBoolean();
    private final AtomicLong writes = new AtomicLong();
    private final Map<Step, Backoff> backoffs = new EnumMap<>(Step.class);
    private final DroppedCursors droppedCursors = new DroppedCursors();
    private volatile boolean isClosing;
    private volatile boolean isStopping;
    private volatile boolean isLoading;

    Maintainer(States states, Committer committer, Journal journal, Options options, Threads threads) {
        this.states = states;
        this.journal = journal;
        this.options = options;
        this.threads = threads;
        this.chores = new Chores(states, committer, journal, throttle);
        Arrays.stream(Step.values()).forEach(step -> backoffs.put(step, new Backoff()));
    }

    /** Runs an action with no upkeep beside it. */
    <T> T alone(Function<Chores, T> action) {
        states.refuseReentry();
        lock.lock();
        try {
            if (isClosing) {
                throw States.closed();
            }
            return action.apply(chores);
        } finally {
            lock.unlock();
        }
    }

    /** Slows a batch if the upkeep is behind. If nobody is doing the upkeep, its writer links some vectors instead. */
    void beforeWrite(Changes changes) {
        Snapshot state = states.peek();
        if (lock.isHeldByCurrentThread() || Upkeep.isMuchOf(state, changes.size())) {
            return;
        }
        if (lock.isLocked()) {
            throttle.pace(state, changes, !options.defersLinking());
        } else if (changes.allVectors() > 0
                && state.unlinked() > 2 * Throttle.toleratedUnlinked(state)
                && lock.tryLock()) {
            try {
                if (!isClosing) {
                    attempt(Step.LINK, false, () -> chores.link(2 * changes.allVectors(), workers()));
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Sees to the upkeep after a commit in which so many writes took effect. It never fails. */
    void afterWrite(int applied) {
        writes.incrementAndGet();
        if (lock.isHeldByCurrentThread()) {
            return;
        }
        try {
            Snapshot state = states.peek();
            if (Upkeep.isMuchOf(state, applied) && applied >= Upkeep.LEAST_BULK) {
                alone(_ -> finishLoad());
            } else if (options.upkeep() == null && Upkeep.isSmall(state) && isAnyDue()) {
                alone(_ -> round(Integer.MAX_VALUE, false));
            }
            schedule();
        } catch (IllegalStateException _) {
            // The index has been closed since.
        }
    }

    private boolean finishLoad() {
        isLoading = true;
        try {
            return round(Integer.MAX_VALUE, true);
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
                    // The lock is fair, so a writer that has waited for a relayout's room need not wait for the other
                    // steps.
                    for (Step step : Step.values()) {
                        if (isDue(step, false)) {
                            alone(_ -> run(step, SLICE, false));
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
        return !isClosing && backoffs.keySet().stream().anyMatch(step -> isDue(step, false));
    }

    private boolean isDue(Step step, boolean isAtRest) {
        Snapshot state = states.peek();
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
                        state.extras().vectors().states().stream().anyMatch(this::isCalibrationDue);
                    case MERGE_TEXT -> state.extras().text().dueMerge() != null;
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

    /** Runs each step that is due, once. At rest, no more writes are expected soon. */
    private boolean round(int mostLinks, boolean isAtRest) {
        improve(mostLinks);
        return run(Step.CHECKPOINT, mostLinks, isAtRest);
    }

    private void improve(int mostLinks) {
        EnumSet.complementOf(EnumSet.of(Step.CHECKPOINT)).forEach(step -> run(step, mostLinks, false));
    }

    private boolean run(Step step, int mostLinks, boolean isAtRest) {
        Workers workers = workers();
        attempt(step, isAtRest, () -> {
            switch (step) {
                case RELAYOUT -> {
                    droppedCursors.collectIfTheyPinMuch(states.peek());
                    chores.relayout(state -> RelayoutPlan.routine(state, 0), workers);
                }
                case LINK -> {
                    // A graph that is mostly still to be built is built best in one go.
                    boolean isMostlyNew = states.peek()
                            .anyField(
                                    field -> 2L * field.population().unlinked().size()
                                            > field.population().live().size());
                    chores.link(isMostlyNew ? Integer.MAX_VALUE : mostLinks, workers);
                }
                case CALIBRATE -> chores.calibrate(states.peek().samples(), workers);
                case CALIBRATE_FIELDS -> chores.calibrateFields(this::isCalibrationDue, workers);
                case MERGE_TEXT -> {
                    for (int left = mostLinks / SLICE; left > 0 && chores.mergeText(); ) {
                        left--;
                    }
                }
                case CHECKPOINT -> chores.checkpoint(isAtRest);
            }
        });
        return true;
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
        Snapshot state = states.peek();
        boolean isWorthKeeping =
                journal.wantsCheckpoint(state, true) || (journal.hasWritten() && Upkeep.needsRelayout(state));
        isStopping = !isWorthKeeping || isLoading;
        isClosing = true;
        lock.lock();
        try {
            improve(Integer.MAX_VALUE);
            // Unlike any other step's, the failure of this one is the caller's to hear of.
            if (isWorthKeeping && journal.wantsCheckpoint(states.peek(), true)) {
                chores.checkpoint(true);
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
