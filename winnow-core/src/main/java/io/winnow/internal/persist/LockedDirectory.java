package io.winnow.internal.persist;

import io.winnow.internal.serial.Sink;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * The sole right to change a directory. Renaming a checkpoint or a delta into place is the one step that changes which files
 * count: the log and the cold files that it names are durable before, and those that it replaces are deleted after.
 */
public final class LockedDirectory implements AutoCloseable {
    /** A file system may make the log's sync wait for a draft's, so a draft is synced in pieces of this size. */
    private static final int MAX_UNSYNCED_BYTES = 8 << 20;

    private final IndexFiles files;
    private final Disk disk;
    private final DirectoryLock lock;
    private final ColdFiles coldFiles;

    private LockedDirectory(IndexFiles files, Disk disk, DirectoryLock lock) {
        this.files = files;
        this.disk = disk;
        this.lock = lock;
        this.coldFiles = new ColdFiles(files, disk, lock);
    }

    /** Locks a directory that is new, empty or holds an index. Any other is left untouched. */
    public static LockedDirectory lock(Path directory, Disk disk) {
        // Absolute, as a relative path would follow a host program that changes its working directory.
        var files = new IndexFiles(directory.toAbsolutePath());
        try {
            createDurably(files.directory(), disk);
            files.requireNothingForeign();
            return new LockedDirectory(files, disk, DirectoryLock.acquire(files));
        } catch (IOException failure) {
            throw Format.failed("open " + directory + " for writing", failure);
        }
    }

    /** Locks a directory that holds an index. */
    public static LockedDirectory lockExisting(Path directory, Disk disk) {
        new IndexFiles(directory).requireIndex();
        return lock(directory, disk);
    }

