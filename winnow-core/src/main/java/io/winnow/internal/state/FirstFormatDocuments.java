package io.winnow.internal.state;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Source;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keys and payloads as the first format has them, read in place so that they may be larger than memory. A record is the
 * lengths of its key (-1 for none) and payload, then their bytes.
 *
 * @param addresses for each slot its chunk plus one, in the high half, and its offset there; or 0 if it has no record
 */
record FirstFormatDocuments(Rows addresses, List<Rows> chunks) {
    private static final int PAGE = 4096;
    private static final int HEADER = 2 * Integer.BYTES;

    /** Returns null if the index has none. */
    static @Nullable FirstFormatDocuments readFrom(Source source, int capacity) {
        int count = source.getInt();
        if (count <= 0) {
            return null;
        }
        var documents = new FirstFormatDocuments(
                source.getRows(Long.BYTES, capacity),
                source.getList(count, () -> source.getRows(PAGE, source.getInt("the size of a chunk", 1, 1 << 19))));
        source.getInt("the end of the documents", 0, documents.chunks.getLast().capacity());
        return documents;
    }

    int capacity() {
        return addresses.capacity();
    }

    boolean has(int slot) {
        return addressOf(slot) != 0;
    }

    byte @Nullable [] key(int slot) {
        int length = slice(slot, 0, HEADER).get(Rows.INT, 0);
        return length < 0 ? null : slice(slot, HEADER, length).toArray(JAVA_BYTE);
    }

    byte[] payload(int slot) {
        MemorySegment header = slice(slot, 0, HEADER);
        long start = (long) HEADER + Math.max(0, header.get(Rows.INT, 0));
        return slice(slot, start, header.get(Rows.INT, Integer.BYTES)).toArray(JAVA_BYTE);
    }

    long sizeOf(int slot) {
        MemorySegment header = slice(slot, 0, HEADER);
        return (long) Math.max(0, header.get(Rows.INT, 0)) + header.get(Rows.INT, Integer.BYTES);
    }

    private long addressOf(int slot) {
        return addresses.memory().get(Rows.LONG, addresses.offset(slot));
    }

    private MemorySegment slice(int slot, long skipped, int length) {
        long number = addressOf(slot) >>> 32;
        Integrity.require(number >= 1 && number <= chunks.size(), "a document is in no chunk");
        Rows chunk = chunks.get((int) number - 1);
        long start = Integer.toUnsignedLong((int) addressOf(slot)) + skipped;
        Integrity.require(
                length >= 0 && start + length <= (long) chunk.capacity() * PAGE, "a document overruns its chunk");
        chunk.verifyRange((int) (start / PAGE), (int) (Math.ceilDiv(start + length, PAGE) - start / PAGE));
        return chunk.memory().asSlice(start, length);
    }

    long bytes() {
        return addresses.bytes() + chunks.stream().mapToLong(Rows::bytes).sum();
    }
}
