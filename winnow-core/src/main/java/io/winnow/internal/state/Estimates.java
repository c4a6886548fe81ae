package io.winnow.internal.state;

import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.internal.cells.Partition;
import io.winnow.internal.slots.SlotTable;
import io.winnow.internal.storage.VectorStores;

/** The memory that an index will take, before it is made. */
public final class Estimates {
    private Estimates() {}

    /** Estimates the memory of this many vectors in this many slots, before attributes, keys and payloads. */
    public static Stats.Memory memory(IndexSettings settings, int vectors, long slots, boolean isInDirectory) {
        int capacity = (int) Math.min(slots, Generation.MAX_SLOTS);
        return new Stats.Memory(
                VectorStores.estimateBytes(settings, vectors, capacity, isInDirectory),
                (long) capacity * settings.degree() * Integer.BYTES,
                Partition.estimateBytes(settings.dimension(), vectors) + (long) capacity * Character.BYTES,
                (long) capacity * Long.BYTES + SlotTable.estimateBytes(capacity) + capacity / 8,
                0,
                0);
    }
}
