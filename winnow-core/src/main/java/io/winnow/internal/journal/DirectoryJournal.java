package io.winnow.internal.journal;

import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.persist.LockedDirectory;
import io.winnow.internal.persist.Log;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.persist.Stamp;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Staging;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * A directory's log and checkpoints. A checkpoint is a {@link Delta} of what has changed. It is whole only when that is
 * much: after a relayout, which moves every slot, or when the deltas have grown to slow down opening.
 */
public final class DirectoryJournal implements Journal {
    /** No checkpoint is worth its syncs for less of the log than this. */
    private static final long MIN_LOG_BYTES = 4 << 20;

    /** A log may grow to this, or to a share of a large checkpoint. Followers hold its vectors, and scan them. */
    private static final long USUAL_LOG_BYTES = 64 << 20;

    /** The log ends at one write for this many documents, and at one byte for this many of a large checkpoint. */
    private static final int LOG_DIVISOR = 16;

    /** The heap that the outlines of the log's batches may take until a delta is due. */
    private static final long USUAL_OUTLINE_BYTES = 16 << 20;

    /** A new generation is saved at once, to free files and to spare followers the relayout, unless it is this small. */
    private static final long MIN_INDEX_BYTES = 1 << 20;

    /** At rest, the log may keep one write for this many documents. Each open replays them, and links them again. */
    private static final int DOCUMENTS_PER_LOGGED_WRITE = 256;

    /** And no more than this, if a delta can take them. */
    private static final int MAX_LOGGED_WRITES = 256;

    /** At rest, deltas may keep one write for this many documents. Each open applies them. */
    private static final int DOCUMENTS_PER_WRITE_IN_DELTAS = 32;

    /** Each delta brings cold files of its own, and all are open at once while the index is read. */
    private static final int MAX_DELTAS = 64;

    /** How much has been done since the directory was opened. */
    private record Progress(long writes, long loggedBytes, long unloggedWork) {}

    /**
     * What the files hold without the log.
     *
     * @param stamp that of the last delta, or else of the whole checkpoint
     * @param bytes the size of the whole checkpoint
     */
    private record Saved(
            WeakReference<Generation> generation,
            Progress progress,
            Stamp stamp,
            long bytes,
            int deltas,
            long deltaBytes,
            long coldBytes) {}

    private final LockedDirectory directory;
    private final Log log;
    private final boolean isLogged;
    private final AtomicLong writes = new AtomicLong();
    private final AtomicLong loggedBytes = new AtomicLong();
    private final AtomicLong unloggedWork = new AtomicLong();
    private volatile Saved saved;
    private volatile Additions additions;
    private volatile boolean isOfEarlierFormat;
    private volatile boolean hasWritten;

    /** Takes over a directory whose checkpoint has been read, and whose logs have been replayed. */
    public DirectoryJournal(LockedDirectory directory, SavedIndex files, Replay replay, boolean isLogged) {
        this.directory = directory;
        this.isLogged = isLogged;
        this.isOfEarlierFormat = files.isOfEarlierFormat();
        this.saved = new Saved(
                new WeakReference<>(replay.first()),
                new Progress(0, 0, 0),
                files.lastStamp(),
                directory.files().checkpointBytes(),
                files.deltas(),
                files.deltaBytes(),
                files.coldBytes());
        this.additions = replay.additions();
        try (Snapshot state = replay.result()) {
            trackEdges(state);
        }
        writes.set(replay.writes());
        loggedBytes.set(files.loggedBytes());
        this.log = directory.resume(files);
    }

    @Override
    public void append(Changes changes) {
        if (isLogged) {
            List<MemorySegment> bytes = changes.bytes();
            log.append(bytes);
            loggedBytes.addAndGet(
                    bytes.stream().mapToLong(MemorySegment::byteSize).sum());
        }
        writes.addAndGet(changes.size());
        hasWritten = true;
    }

    @Override
    public void sync() {
        if (isLogged) {
            log.sync();
        }
    }

    @Override
    public void committed(Changes changes, Staging staging, Snapshot state) {
        additions.add(changes, staging, state);
    }

    @Override
    public void noteUnloggedWork() {
        unloggedWork.incrementAndGet();
        hasWritten = true;
    }

    @Override
    public boolean hasWritten() {
        return hasWritten;
    }

    @Override
    public boolean allowsRelayout() {
        return hasWritten || !isOfEarlierFormat;
    }

