package io.winnow.internal.engine;

import io.winnow.Filter;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Stager;
import io.winnow.internal.write.Staging;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Commits batches. Writers queue, and the one that gets the lock commits for all who wait: it stages each batch, logs
 * them, syncs once and publishes. A batch that is refused, or that cannot be logged, leaves nothing behind.
 */
final class Committer {
    /** A batch that waits for its commit. The lock guards the outcome. */
    private static final class Write {
        final Changes changes;
        final Filter scope;
        final Staging staging;
        boolean isDone;
        int applied;

        @Nullable
        Throwable failure;

        Write(Changes changes, Filter scope, Staging staging) {
            this.changes = changes;
            this.scope = scope;
            this.staging = staging;
        }

        int outcome() {
            return switch (failure) {
                case null -> applied;
                case RuntimeException exception -> throw exception;
                case Error error -> throw error;
                case Throwable checked -> throw new IllegalStateException(checked);
            };
        }
    }

    private final SnapshotManager snapshots;
    private final Journal journal;
    private final MemoryBudget budget;
    private final Queue<Write> waiting = new ConcurrentLinkedQueue<>();

    /** Where relayouts under way collect the batches that they miss. The lock guards it. */
    private final Set<Backlog> backlogs = new HashSet<>();

    private boolean isClosed;

    Committer(SnapshotManager snapshots, Journal journal, MemoryBudget budget) {
        this.snapshots = snapshots;
        this.journal = journal;
        this.budget = budget;
    }

    /**
     * Commits a batch, and returns how many of its writes took effect.
     *
     * @throws NoRoom if it needs a relayout that its staging does not allow
     */
    int commit(Changes changes, Filter scope, Staging staging) {
        snapshots.refuseReentry();
        var write = new Write(changes, scope, staging);
        // A caller's predicate may read thread-local state, and the right to move the index is its thread's alone.
        boolean isAlone = staging.mayMove() || changes.needsCallersThread(scope);
        if (!isAlone) {
            waiting.add(write);
        }
        try {
            snapshots.exclusively(_ -> {
                if (!write.isDone) {
                    commit(isAlone ? List.of(write) : takeWaiting());
                }
                return true;
            });
        } catch (IllegalStateException closed) {
            // Another thread may have committed it just before the index was closed.
            if (!write.isDone) {
                waiting.remove(write);
                throw closed;
            }
        }
        return write.outcome();
    }

    private List<Write> takeWaiting() {
        List<Write> group = new ArrayList<>();
        for (Write next; (next = waiting.poll()) != null; ) {
            group.add(next);
        }
        return group;
    }

    private void commit(List<Write> group) {
        Snapshot draft = snapshots.acquire();
        try {
            if (isClosed) {
                throw SnapshotManager.closed();
            }
            boolean isLogged = false;
            for (Write write : group) {
                draft = stage(draft, write);
                if (write.applied > 0) {
                    journal.append(write.changes);
                    isLogged = true;
                }
            }
            if (isLogged) {
                journal.sync();
            }
        } catch (Throwable failure) {
            draft.close();
            for (Write write : group.reversed()) {
                write.failure = write.failure == null ? failure : write.failure;
                write.staging.undo();
            }
            return;
        } finally {
            group.forEach(write -> write.isDone = true);
        }
        snapshots.publish(draft);
        for (Write write : group) {
            if (write.applied > 0) {
                journal.committed(write.changes, write.staging, draft);
                backlogs.forEach(backlog -> backlog.add(write.changes, write.staging.origin()));
            }
        }
    }

    /** Returns the draft with the write applied, or as it was if the write is refused. */
    private Snapshot stage(Snapshot draft, Write write) {
        try {
            budget.requireRoom(draft, write.changes);
            Stager.Staged staged = Stager.stage(draft, write.changes, write.scope, write.staging);
            write.applied = staged.applied();
            draft.close();
            return staged.snapshot();
        } catch (Throwable failure) {
            write.failure = failure;
            write.staging.undo();
            return draft;
        }
    }

    /** Has later batches collected. The caller has the lock, as for {@link #stopCollecting}. */
    void collectIn(Backlog backlog) {
        backlogs.add(backlog);
    }

    void stopCollecting(Backlog backlog) {
        backlogs.remove(backlog);
    }

    /** Refuses all later batches. */
    void close() {
        snapshots.exclusively(_ -> isClosed = true);
    }
}
