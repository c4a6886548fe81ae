package io.winnow.internal.persist;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A directory's write-ahead log, a chain of numbered files, for one thread at a time. When {@link #append} or {@link
 * #sync} fails, every batch since the last sync is taken back and the log can be used again.
 */
public final class Log implements AutoCloseable {
    private final Disk disk;
    private final IndexFiles files;
    private final DirectoryLock lock;
    private LogWriter current;

    Log(Disk disk, IndexFiles files, DirectoryLock lock, LogWriter current) {
        this.lock = lock;
        this.disk = disk;
        this.files = files;
        this.current = current;
    }

    public void append(List<MemorySegment> batch) {
        if (current.stamp().version() < Format.VERSION) {
            // A file's records are all of its own version.
            rotate();
        }
        try {
            requireOwnFiles();
            current.append(batch);
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** Makes the appended batches durable. */
    public void sync() {
        try {
            current.sync();
            requireOwnFiles();
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** A write to a file that is no longer in the directory would be acknowledged, and lost. */
    private void requireOwnFiles() throws IOException {
        if (!current.isStillInPlace()) {
            lock.lose();
        }
        lock.requireHeld();
    }

    /** Goes on in a new file, and returns the stamp for a checkpoint of all that came before it. */
    public Stamp rotate() {
        try {
            requireOwnFiles();
            // A failed seal that is still on the disk refers to the file that is about to be made again.
            current.clean();
            Stamp stamp = current.stamp().next();
            LogWriter.create(disk, files, stamp);
            LogWriter next = LogWriter.open(disk, files, stamp, DurableLength.EMPTY, DurableLength.HEADER_BYTES);
            LogWriter previous = current;
            try {
                previous.seal();
            } catch (IOException failure) {
                next.close();
                throw failure;
            }
            current = next;
            previous.close();
            return stamp;
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    /** Returns the bytes of batches in the current file. */
    public long bytes() {
        return current.bytes();
    }

    @Override
    public void close() {
        try {
            current.close();
        } catch (IOException failure) {
            throw failed(failure);
        }
    }

    private UncheckedIOException failed(IOException failure) {
        return Format.failed("write the log in " + files.directory(), failure);
    }
}
