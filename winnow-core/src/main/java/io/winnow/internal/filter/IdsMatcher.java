package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;

/** Passes a set of ids, by looking up either each slot's id in the set or each id's slot in the index. */
record IdsMatcher(LongSet ids, Slots slots) implements SlotBySlot {
    @Override
    public boolean matches(int slot) {
        return ids.contains(slots.idOf(slot));
    }

    @Override
    public void list(IntList out) {
        for (int i = 0; i < ids.size(); i++) {
            int slot = slots.slotOf(ids.get(i));
            if (slot != Slots.NONE) {
                out.add(slot);
            }
        }
    }

    @Override
    public double passRate() {
        return Math.min(1, ids.size() / Math.max(1.0, slots.live().size()));
    }

    @Override
    public double slotCost() {
        return 15;
    }

    @Override
    public double listCost() {
        return 40.0 * ids.size();
    }
}
