package io.winnow.internal.serial;

import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.ColdSpace;
import io.winnow.internal.memory.Region;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How a {@link ColdHeap} is saved: to a stream in full, and to a directory as files and addresses. */
public final class ColdFormat {
    private static final int END = -1;
    private static final int MAX_FILES = 1 << 20;

    /** The record of each slot, or null. */
    public interface Records {
        byte @Nullable [] of(int slot);
    }

    private ColdFormat() {}

    public static void write(ColdHeap heap, Sink sink, IntPredicate kept) {
        ColdSpace files = sink.coldSpace();
        IntPredicate present = slot -> kept.test(slot) && heap.has(slot);
        int slots = heap.numberedChunks().length == 0 ? 0 : heap.capacity();
        Records records = slot -> present.test(slot) ? heap.read(slot) : null;
        if (files == null) {
            writeCopy(sink, heap.stride(), slots, records);
            return;
        }
        var numbers = new BitSet();
        IntStream.range(0, slots).filter(present).forEach(slot -> numbers.set(ColdHeap.numberAt(heap.addressOf(slot))));
        @Nullable Chunk[] chunks = heap.numberedChunks();
        if (!numbers.stream().allMatch(number -> files.holds(Objects.requireNonNull(chunks[number])))) {
            writeCopy(sink, heap.stride(), heap.capacity(), records);
            return;
        }
        sink.putInt(numbers.length());
        for (int number = 0; number < numbers.length(); number++) {
            sink.putInt(numbers.get(number) ? 1 : 0);
            if (numbers.get(number)) {
                sink.putChunk(Objects.requireNonNull(chunks[number]));
            }
        }
        if (!numbers.isEmpty()) {
            sink.putRows(heap.table(), present);
            sink.putLong(heap.recordBytesAtCut());
        }
    }

    /** Writes records that the sink's files do not hold yet. */
    public static void writeCopy(Sink sink, int stride, int capacity, Records records) {
        ColdSpace files = sink.coldSpace();
        if (files == null) {
            for (int slot = 0; slot < capacity; slot++) {
                byte[] content = records.of(slot);
                if (content != null) {
                    sink.putInt(slot);
                    sink.putBytes(content);
                }
            }
            sink.putInt(END);
            return;
        }
        try (Region scratch = Allocator.writing(Allocator.SYSTEM, files).inNewRegion(region -> region)) {
            var copy = new ColdHeap(scratch, stride, capacity);
            for (int slot = 0; slot < capacity; slot++) {
                copy.write(slot, records.of(slot));
            }
            copy.cut();
            write(copy, sink, _ -> true);
        }
    }

    /** Reads records that differ in size. An index that is all in memory takes a copy of them. */
    public static ColdHeap read(Source source, int capacity) {
        if (source.hasColdFiles() && source.region().allocator().sharesColdRows()) {
            return map(source, ColdHeap.VARIABLE, capacity);
        }
        var heap = new ColdHeap(source.region(), ColdHeap.VARIABLE, capacity);
        if (source.hasColdFiles()) {
            copy(source, ColdHeap.VARIABLE, capacity, (content, slot) -> heap.write(slot, content));
        } else {
            for (int slot; (slot = source.getInt("a record's slot", END, capacity - 1)) != END; ) {
                heap.write(slot, source.getBytes());
            }
        }
        return heap;
    }

    /** Gives each record in the source's files, and its slot, to an action. */
    public static void copy(Source source, int stride, int capacity, ObjIntConsumer<byte[]> action) {
        try (Region scratch = Allocator.following(Allocator.SYSTEM).inNewRegion(region -> region)) {
            ColdHeap mapped = map(source.in(scratch), stride, capacity);
            for (int slot = 0; slot < capacity; slot++) {
                byte[] content = mapped.read(slot);
                if (content != null) {
                    action.accept(content, slot);
                }
            }
        }
    }

    public static ColdHeap map(Source source, int stride, int capacity) {
        var heap = new ColdHeap(source.region(), stride, capacity);
        int count = source.getInt("the number of cold files", 0, MAX_FILES);
        for (int number = 0; number < count; number++) {
            heap.addSaved(source.getInt("the mark of a cold file", 0, 1) == 0 ? null : source.getChunk());
        }
        if (count > 0) {
            heap.restore(source.getRows(heap.addressBytes(), capacity), source.getLong());
        }
        return heap;
    }
}
