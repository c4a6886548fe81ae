package io.winnow.internal.upkeep;

import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.cells.Points;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.graph.Repair;
import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Reclaimer;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Population;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.slots.SlotTable;
import io.winnow.internal.state.DocumentStore;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.History;
import io.winnow.internal.state.NamedVectors;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.state.OptionalParts;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.threads.Parallel;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Moves an index into a new generation: it lays the live vectors out cell by cell, in new cells if the old have aged,
 * and repairs the graph around the deleted ones. Cold rows stay in their files, unless a file is worth reclaiming.
 * Readers and writers go on in the old generation meanwhile.
 */
public final class Relayout {
    /** A new state, and the slots set aside in it for a batch's puts: first those that have a vector. */
    public record Moved(Snapshot snapshot, int[] slots) {}

    private final Snapshot old;
    private final IndexSettings settings;
    private final RelayoutPlan plan;
    private final Workers workers;
    private final Points incoming;

    /** The live vectors. Clustering reads them all, and then they are in the order of the files. */
    private final int[] oldSlots;

    /** The documents that have no vector. They take the slots after the cells, and then those of the batch do. */
    private final int[] withoutVector;

    private final int incomingWithoutVector;

    /** The live vectors, and then those of the batch. */
    private final Points vectors;

    private Relayout(Snapshot old, Points incoming, int incomingWithoutVector, RelayoutPlan plan, Workers workers) {
        this.old = old;
        this.plan = plan;
        this.incoming = incoming;
        this.settings = old.settings();
        this.workers = workers;
        this.withoutVector = old.optionalParts().withoutVector(old.population().live());
        this.incomingWithoutVector = incomingWithoutVector;
        int[] ascending = old.population().live().toArray();
        int[] live = plan.clusters() ? old.layout().store().storedRows().inReadingOrder(ascending) : ascending;
        this.oldSlots = live;
        this.vectors = new Points(live.length + incoming.count(), settings.dimension(), (i, vector) -> {
            if (i < live.length) {
                old.layout().store().read(live[i], vector);
            } else {
                incoming.reader().read(i - live.length, vector);
            }
        });
    }

    /** Returns the state in a new generation, which the caller holds. The old graph must stand still meanwhile. */
    public static Snapshot run(Snapshot old, RelayoutPlan plan, Workers workers) {
        var none = Points.none(old.settings().dimension());
        return run(old, none, 0, plan, workers).snapshot();
    }

    /** Likewise, with slots for the puts of a batch. */
    public static Moved run(
            Snapshot old, Points incoming, int incomingWithoutVector, RelayoutPlan plan, Workers workers) {
        return old.allocator()
                .inNewRegion(region ->
                        new Relayout(old, incoming, incomingWithoutVector, plan, workers).build(region, false));
    }

    /**
     * Lays out the state of a named vector field, in a region that it does not own. The slots that are returned are those
     * of its live vectors, in their old order, and then those for the incoming ones.
     */
    static Moved runField(Snapshot old, Points incoming, RelayoutPlan plan, Region region, Workers workers) {
        return new Relayout(old, incoming, 0, plan, workers).build(region, true);
    }

    /** Returns the points that stand for vectors. */
    public static Points pointsOf(Points vectors, Metric metric) {
        return new Points(vectors.count(), vectors.dimension(), (i, point) -> {
            vectors.reader().read(i, point);
            if (metric == Metric.COSINE) {
                Vectors.toPoint(point, metric, point);
            }
        });
    }

    private Moved build(Region arena, boolean isField) {
        int others = withoutVector.length + incomingWithoutVector;
        int capacity = (int) Math.min((long) vectors.count() + others + plan.spare(), Generation.MAX_SLOTS);
        Placement placement = plan.clusters()
                ? Placement.clustered(pointsOf(vectors, settings.metric()), arena, workers)
                : Placement.kept(old, oldSlots, pointsOf(incoming, settings.metric()), arena, workers);
        int[] slots = new int[vectors.count() + incomingWithoutVector];
        Arrays.setAll(slots, i -> i + withoutVector.length);
        int next = 0;
        for (int[] members : placement.members()) {
            for (int member : members) {
                slots[member] = next++;
            }
        }
        // While the cells hold, so does the fit of the codes.
        List<float[]> sample = plan.clusters()
                ? vectors.sample(Vectors.sampleSize(settings.dimension())).toList()
                : List.of();
        var layout = new Layout(
                settings,
                old.layout().store().successor(sample, capacity, arena),
                placement.partition(),
                placement.extents(others, capacity),
                Graph.empty(settings.degree(), capacity, placement.members().length, arena),
                Rows.allocate(arena, Long.BYTES, capacity));
        var generation = new Generation(arena, layout, new DocumentStore(arena, capacity), false);
        int[] newSlots = newSlots(slots);
        IntStream kept = isField ? Arrays.stream(old.live().toArray()).map(slot -> newSlots[slot]) : IntStream.empty();
        return new Moved(
                move(generation, newSlots, isField),
                IntStream.concat(kept, Arrays.stream(slots, oldSlots.length, slots.length))
                        .toArray());
    }

