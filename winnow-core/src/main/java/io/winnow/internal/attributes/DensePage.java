package io.winnow.internal.attributes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.IntPredicate;

/** A page with a place for every slot: the key less the page's least, in as few of 1, 2, 4 or 8 bytes as will do. */
final class DensePage implements Page {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    /** Past this many ranges, searching them for each slot beats a pass over the block for each. */
    private static final int MAX_PASSES = 48;

    /** With {@link #greatest}, bounds on the keys. After an edit no slot need have either. */
    private final long least;

    private final long greatest;
    private final int width;
    private final long[] present;
    private final byte[] offsets;
    private final int size;
    private final boolean isFull;

    private DensePage(long least, long greatest, int width, long[] present, byte[] offsets) {
        this.least = least;
        this.greatest = greatest;
        this.width = width;
        this.present = present;
        this.offsets = offsets;
        int count = 0;
        for (long word : present) {
            count += Long.bitCount(word);
        }
        this.size = count;
        this.isFull = count == SLOTS;
    }

    static DensePage of(Entries entries) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < entries.size(); i++) {
            least = Math.min(least, entries.key(i));
            greatest = Math.max(greatest, entries.key(i));
        }
        long span = greatest - least;
        int width = span >>> 8 == 0 ? 1 : span >>> 16 == 0 ? 2 : span >>> 32 == 0 ? 4 : 8;
        long[] present = new long[BLOCKS];
        byte[] offsets = new byte[SLOTS * width];
        for (int i = 0; i < entries.size(); i++) {
            int index = entries.slot(i) & (SLOTS - 1);
            present[index >> 6] |= 1L << index;
            setOffset(offsets, width, index, entries.key(i) - least);
        }
        return new DensePage(least, greatest, width, present, offsets);
    }

    private static void setOffset(byte[] offsets, int width, int index, long offset) {
        switch (width) {
            case 1 -> offsets[index] = (byte) offset;
            case 2 -> SHORTS.set(offsets, 2 * index, (short) offset);
            case 4 -> INTS.set(offsets, 4 * index, (int) offset);
            default -> LONGS.set(offsets, 8 * index, offset);
        }
    }

    @Override
    public Page with(Entries cleared, Entries added, Kind kind) {
        long newGreatest = greatest;
        boolean fits = size() - cleared.size() + added.size() >= MIN_DENSE;
        for (int i = 0; i < added.size(); i++) {
            fits &= added.key(i) >= least && (width == 8 || (added.key(i) - least) >>> (8 * width) == 0);
            newGreatest = Math.max(newGreatest, added.key(i));
        }
        if (!fits) {
            var entries = new Entries(size());
            addTo(entries, 0, _ -> true);
            return SparsePage.of(entries).with(cleared, added, kind);
        }
        long[] newPresent = present.clone();
        byte[] newOffsets = offsets.clone();
        for (int i = 0; i < cleared.size(); i++) {
            int index = cleared.slot(i) & (SLOTS - 1);
            newPresent[index >> 6] &= ~(1L << index);
            setOffset(newOffsets, width, index, 0);
        }
        for (int i = 0; i < added.size(); i++) {
            int index = added.slot(i) & (SLOTS - 1);
            newPresent[index >> 6] |= 1L << index;
            setOffset(newOffsets, width, index, added.key(i) - least);
        }
        return new DensePage(least, newGreatest, width, newPresent, newOffsets);
    }

    static DensePage readFrom(Source source, int width) {
        long least = source.getLong();
        long greatest = source.getLong();
        long[] present = source.getLongs();
        byte[] offsets = source.getBytes();
        Integrity.require(
                width <= 8
                        && Integer.bitCount(width) == 1
                        && present.length == BLOCKS
                        && offsets.length == SLOTS * width,
                "a page of attributes has the wrong shape");
        return new DensePage(least, greatest, width, present, offsets);
    }

    @Override
    public void writeTo(Sink sink) {
        sink.putInt(width);
        sink.putLong(least);
        sink.putLong(greatest);
        sink.putLongs(present);
        sink.putBytes(offsets);
    }

    int touch(int fromIndex, int toIndex) {
        int sum = 0;
        for (int at = fromIndex * width; at < toIndex * width; at += Rows.CACHE_LINE) {
            sum += offsets[at];
        }
        return sum;
    }

    private boolean has(int index) {
        return isFull || (present[index >> 6] >>> index & 1) != 0;
    }

    private long key(int index) {
        return least
                + switch (width) {
                    case 1 -> Byte.toUnsignedLong(offsets[index]);
                    case 2 -> Short.toUnsignedLong((short) SHORTS.get(offsets, 2 * index));
                    case 4 -> Integer.toUnsignedLong((int) INTS.get(offsets, 4 * index));
                    default -> (long) LONGS.get(offsets, 8 * index);
                };
    }

    @Override
    public boolean matches(int slot, KeyRanges wanted) {
        int index = slot & (SLOTS - 1);
        return has(index) && wanted.contains(key(index));
    }

    @Override
    public long matchBlock(int block, KeyRanges wanted) {
        int first = (block & (BLOCKS - 1)) << 6;
        long bits = 0;
        if (wanted.size() == 1) {
            bits = matchRange(first, wanted.lows[0], wanted.highs[0]);
        } else if (wanted.size() <= MAX_PASSES) {
            for (int range = 0; range < wanted.size(); range++) {
                bits |= matchRange(first, wanted.lows[range], wanted.highs[range]);
            }
        } else {
            for (int i = 0; i < Long.SIZE; i++) {
                bits |= wanted.contains(key(first + i)) ? 1L << i : 0;
            }
        }
        return isFull ? bits : bits & present[first >> 6];
    }

    private long matchRange(int first, long low, long high) {
        if (low > greatest || high < least) {
            return 0;
        }
        if (low <= least && high >= greatest) {
            return -1;
        }
        long from = Math.max(low, least) - least;
        long span = Math.min(high, greatest) - least - from;
        return Simd.RANGE_TESTS.inRange(offsets, width, first, from, span);
    }

    @Override
    public long[] keysOf(int slot) {
        int index = slot & (SLOTS - 1);
        return has(index) ? new long[] {key(index)} : new long[0];
    }

    @Override
    public void gather(long[] words, LongList out) {
        long[] keys = out.reserve(SLOTS);
        int end = out.size();
        for (int block = 0; block < BLOCKS; block++) {
            long wanted = words[block] & present[block];
            if (wanted == -1) {
                for (int i = 0; i < Long.SIZE; i++) {
                    keys[end + i] = key((block << 6) + i);
                }
                end += Long.SIZE;
                continue;
            }
            for (long rest = wanted; rest != 0; rest &= rest - 1) {
                keys[end++] = key(block << 6 | Long.numberOfTrailingZeros(rest));
            }
        }
        out.resize(end);
    }

    @Override
    public void gather(int slot, LongList out) {
        int index = slot & (SLOTS - 1);
        if (has(index)) {
            out.add(key(index));
        }
    }

    @Override
    public void addTo(Entries out, int firstSlot, IntPredicate kept) {
        for (int index = 0; index < SLOTS; index++) {
            if (has(index) && kept.test(firstSlot + index)) {
                out.add(firstSlot + index, key(index));
            }
        }
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long bytes() {
        return offsets.length + Long.BYTES * BLOCKS + 80L;
    }
}
