package io.winnow.internal.persist;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Rows;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes one {@link ColdFile}, for one thread at a time. Checksums are of the bytes as they were given. */
final class ColdFileWriter {
    /** The seal moves ahead of the records in steps, which spares a second write for each of them. */
    private static final long MAX_SEAL_STEP = 256 << 10;

    private final Disk disk;
    private final Path path;
    private final long id;
    private final long capacity;
    private final IntList checksums = new IntList();
    private final CRC32C lastBlock = new CRC32C();
    private Disk.@Nullable Output file;
    private long length;
    private long seal = Rows.OVERHANG;

    /** After a failed sync the system may drop the pages, and report success for the next. */
    private boolean mustRewrite;

    ColdFileWriter(Disk disk, Path path, long id, long capacity) {
        this.disk = disk;
        this.path = path;
        this.id = id;
        this.capacity = capacity;
    }

    /** Makes the file, and returns its length: all that it can come to need, since a mapping cannot grow. */
    long start() throws IOException {
        long bytes = new ColdName(id, capacity, lastSeal()).fileBytes();
        file = disk.open(path);
        file.truncate(bytes);
        writeSeal(file, seal);
        return bytes;
    }

    /** Seals lie on multiples of eight, so that a new one never overlaps the old. */
    private long lastSeal() {
        return Math.ceilDiv(capacity, Long.BYTES) * Long.BYTES + Rows.OVERHANG;
    }

    private void writeSeal(Disk.Output output, long position) throws IOException {
        output.write(position, Format.buffer(Long.BYTES).putLong(id).array(), 0, Long.BYTES);
    }

    ColdName name() {
        return new ColdName(id, length, seal);
    }

    boolean hasRoomFor(int bytes) {
        return file != null && length + bytes <= capacity;
    }

    /** Moves the seal out of the way of this many more bytes, and returns where it is. */
    long moveSealPast(int bytes) throws IOException {
        long needed = length + bytes + Rows.OVERHANG;
        if (needed > seal) {
            long step = Math.min(length / 16, MAX_SEAL_STEP);
            long next = Math.min(Math.ceilDiv(needed + step, Long.BYTES) * Long.BYTES, lastSeal());
            writeSeal(Objects.requireNonNull(file), next);
            seal = next;
        }
        return seal;
    }

    void append(byte[] bytes) throws IOException {
        Objects.requireNonNull(file).write(length, bytes, 0, bytes.length);
        addToChecksums(bytes);
    }

    private void addToChecksums(byte[] bytes) {
        for (int from = 0; from < bytes.length; ) {
            int count = (int) Math.min(bytes.length - from, Format.BLOCK - length % Format.BLOCK);
            lastBlock.update(bytes, from, count);
            from += count;
            length += count;
            if (length % Format.BLOCK == 0) {
                checksums.add((int) lastBlock.getValue());
                lastBlock.reset();
            }
        }
    }

    /** Forgets the bytes past a length, and erases them if the disk allows. */
    void takeBack(long kept, MemorySegment mapping) {
        try (Disk.Output output = disk.open(path)) {
            byte[] zeros = new byte[(int) Math.min(length - kept, Format.MAX_PAYLOAD)];
            for (long from = kept; from < length; from += zeros.length) {
                output.write(from, zeros, 0, (int) Math.min(zeros.length, length - from));
            }
        } catch (IOException _) {
            // Nothing refers to them, and later records overwrite them.
        }
        length = kept - kept % Format.BLOCK;
        checksums.resize((int) (length / Format.BLOCK));
        lastBlock.reset();
        addToChecksums(mapping.asSlice(length, kept - length).toArray(JAVA_BYTE));
    }

    /** Writes the checksums, gives back the unused length and syncs. */
    void complete(MemorySegment mapping) throws IOException {
        ByteBuffer table = Format.buffer(Math.toIntExact(Format.blocks(length) * Integer.BYTES));
        Arrays.stream(checksums.toArray()).forEach(table::putInt);
        if (table.hasRemaining()) {
            table.putInt((int) lastBlock.getValue());
        }
        try (Disk.Output output = disk.open(path)) {
            output.write(name().checksumsStart(), table.array(), 0, table.capacity());
            output.truncate(name().fileBytes());
            if (mustRewrite) {
                rewrite(output, mapping);
            }
            mustRewrite = true;
            output.sync();
        }
    }

    private void rewrite(Disk.Output output, MemorySegment mapping) throws IOException {
        var guard = new BlockGuard(mapping, 0, length, name().checksumsStart(), path.toString());
        for (long from = 0; from < length; from += Format.MAX_PAYLOAD) {
            byte[] bytes = mapping.asSlice(from, Math.min(Format.MAX_PAYLOAD, length - from))
                    .toArray(JAVA_BYTE);
            guard.verify(from, bytes.length);
            output.write(from, bytes, 0, bytes.length);
        }
        writeSeal(output, seal);
    }

    /** Takes no more bytes, and gives back the descriptor. */
    void close() {
        try (Disk.Output _ = file) {
            file = null;
        } catch (IOException _) {
            // If a write was lost, the sync or the checksums will tell.
        }
    }
}
