package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Source;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link SnapshotWriter} wrote. A size is trusted only if the file is that long. A stream has no length,
 * so there memory is taken in steps, each a bounded multiple of the bytes that have arrived.
 */
public final class SnapshotReader {
    private static final long UNKNOWN_LENGTH = -1;
    private static final int FIRST_STEP_BYTES = 1 << 20;
    private static final int STEP_SHIFT = 4;

    private final FrameReader frames;
    private final ByteBuffer fields;
    private final long length;
    private final @Nullable InputFile toMap;
    private final Mapping mode;
    private final @Nullable Function<ColdName, Chunk> coldFiles;

    /** Whether the frame that was last read announces {@link Parts} that are still to be read. */
    private boolean isAtParts;

    private SnapshotReader(
            FrameReader frames,
            long length,
            @Nullable InputFile toMap,
            Mapping mode,
            @Nullable Function<ColdName, Chunk> coldFiles) {
        this.frames = frames;
        this.fields = frames.payload();
        this.length = length;
        this.toMap = toMap;
        this.mode = mode;
        this.coldFiles = coldFiles;
    }

    /** Starts to read a snapshot from a stream. It takes exactly the snapshot's bytes. */
    public static SnapshotReader of(InputStream in) {
        String name = "the index in the stream";
        try {
            Stamp stamp = Stamp.read(in, Format.CHECKPOINT_MAGIC, name);
            if (stamp.version() >= 2 && stamp.log() != Stamp.STREAM.log()) {
                throw new CorruptIndexException(name + " is only a directory's checkpoint: load the directory");
            }
            var frames = new FrameReader(in, stamp, Stamp.BYTES, name);
            return new SnapshotReader(frames, UNKNOWN_LENGTH, null, Mapping.NONE, null);
        } catch (IOException failure) {
            throw Format.failed("read " + name, failure);
        }
    }

    static SnapshotReader of(InputFile file, Stamp stamp, Mapping mode, Function<ColdName, Chunk> coldFiles)
            throws IOException {
        var frames = new FrameReader(file.streamFrom(Stamp.BYTES), stamp, Stamp.BYTES, file.name());
        return new SnapshotReader(
                frames,
                file.length(),
                mode == Mapping.NONE ? null : file,
                mode,
                stamp.version() >= 2 ? coldFiles : null);
    }

    /** Returns the snapshot's fields, with rows that are read into the arena or mapped in it. */
    public Source source(Arena arena) {
        if (toMap == null) {
            return new Fields(arena, null);
        }
        MemorySegment mapping = InputFile.map(toMap.path(), length, mode, arena);
        byte[] header = frames.stamp().header(Format.CHECKPOINT_MAGIC);
        require(
                mapping.asSlice(0, header.length).mismatch(MemorySegment.ofArray(header)) < 0,
                "it was replaced while it was being opened");
        if (arena instanceof Region region) {
            // The file ends with a frame's head, its complement and a checksum. The head is never 0.
            long headOfEnd = Math.max(0, length - Format.FRAME_HEAD - Integer.BYTES);
            String name = frames.name();
            region.watchFile(length, () -> {
                if (mapping.get(Rows.INT, headOfEnd) != Format.END << 24) {
                    throw Format.cutShort(name);
                }
            });
        }
        return new Fields(arena, mapping);
    }

    /** Reads a first field, which is about the file and not part of its content. */
    long firstLong() {
        return new Fields(Arena.global(), null).getLong();
    }

    /** Confirms that the snapshot ends where its reader stopped. */
    public void finish() {
        expect(Format.END);
        requireEnd();
    }

    /** Verifies every checksum, without knowing what the fields mean, and returns the cold files that are named. */
    List<ColdName> verify() {
        List<ColdName> named = new ArrayList<>();
        for (int kind; (kind = frames.next()) != Format.END; ) {
            if (kind == Format.ROWS) {
                long bytes = startRows();
                var checksums = new IntList();
                readBlocks(0, bytes, null, checksums);
                compareChecksums(bytes, checksums);
            } else if (kind == Format.COLD_FILE) {
                named.add(ColdName.readFrom(fields));
            } else {
                require(kind == Format.FIELDS || kind == Format.PARTS, "a frame is of an unknown kind");
            }
        }
        requireEnd();
        return named;
    }

    private void requireEnd() {
        require(
                !fields.hasRemaining() && (length == UNKNOWN_LENGTH || length == frames.position()),
                "bytes follow its end");
    }

    private void expect(int kind) {
        require(!fields.hasRemaining() && frames.next() == kind, "its parts are out of order");
    }

