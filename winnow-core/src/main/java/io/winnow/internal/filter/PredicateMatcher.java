package io.winnow.internal.filter;

import io.winnow.BulkPredicate;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.slots.SlotSet;
import java.lang.foreign.MemorySegment;
import java.util.function.LongPredicate;

/** Passes the ids that a user's predicate accepts. Its pass rate and its cost come from a sample. */
final class PredicateMatcher implements Matcher {
    /** A cheap call takes less than reading the clock, so calls are timed in rounds. */
    private static final int ROUND = 16;

    /** A sample ends at this many matches, which puts the rate within a factor of about two. */
    private static final int ENOUGH_MATCHES = 6;

    /** A call that takes longer than this, in nanoseconds, is costly in itself and not for a cache miss. */
    private static final double MISS = 30;

    private final LongPredicate predicate;
    private final double hint;
    private final Slots slots;
    private final Rows ids;

    /** The predicate must never learn the ids of another namespace. */
    private final Matcher visible;

    private long calls;
    private double passRate = Double.NaN;
    private double callCost;

    PredicateMatcher(Expression.Opaque filter, Slots slots) {
        this.predicate = filter.predicate();
        this.hint = filter.hint();
        this.callCost = filter.callCost();
        this.slots = slots;
        this.ids = slots.ids();
        this.visible = slots.visible();
    }

    long calls() {
        return calls;
    }

    @Override
    public boolean matches(int slot) {
        if (!visible.matches(slot)) {
            return false;
        }
        calls++;
        return predicate.test(ids.memory().get(Rows.LONG, ids.offset(slot)));
    }

    @Override
    public long matches(int block, long offered) {
        long candidates = visible.matches(block, offered);
        calls += Long.bitCount(candidates);
        ids.verifyRange(block << 6, Long.SIZE - Long.numberOfLeadingZeros(candidates));
        MemorySegment memory = ids.memory();
        long start = (long) block << 9;
        if (predicate instanceof BulkPredicate bulk) {
            return candidates == 0
                    ? 0
                    : candidates & bulk.test(memory.asSlice(start).asReadOnly(), candidates);
        }
        long bits = 0;
        for (long rest = candidates; rest != 0; rest &= rest - 1) {
            if (predicate.test(memory.get(Rows.LONG, start + 8L * Long.numberOfTrailingZeros(rest)))) {
                bits |= rest & -rest;
            }
        }
        return bits;
    }

    @Override
    public double passRate() {
        sample();
        return passRate;
    }

    @Override
    public double slotCost() {
        sample();
        return 30 + callCost;
    }

    @Override
    public double blockCost() {
        sample();
        return Long.SIZE * (callCost < MISS ? 2.5 + callCost / 4 : callCost);
    }

    /** Takes more calls the rarer matches are, as a wrong plan then costs more too. Few slots share a block. */
    private void sample() {
        if (!Double.isNaN(passRate)) {
            return;
        }
        SlotSet live = slots.live();
        int most = Double.isNaN(hint) ? Math.max(2 * ROUND, slots.size() >> 9) : 2 * ROUND;
        long[] round = new long[ROUND];
        int tested = 0;
        int passed = 0;
        long fastest = Long.MAX_VALUE;
        long position = 0;
        IntList few = slots.size() < live.size() / ROUND ? visible.select(live) : null;
        while (slots.size() > 0 && tested < most && (passed < ENOUGH_MATCHES || tested < 2 * ROUND)) {
            for (int i = 0; i < ROUND; ) {
                position += 0x9E37_79B9_7F4A_7C15L;
                int slot = few == null
                        ? live.atOrAfter((int) Math.unsignedMultiplyHigh(position, live.blocks() * 64L))
                        : few.get((int) Math.unsignedMultiplyHigh(position, few.size()));
                for (int last = slot + 4; slot < last && i < ROUND && slot >>> 6 < live.blocks(); slot++) {
                    if (live.contains(slot) && visible.matches(slot)) {
                        round[i++] = slots.idOf(slot);
                    }
                }
            }
            long start = System.nanoTime();
            for (long id : round) {
                passed += predicate.test(id) ? 1 : 0;
            }
            fastest = Math.min(fastest, System.nanoTime() - start);
            tested += ROUND;
        }
        calls += tested;
        if (Double.isNaN(callCost)) {
            callCost = tested == 0 ? 0 : (double) fastest / ROUND;
        }
        passRate = Double.isNaN(hint) ? (passed + 0.5) / (tested + 0.5) : hint;
    }
}
