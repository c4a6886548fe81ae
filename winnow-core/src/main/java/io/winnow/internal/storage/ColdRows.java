package io.winnow.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.ColdFormat;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Fixed-size rows of which a search reads few. In a directory they lie in mapped files, in the order in which they were
 * written. In an index that is all in memory they are plain {@link Rows}. A slot's row is at the {@link #offsetAt} its
 * {@link #address} in the {@link #memoryAt} it, and a kernel may read {@link Rows#OVERHANG} bytes past it.
 */
public final class ColdRows {
    private final int stride;
    private final int capacity;

    /** Exactly one of these is set. */
    private final @Nullable Rows plain;

    private final @Nullable ColdHeap heap;

    private ColdRows(int stride, int capacity, @Nullable Rows plain, @Nullable ColdHeap heap) {
        this.stride = stride;
        this.capacity = capacity;
        this.plain = plain;
        this.heap = heap;
    }

    /** Returns rows of at least one byte, none of them written. The arena decides whether they go to files. */
    public static ColdRows allocate(Arena arena, int stride, int capacity) {
        return arena instanceof Region region && region.allocator().sharesColdRows()
                ? new ColdRows(stride, capacity, null, new ColdHeap(region, stride, capacity))
                : of(Rows.allocate(arena, stride, capacity));
    }

    public static ColdRows of(Rows rows) {
        return new ColdRows(rows.stride(), rows.capacity(), rows, null);
    }

    /** Returns the memory that a slot takes. */
    public static int estimateBytes(int stride, boolean isInDirectory) {
        return isInDirectory ? Long.BYTES : stride;
    }

    public int stride() {
        return stride;
    }

    public int capacity() {
        return capacity;
    }

    /** Returns the rows if they are one segment in slot order, for kernels that take many at once. */
    public @Nullable Rows plain() {
        return plain;
    }

    public RowTable table() {
        return new RowTable(plain, heap);
    }

    ColdHeap heap() {
        return Objects.requireNonNull(heap);
    }

    /** Returns where a slot's row lies, having verified it. A follower's row may move, so each read asks just once. */
    public long address(int slot) {
        if (plain != null) {
            return plain.offset(slot);
        }
        long address = heap().addressOf(slot);
        heap().chunkAt(address).verify(ColdHeap.offsetAt(address), stride);
        return address;
    }

    public MemorySegment memoryAt(long address) {
        return plain != null ? plain.memory() : heap().chunkAt(address).memory();
    }

    public long offsetAt(long address) {
        return plain != null ? address : ColdHeap.offsetAt(address);
    }

    /** Returns ascending slots in the order in which their rows lie, so that reading them all streams from the disk. */
    public int[] inReadingOrder(int[] slots) {
        return heap == null ? slots : heap.inChunkOrder(slots);
    }

    /** Returns a buffer in which to make a row. */
    public ByteBuffer newRow() {
        return ByteBuffer.allocate(stride).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Writes a whole row, which can be read at once. Threads may write different slots. */
    public void write(int slot, byte[] row) {
        if (plain != null) {
            MemorySegment.copy(row, 0, plain.memory(), JAVA_BYTE, plain.offset(slot), stride);
        } else {
            heap().write(slot, row);
        }
    }

    private MemorySegment row(int slot) {
        long address = address(slot);
        return memoryAt(address).asSlice(offsetAt(address), stride);
    }

    /** Takes a row from an earlier generation's rows. One in a file stays where it is, and is not read. */
    public void copyFrom(ColdRows earlier, int from, int to) {
        if (heap != null && earlier.heap != null) {
            heap.share(earlier.heap, from, to);
        } else if (plain != null && earlier.plain != null) {
            plain.copyFrom(earlier.plain, from, to);
        } else {
            write(to, earlier.row(from).toArray(JAVA_BYTE));
        }
    }

    /** Returns the memory that they hold. */
    public long bytes() {
        return plain != null ? plain.bytes() : heap().bytes();
    }

    public void writeTo(Sink sink, IntPredicate kept) {
        if (sink.coldSpace() == null) {
            if (plain != null) {
                sink.putRows(plain, kept);
            } else {
                sink.putRows(stride, capacity, slot -> kept.test(slot) && heap().has(slot) ? row(slot) : null);
            }
        } else if (heap != null) {
            ColdFormat.write(heap, sink, kept);
        } else {
            ColdFormat.writeCopy(
                    sink, stride, capacity, slot -> kept.test(slot) ? row(slot).toArray(JAVA_BYTE) : null);
        }
    }

    /** Reads what {@link #writeTo} wrote, or the plain rows of the first format. */
    public static ColdRows readFrom(Source source, int stride, int capacity) {
        if (!source.hasColdFiles()) {
            return of(source.getRows(stride, capacity));
        }
        Region region = source.region();
        if (region.allocator().sharesColdRows()) {
            return new ColdRows(stride, capacity, null, ColdFormat.map(source, stride, capacity));
        }
        ColdRows copy = allocate(region, stride, capacity);
        ColdFormat.copy(source, stride, capacity, (row, slot) -> copy.write(slot, row));
        return copy;
    }
}
