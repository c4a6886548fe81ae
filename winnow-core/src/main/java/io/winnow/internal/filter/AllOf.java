package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Passes what passes every part. */
final class AllOf implements Matcher {
    private final Matcher[] parts;
    private final SlotSet live;
    private boolean isOrdered;

    // Kept, or each level of a deep filter would work them out again for all the levels below it.
    private double passRate = 1;
    private double slotCost;
    private double blockCost;
    private double listCost = Double.NaN;

    AllOf(List<Matcher> parts, SlotSet live) {
        this.parts = parts.toArray(Matcher[]::new);
        this.live = live;
    }

    /**
     * Puts first the cheap parts that reject much, so that costly ones see few slots. That takes counts and samples, so
     * it waits until more than a single slot is asked about.
     */
    private void order() {
        if (!isOrdered) {
            Arrays.sort(parts, Comparator.comparingDouble(part -> part.blockCost() / (1.01 - part.passRate())));
            for (Matcher part : parts) {
                slotCost += passRate * part.slotCost();
                blockCost += Math.min(part.blockCost(), Long.SIZE * passRate * part.slotCost());
                passRate *= part.passRate();
            }
            isOrdered = true;
        }
    }

    @Override
    public boolean matches(int slot) {
        for (Matcher part : parts) {
            if (!part.matches(slot)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public long matches(int block, long candidates) {
        order();
        long left = candidates;
        for (int i = 0; i < parts.length && left != 0; i++) {
            left = parts[i].matches(block, left);
        }
        return left;
    }

    @Override
    public void list(IntList out) {
        int from = out.size();
        double perMatch = slotCost();
        Matcher leader =
                Collections.min(Arrays.asList(parts), Comparator.comparingDouble(part -> listCostFrom(part, perMatch)));
        leader.list(out);
        live.retainIn(out, from);
        for (Matcher part : parts) {
            if (!part.equals(leader)) {
                out.retain(from, part::matches);
            }
        }
    }

    private double listCostFrom(Matcher leader, double perMatch) {
        return leader.listCost() + leader.passRate() * live.size() * perMatch;
    }

    @Override
    public double passRate() {
        order();
        return passRate;
    }

    @Override
    public double slotCost() {
        order();
        return slotCost;
    }

    @Override
    public double blockCost() {
        order();
        return blockCost;
    }

    @Override
    public double listCost() {
        if (Double.isNaN(listCost)) {
            double perMatch = slotCost();
            listCost = Double.POSITIVE_INFINITY;
            for (Matcher part : parts) {
                listCost = Math.min(listCost, listCostFrom(part, perMatch));
            }
        }
        return listCost;
    }
}
