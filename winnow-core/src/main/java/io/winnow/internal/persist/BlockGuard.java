package io.winnow.internal.persist;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Verifies each block of mapped rows when it is first used. */
final class BlockGuard implements Rows.Guard {
    private final MemorySegment file;
    private final long start;
    private final long length;
    private final long checksums;
    private final String name;

    /** A bit for each block. It is read without a lock: a bit that is missed only takes a thread to the lock. */
    private final int[] verified;

    /** Some of an array's ints, and their place in the rows. */
    private record Change(long offset, int[] values, int from, int to) {}

    /** The changes that wait for each block to be verified, in their order. */
    private final Map<Long, List<Change>> waiting = new HashMap<>();

    /** The rows are {@code length} bytes from {@code start}, and their checksums start at {@code checksums}. */
    BlockGuard(MemorySegment file, long start, long length, long checksums, String name) {
        this.file = file;
        this.start = start;
        this.length = length;
        this.checksums = checksums;
        this.name = name;
        this.verified = new int[Math.toIntExact(Math.ceilDiv(Format.blocks(length), Integer.SIZE))];
    }

    /** Adds the checksum of each block of a chunk that starts on one. */
    static void addChecksums(byte[] chunk, int length, IntList checksums) {
        for (int from = 0; from < length; from += Format.BLOCK) {
            checksums.add(Format.checksum(chunk, from, Math.min(Format.BLOCK, length - from)));
        }
    }

    @Override
    public void verify(long offset, long bytes) {
        long last = (offset + bytes - 1) >> Format.BLOCK_SHIFT;
        for (long block = offset >> Format.BLOCK_SHIFT; block <= last; block++) {
            if (!isVerified(block)) {
                verifyFrom(block, last);
            }
        }
    }

    @Override
    public synchronized void write(long offset, int[] values) {
        for (int from = 0, to; from < values.length; from = to) {
            long at = offset + (long) Integer.BYTES * from;
            to = Math.min(values.length, from + (int) (Format.BLOCK - at % Format.BLOCK) / Integer.BYTES);
            var change = new Change(at, values, from, to);
            if (isVerified(at >> Format.BLOCK_SHIFT)) {
                apply(change);
            } else {
                waiting.computeIfAbsent(at >> Format.BLOCK_SHIFT, _ -> new ArrayList<>(1))
                        .add(change);
            }
        }
    }

    private void apply(Change change) {
        Rows.writeInts(file, start + change.offset, change.values, change.from, change.to);
    }

    private boolean isVerified(long block) {
        return (verified[(int) (block >> 5)] >>> block & 1) != 0;
    }

    private void verifyFrom(long first, long last) {
        if (!followsRun(first)) {
            load(
                    start + (first << Format.BLOCK_SHIFT),
                    Math.min(length, (last + 1) << Format.BLOCK_SHIFT) - (first << Format.BLOCK_SHIFT));
            load(checksums + first * Integer.BYTES, (last + 1 - first) * Integer.BYTES);
        }
        // A follower writes to blocks that are verified, so none may be verified twice.
        synchronized (this) {
            for (long block = first; block <= last; block++) {
                if (!isVerified(block)) {
                    verifyBlock(block);
                }
            }
        }
    }

    /** Returns whether most of the 32 blocks before have been used, as when the file is read in order. */
    private boolean followsRun(long block) {
        return block >= Integer.SIZE && Integer.bitCount(verified[(int) (block >> 5) - 1]) > Integer.SIZE / 2;
    }

    /** Asking for just some pages keeps the system from reading dozens more around them. */
    private void load(long position, long bytes) {
        file.asSlice(position, bytes).load();
    }

    private void verifyBlock(long block) {
        long offset = block << Format.BLOCK_SHIFT;
        // A copy, because a failed read of the disk inside the checksum's machine code would crash the JVM.
        byte[] bytes = new byte[(int) Math.min(Format.BLOCK, length - offset)];
        MemorySegment.copy(file, ValueLayout.JAVA_BYTE, start + offset, bytes, 0, bytes.length);
        if (Format.checksum(bytes, 0, bytes.length) != file.get(Rows.INT, checksums + block * Integer.BYTES)) {
            throw Format.damagedBlock(name, start + offset);
        }
        List<Change> changes = waiting.isEmpty() ? null : waiting.get(block);
        if (changes != null) {
            changes.forEach(this::apply);
            waiting.remove(block);
            VarHandle.releaseFence();
        }
        verified[(int) (block >> 5)] |= 1 << block;
    }
}