    @Override
    public boolean wantsCheckpoint(Snapshot state, boolean isAtRest) {
        if (isOfEarlierFormat) {
            // The relayout that moves the cold rows to their files comes first.
            return hasWritten && (isAtRest || !Upkeep.needsMigration(state));
        }
        Saved last = saved;
        long newWrites = writes.get() - last.progress().writes();
        long newBytes = loggedBytes.get() - last.progress().loggedBytes();
        boolean hasMoved = !last.generation().refersTo(state.generation());
        int documents = state.live().size();
        if (isAtRest) {
            int mostWrites = allowsDelta(state, true) ? MAX_LOGGED_WRITES : Integer.MAX_VALUE;
            return hasMoved
                    || unloggedWork.get() > last.progress().unloggedWork()
                    || newWrites > (isLogged ? Math.min(mostWrites, documents / DOCUMENTS_PER_LOGGED_WRITE) : 0)
                    || newBytes > Math.clamp(last.bytes() / 8, MIN_INDEX_BYTES, USUAL_LOG_BYTES)
                    || (hasWritten && last.deltas() > 0 && slowOpening(state));
        }
        if (!isLogged && last.coldBytes() == 0) {
            // There is no log to shorten, and no file that only the last checkpoint keeps.
            return false;
        }
        if (hasMoved && Math.max(last.bytes() + last.coldBytes() + newBytes, state.mappedBytes()) >= MIN_INDEX_BYTES) {
            return true;
        }
        return newBytes >= MIN_LOG_BYTES
                && (newWrites >= documents / LOG_DIVISOR
                        || newBytes >= Math.min(2 * last.bytes(), Math.max(USUAL_LOG_BYTES, last.bytes() / LOG_DIVISOR))
                        || additions.outlineBytes() >= USUAL_OUTLINE_BYTES);
    }

    /** Returns whether deltas with all the writes since the whole checkpoint are too slow to leave for each open. */
    private boolean slowOpening(Snapshot state) {
        return additions.writes() > state.live().size() / DOCUMENTS_PER_WRITE_IN_DELTAS;
    }

    private boolean allowsDelta(Snapshot state, boolean isAtRest) {
        Saved last = saved;
        return !isOfEarlierFormat
                && !Upkeep.needsMigration(state)
                && additions.leadTo(state)
                && last.deltas() < MAX_DELTAS
                && last.deltaBytes() + additions.outlineBytes() < last.bytes()
                && !(isAtRest && slowOpening(state));
    }

    @Override
    public Runnable beginCheckpoint(Snapshot state, boolean isAtRest) {
        SnapshotFormat.Frozen frozen = SnapshotFormat.Frozen.of(state);
        try {
            Stamp stamp = log.rotate();
            hasWritten = true;
            state.generation().region.heaps().forEach(ColdHeap::cut);
            var progress = new Progress(writes.get(), loggedBytes.get(), unloggedWork.get());
            Supplier<Saved> writer = allowsDelta(state, isAtRest)
                    ? beginDelta(state, stamp, progress)
                    : beginWhole(frozen, stamp, progress);
            return () -> {
                try (frozen) {
                    saved = writer.get();
                    isOfEarlierFormat = false;
                } catch (Throwable failure) {
                    // The file may count all the same, so no delta could say what it follows.
                    additions.abandon();
                    throw failure;
                }
            };
        } catch (Throwable failure) {
            additions.abandon();
            frozen.close();
            throw failure;
        }
    }

    private Supplier<Saved> beginDelta(Snapshot state, Stamp stamp, Progress progress) {
        Saved last = saved;
        Additions.Unsaved unsaved = additions.takeUnsaved();
        return () -> {
            long bytes = directory.delta(last.stamp(), stamp, sink -> Delta.write(sink, state, unsaved));
            return new Saved(
                    last.generation(),
                    progress,
                    stamp,
                    last.bytes(),
                    last.deltas() + 1,
                    last.deltaBytes() + bytes,
                    state.mappedBytes());
        };
    }

    private Supplier<Saved> beginWhole(SnapshotFormat.Frozen frozen, Stamp stamp, Progress progress) {
        Snapshot state = frozen.snapshot();
        additions = new Additions(state);
        return () -> {
            directory.checkpoint(stamp, frozen::writeTo);
            trackEdges(state);
            long bytes = directory.files().checkpointBytes();
            return new Saved(
                    new WeakReference<>(state.generation()), progress, stamp, bytes, 0, 0, state.mappedBytes());
        };
    }

    private static void trackEdges(Snapshot state) {
        state.fields().values().forEach(field -> field.layout().graph().trackChanges());
    }

    @Override
    public boolean isIn(Path other) {
        try {
            return Files.exists(other)
                    && Files.isSameFile(other, directory.files().directory());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void verify() {
        SavedIndex.verify(directory.files());
    }

    @Override
    public void close() {
        try (directory) {
            log.close();
        }
    }
}
