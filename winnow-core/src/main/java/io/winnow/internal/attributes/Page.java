package io.winnow.internal.attributes;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.function.IntPredicate;

/** The keys of 1,024 neighbouring slots in one column. Immutable. Methods take slots and blocks of the whole index. */
sealed interface Page permits DensePage, SparsePage {
    int SHIFT = 10;
    int SLOTS = 1 << SHIFT;
    int BLOCKS = SLOTS / Long.SIZE;

    /** From this many entries on, a place for every slot is smaller than a list of entries. */
    int MIN_DENSE = SLOTS / 8;

    static Page readFrom(Source source) {
        int width = source.getInt();
        return width == 0 ? SparsePage.readFrom(source) : DensePage.readFrom(source, width);
    }

    void writeTo(Sink sink);

    /** Returns a copy in which some slots have lost their keys, and then entries were added. Both are in slot order. */
    Page with(Entries cleared, Entries added, Kind kind);

    /** Returns whether a slot has a key in the set. */
    boolean matches(int slot, KeyRanges wanted);

    /** Returns the slots of a block that have a key in the set. */
    long matchBlock(int block, KeyRanges wanted);

    long[] keysOf(int slot);

    /** Appends the distinct keys of each slot whose bit is set in the page's words. */
    void gather(long[] words, LongList out);

    /** Appends the distinct keys of a slot. */
    void gather(int slot, LongList out);

    /** Appends the entries of the slots that pass, given the page's first slot. */
    void addTo(Entries out, int firstSlot, IntPredicate kept);

    int size();

    long bytes();
}