    private void require(boolean holds, String fault) {
        if (!holds) {
            throw frames.damaged(fault);
        }
    }

    private void requireLeft(long bytes) {
        if (length != UNKNOWN_LENGTH && bytes > length - frames.position()) {
            throw Format.cutShort(frames.name());
        }
    }

    /** Having read the frame that announces rows, reads up to them and returns their size. */
    private long startRows() {
        require(fields.remaining() == 2 * Integer.BYTES, "rows have no shape");
        int stride = fields.getInt();
        int capacity = fields.getInt();
        require(stride >= 0 && capacity >= 0, "rows have a negative size");
        byte[] padding = new byte[Format.paddingBeforeRows(frames.position())];
        frames.readRaw(padding, 0, padding.length);
        for (byte value : padding) {
            require(value == 0, "the padding before rows is not zero");
        }
        long bytes = Format.rowsBytes(stride, capacity);
        requireLeft(bytes + Format.blocks(bytes) * Integer.BYTES);
        return bytes;
    }

    private void readBlocks(long from, long to, @Nullable MemorySegment memory, IntList checksums) {
        byte[] chunk = new byte[(int) Math.min(Format.MAX_PAYLOAD, to - from)];
        for (long start = from; start < to; start += chunk.length) {
            int count = (int) Math.min(chunk.length, to - start);
            frames.readRaw(chunk, 0, count);
            BlockGuard.addChecksums(chunk, count, checksums);
            if (memory != null) {
                MemorySegment.copy(chunk, 0, memory, ValueLayout.JAVA_BYTE, start, count);
            }
        }
    }

    private void compareChecksums(long bytes, IntList checksums) {
        long start = frames.position() - bytes;
        ByteBuffer table = Format.buffer(Format.BLOCK).limit(0);
        for (int block = 0; block < checksums.size(); block++) {
            if (!table.hasRemaining()) {
                table.clear().limit(Math.min(Format.BLOCK / Integer.BYTES, checksums.size() - block) * Integer.BYTES);
                frames.readRaw(table.array(), 0, table.limit());
            }
            if (table.getInt() != checksums.get(block)) {
                throw Format.damagedBlock(frames.name(), start + (long) block * Format.BLOCK);
            }
        }
    }

    /** Copies elements from the frame's position, and leaves the position alone. */
    private interface Elements<A> {
        void copy(A array, int from, int count);
    }

    private final class Fields implements Source {
        private final Arena arena;
        private final @Nullable MemorySegment mapping;

        Fields(Arena arena, @Nullable MemorySegment mapping) {
            this.arena = arena;
            this.mapping = mapping;
        }

        @Override
        public int version() {
            return frames.stamp().version();
        }

        @Override
        public boolean hasColdFiles() {
            return coldFiles != null;
        }

        @Override
        public Chunk getChunk() {
            expect(Format.COLD_FILE);
            return Objects.requireNonNull(coldFiles).apply(ColdName.readFrom(fields));
        }

        @Override
        public Region region() {
            return (Region) arena;
        }

        @Override
        public Source in(Region region) {
            return new Fields(region, null);
        }

        @Override
        public int getInt() {
            return holding(Integer.BYTES).getInt();
        }

        @Override
        public long getLong() {
            return holding(Long.BYTES).getLong();
        }

        @Override
        public String getString() {
            return new String(getArray(
                    Character.BYTES,
                    char[]::new,
                    (array, from, count) -> fields.asCharBuffer().get(array, from, count)));
        }

        @Override
        public byte[] getBytes() {
            return getArray(1, byte[]::new, (array, from, count) -> fields.get(fields.position(), array, from, count));
        }

        @Override
        public int[] getInts() {
            return getArray(
                    Integer.BYTES,
                    int[]::new,
                    (array, from, count) -> fields.asIntBuffer().get(array, from, count));
        }

        @Override
        public long[] getLongs() {
            return getArray(
                    Long.BYTES,
                    long[]::new,
                    (array, from, count) -> fields.asLongBuffer().get(array, from, count));
        }

        @Override
        public float[] getFloats() {
            return getArray(
                    Float.BYTES,
                    float[]::new,
                    (array, from, count) -> fields.asFloatBuffer().get(array, from, count));
        }

        @Override
        public boolean isAtParts() {
            if (!fields.hasRemaining()) {
                int kind = frames.next();
                isAtParts = kind == Format.PARTS && fields.remaining() == Parts.BYTES;
                require(isAtParts || kind == Format.FIELDS, "its parts are out of order");
            }
            return isAtParts;
        }

