package io.winnow.internal.upkeep;

import io.winnow.Workers;
import io.winnow.internal.cells.Points;
import io.winnow.internal.memory.Reclaimer;
import io.winnow.internal.memory.Region;
import io.winnow.internal.state.NamedVectors;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/** Lays out named vector fields. They are linked and calibrated as the main vectors are. */
public final class FieldUpkeep {
    /** Spare slots for a field that documents still lack. They last until the field is large enough to move ahead of need. */
    private static final int MIN_SPARE = 4096;

    /** Each move of a field moves the whole index, so a field that is being filled grows by this many times its size. */
    private static final int GROWTH = 3;

    /** A field, and the slots set aside in it for new vectors. */
    public record Grown(VectorField field, int[] slots) {}

    private FieldUpkeep() {}

    /** Returns a field with room for new vectors, in the memory of the documents. Its graph must stand still. */
    public static Grown grow(VectorField field, Points incoming, Snapshot documents, Workers workers) {
        RelayoutPlan plan =
                planFor(field.state(), incoming.count(), documents.live().size());
        return move(field, incoming, plan, IntUnaryOperator.identity(), documents.generation().region, workers);
    }

    /** Returns the fields of a state in the region of its next generation, in which its documents have new slots. */
    static NamedVectors moved(
            Snapshot old, RelayoutPlan whole, IntUnaryOperator newSlot, Region region, Workers workers) {
        NamedVectors moved = NamedVectors.NONE;
        for (Map.Entry<String, VectorField> field : old.namedVectors().fields().entrySet()) {
            Snapshot state = field.getValue().state();
            RelayoutPlan plan = whole.reclaiming() == Reclaimer.Extent.THOROUGH
                    ? RelayoutPlan.compacting(state)
                    : planFor(state, 0, old.live().size());
            var none = Points.none(state.settings().dimension());
            moved = moved.with(
                    field.getKey(),
                    state.live().size() == 0
                            ? VectorField.of(Snapshot.emptyField(region, state.settings()), new int[0])
                            : move(field.getValue(), none, plan, newSlot, region, workers)
                                    .field());
        }
        return moved;
    }

    /** Returns how a field is laid out with this many more vectors, in an index of this many documents. */
    public static RelayoutPlan planFor(Snapshot state, int incoming, int documents) {
        long size = (long) state.live().size() + incoming;
        boolean isFilling = state.occupied() - state.live().size() <= size / 32
                && state.generation().capacity() - size < state.history().spare() / 2;
        long wanted = Math.max(MIN_SPARE, isFilling ? GROWTH * size : 0);
        return RelayoutPlan.upToDate(state, incoming)
                .withMoreSpare(Math.clamp(documents - size, 0, (int) Math.min(wanted, documents)));
    }

    private static Grown move(
            VectorField field,
            Points incoming,
            RelayoutPlan plan,
            IntUnaryOperator newSlot,
            Region region,
            Workers workers) {
        int[] oldSlots = field.state().live().toArray();
        Relayout.Moved moved = Relayout.runField(field.state(), incoming, plan, region, workers);
        int[] owners = new int[moved.snapshot().generation().capacity()];
        for (int i = 0; i < oldSlots.length; i++) {
            owners[moved.slots()[i]] = newSlot.applyAsInt(field.owners()[oldSlots[i]]);
        }
        return new Grown(
                VectorField.of(moved.snapshot(), owners),
                Arrays.copyOfRange(moved.slots(), oldSlots.length, moved.slots().length));
    }

    /** Returns a state with one field's changed, unless that has been dropped or moved since an earlier state of it. */
    public static Snapshot with(Snapshot state, String name, Snapshot earlier, UnaryOperator<Snapshot> change) {
        NamedVectors named = state.namedVectors();
        VectorField field = named.fields().get(name);
        return field == null || !field.state().generation().equals(earlier.generation())
                ? state
                : state.with(state.optionalParts().with(named.with(name, field.with(change.apply(field.state())))));
    }
}
