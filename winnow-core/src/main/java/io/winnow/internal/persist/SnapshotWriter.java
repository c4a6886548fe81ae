package io.winnow.internal.persist;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.ColdSpace;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot in one pass, so that a checkpoint and a stream share their format. */
public final class SnapshotWriter implements Sink {
    private final FrameWriter frames;
    private final ByteBuffer fields;
    private final ColdFiles.@Nullable Manifest manifest;

    /** Writes to nowhere, to find how long parts will be. */
    private @Nullable SnapshotWriter counter;

    private SnapshotWriter(FrameWriter frames, ColdFiles.@Nullable Manifest manifest) {
        this.manifest = manifest;
        this.frames = frames;
        this.fields = frames.payload();
    }

    /** Writes a snapshot to a stream, which is flushed and left open. */
    public static void write(OutputStream out, Consumer<Sink> content) {
        try {
            write(out, Stamp.STREAM, null, content);
            out.flush();
        } catch (IOException failure) {
            throw Format.failed("write the index to the stream", failure);
        }
    }

    static void write(OutputStream out, Stamp stamp, ColdFiles.@Nullable Manifest manifest, Consumer<Sink> content)
            throws IOException {
        var frames = new FrameWriter(out, stamp, 0);
        frames.writeRaw(stamp.header(Format.CHECKPOINT_MAGIC), Stamp.BYTES);
        var writer = new SnapshotWriter(frames, manifest);
        try {
            content.accept(writer);
            writer.flushFields();
        } catch (WriteFailure failure) {
            throw failure.getCause();
        }
        frames.emit(Format.END);
    }

    @Override
    public void putInt(int value) {
        room(Integer.BYTES).putInt(value);
    }

    @Override
    public void putLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    /** Writes UTF-16, which unlike UTF-8 keeps every Java string, even one with half a surrogate pair. */
    @Override
    public void putString(String value) {
        putArray(
                value.length(),
                Character.BYTES,
                (from, count) -> fields.asCharBuffer().put(value, from, from + count));
    }

    @Override
    public void putBytes(byte[] values) {
        putArray(values.length, 1, (from, count) -> fields.put(fields.position(), values, from, count));
    }

    @Override
    public void putInts(int[] values) {
        putArray(
                values.length,
                Integer.BYTES,
                (from, count) -> fields.asIntBuffer().put(values, from, count));
    }

    @Override
    public void putLongs(long[] values) {
        putArray(
                values.length,
                Long.BYTES,
                (from, count) -> fields.asLongBuffer().put(values, from, count));
    }

    @Override
    public void putFloats(float[] values) {
        putArray(
                values.length,
                Float.BYTES,
                (from, count) -> fields.asFloatBuffer().put(values, from, count));
    }

    @Override
    public boolean putParts(int count, int itemsPerPart, ObjIntConsumer<Sink> item) {
        if (manifest == null) {
            return Sink.super.putParts(count, itemsPerPart, item);
        }
        if (counter == null) {
            counter = new SnapshotWriter(new FrameWriter(OutputStream.nullOutputStream(), Stamp.STREAM, 0), null);
        }
        long[] ends = counter.writeParts(count, itemsPerPart, item);
        long bytes = count == 0 ? 0 : ends[ends.length - 1];
        if (bytes - (long) Parts.FRAME_BYTES * ends.length < Format.BLOCK) {
            // Passing over so short a list would take longer than reading it.
            return Sink.super.putParts(count, itemsPerPart, item);
        }
        ObjIntConsumer<Sink> table = (sink, _) -> sink.putLongs(ends);
        long tableBytes = counter.writeParts(1, 1, table)[0];
        flushFields();
        new Parts(Integer.numberOfTrailingZeros(itemsPerPart), tableBytes, bytes).writeTo(fields);
        emit(Format.PARTS);
        writeParts(1, 1, table);
        if (!Arrays.equals(writeParts(count, itemsPerPart, item), ends)) {
            throw new IllegalStateException("a part of the index changed while it was being written");
        }
        return true;
    }

    /** Writes each part in frames of its own, and returns where each ends, counted from the start of the first. */
    private long[] writeParts(int count, int itemsPerPart, ObjIntConsumer<Sink> item) {
        long start = frames.position();
        long[] ends = new long[Math.ceilDiv(count, itemsPerPart)];
        for (int part = 0, index = 0; part < ends.length; part++) {
            for (int end = index + Math.min(itemsPerPart, count - index); index < end; index++) {
                item.accept(this, index);
            }
            flushFields();
            ends[part] = frames.position() - start;
        }
        return ends;
    }

