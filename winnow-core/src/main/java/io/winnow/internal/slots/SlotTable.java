package io.winnow.internal.slots;

import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable hash table of slots, by linear probing. It holds no keys: callers compare those of the slots that it
 * offers. An edited table shares the pages that did not change.
 */
@SuppressWarnings("ReferenceEquality") // A page that is still shared is the same array.
public final class SlotTable {
    private static final int PAGE_SHIFT = 10;
    private static final int PAGE = 1 << PAGE_SHIFT;
    private static final int[] EMPTY_PAGE = new int[PAGE];

    /** Each entry is a slot plus one, or 0 if free. A page that is null here is in {@link #saved}. */
    private final int[] @Nullable [] pages;

    private final LazyList<int[]> saved;

    private SlotTable(int[] @Nullable [] pages, LazyList<int[]> saved) {
        this.pages = pages;
        this.saved = saved;
    }

    public static SlotTable empty(int capacity) {
        int[][] pages = new int[pagesFor(capacity)][];
        Arrays.fill(pages, EMPTY_PAGE);
        return new SlotTable(pages, LazyList.empty());
    }

    private static int pagesFor(int capacity) {
        return (int) (capacity * 1.4) / PAGE + 1;
    }

    public static long estimateBytes(int capacity) {
        return (long) pagesFor(capacity) * PAGE * Integer.BYTES;
    }

    public static SlotTable readFrom(Source source, int capacity) {
        int[][] pages = new int[pagesFor(capacity)][];
        return new SlotTable(
                pages,
                source.getParts(pages.length, part -> readPage(part, capacity)).moveTo(pages));
    }

    private static int[] readPage(Source source, int capacity) {
        int[] page = source.getInts();
        Integrity.require(page.length == 0 || page.length == PAGE, "a page of a table has the wrong length");
        Integrity.require(Source.areWithin(page, capacity), "a table holds a slot past the last");
        return page.length == 0 ? EMPTY_PAGE : page;
    }

    private static int entriesIn(int[] page) {
        int entries = 0;
        for (int entry : page) {
            entries += -entry >>> 31;
        }
        return entries;
    }

    public void writeTo(Sink sink) {
        sink.putParts(
                pages.length,
                1,
                (part, number) -> part.putInts(page(number) == EMPTY_PAGE ? new int[0] : page(number)));
    }

    /** Returns the slot with this hash that passes the test, or -1. */
    public int find(long hash, IntPredicate isWanted) {
        int home = home(hash);
        for (int at = home, entry; (entry = entry(at)) != 0; at = next(at, home)) {
            if (isWanted.test(entry - 1)) {
                return entry - 1;
            }
        }
        return -1;
    }

    /** Counts the entries. */
    public long size() {
        return IntStream.range(0, pages.length)
                .mapToLong(number -> entriesIn(page(number)))
                .sum();
    }

    public long bytes() {
        return Stream.concat(Arrays.stream(pages), saved.loaded())
                        .filter(page -> page != null && page != EMPTY_PAGE)
                        .count()
                * PAGE
                * Integer.BYTES;
    }

    private int home(long hash) {
        long mixed = (hash ^ hash >>> 32) * 0x9E37_79B9_7F4A_7C15L;
        mixed = (mixed ^ mixed >>> 29) * 0xBF58_476D_1CE4_E5B9L;
        return (int) Math.unsignedMultiplyHigh(mixed, pages.length << PAGE_SHIFT);
    }

    private int[] page(int number) {
        int[] page = pages[number];
        return page != null ? page : saved.get(number);
    }

    private int entry(int at) {
        return page(at >>> PAGE_SHIFT)[at & (PAGE - 1)];
    }

    /** Returns the next place of a probe, which comes back to its start only in a damaged table. */
    private int next(int at, int start) {
        int next = at + 1 == pages.length << PAGE_SHIFT ? 0 : at + 1;
        Integrity.require(next != start, "a table has more entries than there are slots");
        return next;
    }

    /** Starts a changed copy, given the hash of each slot's key. */
    public Editor edit(IntToLongFunction hashOf) {
        return new Editor(hashOf);
    }

    /** Makes a changed copy. */
    public final class Editor {
        private final IntToLongFunction hashOf;
        private SlotTable edited = SlotTable.this;

        private Editor(IntToLongFunction hashOf) {
            this.hashOf = hashOf;
        }

        /** Returns the table as edited so far. Once it is shared, the editor may not be used again. */
        public SlotTable table() {
            return edited;
        }

        public void add(int slot) {
            int start = home(hashOf.applyAsLong(slot));
            int at = start;
            while (edited.entry(at) != 0) {
                at = next(at, start);
            }
            set(at, slot + 1);
        }

        /** Removes a slot that is there. Later entries move into the gap, so that churn leaves no tombstones. */
        public void remove(int slot) {
            int start = home(hashOf.applyAsLong(slot));
            int gap = start;
            while (edited.entry(gap) != slot + 1) {
                Integrity.require(edited.entry(gap) != 0, "a table has lost a slot");
                gap = next(gap, start);
            }
            int length = pages.length << PAGE_SHIFT;
            for (int at = next(gap, start); edited.entry(at) != 0; at = next(at, start)) {
                int home = home(hashOf.applyAsLong(edited.entry(at) - 1));
                if (Math.floorMod(at - home, length) >= Math.floorMod(at - gap, length)) {
                    set(gap, edited.entry(at));
                    gap = at;
                }
            }
            set(gap, 0);
        }

        private void set(int at, int entry) {
            if (edited.pages == pages) {
                edited = new SlotTable(pages.clone(), saved);
            }
            int page = at >>> PAGE_SHIFT;
            if (edited.pages[page] == pages[page]) {
                edited.pages[page] = page(page).clone();
            }
            edited.page(page)[at & (PAGE - 1)] = entry;
        }
    }
}
