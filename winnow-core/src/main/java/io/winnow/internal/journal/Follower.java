package io.winnow.internal.journal;

import io.winnow.Workers;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.MappedFaults;
import io.winnow.internal.persist.IndexFiles;
import io.winnow.internal.persist.LogTail;
import io.winnow.internal.persist.Mapping;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.persist.UninterruptedThread;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.write.Changes;
import org.jspecify.annotations.Nullable;

/**
 * Follows a directory that another may be writing. It maps the checkpoint and the cold files, and applies the deltas and
 * the log in pages of its own. When the writer has made a whole checkpoint, it maps that instead.
 */
public final class Follower implements Journal {
    private final IndexFiles files;
    private final Allocator allocator;

    /** How far it has read, and what that has added to the checkpoint. */
    private record Position(LogTail tail, Additions additions) {}

    /** Null when the next refresh must start from the checkpoint. */
    private @Nullable Position position;

    public Follower(IndexFiles files, Allocator allocator) {
        this.files = files;
        this.allocator = allocator;
    }

    /** Returns the directory's latest state, which the caller holds. */
    public Snapshot load(Workers workers) {
        return SavedIndex.use(files, saved -> {
            var tail = new LogTail(saved);
            // One thread then maps all the cold files, of which there may be thousands.
            Snapshot checkpoint = UninterruptedThread.call(
                    () -> MappedFaults.translate(() -> SnapshotFormat.read(saved, mappingFor(saved), null, allocator)));
            try (var replay = new Replay(checkpoint, Changes.Space.MEMORY, workers)) {
                saved.replay(replay, null);
                position = new Position(tail, replay.additions());
                return replay.result();
            }
        });
    }

    /** A checkpoint of the first format may exceed the memory, and the system refuses so large a private mapping. */
    private static Mapping mappingFor(SavedIndex saved) {
        boolean hasChanges = saved.loggedBytes() > 0 || saved.deltas() > 0;
        if (saved.allowsPrivateMapping() && (hasChanges || !saved.isOfEarlierFormat())) {
            return Mapping.PRIVATE;
        }
        return hasChanges ? Mapping.NONE : Mapping.READ_ONLY;
    }

    @Override
    public @Nullable Snapshot follow(Snapshot state, Workers workers) {
        Position known = position;
        position = null;
        if (known != null) {
            try (var replay = new Replay(state.retain(), known.additions(), Changes.Space.MEMORY, workers)) {
                if (known.tail().follow(replay)) {
                    Snapshot next = replay.hasAdvanced() ? replay.result() : null;
                    position = known;
                    return next;
                }
            }
        }
        return requireSameIndex(state, load(workers));
    }

    private Snapshot requireSameIndex(Snapshot old, Snapshot loaded) {
        if (!loaded.settings().equals(old.settings())) {
            position = null;
            loaded.close();
            throw new IllegalStateException(
                    files.directory() + " now holds an index with other settings; open it again");
        }
        return loaded;
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public void verify() {
        SavedIndex.verify(files);
    }
}
