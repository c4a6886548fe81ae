package io.winnow.internal.state;

import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Region;
import io.winnow.internal.serial.ColdFormat;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.storage.RowTable;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The keys and payloads of one generation. They lie apart, since a search reads keys and seldom payloads. */
public final class DocumentStore {
    private final ColdHeap keys;
    private final ColdHeap payloads;

    /** Those that came with a checkpoint of the first format. */
    private final @Nullable FirstFormatDocuments inherited;

    public DocumentStore(Region region, int capacity) {
        this(
                new ColdHeap(region, ColdHeap.VARIABLE, capacity),
                new ColdHeap(region, ColdHeap.VARIABLE, capacity),
                null);
    }

    private DocumentStore(ColdHeap keys, ColdHeap payloads, @Nullable FirstFormatDocuments inherited) {
        this.keys = keys;
        this.payloads = payloads;
        this.inherited = inherited;
    }

    public void write(int slot, byte @Nullable [] key, byte[] payload) {
        writeKey(slot, key);
        writePayload(slot, payload);
    }

    public void writeKey(int slot, byte @Nullable [] key) {
        keys.write(slot, key);
    }

    public void writePayload(int slot, byte[] payload) {
        payloads.write(slot, payload.length == 0 ? null : payload);
    }

    /** Takes over a slot's key and payload from an earlier generation. */
    public void copyFrom(DocumentStore earlier, int from, int to) {
        if (earlier.inheritedAt(from) != null) {
            write(to, earlier.key(from), earlier.payload(from));
        } else {
            keys.share(earlier.keys, from, to);
            payloads.share(earlier.payloads, from, to);
        }
    }

    /** Returns the keys and the payloads, but for those of the first format. */
    public List<RowTable> tables() {
        return List.of(RowTable.of(keys), RowTable.of(payloads));
    }

    private @Nullable FirstFormatDocuments inheritedAt(int slot) {
        return inherited != null && inherited.has(slot) ? inherited : null;
    }

    public boolean hasKey(int slot) {
        return inheritedAt(slot) == null ? keys.has(slot) : key(slot) != null;
    }

    public byte @Nullable [] key(int slot) {
        FirstFormatDocuments first = inheritedAt(slot);
        return first == null ? keys.read(slot) : first.key(slot);
    }

    public byte[] payload(int slot) {
        FirstFormatDocuments first = inheritedAt(slot);
        return first == null ? Objects.requireNonNullElse(payloads.read(slot), new byte[0]) : first.payload(slot);
    }

    /** Returns the bytes of a slot's key and payload. */
    public long sizeOf(int slot) {
        FirstFormatDocuments first = inheritedAt(slot);
        return first == null ? (long) keys.sizeOf(slot) + payloads.sizeOf(slot) : first.sizeOf(slot);
    }

    /** Returns the memory that it holds. */
    public long bytes() {
        return keys.bytes() + payloads.bytes() + (inherited == null ? 0 : inherited.bytes());
    }

    public void writeTo(Sink sink, IntPredicate kept) {
        if (inherited == null) {
            ColdFormat.write(keys, sink, kept);
            ColdFormat.write(payloads, sink, kept);
        } else {
            int capacity = inherited.capacity();
            ColdFormat.writeCopy(sink, ColdHeap.VARIABLE, capacity, slot -> kept.test(slot) ? key(slot) : null);
            ColdFormat.writeCopy(
                    sink,
                    ColdHeap.VARIABLE,
                    capacity,
                    slot -> kept.test(slot) && payload(slot).length > 0 ? payload(slot) : null);
        }
    }

    public static DocumentStore readFrom(Source source, int capacity) {
        if (source.version() >= 2) {
            return new DocumentStore(ColdFormat.read(source, capacity), ColdFormat.read(source, capacity), null);
        }
        var later = new DocumentStore(source.region(), capacity);
        return new DocumentStore(later.keys, later.payloads, FirstFormatDocuments.readFrom(source, capacity));
    }
}
