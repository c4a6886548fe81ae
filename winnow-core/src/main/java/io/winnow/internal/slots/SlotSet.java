package io.winnow.internal.slots;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;

/**
 * An immutable set of slots, a bit each. A <em>block</em> is 64 slots: one word. An edited set shares the pages that
 * did not change, so a write costs a page and readers of the old set are undisturbed.
 */
public final class SlotSet {
    private static final int PAGE_SHIFT = 9;
    private static final int PAGE_WORDS = 1 << PAGE_SHIFT;
    private static final long[] EMPTY_PAGE = new long[PAGE_WORDS];

    private final long[][] pages;
    private final int blocks;
    private final int size;

    private SlotSet(long[][] pages, int blocks, int size) {
        this.pages = pages;
        this.blocks = blocks;
        this.size = size;
    }

    public static SlotSet empty(int capacity) {
        int blocks = Math.ceilDiv(capacity, Long.SIZE);
        long[][] pages = new long[Math.ceilDiv(blocks, PAGE_WORDS)][];
        Arrays.fill(pages, EMPTY_PAGE);
        return new SlotSet(pages, blocks, 0);
    }

    public static SlotSet readFrom(Source source, int capacity) {
        long[] words = source.getLongs();
        int blocks = Math.ceilDiv(capacity, Long.SIZE);
        if (words.length == 0) {
            return empty(capacity);
        }
        Integrity.require(words.length == blocks, "a set of slots has the wrong length");
        Integrity.require(
                capacity % Long.SIZE == 0 || words[blocks - 1] >>> capacity == 0, "a set holds a slot past the last");
        long[][] pages = empty(capacity).pages;
        int size = 0;
        for (int page = 0; page < pages.length; page++) {
            long[] read = Arrays.copyOfRange(words, page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
            if (!Arrays.equals(read, EMPTY_PAGE)) {
                pages[page] = read;
                for (long word : read) {
                    size += Long.bitCount(word);
                }
            }
        }
        return new SlotSet(pages, blocks, size);
    }

    public void writeTo(Sink sink) {
        long[] words = new long[size == 0 ? 0 : blocks];
        Arrays.setAll(words, this::word);
        sink.putLongs(words);
    }

    public boolean contains(int slot) {
        return (word(slot >>> 6) >>> slot & 1) != 0;
    }

    /** Drops the slots from a place in a list on that are not in this set, without {@link IntList#retain}'s calls. */
    public void retainIn(IntList list, int from) {
        int[] slots = list.array();
        int count = from;
        for (int i = from; i < list.size(); i++) {
            slots[count] = slots[i];
            count += contains(slots[i]) ? 1 : 0;
        }
        list.resize(count);
    }

    public long word(int block) {
        return pages[block >>> PAGE_SHIFT][block & (PAGE_WORDS - 1)];
    }

    /** Returns the number of blocks in the capacity. */
    public int blocks() {
        return blocks;
    }

    public int size() {
        return size;
    }

    /** Returns the first slot from this one on, going round past the last. The set may not be empty. */
    public int atOrAfter(int slot) {
        int block = slot >>> 6;
        long bits = word(block) & -1L << slot;
        while (bits == 0) {
            block = block + 1 == blocks ? 0 : block + 1;
            bits = word(block);
        }
        return block << 6 | Long.numberOfTrailingZeros(bits);
    }

    /** Returns the slots in ascending order. */
    @SuppressWarnings("ReferenceEquality") // Pages that were never written are one array.
    public int[] toArray() {
        var slots = new IntList();
        slots.reserve(size + Long.SIZE);
        for (int block = 0; slots.size() < size; block++) {
            while (pages[block >>> PAGE_SHIFT] == EMPTY_PAGE) {
                block += PAGE_WORDS;
            }
            slots.addBlock(block, word(block));
        }
        return slots.toArray();
    }

    /** Returns at most this many of the slots, spread evenly over them and in ascending order. */
    public int[] spread(int most) {
        if (most >= size) {
            return toArray();
        }
        int[] slots = new int[most];
        for (int block = 0, before = 0, taken = 0; taken < most; before += Long.bitCount(word(block++))) {
            for (long rank;
                    taken < most && (rank = (long) taken * size / most - before) < Long.bitCount(word(block)); ) {
                slots[taken++] = block << 6 | Long.numberOfTrailingZeros(Long.expand(1L << rank, word(block)));
            }
        }
        return slots;
    }

    public Editor edit() {
        return new Editor();
    }

    /** Makes a changed copy. It may not be used after {@link #finish}. */
    public final class Editor {
        private final long[][] edited = pages.clone();
        private int editedSize = size;

        public boolean contains(int slot) {
            return (edited[slot >>> (PAGE_SHIFT + 6)][slot >>> 6 & (PAGE_WORDS - 1)] >>> slot & 1) != 0;
        }

        @SuppressWarnings("ReferenceEquality") // A page that is still shared is the same array.
        public void set(int slot, boolean present) {
            if (contains(slot) != present) {
                int page = slot >>> (PAGE_SHIFT + 6);
                if (edited[page] == pages[page]) {
                    edited[page] = pages[page].clone();
                }
                edited[page][slot >>> 6 & (PAGE_WORDS - 1)] ^= 1L << slot;
                editedSize += present ? 1 : -1;
            }
        }

        public SlotSet finish() {
            return new SlotSet(edited, blocks, editedSize);
        }
    }
}
