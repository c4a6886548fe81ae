package io.winnow.internal.persist;

import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/** Appends batches to one log. A failure takes back all that was appended since the last sync. */
final class LogWriter implements Closeable {
    private final Path path;
    private final String identity;
    private final Disk.Output file;
    private final Stamp stamp;
    private FrameWriter frames;
    private DurableLength durableLength;
    private long synced;

    /** Whether the file may still hold bytes of a failed write. Nothing is appended until they are gone. */
    private boolean hasFailedBytes;

    private LogWriter(Disk disk, Path path, Stamp stamp, DurableLength durableLength, long end) throws IOException {
        this.path = path;
        this.identity = DirectoryLock.identityOf(path);
        this.file = disk.open(path);
        this.stamp = stamp;
        this.durableLength = durableLength;
        this.synced = end;
        this.frames = new FrameWriter(file.streamFrom(end), stamp, end);
    }

    /** Makes an empty log, durable with its name, in place of any left by an earlier attempt. */
    static void create(Disk disk, IndexFiles files, Stamp stamp) throws IOException {
        Path path = files.log(stamp.log());
        disk.delete(path);
        try (Disk.Output file = disk.open(path)) {
            file.write(0, DurableLength.header(stamp), 0, DurableLength.HEADER_BYTES);
            file.sync();
        }
        disk.syncDirectory(files.directory());
    }

    /** Opens a log whose whole batches reach to {@code end}. */
    static LogWriter open(Disk disk, IndexFiles files, Stamp stamp, DurableLength durableLength, long end)
            throws IOException {
        return new LogWriter(disk, files.log(stamp.log()), stamp, durableLength, end);
    }

    /** Cuts off a torn end. What a killed writer never synced is about to be built on, so it is made durable. */
    DurableLength recover() throws IOException {
        hasFailedBytes = true;
        clean();
        mark();
        return durableLength;
    }

    void append(List<MemorySegment> batch) throws IOException {
        orRollBack(() -> {
            ByteBuffer payload = frames.payload();
            for (MemorySegment part : batch) {
                for (long from = 0; from < part.byteSize(); ) {
                    if (!payload.hasRemaining()) {
                        frames.emit(Format.BATCH_PART);
                    }
                    int count = (int) Math.min(payload.remaining(), part.byteSize() - from);
                    int offset = payload.arrayOffset() + payload.position();
                    MemorySegment.copy(part, ValueLayout.JAVA_BYTE, from, payload.array(), offset, count);
                    payload.position(payload.position() + count);
                    from += count;
                }
            }
            frames.emit(Format.BATCH_END);
        });
    }

    void sync() throws IOException {
        orRollBack(file::sync);
        synced = frames.position();
        mark();
    }

    /** Ends the log with a frame that says the next one exists, so that its loss would be noticed. */
    void seal() throws IOException {
        orRollBack(() -> frames.emit(Format.NEXT_LOG));
        sync();
        try {
            file.sync();
        } catch (IOException _) {
            // Only the mark was still to be synced, and it is no more than a lower bound.
        }
    }

    /** Removes what a failed write left, if that could not be done at the time. */
    void clean() throws IOException {
        if (hasFailedBytes) {
            file.truncate(synced);
            file.sync();
            hasFailedBytes = false;
        }
    }

    /** Returns whether the log's name still stands for this file, with all that was synced. */
    boolean isStillInPlace() throws IOException {
        try {
            BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
            return String.valueOf(file.fileKey()).equals(identity) && file.size() >= synced;
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    Stamp stamp() {
        return stamp;
    }

    /** Returns the bytes of synced batches. */
    long bytes() {
        return synced - DurableLength.HEADER_BYTES;
    }

    private void mark() {
        try {
            if (durableLength.durable() < synced) {
                durableLength = durableLength.advance(file, stamp, synced);
            }
        } catch (IOException _) {
            // The batches are durable, so the write has succeeded. The other slot still holds a lower bound.
        }
    }

    private void orRollBack(Step step) throws IOException {
        try {
            clean();
            step.run();
        } catch (Throwable failure) {
            hasFailedBytes = true;
            frames = new FrameWriter(file.streamFrom(synced), stamp, synced);
            try {
                clean();
            } catch (IOException again) {
                failure.addSuppressed(again);
            }
            throw failure;
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            clean();
        }
    }

    private interface Step {
        void run() throws IOException;
    }
}
