package io.winnow.internal.filter;

import io.winnow.internal.attributes.Column;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.slots.SlotSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The live slots that passed a filter: a list if they are few, else a bit each. Immutable, and on the heap. */
public final class Selection {
    /** Keeps some of the selected slots of a block. */
    public interface Narrowing {
        long keep(int block, long word);
    }

    private static final int BLOCKS = Column.BLOCKS_OF_PAGE;

    /** Keys are handed on in batches of at least this many, which stay in the processor's cache. */
    private static final int BATCH = 512;

    private final int blocks;
    private final int size;

    /** The slots in any order, if there is less than one to a block. */
    private final @Nullable IntList few;

    /** A bit for each slot, in the pages of a column. For a few slots they are set when first needed. */
    private volatile long @Nullable [][] bits;

    public Selection(Matcher matcher, SlotSet live) {
        this.blocks = live.blocks();
        // Setting the bit of a listed slot costs about two nanoseconds more.
        if (matcher.listCost() + 2 * matcher.passRate() * live.size() <= blocks * matcher.blockCost()) {
            var slots = new IntList();
            matcher.list(slots);
            live.retainIn(slots, 0);
            this.size = slots.size();
            this.few = size < blocks ? slots : null;
            this.bits = size < blocks ? null : bitsOf(slots, blocks);
        } else {
            long[][] pages = new long[Math.ceilDiv(blocks, BLOCKS)][BLOCKS];
            int count = 0;
            for (int block = 0; block < blocks; block++) {
                long word = matcher.matches(block, live.word(block));
                pages[block / BLOCKS][block % BLOCKS] = word;
                count += Long.bitCount(word);
            }
            this.size = count;
            this.few = null;
            this.bits = pages;
        }
    }

    private static long[][] bitsOf(IntList slots, int blocks) {
        long[][] pages = new long[Math.ceilDiv(blocks, BLOCKS)][BLOCKS];
        for (int i = 0; i < slots.size(); i++) {
            int block = slots.get(i) >>> 6;
            pages[block / BLOCKS][block % BLOCKS] |= 1L << slots.get(i);
        }
        return pages;
    }

    private long[][] bits() {
        long[][] pages = bits;
        if (pages == null) {
            pages = bitsOf(Objects.requireNonNull(few), blocks);
            bits = pages;
        }
        return pages;
    }

    public int size() {
        return size;
    }

    public boolean contains(int slot) {
        return (bits()[(slot >>> 6) / BLOCKS][(slot >>> 6) % BLOCKS] >>> slot & 1) != 0;
    }

    /** Gives the action, batch by batch, the keys that the selected slots have. A key that a list repeats comes once. */
    public void forEachKey(Column column, Consumer<LongList> action) {
        if (few == null) {
            forEachKey(column, bits(), 0, action);
            return;
        }
        var keys = new LongList();
        for (int i = 0; i < few.size(); i++) {
            column.gather(few.get(i), keys);
            handOnIfFull(keys, action);
        }
        action.accept(keys);
    }

    /** Like {@link #forEachKey}, for all the other slots, deleted ones too. */
    public void forEachOtherKey(Column column, Consumer<LongList> action) {
        forEachKey(column, bits(), -1, action);
    }

    private static void forEachKey(Column column, long[][] pages, long flipped, Consumer<LongList> action) {
        var keys = new LongList();
        long[] words = new long[BLOCKS];
        for (int page = 0; page < pages.length; page++) {
            for (int block = 0; block < BLOCKS; block++) {
                words[block] = pages[page][block] ^ flipped;
            }
            column.gather(page, words, keys);
            handOnIfFull(keys, action);
        }
        action.accept(keys);
    }

    private static void handOnIfFull(LongList keys, Consumer<LongList> action) {
        if (keys.size() >= BATCH) {
            action.accept(keys);
            keys.clear();
        }
    }

    /** Gives the action the slots that a narrowing keeps, in any order. */
    public void forEach(Narrowing narrowing, IntConsumer action) {
        if (few != null) {
            for (int i = 0; i < few.size(); i++) {
                if (narrowing.keep(few.get(i) >>> 6, 1L << few.get(i)) != 0) {
                    action.accept(few.get(i));
                }
            }
            return;
        }
        long[][] pages = bits();
        for (int block = 0; block < blocks; block++) {
            long word = pages[block / BLOCKS][block % BLOCKS];
            for (long kept = word == 0 ? 0 : narrowing.keep(block, word); kept != 0; kept &= kept - 1) {
                action.accept(block << 6 | Long.numberOfTrailingZeros(kept));
            }
        }
    }

    /** Refuses a condition that is mistyped for the selected documents. */
    public void requireFit(Expression.Condition condition, List<Column> columns) {
        TypeCheck.require(condition, columns, column -> column.hasAny(this::contains));
    }
}
