package io.winnow.internal.memory;

import io.winnow.CorruptIndexException;
import java.util.function.Supplier;

/**
 * The JVM reports a read of a mapped page that is gone, or that the disk cannot give, as an {@link InternalError}. It
 * lets the read return nonsense first, and throws a little later.
 */
public final class MappedFaults {
    private MappedFaults() {}

    /** Runs an action that reads mapped files, and reports such a fault as damage. */
    public static <T> T translate(Supplier<T> action) {
        try {
            try {
                return action.get();
            } catch (RuntimeException perhapsFromNonsense) {
                discardPending();
                throw perhapsFromNonsense;
            }
        } catch (InternalError fault) {
            requireMappedFault(fault);
            discardPending();
            throw new CorruptIndexException("the index is damaged: a mapped file is cut short, or cannot be read");
        }
    }

    /** Catches the errors that the JVM has yet to throw, so that they do not surface in the caller's code. */
    @SuppressWarnings("ThreadPriorityCheck") // The call is not for the scheduler.
    public static void discardPending() {
        while (true) {
            try {
                // They are thrown on the way back from a native call.
                Thread.yield();
                return;
            } catch (InternalError fault) {
                requireMappedFault(fault);
            }
        }
    }

    private static void requireMappedFault(InternalError fault) {
        if (!String.valueOf(fault.getMessage()).contains("unsafe memory access")) {
            throw fault;
        }
    }
}
