package io.winnow.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The {@link ColdRows} of some slots, each looked up and verified once. It is scratch for one thread. */
public final class RowBatch {
    /** One row in this many batches is looked for in the page cache, which takes a system call. */
    private static final int BATCHES_PER_SAMPLE = 32;

    /** After a row was missing there, all the rows of this many batches are looked for. */
    private static final int BATCHES_AFTER_MISS = 256;

    private final ColdRows rows;
    private final @Nullable Rows plain;
    private int[] slots = new int[0];
    private int count;
    private MemorySegment[] memories = new MemorySegment[0];
    private long[] offsets = new long[0];
    private int batches;
    private int waryBatches;

    public RowBatch(ColdRows rows) {
        this.rows = rows;
        this.plain = rows.plain();
    }

    /** Looks up the rows of the first this many slots. The array may not change while they are read. */
    public void locate(int[] newSlots, int newCount) {
        slots = newSlots;
        count = newCount;
        if (plain != null) {
            return;
        }
        if (offsets.length < count) {
            offsets = new long[2 * count];
            memories = new MemorySegment[offsets.length];
        }
        ColdHeap heap = rows.heap();
        // These loads do not depend on each other, so their misses overlap.
        for (int i = 0; i < count; i++) {
            offsets[i] = heap.addressOf(slots[i]);
        }
        for (int i = 0; i < count; i++) {
            Chunk chunk = heap.chunkAt(offsets[i]);
            offsets[i] = ColdHeap.offsetAt(offsets[i]);
            memories[i] = chunk.memory();
            chunk.verify(offsets[i], rows.stride());
        }
    }

    public MemorySegment memory(int index) {
        return plain != null ? plain.memory() : memories[index];
    }

    public long offset(int index) {
        return plain != null ? plain.offset(slots[index]) : offsets[index];
    }

    /** Like {@link Rows#touch}. */
    public int touch() {
        if (plain != null) {
            return plain.touch(slots, count);
        }
        loadWhatIsPagedOut();
        int sum = 0;
        int length = Math.min(rows.stride(), Rows.MAX_TOUCHED / Math.max(1, count));
        for (int at = 0; at < length; at += 2 * Rows.CACHE_LINE) {
            for (int i = 0; i < count; i++) {
                sum += memories[i].get(JAVA_BYTE, offsets[i] + at)
                        + memories[i].get(JAVA_BYTE, offsets[i] + at + Rows.CACHE_LINE);
            }
        }
        return sum;
    }

    /**
     * For a page that it has dropped, the system reads up to some megabytes around it, which drives out more. Java cannot
     * tell it that reads are random, but it can ask for just a row's pages.
     */
    private void loadWhatIsPagedOut() {
        int checked = waryBatches > 0 ? count : ++batches % BATCHES_PER_SAMPLE == 0 ? Math.min(1, count) : 0;
        waryBatches = Math.max(0, waryBatches - 1);
        for (int i = 0; i < checked; i++) {
            MemorySegment row = memories[i].asSlice(offsets[i], rows.stride());
            if (row.isMapped() && !row.isLoaded()) {
                row.load();
                waryBatches = BATCHES_AFTER_MISS;
            }
        }
    }
}
