package io.winnow.internal.read;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.MatchAll;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.SlotBySlot;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.state.VectorField;

/**
 * Passes the slots of a named field whose documents pass a filter. A block of them lies scattered among the documents,
 * so it is tested slot by slot. To make up for that, any filter's matches can be listed, at the documents' speed.
 */
record FieldMatcher(Matcher filter, VectorField field, SlotSet documents) implements SlotBySlot {
    /** The cost in nanoseconds of going from one kind of slot to the other. */
    private static final double MAPPING = 4;

    static Matcher of(Matcher filter, VectorField field, SlotSet documents) {
        return filter == MatchAll.PASSES ? filter : new FieldMatcher(filter, field, documents);
    }

    @Override
    public boolean matches(int slot) {
        return filter.matches(field.owners()[slot]);
    }

    @Override
    public void list(IntList out) {
        IntList passing = filter.select(documents);
        for (int i = 0; i < passing.size(); i++) {
            int slot = field.slotOf(passing.get(i));
            if (slot != Slots.NONE) {
                out.add(slot);
            }
        }
    }

    @Override
    public double passRate() {
        return filter.passRate();
    }

    @Override
    public double slotCost() {
        return MAPPING + filter.slotCost();
    }

    @Override
    public double listCost() {
        return filter.selectCost(documents) + MAPPING * passRate() * documents.size();
    }
}
