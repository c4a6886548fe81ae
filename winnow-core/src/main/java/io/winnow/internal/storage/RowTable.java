package io.winnow.internal.storage;

import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.ColdFormat;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a generation keeps for each slot, whatever it means, as a delta needs to see it: plain rows, or the
 * addresses of records. Exactly one of the two is set.
 */
public record RowTable(@Nullable Rows plain, @Nullable ColdHeap heap) {
    public static RowTable of(Rows rows) {
        return new RowTable(rows, null);
    }

    public static RowTable of(ColdHeap heap) {
        return new RowTable(null, heap);
    }

    private int stride() {
        return plain != null ? plain.stride() : Objects.requireNonNull(heap).stride();
    }

    /** Writes the rows of some slots one after another, and an empty row for a negative slot. No record is copied. */
    public void writeExcerpt(Sink sink, int[] slots, Region scratch) {
        RowTable excerpt = plain != null
                ? of(Rows.allocate(scratch, stride(), slots.length))
                : of(new ColdHeap(scratch, stride(), slots.length));
        for (int i = 0; i < slots.length; i++) {
            if (slots[i] >= 0) {
                excerpt.copyFrom(this, slots[i], i);
            }
        }
        sink.putInt(plain != null ? 0 : 1);
        if (excerpt.plain != null) {
            sink.putRows(excerpt.plain, _ -> true);
        } else {
            ColdFormat.write(Objects.requireNonNull(excerpt.heap), sink, _ -> true);
        }
    }

    /** Reads an excerpt of a table like this one. */
    public RowTable readExcerpt(Source source, int count) {
        boolean isCold = source.getInt("the mark of cold rows", 0, 1) == 1;
        RowTable excerpt;
        if (!isCold) {
            excerpt = of(source.getRows(stride(), count));
        } else if (stride() == ColdHeap.VARIABLE) {
            excerpt = of(ColdFormat.read(source, count));
        } else {
            excerpt = ColdRows.readFrom(source, stride(), count).table();
        }
        Integrity.require((excerpt.heap == null) == (heap == null), "a delta's rows are of the wrong kind");
        return excerpt;
    }

    /** Fills a slot that no reader knows of from a table of the same kind. */
    public void copyFrom(RowTable other, int from, int to) {
        if (plain != null) {
            plain.copyFrom(Objects.requireNonNull(other.plain), from, to);
        } else {
            Objects.requireNonNull(heap).share(Objects.requireNonNull(other.heap), from, to);
        }
    }

    /** Has a slot's record read from where another table has the same one, beside the slot's readers. */
    public void redirect(RowTable other, int from, int to) {
        if (heap != null) {
            heap.redirect(Objects.requireNonNull(other.heap), from, to);
        }
    }

    /** Returns what frees the records in memory, but those of some slots. It must wait for the readers of today. */
    public Runnable retireMemory(int[] keptSlots) {
        return heap == null ? () -> {} : heap.retireMemory(keptSlots);
    }
}
