package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import io.winnow.internal.memory.Chunk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A checkpoint and the deltas and logs after it, as they were at one moment. It takes no lock and writes nothing. It holds those
 * files open, so a writer may replace or delete them meanwhile. A cold file is safe once it is mapped.
 */
public final class SavedIndex implements AutoCloseable {
    private final IndexFiles files;
    private final InputFile checkpoint;
    private final List<InputFile> opened = new ArrayList<>();
    private final List<DeltaFile> deltas = new ArrayList<>();
    private final List<LogReader> logs = new ArrayList<>();
    private final List<ColdName> coldFiles = new ArrayList<>();
    private Stamp stamp = Stamp.STREAM;

    private SavedIndex(IndexFiles files) throws IOException {
        this.files = files;
        this.checkpoint = InputFile.open(files.checkpoint());
        opened.add(checkpoint);
    }

    /** Opens the files and verifies the logs. */
    public static SavedIndex open(IndexFiles files) {
        files.requireIndex();
        try {
            while (true) {
                var saved = new SavedIndex(files);
                boolean scanned = false;
                try {
                    scanned = saved.scan();
                    if (scanned) {
                        return saved;
                    }
                } finally {
                    if (!scanned) {
                        saved.close();
                    }
                }
            }
        } catch (IOException failure) {
            throw Format.failed("read the index in " + files.directory(), failure);
        }
    }

    /** Returns false if a newer checkpoint or delta has taken away a file before it could be opened. */
    private boolean scan() throws IOException {
        stamp = stampOf(checkpoint);
        try {
            while (DeltaFile.existsAfter(files, lastStamp())) {
                opened.add(InputFile.open(files.delta(lastStamp().log())));
                deltas.add(DeltaFile.of(opened.getLast(), lastStamp()));
            }
            return scanLogs();
        } catch (CorruptIndexException fault) {
            if (checkpointStamp(files).equals(stamp)) {
                throw fault;
            }
            return false;
        }
    }

    private boolean scanLogs() throws IOException {
        try {
            for (Stamp next = lastStamp(); logs.isEmpty() || logs.getLast().sealed(); next = next.next()) {
                opened.add(InputFile.open(files.log(next.log())));
                logs.add(LogReader.scan(opened.getLast(), next));
            }
            return true;
        } catch (CorruptIndexException fault) {
            if (DeltaFile.existsAfter(files, lastStamp())) {
                return false;
            }
            throw fault;
        }
    }

    /** Runs an action on the files, and again on newer ones if a writer took away one that it had yet to open. */
    public static <T> T use(IndexFiles files, Function<SavedIndex, T> action) {
        while (true) {
            try (SavedIndex saved = open(files)) {
                try {
                    return action.apply(saved);
                } catch (CorruptIndexException fault) {
                    if (checkpointStamp(files).equals(saved.stamp())) {
                        throw fault;
                    }
                }
            }
        }
    }

    static Stamp checkpointStamp(IndexFiles files) {
        try (InputFile latest = InputFile.open(files.checkpoint())) {
            return stampOf(latest);
        } catch (IOException failure) {
            throw Format.failed("read " + files.checkpoint(), failure);
        }
    }

    private static Stamp stampOf(InputFile checkpoint) throws IOException {
        return Stamp.read(checkpoint.streamFrom(0), Format.CHECKPOINT_MAGIC, checkpoint.name());
    }

    /**
     * Starts to read the checkpoint. What is mapped outlives this object.
     *
     * @param owner the writer's cold files, if this is the writer
     */
    public SnapshotReader checkpoint(Mapping mode, @Nullable ColdFiles owner) {
        try {
            return SnapshotReader.of(checkpoint, stamp(), mode, coldOpener(owner));
        } catch (IOException failure) {
            throw Format.failed("read " + checkpoint.name(), failure);
        }
    }

    private Function<ColdName, Chunk> coldOpener(@Nullable ColdFiles owner) {
        return name -> {
            coldFiles.add(name);
            return ColdFile.open(files, name, owner);
        };
    }

    /** Gives a changelog that has just the checkpoint each delta, and then each logged batch. */
    public void replay(ChangeListener changelog, @Nullable ColdFiles owner) {
        for (DeltaFile delta : deltas) {
            if (!changelog.applyDelta(delta.reader(coldOpener(owner)), false)) {
                throw Format.foreign(delta.file().name());
            }
        }
        // Only the end of the last log can have been taken back, and what came before it stands.
        logs.forEach(log -> log.replay(changelog));
    }

    public int deltas() {
        return deltas.size();
    }

    public long deltaBytes() {
        return deltas.stream()
                .mapToLong(delta -> IndexFiles.sizeOf(delta.file().path()))
                .sum();
    }

    /** Returns the bytes of the batches since the last delta, or else since the checkpoint. */
    public long loggedBytes() {
        return logs.stream().mapToLong(log -> log.batchesEnd() - log.start()).sum();
    }

    /** Returns whether the checkpoint can be mapped {@link Mapping#PRIVATE}. */
    public boolean allowsPrivateMapping() {
        return Files.isWritable(files.checkpoint());
    }

    /** Verifies every checksum of the files in a directory. */
    public static void verify(IndexFiles files) {
        use(files, saved -> {
            saved.verifyCheckpoint().forEach(name -> {
                ColdFile file = ColdFile.open(files, name, null);
                try {
                    file.verify(0, name.length());
                } finally {
                    file.release();
                }
            });
            return true;
        });
    }

    /** Verifies the checksums of the checkpoint and the deltas, and returns the cold files that they name. */
    List<ColdName> verifyCheckpoint() {
        List<ColdName> named = new ArrayList<>(checkpoint(Mapping.NONE, null).verify());
        deltas.forEach(delta -> named.addAll(delta.reader(coldOpener(null)).verify()));
        return named;
    }

    /** Returns the stamp of the last delta, or else of the checkpoint. It names the first log. */
    public Stamp lastStamp() {
        return deltas.isEmpty() ? stamp : deltas.getLast().stamp();
    }

    List<DeltaFile> deltaFiles() {
        return deltas;
    }

    /** Returns the checkpoint's stamp. */
    public Stamp stamp() {
        return stamp;
    }

    /** Returns the ids of the cold files that reading the checkpoint and the deltas has met. */
    List<Long> coldIds() {
        return coldFiles.stream().map(ColdName::id).toList();
    }

    /** Returns the bytes of those files. */
    public long coldBytes() {
        return coldFiles.stream().mapToLong(ColdName::length).sum();
    }

    public boolean isOfEarlierFormat() {
        return stamp.version() < Format.VERSION;
    }

    IndexFiles files() {
        return files;
    }

    InputFile checkpointFile() {
        return checkpoint;
    }

    List<LogReader> logs() {
        return logs;
    }

    @Override
    public void close() {
        for (InputFile file : opened) {
            try {
                file.close();
            } catch (IOException _) {
                // The file was only read, so nothing is lost.
            }
        }
    }
}
