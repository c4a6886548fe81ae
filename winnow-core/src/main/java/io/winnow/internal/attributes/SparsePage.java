package io.winnow.internal.attributes;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A page that lists its entries in the order of their slots. A slot may have several. */
final class SparsePage implements Page {
    static final SparsePage EMPTY = of(new Entries());

    private static final int SHORT_LIST = 8;

    /** Each entry's slot, within the page. */
    private final char[] indexes;

    private final long[] keys;

    /** Where each slot's entries start, in a page with enough of them to pay for it, and else null. */
    private final char @Nullable [] starts;

    /** Whether a slot has a key twice, once that is known. Readers may race to work it out. */
    private @Nullable Boolean hasRepeats;

    private SparsePage(char[] indexes, long[] keys) {
        this.indexes = indexes;
        this.keys = keys;
        this.starts = indexes.length >= SLOTS && indexes.length <= Character.MAX_VALUE ? startsOf(indexes) : null;
    }

    private static char[] startsOf(char[] indexes) {
        char[] starts = new char[SLOTS + 1];
        for (char index : indexes) {
            starts[index + 1]++;
        }
        for (int index = 0; index < SLOTS; index++) {
            starts[index + 1] = (char) (starts[index + 1] + starts[index]);
        }
        return starts;
    }

    static SparsePage of(Entries entries) {
        return of(entries::slot, entries.keys());
    }

    private static SparsePage of(IntUnaryOperator slotOfEntry, long[] keys) {
        char[] indexes = new char[keys.length];
        for (int i = 0; i < indexes.length; i++) {
            indexes[i] = (char) (slotOfEntry.applyAsInt(i) & (SLOTS - 1));
        }
        return new SparsePage(indexes, keys);
    }

    static SparsePage readFrom(Source source) {
        int[] indexes = source.getInts();
        long[] keys = source.getLongs();
        Integrity.require(indexes.length == keys.length, "a page of attributes has the wrong shape");
        for (int i = 0; i < indexes.length; i++) {
            Integrity.require(
                    indexes[i] >= (i == 0 ? 0 : indexes[i - 1]) && indexes[i] < SLOTS,
                    "a page of attributes is out of order");
        }
        return keys.length == 0 ? EMPTY : of(i -> indexes[i], keys);
    }

    @Override
    public void writeTo(Sink sink) {
        sink.putInt(0);
        sink.putInts(IntStream.range(0, indexes.length).map(i -> indexes[i]).toArray());
        sink.putLongs(keys);
    }

    @Override
    public Page with(Entries cleared, Entries added, Kind kind) {
        var merged = new Entries(size() + added.size());
        int nextCleared = 0;
        int nextAdded = 0;
        for (int at = 0; at < indexes.length; at++) {
            for (; nextAdded < added.size() && (added.slot(nextAdded) & (SLOTS - 1)) < indexes[at]; nextAdded++) {
                merged.add(added.slot(nextAdded), added.key(nextAdded));
            }
            while (nextCleared < cleared.size() && (cleared.slot(nextCleared) & (SLOTS - 1)) < indexes[at]) {
                nextCleared++;
            }
            if (nextCleared == cleared.size() || (cleared.slot(nextCleared) & (SLOTS - 1)) != indexes[at]) {
                merged.add(indexes[at], keys[at]);
            }
        }
        for (; nextAdded < added.size(); nextAdded++) {
            merged.add(added.slot(nextAdded), added.key(nextAdded));
        }
        return kind.isList() || merged.size() < MIN_DENSE ? of(merged) : DensePage.of(merged);
    }

