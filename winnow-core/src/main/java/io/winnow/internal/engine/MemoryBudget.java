package io.winnow.internal.engine;

import io.winnow.IndexSettings;
import io.winnow.MemoryBudgetException;
import io.winnow.Stats;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.state.Estimates;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import io.winnow.internal.upkeep.FieldUpkeep;
import io.winnow.internal.upkeep.RelayoutPlan;
import io.winnow.internal.upkeep.Upkeep;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Definitions;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;

/** Refuses the writes that could take an index past the memory that it is allowed, and gives batches theirs. */
public record MemoryBudget(long bytes, Allocator allocator) implements Changes.Space {
    /** In a directory, a batch keeps so much in memory and the rest in files. */
    private static final long MAX_BATCH_MEMORY = 32 << 20;

    /** A value on the heap takes about this many times its bytes in the log, with its index. */
    private static final int HEAP_PER_LOGGED_BYTE = 4;

    /** A relayout holds two generations at once, so the next one must fit twice. Deletes are never refused. */
    void requireRoom(Snapshot state, Changes changes) {
        if (bytes == Long.MAX_VALUE || changes.onlyDeletes()) {
            return;
        }
        Stats stats = state.stats();
        Stats.Memory now = stats.memory();
        int puts = changes.puts();
        long slots =
                (long) stats.size() + puts + RelayoutPlan.routine(state, puts).spare();
        long next = nextGeneration(state, stats.size() + puts, slots)
                + namedVectors(state, changes)
                + now.attributes()
                + now.documents()
                + HEAP_PER_LOGGED_BYTE * changes.attributeBytes()
                + (allocator.writesFiles() ? 0 : changes.documentBytes());
        long batch =
                allocator.writesFiles() ? Math.min(changes.reservedBytes(), MAX_BATCH_MEMORY) : changes.reservedBytes();
        require(Math.max(now.total() + stats.pinnedBytes(), Math.max(now.total(), next) + next) + batch);
    }

    /** The estimate expects the smallest search codes, but a field's own may be larger. */
    private long nextGeneration(Snapshot field, int size, long slots) {
        Stats.Memory expected = Estimates.memory(field.settings(), size, slots, allocator.writesFiles());
        long codes = slots * field.layout().store().codes().rowBytes();
        boolean hasChosenCodes = field.occupied() >= Upkeep.MIN_BULK;
        return expected.total() + (hasChosenCodes ? Math.max(0, codes - expected.vectors()) : 0);
    }

    /** Estimates the named fields in the next generation. */
    private long namedVectors(Snapshot state, Changes changes) {
        long sum = 0;
        for (Map.Entry<String, IndexSettings> added :
                Definitions.vectorFieldsIn(changes).entrySet()) {
            int size = changes.writesOf(added.getKey()).length;
            long slots = (long) size + RelayoutPlan.spareAfterLoad(size, allocator.writesFiles());
            sum += size == 0
                    ? 0
                    : Estimates.memory(added.getValue(), size, slots, allocator.writesFiles())
                            .total();
        }
        for (Map.Entry<String, VectorField> field :
                state.namedVectors().fields().entrySet()) {
            Snapshot vectors = field.getValue().state();
            int incoming = changes.writesOf(field.getKey()).length;
            int size = vectors.live().size() + incoming;
            int documents = state.live().size() + changes.puts();
            long slots = size == 0
                    ? 0
                    : (long) size
                            + FieldUpkeep.planFor(vectors, incoming, documents).spare();
            sum += nextGeneration(vectors, size, slots);
        }
        return sum;
    }

    private void require(long needed) {
        if (needed > bytes) {
            throw new MemoryBudgetException(needed, bytes);
        }
    }

    @Override
    public MemorySegment allocate(int size, long reserved, Arena arena) {
        if (allocator.writesFiles() && reserved > MAX_BATCH_MEMORY) {
            return allocator.mapScratch(size, arena);
        }
        if (!allocator.writesFiles()) {
            require(allocator.bytes() + reserved);
        }
        return arena.allocate(size);
    }
}