    @Override
    public @Nullable ColdSpace coldSpace() {
        return manifest == null ? null : manifest.space();
    }

    @Override
    public void putChunk(Chunk chunk) {
        flushFields();
        try {
            Objects.requireNonNull(manifest).add(chunk).writeTo(fields);
            frames.emit(Format.COLD_FILE);
        } catch (IOException failure) {
            throw new WriteFailure(failure);
        }
    }

    @Override
    public void putRows(Rows rows, IntPredicate kept) {
        writeRows(rows.stride(), rows.capacity(), (start, chunk, length) -> copyKept(rows, kept, start, chunk, length));
    }

    @Override
    public void putRows(int stride, int capacity, RowReader rows) {
        writeRows(stride, capacity, (start, chunk, length) -> {
            long end = Math.min(start + length, (long) stride * capacity);
            for (long from = start; from < end; ) {
                MemorySegment row = rows.row((int) (from / stride));
                int run = (int) Math.min(end - from, stride - from % stride);
                if (row != null) {
                    MemorySegment.copy(row, ValueLayout.JAVA_BYTE, from % stride, chunk, (int) (from - start), run);
                }
                from += run;
            }
        });
    }

    /** Copies into a zeroed chunk the bytes of rows from {@code start} on. */
    private interface Filler {
        void fill(long start, byte[] chunk, int length);
    }

    private void writeRows(int stride, int capacity, Filler filler) {
        flushFields();
        try {
            fields.putInt(stride).putInt(capacity);
            frames.emit(Format.ROWS);
            byte[] chunk = new byte[Format.MAX_PAYLOAD];
            frames.writeRaw(chunk, Format.paddingBeforeRows(frames.position()));
            var checksums = new IntList();
            long bytes = Format.rowsBytes(stride, capacity);
            for (long start = 0; start < bytes; start += chunk.length) {
                int length = (int) Math.min(chunk.length, bytes - start);
                Arrays.fill(chunk, 0, length, (byte) 0);
                filler.fill(start, chunk, length);
                BlockGuard.addChecksums(chunk, length, checksums);
                frames.writeRaw(chunk, length);
            }
            ByteBuffer table = Format.buffer(chunk.length);
            for (int from = 0; from < checksums.size(); from += chunk.length / Integer.BYTES) {
                int count = Math.min(chunk.length / Integer.BYTES, checksums.size() - from);
                table.asIntBuffer().put(checksums.array(), from, count);
                frames.writeRaw(table.array(), count * Integer.BYTES);
            }
        } catch (IOException failure) {
            throw new WriteFailure(failure);
        }
    }

    /** Fills a chunk with the bytes from {@code start} on, of kept rows only. Each run of them is one copy. */
    private static void copyKept(Rows rows, IntPredicate kept, long start, byte[] chunk, int length) {
        long stride = rows.stride();
        long end = Math.min(start + length, stride * rows.capacity());
        for (long from = start; from < end; ) {
            int row = (int) (from / stride);
            while (row * stride < end && kept.test(row)) {
                row++;
            }
            int run = (int) (Math.min(end, row * stride) - from);
            if (run > 0) {
                Rows.Guard guard = rows.guard();
                if (guard != null) {
                    guard.verify(from, run);
                }
                MemorySegment.copy(rows.memory(), ValueLayout.JAVA_BYTE, from, chunk, (int) (from - start), run);
            }
            from = (row + 1L) * stride;
        }
    }

    private void putArray(int length, int width, Elements elements) {
        putInt(length);
        for (int from = 0; from < length; ) {
            int count = Math.min(length - from, room(width).remaining() / width);
            elements.copy(from, count);
            fields.position(fields.position() + count * width);
            from += count;
        }
    }

    /** No number is split between frames. */
    private ByteBuffer room(int bytes) {
        if (fields.remaining() < bytes) {
            flushFields();
        }
        return fields;
    }

    private void flushFields() {
        if (fields.position() > 0) {
            emit(Format.FIELDS);
        }
    }

    private void emit(int kind) {
        try {
            frames.emit(kind);
        } catch (IOException failure) {
            throw new WriteFailure(failure);
        }
    }

    /** Copies part of an array to the frame's position, and leaves the position alone. */
    private interface Elements {
        void copy(int from, int count);
    }

    /** Carries a failure of the output through the content, apart from any failure of the content's own. */
    private static final class WriteFailure extends UncheckedIOException {
        WriteFailure(IOException cause) {
            super(cause);
        }
    }
}
