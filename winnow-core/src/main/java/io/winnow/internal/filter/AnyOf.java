package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Passes what passes any part, and with no parts nothing. */
record AnyOf(List<Matcher> parts, SlotSet live) implements Matcher {
    private static final double COST_OF_MERGING_A_SLOT = 8;

    @Override
    public boolean matches(int slot) {
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i).matches(slot)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long matches(int block, long candidates) {
        long left = candidates;
        for (int i = 0; i < parts.size() && left != 0; i++) {
            left &= ~parts.get(i).matches(block, left);
        }
        return candidates & ~left;
    }

    @Override
    public void list(IntList out) {
        int from = out.size();
        parts.forEach(part -> part.list(out));
        out.removeRepeats(from);
    }

    @Override
    public double passRate() {
        // The parts may be disjoint, and too high a rate costs only time.
        return Math.min(1, sum(Matcher::passRate));
    }

    @Override
    public double slotCost() {
        return sum(Matcher::slotCost);
    }

    @Override
    public double blockCost() {
        return sum(Matcher::blockCost);
    }

    @Override
    public double listCost() {
        return sum(part -> part.listCost() + part.passRate() * live.size() * COST_OF_MERGING_A_SLOT);
    }

    private double sum(ToDoubleFunction<Matcher> measure) {
        double sum = 0;
        for (Matcher part : parts) {
            sum += measure.applyAsDouble(part);
        }
        return sum;
    }
}
