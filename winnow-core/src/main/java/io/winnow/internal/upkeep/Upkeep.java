package io.winnow.internal.upkeep;

import io.winnow.Workers;
import io.winnow.internal.plan.Calibration;
import io.winnow.internal.plan.Calibrator;
import io.winnow.internal.plan.Population;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.text.TextIndex;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Says when each kind of upkeep is due, and has the steps that are too small for a class of their own. No step changes
 * what a search may return. A snapshot that is returned shares the hold of the one that was given.
 */
public final class Upkeep {
    /** The most vectors that one call links when linking is deferred. */
    public static final int LINK_SOME_VECTORS = 512;

    /** The fewest writes that count as a bulk load. */
    public static final int MIN_BULK = 1024;

    private static final long TOLERATED_DEAD_BYTES = 64 << 20;
    private static final long SMALL_COMPONENTS = 1 << 20;

    private Upkeep() {}

    public static void warn(String message, Throwable failure) {
        System.getLogger("io.winnow").log(System.Logger.Level.WARNING, message, failure);
    }

    /** Returns whether an index is so small that its upkeep is not worth handing to another thread. */
    public static boolean isSmall(Snapshot state) {
        return state.occupied() < Calibration.MIN_VECTORS
                && (long) state.occupied() * state.settings().dimension() <= SMALL_COMPONENTS;
    }

    /** Returns whether this many writes are a large enough share of the index to justify work on all of it. */
    public static boolean isLargeShareOf(Snapshot state, int writes) {
        return 8L * writes >= state.live().size();
    }

    /** Returns whether the spare slots are down to those that writers will need while a relayout runs. */
    public static boolean isShortOfRoom(Snapshot state) {
        int spare = state.history().spare();
        int reserve = Math.clamp(state.live().size() / 32, spare / 4, spare / 4 * 3 + spare % 4);
        return !isSmall(state) && state.layout().extents().unreserved() < reserve;
    }

    /**
     * Returns whether an index is still in its first load, with linking deferred. Searches scan it, so its cells and the fit
     * of its codes can wait until it is linked. Keeping them up was 60 % of the work of loading 60,000 wide vectors.
     */
    static boolean isInFirstLoad(Snapshot state) {
        Population population = state.population();
        return population.calibration().basis() == 0
                && population.live().size() >= Calibration.MIN_VECTORS
                && 2L * population.unlinked().size() > population.live().size();
    }

    /** Returns whether the cells that a first load has put off must be made, before its vectors are linked. */
    public static boolean awaitsCells(Snapshot state) {
        return isInFirstLoad(state) && RelayoutPlan.hasOutgrownCells(state, 0);
    }

    /** Returns whether a writer's cold rows still lie in a checkpoint of the first format. */
    public static boolean needsMigration(Snapshot state) {
        return state.allocator().writesFiles() && state.generation().region.mappedBytes() > 0;
    }

    public static boolean needsRelayout(Snapshot state) {
        return state.namedVectors().isWorthFreeing() || state.anyField(Upkeep::hasAged);
    }

    private static boolean hasAged(Snapshot state) {
        int live = state.live().size();
        int toleratedDeleted = live / (state.allocator().writesFiles() ? 6 : 10);
        long deadBytes = state.history().deadBytes();
        return state.occupied() - live > Math.max(RelayoutPlan.MIN_SPARE, toleratedDeleted)
                || (outliers(state) > toleratedOutliers(state) && !isInFirstLoad(state))
                || isShortOfRoom(state)
                || needsMigration(state)
                || state.generation().hasMoreToReclaim
                || (deadBytes > TOLERATED_DEAD_BYTES
                        && 4 * deadBytes > state.generation().region.bytes() + state.mappedBytes());
    }

    /** Returns the slots of the vectors that fit no cell, which every search by cells must probe. */
    static int outliers(Snapshot state) {
        return state.layout().extents().size(state.layout().partition().outlierCell());
    }

    static int toleratedOutliers(Snapshot state) {
        return Math.max(2 * RelayoutPlan.MIN_SPARE, state.live().size() / 20);
    }

    /** Links at most this many of the vectors that wait, and returns their slots. */
    public static int[] link(Snapshot state, int most, Workers workers) {
        int[] slots = state.population().unlinked().spread(most);
        state.generation().linker.link(slots, state.population().live(), workers);
        return slots;
    }

    public static Snapshot withLinked(Snapshot state, int[] slots) {
        Population population = state.population();
        SlotSet.Editor left = population.unlinked().edit();
        Arrays.stream(slots).forEach(slot -> left.set(slot, false));
        return state.with(
                new Population(population.live(), left.finish(), population.calibration()),
                state.history(),
                state.samples());
    }

    public static boolean needsCalibration(Snapshot state) {
        Population population = state.population();
        Calibration calibration = population.calibration();
        return calibration.basis() == 0
                ? population.live().size() >= Calibration.MIN_VECTORS
                : state.history().changes() > calibration.basis() / 4
                        || (!calibration.coversGraph() && population.isMostlyLinked());
    }

    /** Measures a state, and returns what gives the outcome to any later one. */
    public static UnaryOperator<Snapshot> calibrate(Snapshot state, List<float[]> samples, Workers workers) {
        Calibration calibration = Calibrator.measure(state.layout(), state.population(), samples, workers);
        long seen = state.history().changes();
        return later ->
                withCalibration(later, calibration, samples, later.history().changes() - seen);
    }

    /** Returns a state with the calibration and the samples of an earlier one. */
    public static Snapshot withCalibrationOf(Snapshot earlier, Snapshot state) {
        long changes = earlier.history().changes() + state.history().changes();
        return withCalibration(state, earlier.population().calibration(), earlier.samples(), changes);
    }

    /** Returns a state with a calibration, since which there have been this many puts and deletes. */
    public static Snapshot withCalibration(
            Snapshot state, Calibration calibration, List<float[]> samples, long changes) {
        Population population = state.population();
        return state.with(
                new Population(population.live(), population.unlinked(), calibration),
                state.history().withChanges(changes),
                samples);
    }

    public static Snapshot withText(Snapshot state, UnaryOperator<TextIndex> change) {
        return state.with(state.optionalParts().with(change.apply(state.text())));
    }

    /** Returns whether deleted documents or overwritten values may be in a generation. */
    public static boolean holdsDeadData(Snapshot state) {
        return state.anyField(field -> field.occupied() > field.live().size())
                || state.history().isAmended();
    }

    /**
     * Returns a snapshot without deleted documents or overwritten values, in a new generation that the caller holds.
     */
    public static Snapshot purge(Snapshot state, boolean links, Workers workers) {
        try (Snapshot moved = Relayout.run(state, RelayoutPlan.copying(state), workers)) {
            Snapshot linked = links ? withLinked(moved, link(moved, Integer.MAX_VALUE, workers)) : moved;
            return withText(linked, TextIndex::compacted).retain();
        }
    }
}
