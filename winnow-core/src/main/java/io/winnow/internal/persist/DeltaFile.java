package io.winnow.internal.persist;

import io.winnow.internal.memory.Chunk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.function.Function;

/**
 * A delta that is open to read. It is named for the first log that it replaces, so the next one is found by its stamp.
 *
 * @param from the stamp of the checkpoint or the delta before it
 */
record DeltaFile(InputFile file, Stamp from, Stamp stamp) {
    static boolean existsAfter(IndexFiles files, Stamp from) {
        return from.version() >= 2 && Files.exists(files.delta(from.log()));
    }

    /** Reads the header of a file, which stays the caller's to close. */
    static DeltaFile of(InputFile file, Stamp from) throws IOException {
        Stamp stamp = Stamp.read(file.streamFrom(0), Format.CHECKPOINT_MAGIC, file.name());
        if (stamp.index() != from.index() || stamp.log() <= from.log() || stamp.version() < from.version()) {
            throw Format.foreign(file.name());
        }
        return new DeltaFile(file, from, stamp);
    }

    SnapshotReader reader(Function<ColdName, Chunk> coldFiles) {
        try {
            SnapshotReader reader = SnapshotReader.of(file, stamp, Mapping.NONE, coldFiles);
            if (reader.firstLong() != from.log()) {
                throw Format.foreign(file.name());
            }
            return reader;
        } catch (IOException failure) {
            throw Format.failed("read " + file.name(), failure);
        }
    }
}
