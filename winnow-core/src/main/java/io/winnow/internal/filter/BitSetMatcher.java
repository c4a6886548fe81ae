package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import org.jspecify.annotations.Nullable;

/** Matches that were listed once, and are tested by a bit for each slot. */
final class BitSetMatcher implements Matcher {
    /** So few slots are looked through, which spares a test of one document a bit for each slot of the index. */
    private static final int FEW = 8;

    private final IntList slots;
    private final SlotSet live;
    private long @Nullable [] words;

    /** Takes distinct slots, and keeps the list. */
    BitSetMatcher(IntList slots, SlotSet live) {
        this.slots = slots;
        this.live = live;
    }

    private long[] words() {
        if (words == null) {
            words = new long[live.blocks()];
            for (int i = 0; i < slots.size(); i++) {
                words[slots.get(i) >>> 6] |= 1L << slots.get(i);
            }
        }
        return words;
    }

    @Override
    public boolean matches(int slot) {
        return matches(slot >>> 6, 1L << slot) != 0;
    }

    @Override
    public long matches(int block, long candidates) {
        if (slots.size() > FEW) {
            return candidates & words()[block];
        }
        long word = 0;
        for (int i = 0; i < slots.size(); i++) {
            word |= slots.get(i) >>> 6 == block ? 1L << slots.get(i) : 0;
        }
        return candidates & word;
    }

    @Override
    public void list(IntList out) {
        out.addAll(slots.array(), 0, slots.size());
    }

    @Override
    public double passRate() {
        return Math.min(1, slots.size() / Math.max(1.0, live.size()));
    }

    @Override
    public double slotCost() {
        return 2;
    }

    @Override
    public double blockCost() {
        return 2;
    }

    @Override
    public double listCost() {
        return 0.5 * slots.size();
    }
}
