package io.winnow.internal.filter;

import io.winnow.internal.slots.SlotSet;

/** Passes what its part rejects. No index lists that, so it is tested a block at a time. */
record Complement(Matcher part) implements Matcher {
    @Override
    public boolean matches(int slot) {
        return !part.matches(slot);
    }

    @Override
    public long matches(int block, long candidates) {
        return candidates & ~part.matches(block, candidates);
    }

    @Override
    public int count(SlotSet live) {
        return live.size() - part.count(live);
    }

    @Override
    public double passRate() {
        return 1 - part.passRate();
    }

    @Override
    public double slotCost() {
        return part.slotCost();
    }

    @Override
    public double blockCost() {
        return part.blockCost();
    }
}
