package io.winnow.internal.filter;

import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.collections.IntList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes the slots with a tag that fits a pattern or a range, where finding all such tags takes long. It tests each
 * slot's own tags until that has cost as much, and only then goes through the dictionary. So a search in which much
 * passes, or a filter whose other parts leave little, does not pay for all the tags of the index.
 */
final class TagMatcher implements SlotBySlot {
    /** Up to this many tags are gone through at once, which takes less time than a search. */
    static final int FEW_TAGS = 2048;

    // Nanoseconds for each of 100,000 short tags: one read in order, one joined to others, and one reached from a slot.
    private static final double PER_TAG = 8;
    private static final double PER_JOINED_TAG = 1.5;
    private static final double PER_SLOT = 150;

    /** A sample ends at this many matches, which puts the rate within a factor of about two. */
    private static final int ENOUGH_MATCHES = 6;

    private final Column column;
    private final Literals literals;
    private final Slots slots;
    private final double bindingCost;
    private double spent;
    private double passRate = Double.NaN;
    private @Nullable Matcher bound;
    private boolean isOutOfTime;

    TagMatcher(Column column, Literals literals, int tagsToRead, Slots slots) {
        this.column = column;
        this.literals = literals;
        this.slots = slots;
        this.bindingCost = (literals.searchesJoinedTags() ? PER_JOINED_TAG : PER_TAG) * tagsToRead;
    }

    /** Finds the keys of all the tags that pass. Returns null if the search's time ran out first. */
    private @Nullable Matcher bind() {
        if (bound == null && !isOutOfTime) {
            try {
                KeyRanges keys = literals.keys(column);
                bound = keys.size() == 0
                        ? new AnyOf(List.of(), slots.live())
                        : new ColumnMatcher(column, keys, slots.occupied());
            } catch (BindingTimer.Spent _) {
                isOutOfTime = true;
            }
        }
        return bound;
    }

    @Override
    public boolean matches(int slot) {
        spent += PER_SLOT;
        Matcher byKeys = spent > bindingCost ? bind() : bound;
        if (byKeys != null) {
            return byKeys.matches(slot);
        }
        for (long key : column.keysOf(slot)) {
            if (literals.passes(column.dictionary().tag(key))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long matches(int block, long candidates) {
        return bound == null ? SlotBySlot.super.matches(block, candidates) : bound.matches(block, candidates);
    }

    /** A search that is out of time gets no slots, and says that it was cut short. */
    @Override
    public void list(IntList out) {
        Matcher byKeys = bind();
        if (byKeys != null) {
            byKeys.list(out);
        }
    }

    /** Takes a larger sample the rarer matches are, as a wrong plan then costs more too. */
    @Override
    public double passRate() {
        if (Double.isNaN(passRate)) {
            int most = slots.size() == 0 ? 0 : Math.max(32, slots.size() >> 7);
            int tested = 0;
            int passed = 0;
            for (; tested < most && bound == null && (passed < ENOUGH_MATCHES || tested < 32); tested++) {
                long position = (tested + 1) * 0x9E37_79B9_7F4A_7C15L;
                passed += matches(slots.live().atOrAfter((int)
                                Math.unsignedMultiplyHigh(position, slots.live().blocks() * 64L)))
                        ? 1
                        : 0;
            }
            passRate = bound == null ? (passed + 0.5) / (tested + 0.5) : bound.passRate();
        }
        return passRate;
    }

    @Override
    public double slotCost() {
        return bound == null ? PER_SLOT : bound.slotCost();
    }

    @Override
    public double listCost() {
        double matches = passRate() * slots.live().size();
        return bound == null ? bindingCost + 8 * matches : bound.listCost();
    }
}
