package io.winnow.internal.persist;

import java.io.InputStream;

/** Takes what came after a whole checkpoint. Each method returns false if its reader must start afresh from that. */
public interface ChangeListener {
    /**
     * Takes a delta, whose batches it may have had from the log.
     *
     * @param isPassed whether it has been given the log up to the delta's end, and so perhaps past it
     */
    boolean applyDelta(SnapshotReader delta, boolean isPassed);

    /** Takes a logged batch in some version of the format, which it must read whole before acting on it. */
    boolean applyBatch(InputStream batch, int version);
}
