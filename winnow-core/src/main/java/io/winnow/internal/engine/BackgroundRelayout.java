package io.winnow.internal.engine;

import io.winnow.Workers;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.Relayout;
import io.winnow.internal.upkeep.RelayoutPlan;
import java.util.function.Function;

/**
 * A relayout beside the writers. It builds the new generation from one state, replays on it the batches that it missed
 * until few are left, and takes the writers' lock only for those and the swap.
 */
final class BackgroundRelayout {
    /** The most writes that are replayed under the writers' lock. */
    private static final int FEW_WRITES = 128;

    private final SnapshotManager snapshots;
    private final Committer committer;
    private final Throttle throttle;

    BackgroundRelayout(SnapshotManager snapshots, Committer committer, Throttle throttle) {
        this.snapshots = snapshots;
        this.committer = committer;
        this.throttle = throttle;
    }

    /** Moves the index to a new generation. The caller has the upkeep's lock, so the graph stands still. */
    void run(Function<Snapshot, RelayoutPlan> planner, Workers workers) {
        try (var backlog = new Backlog();
                Snapshot old = snapshots.exclusively(state -> {
                    committer.collectIn(backlog);
                    return state.retain();
                })) {
            try {
                RelayoutPlan plan = planner.apply(old);
                throttle.relayoutBegins(() -> plan.spare() / 2 - backlog.puts());
                catchUp(old, Relayout.run(old, plan, workers), backlog, workers);
                throttle.measureRelayout(old);
            } finally {
                throttle.relayoutEnds();
                snapshots.exclusively(_ -> {
                    committer.stopCollecting(backlog);
                    return true;
                });
            }
        }
    }

    /** Takes over the hold on the new state. */
    private void catchUp(Snapshot old, Snapshot built, Backlog backlog, Workers workers) {
        Snapshot draft = built;
        try {
            while (!trySwap(old, draft, backlog, workers)) {
                long writes = backlog.waitingWrites();
                long start = System.nanoTime();
                Snapshot next = backlog.applyTo(draft, workers);
                draft.close();
                draft = next;
                throttle.caughtUp(writes, System.nanoTime() - start);
            }
        } finally {
            draft.close();
        }
    }

    private boolean trySwap(Snapshot old, Snapshot draft, Backlog backlog, Workers workers) {
        return snapshots.exclusively(current -> {
            if (!current.generation().equals(old.generation())) {
                // Code of the user's that the relayout called has written, and moved the index itself.
                return true;
            }
            if (backlog.waitingWrites() > FEW_WRITES) {
                return false;
            }
            snapshots.publish(backlog.applyTo(draft, workers));
            committer.stopCollecting(backlog);
            return true;
        });
    }
}