    /** Returns the new slot of each old one, given that of each of the {@link #vectors}. */
    private int[] newSlots(int[] slots) {
        int[] newSlots = new int[old.generation().capacity()];
        Arrays.fill(newSlots, Slots.NONE);
        for (int i = 0; i < oldSlots.length; i++) {
            newSlots[oldSlots[i]] = slots[i];
        }
        for (int i = 0; i < withoutVector.length; i++) {
            newSlots[withoutVector[i]] = vectors.count() + i;
        }
        return newSlots;
    }

    private Snapshot move(Generation generation, int[] newSlots, boolean isField) {
        Layout layout = generation.layout;
        int capacity = generation.capacity();
        Parallel.forEach(workers, oldSlots.length, 1024, () -> i -> {
            layout.store().copyFrom(old.layout().store(), oldSlots[i], newSlots[oldSlots[i]]);
        });
        SlotSet.Editor live = SlotSet.empty(capacity).edit();
        Arrays.stream(oldSlots).forEach(slot -> live.set(newSlots[slot], true));

        NamedVectors named = FieldUpkeep.moved(old, plan, slot -> newSlots[slot], generation.region, workers);
        OptionalParts optionalParts = old.optionalParts().moved(slot -> newSlots[slot], capacity, named);
        IntToLongFunction salt =
                slot -> Namespaces.salt(optionalParts.namespaces().of(slot));
        SlotTable.Editor ids = SlotTable.empty(capacity).edit(slot -> layout.idOf(slot) + salt.applyAsLong(slot));
        SlotTable.Editor keys =
                SlotTable.empty(capacity).edit(slot -> generation.keyHash(slot) + salt.applyAsLong(slot));
        for (int slot : old.live().toArray()) {
            layout.ids().copyFrom(old.ids(), slot, newSlots[slot]);
            // A field's ids only break ties, and may repeat among namespaces.
            if (!isField) {
                ids.add(newSlots[slot]);
            }
            generation.documents.copyFrom(old.generation().documents, slot, newSlots[slot]);
            if (generation.documents.hasKey(newSlots[slot])) {
                keys.add(newSlots[slot]);
            }
        }
        if (!isField) {
            reclaim(generation);
        }
        SlotSet moved = live.finish();
        return new Snapshot(
                generation,
                new Population(
                        moved,
                        moveGraph(generation, newSlots, moved),
                        old.population().calibration()),
                ids.table(),
                keys.table(),
                old.attributes().moved(slot -> newSlots[slot], capacity),
                old.live().size(),
                historyFor(generation).renewed(plan.clusters(), incoming.count() + incomingWithoutVector, plan.spare()),
                old.samples(),
                optionalParts);
    }

    /**
     * Marks the calibration as outdated if there were many outliers, which are data of a new kind, or if the codes have
     * changed.
     */
    private History historyFor(Generation generation) {
        boolean isOutdated = 2 * Upkeep.outliers(old) > Upkeep.toleratedOutliers(old)
                || generation.layout.store().codes().rowBytes()
                        != old.layout().store().codes().rowBytes();
        return isOutdated ? old.history().withChanges(Limits.MAX_VECTORS) : old.history();
    }

    private void reclaim(Generation generation) {
        Reclaimer.Extent extent = plan.reclaiming();
        try {
            for (ColdHeap heap : generation.region.heaps()) {
                if (extent != null && Reclaimer.reclaim(heap, extent)) {
                    generation.hasMoreToReclaim = true;
                }
            }
        } catch (UncheckedIOException failure) {
            if (extent == Reclaimer.Extent.THOROUGH) {
                throw failure;
            }
            // The rest of the relayout needs no room on the disk, and writers need its slots.
            generation.hasMoreToReclaim = false;
            Upkeep.warn("dead space could not be reclaimed; the next relayout will try again", failure);
        }
    }

    /** Returns the slots left unlinked. If most nodes are gone that is all of them, as a new graph is then better. */
    private SlotSet moveGraph(Generation generation, int[] newSlots, SlotSet live) {
        Layout layout = generation.layout;
        int linked = live.size() - old.population().unlinked().size();
        if (linked < old.occupied() - old.live().size()) {
            return live;
        }
        int[] toRelink = new Repair(old.layout().graph(), layout.graph(), newSlots)
                .run(layout.store(), settings.alpha(), layout.extents()::cellOf, workers);
        generation.linker.link(toRelink, live, workers);
        SlotSet.Editor unlinked = SlotSet.empty(generation.capacity()).edit();
        for (int slot : old.population().unlinked().toArray()) {
            unlinked.set(newSlots[slot], true);
        }
        return unlinked.finish();
    }
}
