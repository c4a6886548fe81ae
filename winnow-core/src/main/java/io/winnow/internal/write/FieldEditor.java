package io.winnow.internal.write;

import io.winnow.internal.cells.Points;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Population;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.threads.Parallel;
import io.winnow.internal.upkeep.FieldUpkeep;
import io.winnow.internal.upkeep.Relayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Applies a batch to one named vector field. Its vectors are written once nothing can refuse the batch. */
final class FieldEditor {
    private static final int REMOVAL = -1;

    private final String name;
    private final VectorField before;
    private final Staging staging;

    /** The numbers of the writes that have a vector for this field, and those vectors. */
    private final int[] writes;

    private final Points incoming;

    /** Their slots, or null if the field must first be laid out with them. */
    private final int @Nullable [] reserved;

    /** For each step in order, the document's slot, and the number of its new vector or {@link #REMOVAL}. */
    private final IntList stepDocuments = new IntList();

    private final IntList stepVectors = new IntList();

    private FieldUpkeep.Grown after;

    /** Refuses vectors that do not suit the field, and takes their slots. */
    FieldEditor(String name, VectorField before, Changes changes, Staging staging) {
        this.name = name;
        this.before = before;
        this.staging = staging;
        this.after = new FieldUpkeep.Grown(before, new int[0]);
        this.writes = changes.writesOf(name);
        this.incoming = new Points(
                writes.length,
                before.settings().dimension(),
                (i, vector) -> System.arraycopy(changes.readVector(writes[i], name), 0, vector, 0, vector.length));
        this.reserved = writes.length == 0 ? new int[0] : reserve(changes);
    }

    private int @Nullable [] reserve(Changes changes) {
        if (staging.restores()) {
            return staging.restore(name, writes.length, writes.length);
        }
        for (int write : writes) {
            Vectors.requireValid(changes.readVector(write, name), before.settings(), name);
        }
        Snapshot state = before.state();
        Layout layout = state.layout();
        int[] slots = null;
        if (writes.length <= state.generation().capacity() - state.occupied()) {
            Points points = Relayout.pointsOf(incoming, state.settings().metric());
            slots = layout.extents().allocate(layout.partition().assign(points, staging.workers()));
        }
        if (slots != null) {
            staging.tookInField(layout.extents(), slots);
        } else if (state.generation().capacity() > 0 && !staging.mayMove()) {
            // A field with no slots has no graph that the upkeep could be changing.
            throw new NoRoom();
        }
        return slots;
    }

    /** Gives a document the vector of a write, if that has one for this field. */
    void set(int document, int write) {
        int number = Arrays.binarySearch(writes, write);
        if (number >= 0) {
            stepDocuments.add(document);
            stepVectors.add(number);
        }
    }

    void remove(int document) {
        if (writes.length > 0 || before.slotOf(document) != Slots.NONE) {
            stepDocuments.add(document);
            stepVectors.add(REMOVAL);
        }
    }

    /** Returns the field after the batch, given the documents after it. */
    VectorField finish(Snapshot documents) {
        if (stepDocuments.size() == 0 && writes.length == 0) {
            return before;
        }
        if (reserved == null) {
            staging.grewFieldIn(documents.generation());
        }
        FieldUpkeep.Grown room = reserved != null
                ? new FieldUpkeep.Grown(before, reserved)
                : FieldUpkeep.grow(before, incoming, documents, staging.workers());
        after = new FieldUpkeep.Grown(apply(room.field(), room.slots(), documents), room.slots());
        return after.field();
    }

    /** Writes the vectors that the finished field still has. */
    void write() {
        Snapshot state = after.field().state();
        Parallel.forEach(staging.workers(), writes.length, 256, () -> {
            float[] vector = new float[incoming.dimension()];
            return i -> {
                if (state.live().contains(after.slots()[i])) {
                    incoming.reader().read(i, vector);
                    state.layout().store().write(after.slots()[i], vector);
                }
            };
        });
    }

    private VectorField apply(VectorField field, int[] newSlots, Snapshot documents) {
        Snapshot state = field.state();
        SlotSet.Editor live = state.live().edit();
        SlotSet.Editor unlinked = state.population().unlinked().edit();
        SharedInts.Editor slots = field.slots().edit();
        long turnover = 0;
        for (int i = 0; i < stepDocuments.size(); i++) {
            int document = stepDocuments.get(i);
            int old = slots.get(document) - 1;
            if (old != Slots.NONE) {
                live.set(old, false);
                unlinked.set(old, false);
                slots.set(document, 0);
                turnover++;
            }
            if (stepVectors.get(i) != REMOVAL) {
                int slot = newSlots[stepVectors.get(i)];
                staging.usedInField(name, slot);
                live.set(slot, true);
                unlinked.set(slot, true);
                slots.set(document, slot + 1);
                field.owners()[slot] = document;
                state.ids().memory().set(Rows.LONG, state.ids().offset(slot), documents.idOf(document));
                turnover++;
            }
        }
        var changed = new Snapshot(
                state.generation(),
                new Population(
                        live.finish(), unlinked.finish(), state.population().calibration()),
                state.idTable(),
                state.keyTable(),
                state.attributes(),
                state.layout().extents().used(),
                state.history().after(turnover, 0, false),
                state.samples(),
                state.optionalParts());
        return new VectorField(changed, field.ownerTable(), slots.finish());
    }
}
