package io.winnow.internal.filter;

import io.winnow.internal.collections.IntList;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes the keys of a view. It looks them all up only once more than a single slot is asked about. */
final class KeysMatcher implements Matcher {
    private final Set<String> keys;
    private final Slots slots;
    private @Nullable Matcher listed;

    KeysMatcher(Set<String> keys, Slots slots) {
        this.keys = keys;
        this.slots = slots;
    }

    /** Looks up each key now. */
    static Matcher lookUp(Set<String> keys, Slots slots, BindingTimer budget) {
        var found = new IntList();
        for (String key : keys) {
            budget.step();
            int slot = slots.slotOf(key);
            if (slot != Slots.NONE) {
                found.add(slot);
            }
        }
        return new BitSetMatcher(found, slots.live());
    }

    private Matcher listed() {
        if (listed == null) {
            listed = lookUp(keys, slots, BindingTimer.unlimited());
        }
        return listed;
    }

    @Override
    public boolean matches(int slot) {
        if (listed != null) {
            return listed.matches(slot);
        }
        String key = slots.keyOf(slot);
        return key != null && keys.contains(key);
    }

    @Override
    public long matches(int block, long candidates) {
        return listed().matches(block, candidates);
    }

    @Override
    public void list(IntList out) {
        listed().list(out);
    }

    @Override
    public double passRate() {
        return listed().passRate();
    }

    @Override
    public double slotCost() {
        return listed().slotCost();
    }

    @Override
    public double blockCost() {
        return listed().blockCost();
    }

    @Override
    public double listCost() {
        return listed().listCost();
    }
}
