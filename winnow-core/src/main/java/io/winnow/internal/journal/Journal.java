package io.winnow.internal.journal;

import io.winnow.Workers;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Staging;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where an index makes its writes durable, or a follower finds them. By default, nowhere. */
public interface Journal {
    Journal NONE = new Journal() {};

    /** Logs a batch, under the writers' lock. If this or {@link #sync} fails, all since the last sync is taken back. */
    default void append(Changes changes) {}

    default void sync() {}

    /** Notes a batch that is durable and published, and the state that has it, under the same lock. It never fails. */
    default void committed(Changes changes, Staging staging, Snapshot state) {}

    /** Notes work that the user asked for and that no log holds. It is worth a checkpoint. */
    default void noteUnloggedWork() {}

    /** Returns whether the files have been changed since they were opened. */
    default boolean hasWritten() {
        return false;
    }

    /** Returns false for a directory of an earlier format, which stays as it is until the first write. */
    default boolean allowsRelayout() {
        return true;
    }

    /**
     * Returns whether a checkpoint would pay.
     *
     * @param isAtRest whether writes have ended for now, so that what is left in the log will stay there
     */
    default boolean wantsCheckpoint(Snapshot state, boolean isAtRest) {
        return false;
    }

    /**
     * Starts a checkpoint, under the writers' lock, and returns the rest of it. That needs no such lock, but the graph
     * must stand still until it returns.
     */
    default Runnable beginCheckpoint(Snapshot state, boolean isAtRest) {
        return () -> {};
    }

    default boolean isReadOnly() {
        return false;
    }

    /** Returns the state after what a writer has committed since, which the caller holds, or null if that is nothing. */
    default @Nullable Snapshot follow(Snapshot state, Workers workers) {
        return null;
    }

    /** Returns whether the journal writes to a directory. */
    default boolean isIn(Path directory) {
        return false;
    }

    /** Verifies the checksums of the files. It needs no lock. */
    default void verify() {}

    default void close() {}
}
