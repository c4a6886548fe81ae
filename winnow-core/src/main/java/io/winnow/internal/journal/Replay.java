package io.winnow.internal.journal;

import io.winnow.Filter;
import io.winnow.Workers;
import io.winnow.internal.memory.Region;
import io.winnow.internal.persist.ChangeListener;
import io.winnow.internal.persist.SnapshotReader;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.text.Merge;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Stager;
import io.winnow.internal.write.Staging;
import java.io.InputStream;

/** A state, to which deltas and logged batches are applied one after another. */
public final class Replay implements ChangeListener, AutoCloseable {
    private final Workers workers;
    private final Changes.Space space;
    private final Generation first;
    private final Additions additions;
    private Snapshot state;
    private long writes;
    private boolean hasAdvanced;

    /** Takes over the hold on the state of a whole checkpoint. */
    public Replay(Snapshot checkpoint, Changes.Space space, Workers workers) {
        this(checkpoint, new Additions(checkpoint), space, workers);
    }

    /** Takes over the hold on a state that has these additions. */
    Replay(Snapshot state, Additions additions, Changes.Space space, Workers workers) {
        this.state = state;
        this.first = state.generation();
        this.additions = additions;
        this.space = space;
        this.workers = workers;
    }

    @Override
    public boolean applyDelta(SnapshotReader reader, boolean isPassed) {
        if (state.generation().isReadOnly || !additions.leadTo(state)) {
            return false;
        }
        try (Region scratch = state.allocator().inNewRegion(region -> region)) {
            Snapshot next = Source.requireSuccess("a delta does not fit its checkpoint", () -> {
                var delta = new Delta(reader.source(scratch), state, additions);
                reader.finish();
                return delta.applyTo(state, isPassed, workers);
            });
            if (next != null) {
                advanceTo(next);
            }
            return next != null;
        }
    }

    @Override
    public boolean applyBatch(InputStream batch, int version) {
        if (state.generation().isReadOnly) {
            return false;
        }
        try (Changes changes = Changes.readFrom(batch, version, state.settings(), space)) {
            Staging staging = Staging.replaying(workers);
            advanceTo(Source.requireSuccess(
                    "a logged batch does not fit its checkpoint",
                    () -> Stager.stage(state, changes, Filter.all(), staging).snapshot()));
            additions.add(changes, staging, state);
            writes += changes.size();
            return true;
        }
    }

    private void advanceTo(Snapshot next) {
        state.close();
        state = next;
        hasAdvanced = true;
    }

    boolean hasAdvanced() {
        return hasAdvanced;
    }

    Additions additions() {
        return additions;
    }

    /** Returns the state so far, with a hold for the caller. */
    public Snapshot result() {
        for (Merge merge; (merge = state.text().dueMerge()) != null; ) {
            state = Upkeep.withText(state, merge.run());
        }
        return state.retain();
    }

    /** Returns the writes that came from the log. */
    long writes() {
        return writes;
    }

    /** Returns the generation that it began with. */
    Generation first() {
        return first;
    }

    @Override
    public void close() {
        state.close();
    }
}
