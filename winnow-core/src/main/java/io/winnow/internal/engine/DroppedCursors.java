package io.winnow.internal.engine;

import io.winnow.internal.state.Snapshot;

/**
 * Frees the memory of cursors that were never closed. They release it only when the garbage collector finds them, and
 * off-heap memory gives that no reason to run. So this asks for a collection, as the JDK does for direct buffers.
 */
final class DroppedCursors {
    private static final long MIN_BYTES = 64 << 20;

    /** What was pinned at the last collection. Cursors that are really open cause one only for each doubling. */
    private long lastPinned;

    void collectIfTheyPinMuch(Snapshot state) {
        long pinned = state.pinnedBytes();
        lastPinned = Math.min(lastPinned, pinned);
        if (pinned
                > Math.max(
                        MIN_BYTES,
                        2 * Math.max(lastPinned, state.generation().region.bytes()))) {
            lastPinned = pinned;
            System.gc();
        }
    }
}
