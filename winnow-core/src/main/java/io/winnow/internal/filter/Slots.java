package io.winnow.internal.filter;

import io.winnow.internal.memory.Rows;
import io.winnow.internal.slots.SlotSet;
import org.jspecify.annotations.Nullable;

/** What a filter needs to know of one state of an index, besides its attributes. */
public interface Slots {
    /** The slot of an id or a key that is not there. */
    int NONE = -1;

    /** Returns the live slots of all namespaces. */
    SlotSet live();

    /** Returns what passes the live slots of the one namespace in which ids and keys are looked up. */
    Matcher visible();

    /** Returns the number of those slots. */
    int size();

    /** Returns the id of each slot, as rows of one long. */
    Rows ids();

    default long idOf(int slot) {
        return ids().memory().get(Rows.LONG, ids().offset(slot));
    }

    /** Returns the number of slots that are live or deleted. */
    int occupied();

    /** Returns the live slot of an id, or {@link #NONE}. */
    int slotOf(long id);

    /** Returns the live slot of a key, or {@link #NONE}. */
    int slotOf(String key);

    /** Returns the key of a slot, or null if it has none. */
    @Nullable
    String keyOf(int slot);

    /** Returns what passes the slots with a vector in a named field or, if that is null, with a main vector. */
    Matcher withVector(@Nullable String field);

    /** Returns what passes the slots whose text fits a pattern. */
    Matcher withText(String field, TextPattern pattern);
}