        @Override
        public <T> LazyList<T> getParts(int count, Function<Source, T> item) {
            if (count > 0 && isAtParts()) {
                isAtParts = false;
                Parts parts = Parts.readFrom(fields);
                require(parts.fit(count, length - frames.position()), "a list does not fit its place");
                if (mapping != null) {
                    return passOver(parts, count, item, mapping);
                }
                getLongs();
            }
            return LazyList.of(getList(count, () -> item.apply(this)));
        }

        /** Returns a list that reads its parts, and the table of where they end, from the mapping when they are used. */
        private <T> LazyList<T> passOver(Parts parts, int count, Function<Source, T> item, MemorySegment file) {
            long tableStart = frames.position();
            long start = tableStart + parts.tableBytes();
            frames.skip(parts.tableBytes() + parts.bytes());
            var table = new Lazy<>(() -> readBetween(tableStart, start, file, Source::getLongs));
            return new LazyList<>(count, parts.shift(), part -> {
                long[] ends = table.get();
                require(ends.length == parts.count(count), "a list has the wrong number of parts");
                long from = part == 0 ? 0 : ends[part - 1];
                require(from >= 0 && from < ends[part] && ends[part] <= parts.bytes(), "a part is out of place");
                int items = Math.min(1 << parts.shift(), count - (part << parts.shift()));
                return readBetween(
                        start + from,
                        start + ends[part],
                        file,
                        source -> source.getList(items, () -> item.apply(source)));
            });
        }

        private <T> T readBetween(long start, long end, MemorySegment file, Function<Source, T> content) {
            var reader = new SnapshotReader(frames.between(start, end, file), end, null, Mapping.NONE, null);
            T read = content.apply(reader.source(arena));
            reader.requireEnd();
            return read;
        }

        @Override
        public Rows getRows(int stride, int capacity) {
            expect(Format.ROWS);
            long bytes = startRows();
            SnapshotReader.this.require(
                    fields.getInt(0) == stride && fields.getInt(Integer.BYTES) == capacity,
                    "rows have the wrong shape");
            if (mapping != null) {
                long start = frames.position();
                frames.skip(bytes + Format.blocks(bytes) * Integer.BYTES);
                var guard = new BlockGuard(mapping, start, bytes, start + bytes, frames.name());
                return new Rows(mapping.asSlice(start, bytes), stride, capacity, guard);
            }
            var checksums = new IntList();
            try (Arena steps = Arena.ofConfined()) {
                MemorySegment arrived = steps.allocate(0);
                for (int shift = firstShift(bytes); shift > 0; shift -= STEP_SHIFT) {
                    arrived = readOn(arrived, steps.allocate((bytes >> shift) & -Format.BLOCK), checksums);
                }
                Rows rows = Rows.allocate(arena, stride, capacity);
                readOn(arrived, rows.memory().asSlice(0, bytes), checksums);
                compareChecksums(bytes, checksums);
                return rows;
            }
        }

        private MemorySegment readOn(MemorySegment arrived, MemorySegment larger, IntList checksums) {
            larger.copyFrom(arrived);
            readBlocks(arrived.byteSize(), larger.byteSize(), larger, checksums);
            return larger;
        }

        private <A> A getArray(int width, IntFunction<A> allocate, Elements<A> elements) {
            int size = getInt();
            SnapshotReader.this.require(size >= 0, "an array has a negative length");
            requireLeft((long) size * width - fields.remaining());
            int shift = firstShift((long) size * width);
            A array = allocate.apply(size >> shift);
            for (int from = 0; from < size; ) {
                if (from == size >> shift) {
                    shift -= STEP_SHIFT;
                    A larger = allocate.apply(size >> shift);
                    System.arraycopy(array, 0, larger, 0, from);
                    array = larger;
                }
                int count = Math.min((size >> shift) - from, holding(width).remaining() / width);
                elements.copy(array, from, count);
                fields.position(fields.position() + count * width);
                from += count;
            }
            return array;
        }

        /** Returns how far to shift a size right for the first memory that is taken for it. */
        private int firstShift(long bytes) {
            int shift = 0;
            while (length == UNKNOWN_LENGTH && bytes >> shift > FIRST_STEP_BYTES) {
                shift += STEP_SHIFT;
            }
            return shift;
        }

        private ByteBuffer holding(int bytes) {
            if (!fields.hasRemaining()) {
                expect(Format.FIELDS);
            }
            SnapshotReader.this.require(fields.remaining() >= bytes, "a frame ends inside a number");
            return fields;
        }
    }
}
