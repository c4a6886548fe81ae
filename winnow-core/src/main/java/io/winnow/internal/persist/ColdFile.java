package io.winnow.internal.persist;

import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.MappedFaults;
import io.winnow.internal.memory.Rows;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A chunk in a mapped file. Records are appended with ordinary writes, so that a full disk is an exception, and are
 * read through the mapping. The log holds them too until a checkpoint makes the file durable.
 *
 * <p>Past the records lies the <em>seal</em>, a copy of the file's id. Every read looks at it first: a file that was
 * cut short reads as zeros up to the end of its last page, without a fault.
 */
final class ColdFile extends Chunk {
    private final Arena arena;
    private final long id;
    private final Path path;
    private final @Nullable ColdFiles owner;
    private volatile long length;
    private volatile long seal;

    /** What verifies the records, once their checksums are in the file. */
    private volatile @Nullable BlockGuard guard;

    /** Whether it was opened and has not been read yet. Threads may race on this. */
    private boolean isUnread;

    /** What writes the file, until it is durable. */
    private @Nullable ColdFileWriter writer;

    private ColdFile(MemorySegment memory, Arena arena, ColdName name, Path path, @Nullable ColdFiles owner) {
        super(memory);
        this.arena = arena;
        this.id = name.id();
        this.path = path;
        this.owner = owner;
        this.length = name.length();
        this.seal = name.seal();
    }

    @SuppressWarnings("MustBeClosedChecker") // free() closes it.
    private static ColdFile map(Path path, ColdName name, long bytes, @Nullable ColdFiles owner) {
        Arena arena = Arena.ofShared();
        try {
            return new ColdFile(InputFile.map(path, bytes, Mapping.READ_ONLY, arena), arena, name, path, owner);
        } catch (Throwable failure) {
            arena.close();
            throw failure;
        }
    }

    /** Maps a file that a checkpoint names. */
    static ColdFile open(IndexFiles files, ColdName name, @Nullable ColdFiles owner) {
        ColdFile file = map(files.cold(name.id()), name, name.fileBytes(), owner);
        file.guard = file.newGuard();
        file.isUnread = true;
        return file;
    }

    /** Makes a file, which takes no room on the disk until it is written. */
    static ColdFile create(Disk disk, Path path, long id, long capacity, ColdFiles owner) throws IOException {
        var writer = new ColdFileWriter(disk, path, id, capacity);
        try {
            long bytes = writer.start();
            ColdFile file = map(path, writer.name(), bytes, owner);
            file.writer = writer;
            return file;
        } catch (Throwable failure) {
            writer.close();
            throw failure;
        }
    }

    private BlockGuard newGuard() {
        return new BlockGuard(memory(), 0, length, name().checksumsStart(), path.toString());
    }

    ColdName name() {
        return new ColdName(id, length, seal);
    }

    @Nullable
    ColdFiles owner() {
        return owner;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public synchronized long append(byte[] bytes) {
        if (writer == null || !writer.hasRoomFor(bytes.length)) {
            return FULL;
        }
        requireSeal();
        try {
            seal = writer.moveSealPast(bytes.length);
            writer.append(bytes);
        } catch (IOException failure) {
            throw Format.failed("write " + path, failure);
        }
        length = writer.name().length();
        return length - bytes.length;
    }

    @Override
    public synchronized void takeBack(long kept) {
        if (writer != null && kept < length) {
            writer.takeBack(kept, memory());
            length = kept;
        }
    }

    @Override
    public synchronized void finish() {
        if (writer != null) {
            writer.close();
        }
    }

    /** Completes the file and syncs it, unless that has been done. One thread at a time may. */
    void makeDurable() throws IOException {
        ColdFileWriter unsynced;
        synchronized (this) {
            // The generation that was filling it may have been replaced before it was full.
            finish();
            unsynced = writer;
        }
        if (unsynced != null) {
            requireSeal();
            unsynced.complete(memory());
            guard = newGuard();
            synchronized (this) {
                writer = null;
            }
        }
    }

    @Override
    public void verify(long offset, long bytes) {
        if (isUnread) {
            // Else the first look at the seal would have the system read dozens of pages around it.
            memory().asSlice(seal, Long.BYTES).load();
            isUnread = false;
        }
        if (memory().get(Rows.LONG, seal) != id) {
            requireSeal();
        }
        if (offset + bytes > length) {
            throw Format.damaged(path.toString(), "a record lies past its end");
        }
        BlockGuard blocks = guard;
        if (blocks != null && bytes > 0) {
            blocks.verify(offset, bytes);
        }
    }

    /** Looks under the lock, since the seal may be on the move. */
    private synchronized void requireSeal() {
        if (memory().get(Rows.LONG, seal) != id) {
            MappedFaults.discardPending();
            throw Format.damaged(path.toString(), "it is cut short, or is another file");
        }
    }

    @Override
    protected void free() {
        finish();
        arena.close();
        if (owner != null) {
            owner.freed(id);
        }
    }
}
