package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How far a follower has read a directory's deltas and logs. It holds no file open. */
public final class LogTail {
    private final IndexFiles files;
    private final Stamp checkpoint;

    /** The stamp of the last delta that it has read, or else the checkpoint's. */
    private Stamp delta;

    private Stamp log;
    private long position;

    /** The checksum before the position. If it changes, the writer has taken back a batch that was read unsynced. */
    private byte[] lastBytes = {};

    /** Starts after all that a saved index replays. */
    public LogTail(SavedIndex saved) {
        this.files = saved.files();
        this.checkpoint = saved.stamp();
        this.delta = saved.lastStamp();
        LogReader last = saved.logs().reversed().stream()
                .filter(each -> each.batchesEnd() > DurableLength.HEADER_BYTES)
                .findFirst()
                .orElse(saved.logs().getFirst());
        this.log = last.stamp();
        try {
            moveTo(last.file(), last.batchesEnd());
        } catch (IOException failure) {
            throw Format.failed("read " + last.file().name(), failure);
        }
    }

    private void moveTo(InputFile file, long end) throws IOException {
        position = end;
        lastBytes = bytesBefore(file);
    }

    private byte[] bytesBefore(InputFile file) throws IOException {
        return position == DurableLength.HEADER_BYTES
                ? new byte[0]
                : file.streamFrom(position - Integer.BYTES).readNBytes(Integer.BYTES);
    }

    /**
     * Gives a changelog the deltas and the batches that have come since the last call. Returns false if the follower
     * must start afresh from the checkpoint, as it must after a failure too.
     */
    public boolean follow(ChangeListener changelog) {
        try {
            do {
                if (hasNewCheckpoint() || !followDeltas(changelog) || !followLogs(changelog)) {
                    return false;
                }
            } while (hasNewDelta());
            return !hasNewCheckpoint();
        } catch (CorruptIndexException fault) {
            if (hasNewCheckpoint()) {
                return false;
            }
            throw fault;
        } catch (IOException failure) {
            throw Format.failed("read the log in " + files.directory(), failure);
        }
    }

    private boolean followDeltas(ChangeListener changelog) throws IOException {
        while (hasNewDelta()) {
            try (InputFile file = InputFile.open(files.delta(delta.log()))) {
                DeltaFile next = DeltaFile.of(file, delta);
                boolean isPassed = log.log() >= next.stamp().log();
                if (!changelog.applyDelta(next.reader(name -> ColdFile.open(files, name, null)), isPassed)) {
                    return false;
                }
                delta = next.stamp();
                if (!isPassed) {
                    log = delta;
                    moveTo(file, DurableLength.HEADER_BYTES);
                }
            }
        }
        return true;
    }

    /** Goes as far as the logs are there. A new delta may have taken the place of the rest. */
    private boolean followLogs(ChangeListener changelog) throws IOException {
        for (InputFile opened; (opened = openLog()) != null; ) {
            try (InputFile file = opened) {
                if (!Arrays.equals(bytesBefore(file), lastBytes)) {
                    return false;
                }
                LogReader news = LogReader.scan(file, log, position);
                moveTo(file, news.batchesEnd());
                if (!news.replay(changelog)) {
                    return false;
                }
                // A writer that cannot sync a seal takes it back, so a seal counts once the next log is in use.
                if (!news.sealed() || !isNextLogInUse()) {
                    return true;
                }
                log = log.next();
                moveTo(file, DurableLength.HEADER_BYTES);
            }
        }
        return true;
    }

    private boolean isNextLogInUse() {
        return IndexFiles.sizeOf(files.log(log.log() + 1)) > DurableLength.HEADER_BYTES;
    }

    private @Nullable InputFile openLog() throws IOException {
        try {
            return InputFile.open(files.log(log.log()));
        } catch (CorruptIndexException missing) {
            if (hasNewDelta()) {
                return null;
            }
            throw missing;
        }
    }

    private boolean hasNewDelta() {
        return DeltaFile.existsAfter(files, delta);
    }

    private boolean hasNewCheckpoint() {
        return !SavedIndex.checkpointStamp(files).equals(checkpoint);
    }
}
