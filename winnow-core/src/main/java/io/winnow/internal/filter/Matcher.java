package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;

/**
 * A filter bound to one state of an index, for one search on one thread. It has three ways to be evaluated, and says
 * what each would cost so that the planner can choose. Costs are nanoseconds on a typical machine, with cold caches.
 */
public interface Matcher {

    /** Returns whether a live slot passes. */
    boolean matches(int slot);

    /** Returns those of a block's {@code candidates} that pass. They are all live. */
    long matches(int block, long candidates);

    /**
     * Appends every live slot that passes, once, in any order. Slots that are not live may be among them. Only for a
     * matcher whose {@link #listCost} is finite.
     */
    default void list(IntList out) {
        throw new IllegalStateException("no index lists the matches of " + this);
    }

    /** Starts to load what testing a range of slots will read. The caller must keep the result, or nothing is read. */
    default int touch(int from, int to) {
        return 0;
    }

    /** Estimates the share of live slots that pass: from counts where it can, else from a sample that it takes once. */
    double passRate();

    /** Returns the cost of testing one slot, far from the last. */
    double slotCost();

    /** Returns the cost of testing one full block, in a run of neighbouring blocks. */
    double blockCost();

    /** Returns the cost of {@link #list}, which is infinite if no index can list the matches. */
    default double listCost() {
        return Double.POSITIVE_INFINITY;
    }

    /** Returns the live slots that pass, in any order, by the cheaper way. */
    default IntList select(SlotSet live) {
        var slots = new IntList();
        if (isCheaperToList(live)) {
            list(slots);
            live.retainIn(slots, 0);
        } else {
            for (int block = 0; block < live.blocks(); block++) {
                slots.addBlock(block, matches(block, live.word(block)));
            }
        }
        return slots;
    }

    /** Returns how many live slots pass. */
    default int count(SlotSet live) {
        if (isCheaperToList(live)) {
            return select(live).size();
        }
        int count = 0;
        for (int block = 0; block < live.blocks(); block++) {
            count += Long.bitCount(matches(block, live.word(block)));
        }
        return count;
    }

    /** Returns the cost of {@link #select}. */
    default double selectCost(SlotSet live) {
        return Math.min(listCost(), live.blocks() * (1 + blockCost()));
    }

    /** Returns whether listing the matches beats testing every block. */
    default boolean isCheaperToList(SlotSet live) {
        double cost = listCost();
        return Double.isFinite(cost) && cost <= live.blocks() * blockCost();
    }
}
