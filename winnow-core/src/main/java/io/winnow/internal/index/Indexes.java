package io.winnow.internal.index;

import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.VectorIndex;
import io.winnow.internal.engine.Engine;
import io.winnow.internal.engine.MemoryBudget;
import io.winnow.internal.engine.Options;
import io.winnow.internal.engine.Threads;
import io.winnow.internal.journal.DirectoryJournal;
import io.winnow.internal.journal.Follower;
import io.winnow.internal.journal.Journal;
import io.winnow.internal.journal.Replay;
import io.winnow.internal.journal.SnapshotFormat;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.MappedFaults;
import io.winnow.internal.persist.Backup;
import io.winnow.internal.persist.Disk;
import io.winnow.internal.persist.IndexFiles;
import io.winnow.internal.persist.LocalDisk;
import io.winnow.internal.persist.LockedDirectory;
import io.winnow.internal.persist.Mapping;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.plan.Planner;
import io.winnow.internal.state.Estimates;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.write.Changes;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The ways to create or open an index; {@link VectorIndex} documents them. */
public final class Indexes {
    private Indexes() {}

    private static VectorIndex start(Snapshot state, Journal journal, Options options) {
        var engine = new Engine(state, journal, options);
        engine.start();
        // One that only reads finds the postings in the checkpoint.
        if (!journal.isReadOnly()) {
            state.text().invert(engine.workers());
        }
        return new WholeIndex(engine);
    }

    public static VectorIndex inMemory(IndexSettings settings, Options options) {
        return start(
                Snapshot.empty(settings, options.projection(), Allocator.inMemory(options.arenas())),
                Journal.NONE,
                options);
    }

    public static VectorIndex openOrCreate(
            Path directory, Supplier<IndexSettings> ifNew, Consumer<IndexSettings> ifExisting, Options options) {
        return openOrCreate(directory, new LocalDisk(), ifNew, ifExisting, options);
    }

    /** Takes the disk, so that tests can make it fail. */
    public static VectorIndex openOrCreate(
            Path directory,
            Disk disk,
            Supplier<IndexSettings> ifNew,
            Consumer<IndexSettings> ifExisting,
            Options options) {
        if (!existsIn(directory)) {
            // Bad settings must be refused before the directory is made.
            Objects.requireNonNull(ifNew.get());
        }
        return openLocked(LockedDirectory.lock(directory, disk), options, ifExisting, locked -> {
            if (!locked.files().holdIndex()) {
                try (Snapshot empty = Snapshot.empty(
                                ifNew.get(), options.projection(), Allocator.inMemory(options.arenas()));
                        SnapshotFormat.Frozen frozen = SnapshotFormat.Frozen.of(empty)) {
                    locked.replace(frozen::writeTo);
                }
            }
        });
    }

    public static boolean existsIn(Path directory) {
        return new IndexFiles(directory).holdIndex();
    }

    public static VectorIndex open(Path directory) {
        return openLocked(LockedDirectory.lockExisting(directory, new LocalDisk()), Options.DEFAULT, _ -> {}, _ -> {});
    }

    private static VectorIndex openLocked(
            LockedDirectory directory,
            Options options,
            Consumer<IndexSettings> verifier,
            Consumer<LockedDirectory> preparation) {
        try {
            preparation.accept(directory);
            return MappedFaults.translate(() -> recover(directory, options, verifier));
        } catch (Throwable failure) {
            directory.close();
            throw failure;
        }
    }

    private static VectorIndex recover(LockedDirectory directory, Options options, Consumer<IndexSettings> verifier) {
        Allocator allocator = Allocator.writing(options.arenas(), directory.coldFiles());
        try (SavedIndex saved = SavedIndex.open(directory.files())) {
            // The first format has its cold rows in the checkpoint, where they stay until they are migrated.
            Mapping mode = saved.isOfEarlierFormat() ? Mapping.PRIVATE : Mapping.NONE;
            Snapshot checkpoint = SnapshotFormat.read(saved, mode, directory.coldFiles(), allocator);
            try (var threads = new Threads();
                    var replay =
                            new Replay(checkpoint, new MemoryBudget(Long.MAX_VALUE, allocator), threads.workers())) {
                verifier.accept(checkpoint.settings());
                saved.replay(replay, directory.coldFiles());
                var journal = new DirectoryJournal(directory, saved, replay, options.isLogged());
                return start(replay.result(), journal, options);
            }
        }
    }

    public static VectorIndex openReadOnly(Path directory) {
        var follower = new Follower(new IndexFiles(directory.toAbsolutePath()), Allocator.following(Allocator.SYSTEM));
        try (var threads = new Threads()) {
            return start(MappedFaults.translate(() -> follower.load(threads.workers())), follower, Options.DEFAULT);
        }
    }

    public static VectorIndex load(Path directory, Consumer<IndexSettings> verifier, Options options) {
        Snapshot state = SavedIndex.use(
                new IndexFiles(directory),
                saved -> MappedFaults.translate(() -> {
                    Snapshot checkpoint =
                            SnapshotFormat.read(saved, Mapping.NONE, null, Allocator.inMemory(options.arenas()));
                    try (var threads = new Threads();
                            var replay = new Replay(checkpoint, Changes.Space.MEMORY, threads.workers())) {
                        verifier.accept(checkpoint.settings());
                        saved.replay(replay, null);
                        return replay.result();
                    }
                }));
        return start(state, Journal.NONE, options);
    }

    public static VectorIndex load(InputStream in, Consumer<IndexSettings> verifier, Options options) {
        try (Snapshot state = SnapshotFormat.read(in, Allocator.inMemory(options.arenas()))) {
            verifier.accept(state.settings());
            return start(state.retain(), Journal.NONE, options);
        }
    }

    public static long backUp(Path directory, Path backup) {
        return Backup.run(directory, backup, new LocalDisk());
    }

    public static void verify(Path directory) {
        MappedFaults.translate(() -> {
            SavedIndex.verify(new IndexFiles(directory));
            return true;
        });
    }

    public static Stats.Memory estimateMemory(IndexSettings settings, int vectors, boolean isInDirectory) {
        long slots = vectors == 0 ? 0 : (long) vectors + RelayoutPlan.spareAfterLoad(vectors, isInDirectory);
        return Estimates.memory(settings, vectors, slots, isInDirectory);
    }

    public static long estimateSearchMemory(IndexSettings settings, int vectors, int window) {
        return Planner.estimateBytes(settings, vectors, window);
    }
}
