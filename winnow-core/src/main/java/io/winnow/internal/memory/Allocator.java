package io.winnow.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where one index takes its off-heap memory and its cold files, and how much of that memory it holds. */
public final class Allocator {
    /** The usual source of arenas. */
    @SuppressWarnings("MustBeClosedChecker") // The region closes it.
    public static final Supplier<Arena> SYSTEM = Arena::ofShared;

    private final Supplier<Arena> arenas;
    private final @Nullable ColdSpace files;
    private final boolean sharesColdRows;
    private final AtomicLong bytes = new AtomicLong();

    private Allocator(Supplier<Arena> arenas, @Nullable ColdSpace files, boolean sharesColdRows) {
        this.arenas = arenas;
        this.files = files;
        this.sharesColdRows = sharesColdRows;
    }

    /** For an index that is all in memory, where cold rows lie in slot order like any others. */
    public static Allocator inMemory(Supplier<Arena> arenas) {
        return new Allocator(arenas, null, false);
    }

    /** For the writer of a directory, whose cold rows go to files. */
    public static Allocator writing(Supplier<Arena> arenas, ColdSpace files) {
        return new Allocator(arenas, files, true);
    }

    /** For a follower, which leaves cold rows in the writer's files and keeps later ones in memory. */
    public static Allocator following(Supplier<Arena> arenas) {
        return new Allocator(arenas, null, true);
    }

    /** Builds something in a new region, which is freed if that fails. Otherwise what is built owns it. */
    public <T> T inNewRegion(Function<Region, T> build) {
        var region = new Region(this, arenas.get());
        try {
            return build.apply(region);
        } catch (Throwable failure) {
            region.close();
            throw failure;
        }
    }

    /** Returns the bytes of all regions that are open. */
    public long bytes() {
        return bytes.get();
    }

    /** Returns whether new cold rows go to files. */
    public boolean writesFiles() {
        return files != null;
    }

    /** Returns whether cold rows lie in chunks that generations share. */
    public boolean sharesColdRows() {
        return sharesColdRows;
    }

    public boolean isFollowing() {
        return sharesColdRows && files == null;
    }

    /** Only for the writer of a directory. */
    public MemorySegment mapScratch(int size, Arena arena) {
        return Objects.requireNonNull(files).mapScratch(size, arena);
    }

    Chunk newChunk(long capacity) {
        return files == null ? inNewRegion(region -> new MemoryChunk(region, capacity)) : files.create(capacity);
    }

    void count(long change) {
        bytes.addAndGet(change);
    }
}
