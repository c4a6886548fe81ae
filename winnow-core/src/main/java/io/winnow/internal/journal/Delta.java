package io.winnow.internal.journal;

import io.winnow.Filter;
import io.winnow.Workers;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Region;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.FieldUpkeep;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.NoRoom;
import io.winnow.internal.write.Stager;
import io.winnow.internal.write.Staging;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What changed between two checkpoints of one generation: the batches without their vectors and payloads, and for each
 * field the rows and the edges that came of them. So it is applied without coding, linking or reading a vector.
 */
final class Delta {
    private final List<Additions.Batch> batches;
    private final Map<String, FieldDelta> fields = new HashMap<>();
    private final Additions additions;

    /** The state that it is applied to, and its fields. */
    private final Map<String, Snapshot> before;

    /** For each field, how many of the puts here the state has by now. */
    private final Map<String, Integer> applied = new HashMap<>();

    /** Writes what a state has gained. Its graphs must stand still. */
    static void write(Sink sink, Snapshot state, Additions.Unsaved unsaved) {
        sink.putInt(unsaved.batches().size());
        for (Additions.Batch batch : unsaved.batches()) {
            sink.putInt(batch.checksum());
            sink.putBytes(batch.outline());
        }
        Allocator allocator = Allocator.writing(Allocator.SYSTEM, Objects.requireNonNull(sink.coldSpace()));
        try (Region scratch = allocator.inNewRegion(region -> region)) {
            state.fields()
                    .forEach((name, field) -> FieldDelta.write(
                            sink, field, Objects.requireNonNull(unsaved.puts().get(name)), scratch));
        }
    }

    /** Reads the delta that follows those of the additions, which must lead to the state. */
    Delta(Source source, Snapshot state, Additions additions) {
        this.additions = additions;
        this.before = state.fields();
        this.batches = source.getList(source.getInt(), () -> new Additions.Batch(source.getInt(), source.getBytes()));
        before.forEach((name, field) -> fields.put(name, FieldDelta.read(source, field)));
    }

    private FieldDelta field(String name) {
        return Objects.requireNonNull(fields.get(name));
    }

    /**
     * Returns the state with this delta, which the caller holds. A follower may have some or all of the batches from the
     * log already, and gets null if those were others or if it has no room for the rest.
     *
     * @param isPassed whether it may have later batches too
     */
    @Nullable
    Snapshot applyTo(Snapshot state, boolean isPassed, Workers workers) {
        List<Additions.Batch> logged = additions.unsavedBatches();
        int known = Math.min(logged.size(), batches.size());
        if ((logged.size() > known && !isPassed)
                || IntStream.range(0, known)
                        .anyMatch(
                                i -> logged.get(i).checksum() != batches.get(i).checksum())) {
            return null;
        }
        before.forEach((name, field) -> {
            int[] slots = additions.unsavedSlots(name);
            field(name).redirect(field, slots);
            applied.put(name, slots.length);
        });
        Snapshot draft = state.retain();
        try {
            for (Additions.Batch batch : batches.subList(known, batches.size())) {
                Snapshot next = stage(draft, batch, workers);
                draft.close();
                draft = next;
            }
            Integrity.require(additions.leadTo(draft), "a delta changes the vector fields");
            draft = finish(draft, known);
            if (known > 0) {
                draft = withoutOwnCopies(draft);
            }
            return draft.retain();
        } catch (NoRoom _) {
            return null;
        } finally {
            draft.close();
        }
    }

    private Snapshot stage(Snapshot state, Additions.Batch batch, Workers workers) {
        try (Changes changes = Changes.readOutline(batch.outline(), state.settings())) {
            Staging staging = Staging.restoring(this::restore, workers);
            Snapshot next = Stager.stage(state, changes, Filter.all(), staging).snapshot();
            additions.addSlots(changes, staging);
            return next;
        }
    }

    private int @Nullable [] restore(String name, int puts, int vectors) {
        Integrity.require(before.containsKey(name), "a delta has vectors for a field that is not there");
        int end = Objects.requireNonNull(applied.merge(name, puts, Integer::sum));
        return field(name).restore(Objects.requireNonNull(before.get(name)), end - puts, puts, vectors);
    }

    private Snapshot finish(Snapshot staged, int knownBatches) {
        Map<String, Integer> puts = new HashMap<>();
        fields.forEach((name, field) -> puts.put(name, field.cells().length));
        puts.forEach((name, count) -> Integrity.require(
                additions.unsavedSlots(name).length >= count, "a delta's puts differ from its batches"));
        additions.markSaved(knownBatches, puts);
        Snapshot state = staged;
        for (Map.Entry<String, Snapshot> entry : staged.fields().entrySet()) {
            String name = entry.getKey();
            Snapshot finished = field(name).finish(entry.getValue(), put -> additions.slotOf(name, put));
            state = name.equals(Snapshot.MAIN_FIELD)
                    ? finished
                    : FieldUpkeep.with(state, name, finished, _ -> finished);
        }
        return state;
    }

    /** A follower kept the cold rows of logged batches in memory. It frees them when no reader can be among them. */
    private Snapshot withoutOwnCopies(Snapshot state) {
        List<Runnable> retirements = new ArrayList<>();
        before.forEach((name, field) -> FieldDelta.tablesOf(field)
                .forEach(table -> retirements.add(table.retireMemory(additions.unsavedSlots(name)))));
        return state.afterReaders(() -> retirements.forEach(Runnable::run));
    }
}
