package io.winnow.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A directory's cold files. */
public interface ColdSpace {
    /** Starts a file with room for this many bytes. The caller is its one holder. */
    Chunk create(long capacity);

    /** Returns whether a chunk is one of these files. */
    boolean holds(Chunk chunk);

    /** Returns writable memory that the system may page out, in a file that is gone once the arena is closed. */
    MemorySegment mapScratch(int bytes, Arena arena);
}
