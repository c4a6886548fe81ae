package io.winnow.internal.upkeep;

import io.winnow.internal.cells.Partition;
import io.winnow.internal.memory.Reclaimer;
import io.winnow.internal.state.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What a relayout is to do.
 *
 * @param spare the slots to leave for later puts
 * @param clusters whether to make new cells and to look at the fit of the codes, which reads every vector
 * @param reclaiming how much of the dead cold rows to reclaim, or null to leave the files alone
 */
public record RelayoutPlan(int spare, boolean clusters, Reclaimer.@Nullable Extent reclaiming) {
    /** An index of some size gets this many spare slots, so that it does not move at every write. */
    static final int MIN_SPARE = 256;

    /** Fewer vectors than this are clustered at every relayout, as that costs little. */
    private static final int FEW_VECTORS = 4096;

    /** Spare slots as a share of the documents. In a directory a slot is only its hot part, so more are affordable. */
    private enum Phase {
        LOADED(1 / 64.0, 1 / 16.0),
        CHURNING(1 / 8.0, 1 / 4.0),
        GROWING(1 / 4.0, 1 / 4.0);

        private final double inMemory;
        private final double inDirectory;

        Phase(double inMemory, double inDirectory) {
            this.inMemory = inMemory;
            this.inDirectory = inDirectory;
        }

        int spare(long documents, boolean isInDirectory) {
            long least = Math.clamp(documents, 4, MIN_SPARE);
            return (int) Math.max(least, (long) ((isInDirectory ? inDirectory : inMemory) * documents));
        }
    }

    /** Returns the spare slots of an index that has been loaded with this many documents. */
    public static int spareAfterLoad(int documents, boolean isInDirectory) {
        return Phase.LOADED.spare(documents, isInDirectory);
    }

    /** Returns the plan that suits the way in which an index has been changing, with this many puts about to come in. */
    public static RelayoutPlan routine(Snapshot state, int incoming) {
        RelayoutPlan plan = upToDate(state, incoming);
        int half = (int) (((long) state.live().size() + incoming) / 2);
        return Upkeep.isInFirstLoad(state) ? new RelayoutPlan(half, false, plan.reclaiming) : plan;
    }

    /** Likewise, but it puts nothing off for a first load. */
    public static RelayoutPlan upToDate(Snapshot state, int incoming) {
        int live = state.live().size();
        Phase phase = 4L * incoming >= live + (long) incoming
                ? Phase.LOADED
                : state.occupied() - live > live / 32 ? Phase.CHURNING : Phase.GROWING;
        return new RelayoutPlan(
                phase.spare((long) live + incoming, state.allocator().sharesColdRows()),
                haveCellsAged(state, incoming),
                // A follower's files are the writer's to reclaim.
                state.allocator().isFollowing() ? null : Reclaimer.Extent.ROUTINE);
    }

    /** A large index keeps a few spare slots, or its next put would have to wait for a whole relayout. */
    public static RelayoutPlan compacting(Snapshot state) {
        int spare = state.live().size() < FEW_VECTORS ? 0 : state.live().size() / 64;
        return new RelayoutPlan(spare, true, Reclaimer.Extent.THOROUGH);
    }

    /** Returns the plan for a copy that is only going to be saved. */
    static RelayoutPlan copying(Snapshot state) {
        return new RelayoutPlan(spareAfterLoad(state.live().size(), false), haveCellsAged(state, 0), null);
    }

    private static boolean haveCellsAged(Snapshot state, int incoming) {
        int vectors = state.population().live().size();
        int cells = state.layout().partition().outlierCell();
        return vectors < FEW_VECTORS
                || hasOutgrownCells(state, incoming)
                || cells > Partition.cellsFor(2 * vectors)
                || 2 * Upkeep.outliers(state) > Upkeep.toleratedOutliers(state);
    }

    static boolean hasOutgrownCells(Snapshot state, int incoming) {
        return state.history().unclustered() + incoming
                > state.population().live().size() / 3;
    }

    public RelayoutPlan withMoreSpare(int slots) {
        return new RelayoutPlan(spare + slots, clusters, reclaiming);
    }
}
