package io.winnow.internal.memory;

import io.winnow.CorruptIndexException;

/** Checks what must hold of an index, whether it is being read from a file or is in memory. */
public final class Integrity {
    private Integrity() {}

    /** Throws a {@link CorruptIndexException} that names the fault, unless the condition holds. */
    public static void require(boolean holds, String fault) {
        if (!holds) {
            throw new CorruptIndexException("the index is damaged: " + fault);
        }
    }
}
