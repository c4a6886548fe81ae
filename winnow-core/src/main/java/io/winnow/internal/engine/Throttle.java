package io.winnow.internal.engine;

import io.winnow.internal.state.Snapshot;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Slows writers evenly when they outrun the upkeep, so that none of them comes to a stop. It decides only when a write
 * starts, and never what it does.
 */
final class Throttle {
    /** The longest wait for one write of a batch. */
    private static final long MAX_NANOS_PER_WRITE = 5_000_000;

    /** How much longer than expected a relayout may take before the spare slots run out. */
    private static final double MARGIN = 1.5;

    /** A relayout under way, and how many more puts its generation has room for. */
    private record Running(long start, LongSupplier room) {}

    /**
     * The time until which the writes admitted so far must wait. All writers share it, so more writers each wait
     * longer.
     */
    private final AtomicLong paidAt = new AtomicLong(System.nanoTime());

    // First guesses, on the slow side, until each has been measured.
    private volatile double nanosPerLink = 500_000;
    private volatile double relayoutNanosPerSlot = 50_000;

    private volatile @Nullable Running relayout;
    private volatile double catchUpNanosPerWrite;

    /** Returns how many vectors may wait for their links before writers are slowed. Searches scan them. */
    static int toleratedUnlinked(Snapshot state) {
        return Math.max(1024, state.live().size() / 256);
    }

    void measureLinks(int count, long nanos) {
        double weight = Math.min(1, count / 1024.0);
        nanosPerLink = (1 - weight) * nanosPerLink + weight * nanos / count;
    }

    void relayoutBegins(LongSupplier room) {
        relayout = new Running(System.nanoTime(), room);
    }

    void measureRelayout(Snapshot old) {
        Running running = relayout;
        if (running != null && !Upkeep.isSmall(old)) {
            relayoutNanosPerSlot = (double) (System.nanoTime() - running.start()) / old.occupied();
        }
    }

    void caughtUp(long writes, long nanos) {
        catchUpNanosPerWrite = (double) nanos / Math.max(1, writes);
    }

    void relayoutEnds() {
        relayout = null;
        catchUpNanosPerWrite = 0;
    }

    /** Waits as long as a batch should while the upkeep is at work. */
    void pace(Snapshot state, Changes changes, boolean awaitsLinks) {
        double perPut = Math.max(awaitsLinks ? linkNanos(state) : 0, roomNanos(state));
        // Writers are held to half the speed of the replay, so that it is sure to catch up.
        double nanos = Math.max(
                Math.max(changes.puts(), changes.allVectors()) * Math.min(perPut, MAX_NANOS_PER_WRITE),
                changes.size() * Math.min(2 * catchUpNanosPerWrite, MAX_NANOS_PER_WRITE));
        if (nanos >= 1) {
            long now = System.nanoTime();
            long until = paidAt.updateAndGet(paid -> (paid - now > 0 ? paid : now) + (long) nanos);
            for (long left;
                    (left = until - System.nanoTime()) > 0
                            && !Thread.currentThread().isInterrupted(); ) {
                LockSupport.parkNanos(left);
            }
        }
    }

    /**
     * Returns the delay for a put: none at the tolerated number of unlinked vectors, and one link's time more for each
     * multiple above it.
     */
    private double linkNanos(Snapshot state) {
        double excess = (double) state.unlinked() / toleratedUnlinked(state) - 1;
        return Math.max(0, excess) * nanosPerLink;
    }

    /** Spreads the spare slots over the time that a relayout, due or under way, has still to take. */
    private double roomNanos(Snapshot state) {
        Running running = relayout;
        if (running == null && !Upkeep.isShortOfRoom(state)) {
            return 0;
        }
        double expected = relayoutNanosPerSlot * state.occupied();
        long room = state.layout().extents().unreserved();
        if (running != null) {
            long elapsed = System.nanoTime() - running.start();
            expected = Math.max(expected - elapsed, elapsed / 4.0);
            room = Math.min(room, running.room().getAsLong());
        }
        return MARGIN * expected / Math.max(1, room);
    }
}
