package io.winnow.internal.engine;

import io.winnow.Workers;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.memory.MappedFaults;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.text.Merge;
import io.winnow.internal.text.TextIndex;
import io.winnow.internal.upkeep.FieldUpkeep;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.upkeep.Upkeep;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The steps of upkeep. The caller holds the upkeep's lock, so only one runs at a time. Each works on a snapshot, and
 * takes the writers' lock only to publish its outcome.
 */
final class UpkeepSteps {
    private final SnapshotManager snapshots;
    private final Journal journal;
    private final Throttle throttle;
    private final BackgroundRelayout relayouts;

    UpkeepSteps(SnapshotManager snapshots, Committer committer, Journal journal, Throttle throttle) {
        this.snapshots = snapshots;
        this.journal = journal;
        this.throttle = throttle;
        this.relayouts = new BackgroundRelayout(snapshots, committer, throttle);
    }

    void relayout(Function<Snapshot, RelayoutPlan> planner, Workers workers) {
        relayouts.run(planner, workers);
    }

    /** Links at most this many of the vectors that wait in each field. */
    void link(int most, Workers workers) {
        if (Upkeep.awaitsCells(snapshots.peek())) {
            relayout(state -> RelayoutPlan.upToDate(state, 0), workers);
        }
        try (Snapshot state = snapshots.acquire()) {
            link(state, most, workers, change -> updateInGeneration(state, change));
            state.namedVectors()
                    .fields()
                    .forEach((name, field) ->
                            link(field.state(), most, workers, change -> updateField(name, field.state(), change)));
        }
    }

    private void link(Snapshot state, int most, Workers workers, Consumer<UnaryOperator<Snapshot>> publisher) {
        long start = System.nanoTime();
        int[] slots;
        try {
            slots = Upkeep.link(state, most, workers);
        } catch (CancellationException stopped) {
            int[] done = Arrays.stream(state.population().unlinked().toArray())
                    .filter(state.layout().graph()::contains)
                    .toArray();
            publisher.accept(current -> Upkeep.withLinked(current, done));
            throw stopped;
        }
        if (slots.length > 0) {
            throttle.measureLinks(slots.length, System.nanoTime() - start);
            publisher.accept(current -> Upkeep.withLinked(current, slots));
        }
    }

    /** Measures the named vector fields that pass a test. */
    void calibrateFields(Predicate<Snapshot> isDue, Workers workers) {
        try (Snapshot state = snapshots.acquire()) {
            state.namedVectors().fields().forEach((name, field) -> {
                if (isDue.test(field.state())) {
                    updateField(name, field.state(), Upkeep.calibrate(field.state(), List.of(), workers));
                }
            });
        }
    }

    private void updateField(String name, Snapshot began, UnaryOperator<Snapshot> change) {
        snapshots.update(current -> FieldUpkeep.with(current, name, began, change));
    }

    /** Measures the index with these sample queries, which become its own. */
    void calibrate(List<float[]> samples, Workers workers) {
        try (Snapshot state = snapshots.acquire()) {
            UnaryOperator<Snapshot> outcome = Upkeep.calibrate(state, samples, workers);
            updateInGeneration(state, outcome);
        }
    }

    /**
     * Drops the change if the index has moved meanwhile. That happens only if the step called user code which wrote to
     * it.
     */
    private void updateInGeneration(Snapshot began, UnaryOperator<Snapshot> change) {
        snapshots.update(current -> current.generation().equals(began.generation()) ? change.apply(current) : current);
    }

    /** Runs the merge of text segments that is due, and returns false if none is. */
    boolean mergeText() {
        Merge merge = snapshots.peek().text().dueMerge();
        if (merge != null) {
            merge(merge);
        }
        return merge != null;
    }

    void compactText() {
        snapshots.peek().text().compactingMerges().forEach(this::merge);
    }

    private void merge(Merge merge) {
        UnaryOperator<TextIndex> outcome = merge.run();
        snapshots.update(current -> Upkeep.withText(current, outcome));
    }

    /** At rest, no more writes are expected soon. */
    void checkpoint(boolean isAtRest) {
        Runnable rest = snapshots.exclusively(state -> journal.beginCheckpoint(state, isAtRest));
        MappedFaults.translate(() -> {
            rest.run();
            return true;
        });
    }
}