    private static void createDurably(Path directory, Disk disk) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent, disk);
            disk.createDirectory(directory);
            disk.syncDirectory(parent);
        }
    }

    public IndexFiles files() {
        return files;
    }

    public ColdFiles coldFiles() {
        return coldFiles;
    }

    /** Writes an index with an empty log, atomically in place of any that is there. */
    public void replace(Consumer<Sink> content) {
        try (ColdFiles.Manifest manifest = coldFiles.new Manifest()) {
            boolean first = !files.holdIndex();
            if (first) {
                syncParent();
            }
            long lastNumber = Stream.concat(files.logNumbers().stream(), files.deltaNumbers().stream())
                    .reduce(0L, Math::max);
            var stamp = new Stamp(ThreadLocalRandom.current().nextLong(), first ? 1 : lastNumber + 1);
            try {
                writeDraft(stamp, manifest, content);
                LogWriter.create(disk, files, stamp);
            } catch (Throwable failure) {
                deleteLogs(number -> number == stamp.log());
                if (Files.notExists(files.log(stamp.log()))) {
                    deleteDraft(failure);
                }
                throw failure;
            }
            publishDraft(stamp, manifest);
        } catch (IOException failure) {
            throw Format.failed("write the index to " + files.directory(), failure);
        }
    }

    /** Writes the checkpoint that a log follows. One thread at a time may, beside the log's. */
    public void checkpoint(Stamp stamp, Consumer<Sink> content) {
        install(stamp, content, manifest -> publishDraft(stamp, manifest));
    }

    /** Likewise writes what has changed since the checkpoint or delta with an earlier stamp, and returns its size. */
    public long delta(Stamp from, Stamp stamp, Consumer<Sink> content) {
        Consumer<Sink> start = sink -> sink.putLong(from.log());
        install(stamp, start.andThen(content), manifest -> renameDraft(files.delta(from.log()), stamp, manifest));
        return IndexFiles.sizeOf(files.delta(from.log()));
    }

    private interface Publisher {
        void publish(ColdFiles.Manifest manifest) throws IOException;
    }

    private void install(Stamp stamp, Consumer<Sink> content, Publisher publisher) {
        try (ColdFiles.Manifest manifest = coldFiles.new Manifest()) {
            lock.requireHeld();
            try {
                writeDraft(stamp, manifest, content);
                publisher.publish(manifest);
            } catch (Throwable failure) {
                deleteDraft(failure);
                throw failure;
            }
        } catch (IOException failure) {
            throw Format.failed("write a checkpoint to " + files.directory(), failure);
        }
    }

    /** Clears away what a crash left, and opens the last log to append to it. The checkpoint has been read. */
    public Log resume(SavedIndex saved) {
        LogReader last = saved.logs().getLast();
        DurableLength durableLength = last.durableLength();
        try {
            // A killed writer may have renamed the checkpoint without making that durable.
            disk.syncDirectory(files.directory());
            disk.delete(files.draft());
            deleteAllBut(saved, saved.coldIds());
            for (LogReader log : saved.logs()) {
                try (LogWriter writer = LogWriter.open(disk, files, log.stamp(), log.durableLength(), log.end())) {
                    durableLength = writer.recover();
                }
            }
            return new Log(disk, files, lock, LogWriter.open(disk, files, last.stamp(), durableLength, last.end()));
        } catch (IOException failure) {
            throw Format.failed("open " + files.directory() + " for writing", failure);
        }
    }

    /** Deletes the logs and deltas that a saved index does not have, and the cold files that are not among these. */
    void deleteAllBut(SavedIndex saved, List<Long> coldIds) {
        coldFiles.deleteAllBut(coldIds);
        long last = saved.logs().getLast().stamp().log();
        deleteLogs(number -> number < saved.lastStamp().log() || number > last);
        deleteDeltasBut(
                saved.deltaFiles().stream().map(delta -> delta.from().log()).toList());
    }

    /** Whoever made the empty directory may not have made it durable. */
    private void syncParent() throws IOException {
        Path parent = files.directory().getParent();
        if (parent != null && Files.isReadable(parent)) {
            disk.syncDirectory(parent);
        }
    }

    private void writeDraft(Stamp stamp, ColdFiles.Manifest manifest, Consumer<Sink> content) throws IOException {
        try (Disk.Output draft = disk.open(files.draft())) {
            draft.truncate(0);
            SnapshotWriter.write(draftStream(draft), stamp, manifest, content);
            draft.sync();
        }
        // For the names of the cold files, and because a first log without a draft would look like a damaged index.
        disk.syncDirectory(files.directory());
    }

    /** Returns a stream into an empty file that syncs now and then, and leaves holes for the zeros of spare slots. */
    private static OutputStream draftStream(Disk.Output file) {
        return new OutputStream() {
            private final byte[] zeros = new byte[Format.MAX_PAYLOAD];
            private long position;
            private long unsynced;

            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                if (length != zeros.length || !Arrays.equals(bytes, from, from + length, zeros, 0, length)) {
                    file.write(position, bytes, from, length);
                    unsynced += length;
                }
                position += length;
                if (unsynced >= MAX_UNSYNCED_BYTES) {
                    unsynced = 0;
                    file.sync();
                }
            }
        };
    }

    private void publishDraft(Stamp stamp, ColdFiles.Manifest manifest) throws IOException {
        List<Long> named = renameDraft(files.checkpoint(), stamp, manifest);
        deleteDeltasBut(List.of());
        coldFiles.deleteAllBut(named);
    }

    /** Returns the ids of the cold files that the draft names. */
    private List<Long> renameDraft(Path name, Stamp stamp, ColdFiles.Manifest manifest) throws IOException {
        lock.requireHeld();
        List<Long> named = manifest.commit();
        disk.rename(files.draft(), name);
        disk.syncDirectory(files.directory());
        deleteLogs(number -> number < stamp.log());
        return named;
    }

    private void deleteDeltasBut(List<Long> kept) {
        try {
            for (long number : files.deltaNumbers()) {
                if (!kept.contains(number)) {
                    disk.delete(files.delta(number));
                }
            }
        } catch (IOException _) {
            // Nothing refers to them, and the next checkpoint or open tries again.
        }
    }

    /** Gives back the room of a failed draft, which may be what filled the disk. */
    private void deleteDraft(Throwable failure) {
        try {
            lock.requireHeld();
            // The deletion of a first log must be durable before the draft's.
            disk.syncDirectory(files.directory());
            disk.delete(files.draft());
        } catch (IOException again) {
            failure.addSuppressed(again);
        }
    }

    private void deleteLogs(LongPredicate unused) {
        try {
            for (long number : files.logNumbers()) {
                if (unused.test(number)) {
                    disk.delete(files.log(number));
                }
            }
        } catch (IOException _) {
            // Nothing refers to them, and the next checkpoint or open tries again.
        }
    }

    @Override
    public void close() {
        coldFiles.close();
        try {
            lock.close();
        } catch (IOException failure) {
            throw Format.failed("unlock " + files.directory(), failure);
        }
    }
}