    /** Returns the first entry at or after an index. */
    private int seek(int index) {
        if (starts != null) {
            return starts[index];
        }
        int low = 0;
        for (int high = indexes.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (indexes[middle] < index) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public boolean matches(int slot, KeyRanges wanted) {
        int index = slot & (SLOTS - 1);
        for (int at = seek(index); at < indexes.length && indexes[at] == index; at++) {
            if (wanted.contains(keys[at])) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long matchBlock(int block, KeyRanges wanted) {
        int first = (block & (BLOCKS - 1)) << 6;
        long bits = 0;
        for (int at = seek(first); at < indexes.length && indexes[at] < first + Long.SIZE; at++) {
            bits |= wanted.contains(keys[at]) ? 1L << indexes[at] : 0;
        }
        return bits;
    }

    @Override
    public long[] keysOf(int slot) {
        int index = slot & (SLOTS - 1);
        return Arrays.copyOfRange(keys, seek(index), seek(index + 1));
    }

    @Override
    public void gather(long[] words, LongList out) {
        int wanted = 0;
        for (long word : words) {
            wanted += Long.bitCount(word);
        }
        if (wanted < SLOTS / 32 || hasRepeats()) {
            for (int block = 0; block < BLOCKS; block++) {
                for (long rest = words[block]; rest != 0; rest &= rest - 1) {
                    gather(block << 6 | Long.numberOfTrailingZeros(rest), out);
                }
            }
        } else if (starts != null && wanted < SLOTS / 3) {
            gatherBySlot(words, starts, out);
        } else {
            gatherByEntry(words, out);
        }
    }

    /** Copies a fixed number of keys for a short list, as a loop of the list's own length would be mispredicted. */
    private void gatherBySlot(long[] words, char[] slotStarts, LongList out) {
        long[] array = out.reserve(keys.length + SHORT_LIST);
        int size = out.size();
        for (int block = 0; block < BLOCKS; block++) {
            for (long rest = words[block]; rest != 0; rest &= rest - 1) {
                int index = block << 6 | Long.numberOfTrailingZeros(rest);
                int from = slotStarts[index];
                int length = slotStarts[index + 1] - from;
                System.arraycopy(keys, from, array, size, Math.min(Math.max(length, SHORT_LIST), keys.length - from));
                size += length;
            }
        }
        out.resize(size);
    }

    /** Passes over all entries, with no branch on which are wanted. */
    private void gatherByEntry(long[] words, LongList out) {
        long[] array = out.reserve(keys.length + 1);
        int size = out.size();
        for (int at = 0; at < keys.length; at++) {
            array[size] = keys[at];
            size += (int) (words[indexes[at] >>> 6] >>> indexes[at]) & 1;
        }
        out.resize(size);
    }

    @Override
    public void gather(int slot, LongList out) {
        int index = slot & (SLOTS - 1);
        int first = out.size();
        for (int at = seek(index), end = seek(index + 1); at < end; at++) {
            out.add(keys[at]);
        }
        if (!Boolean.FALSE.equals(hasRepeats) && mayRepeat(out, first)) {
            dropRepeats(out, first);
        }
    }

    private boolean hasRepeats() {
        Boolean known = hasRepeats;
        if (known == null) {
            var distinct = new LongList();
            IntStream.range(0, SLOTS).forEach(index -> gather(index, distinct));
            known = distinct.size() < keys.length;
            hasRepeats = known;
        }
        return known;
    }

    /** Tells most short lists from those with a repeat at less cost than a sort, by each key's last six bits. */
    private static boolean mayRepeat(LongList list, int from) {
        long seen = 0;
        for (int i = from; i < list.size(); i++) {
            seen |= 1L << list.get(i);
        }
        return Long.bitCount(seen) < list.size() - from;
    }

    private static void dropRepeats(LongList list, int from) {
        long[] keys = list.array();
        Arrays.sort(keys, from, list.size());
        int size = from;
        for (int i = from; i < list.size(); i++) {
            if (size == from || keys[i] != keys[size - 1]) {
                keys[size++] = keys[i];
            }
        }
        list.resize(size);
    }

    @Override
    public void addTo(Entries out, int firstSlot, IntPredicate kept) {
        for (int at = 0; at < indexes.length; at++) {
            if (kept.test(firstSlot + indexes[at])) {
                out.add(firstSlot + indexes[at], keys[at]);
            }
        }
    }

    @Override
    public int size() {
        return keys.length;
    }

    @Override
    public long bytes() {
        return keys.length == 0
                ? 0
                : 56 + (long) keys.length * (Character.BYTES + Long.BYTES) + (starts == null ? 0 : 2 * SLOTS);
    }
}
