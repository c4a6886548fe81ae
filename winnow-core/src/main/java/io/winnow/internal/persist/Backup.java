package io.winnow.internal.persist;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.MappedFaults;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Copies a directory's files, as they were at one moment, beside its writer. Cold files never change, so only new ones
 * are copied. Each file is renamed into place, in an order that leaves an earlier backup whole until the new one is.
 */
public final class Backup {
    private final IndexFiles target;
    private final LockedDirectory locked;
    private final Disk disk;
    private long copied;

    private interface Content {
        void writeTo(Disk.Output file) throws IOException;
    }

    private Backup(LockedDirectory locked, Disk disk) {
        this.target = locked.files();
        this.locked = locked;
        this.disk = disk;
    }

    /** Returns how many bytes were copied. */
    public static long run(Path directory, Path backup, Disk disk) {
        var source = new IndexFiles(directory.toAbsolutePath());
        source.requireIndex();
        try {
            if (Files.exists(backup) && Files.isSameFile(directory, backup)) {
                throw new IllegalArgumentException("an index cannot be its own backup: " + directory);
            }
        } catch (IOException failure) {
            throw Format.failed("read " + backup, failure);
        }
        try (LockedDirectory locked = LockedDirectory.lock(backup, disk)) {
            var run = new Backup(locked, disk);
            return SavedIndex.use(source, saved -> MappedFaults.translate(() -> run.copy(saved)));
        }
    }

    private long copy(SavedIndex saved) {
        boolean hasCheckpoint = Files.exists(target.checkpoint());
        if (hasCheckpoint
                && SavedIndex.checkpointStamp(target).index() != saved.stamp().index()) {
            throw Format.refused(target.directory() + " holds another index, and not a backup of this one");
        }
        try {
            List<ColdName> named = saved.verifyCheckpoint();
            copyColdFiles(saved.files(), named);
            // From the last, so that no log is sealed before the next is there.
            for (LogReader log : saved.logs().reversed()) {
                install(target.log(log.stamp().log()), file -> copyLog(log, file));
            }
            // Likewise, so that the one rename which leads to the new files is the last.
            for (DeltaFile delta : saved.deltaFiles().reversed()) {
                copyIfDifferent(delta.file(), target.delta(delta.from().log()));
            }
            copyIfDifferent(saved.checkpointFile(), target.checkpoint());
            locked.deleteAllBut(saved, named.stream().map(ColdName::id).toList());
            return copied;
        } catch (IOException failure) {
            throw Format.failed("write a backup to " + target.directory(), failure);
        }
    }

    /** The stamps alone would not do, since somebody may have opened the backup and written to it. */
    private void copyIfDifferent(InputFile source, Path copy) throws IOException {
        if (Files.notExists(copy) || !hasSameBytes(source, copy)) {
            install(copy, file -> transfer(source, 0, source.length(), file));
        }
    }

    /** The source's name may be gone by now, so it is read through the file that is open. */
    private static boolean hasSameBytes(InputFile source, Path copy) throws IOException {
        try (InputFile other = InputFile.open(copy)) {
            InputStream own = source.streamFrom(0);
            InputStream others = other.streamFrom(0);
            boolean isSame = source.length() == other.length();
            for (long left = source.length(); isSame && left > 0; left -= Format.MAX_PAYLOAD) {
                isSame = Arrays.equals(own.readNBytes(Format.MAX_PAYLOAD), others.readNBytes(Format.MAX_PAYLOAD));
            }
            return isSame;
        }
    }

    /** All are mapped first, since the writer may delete any of them while the others are copied. */
    private void copyColdFiles(IndexFiles source, List<ColdName> named) throws IOException {
        List<ColdFile> missing = new ArrayList<>();
        try {
            named.stream()
                    .filter(name -> Files.notExists(target.cold(name.id())))
                    .forEach(name -> missing.add(ColdFile.open(source, name, null)));
            for (ColdFile cold : missing) {
                cold.verify(0, cold.length());
                install(target.cold(cold.name().id()), file -> {
                    MemorySegment memory = cold.memory();
                    for (long from = 0; from < memory.byteSize(); from += Format.MAX_PAYLOAD) {
                        long length = Math.min(Format.MAX_PAYLOAD, memory.byteSize() - from);
                        write(file, from, memory.asSlice(from, length).toArray(JAVA_BYTE));
                    }
                });
            }
        } finally {
            missing.forEach(Chunk::release);
        }
    }

    /** The header is made anew, since the writer's header may by now vouch for more than is copied. */
    private void copyLog(LogReader log, Disk.Output file) throws IOException {
        write(file, 0, DurableLength.header(log.stamp()));
        transfer(log.file(), DurableLength.HEADER_BYTES, log.end(), file);
        DurableLength.EMPTY.advance(
                file, log.stamp(), Math.min(log.durableLength().durable(), log.end()));
    }

    private void transfer(InputFile source, long start, long end, Disk.Output file) throws IOException {
        InputStream in = source.streamFrom(start);
        for (long from = start; from < end; from += Format.MAX_PAYLOAD) {
            write(file, from, in.readNBytes((int) Math.min(Format.MAX_PAYLOAD, end - from)));
        }
    }

    private void write(Disk.Output file, long position, byte[] bytes) throws IOException {
        file.write(position, bytes, 0, bytes.length);
        copied += bytes.length;
    }

    private void install(Path path, Content content) throws IOException {
        try (Disk.Output file = disk.open(target.draft())) {
            file.truncate(0);
            content.writeTo(file);
            file.sync();
        }
        disk.rename(target.draft(), path);
        disk.syncDirectory(target.directory());
    }
}
