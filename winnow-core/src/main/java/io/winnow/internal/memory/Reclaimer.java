package io.winnow.internal.memory;

import io.winnow.internal.collections.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Frees dead space a chunk at a time, by writing its live records again. It works on the heaps of a generation that
 * is still being built, in which every record is live and no reader can be.
 */
public final class Reclaimer {
    /** How much to reclaim. */
    public enum Extent {
        /** Copies only out of chunks that are mostly dead or very small, and a bounded share of all bytes. */
        ROUTINE,
        /** Leaves no dead byte. */
        THOROUGH
    }

    /** Reclaiming a file at this share of dead bytes writes one and a half bytes for each that it frees. */
    private static final double DEAD_SHARE_OF_FILE = 0.4;

    /** Memory is costlier than disk, and copying it is cheaper. */
    private static final double DEAD_SHARE_OF_MEMORY = 1 / 16.0;

    /** Small chunks are merged once there are more than this many. */
    private static final int TOLERATED_SMALL_CHUNKS = 4;

    /** What is live in a chunk. */
    private static final class Use {
        final Chunk chunk;
        final IntList slots = new IntList();
        long bytes;

        Use(Chunk chunk) {
            this.chunk = chunk;
        }

        double deadShare() {
            return bytes == 0 ? 1 : 1 - (double) bytes / chunk.length();
        }
    }

    private Reclaimer() {}

    /** Returns whether chunks that are worth reclaiming were left for next time. */
    public static boolean reclaim(ColdHeap heap, Extent extent) {
        List<Use> victims = victims(heap, extent);
        // The copies need room on the disk until the next checkpoint lets the old files go.
        long allowance = extent == Extent.THOROUGH ? Long.MAX_VALUE : Math.max(heap.chunkBytes() / 4, 1 << 20);
        for (Use victim : victims) {
            if (allowance <= 0) {
                return true;
            }
            for (int i = 0; i < victim.slots.size(); i++) {
                heap.rewrite(victim.slots.get(i));
            }
            allowance -= victim.chunk.memory().isMapped() ? victim.bytes : 0;
            heap.drop(victim.chunk);
        }
        return false;
    }

    /** Returns the chunks to reclaim, the emptiest first. */
    private static List<Use> victims(ColdHeap heap, Extent extent) {
        heap.finishOpenChunk();
        List<Use> uses = heap.chunks().map(Use::new).toList();
        Map<Chunk, Use> byChunk = new HashMap<>();
        uses.forEach(use -> byChunk.put(use.chunk, use));
        for (int slot = 0; !uses.isEmpty() && slot < heap.capacity(); slot++) {
            long address = heap.addressOf(slot);
            if (address != 0) {
                Use use = byChunk.computeIfAbsent(heap.chunkAt(address), Use::new);
                use.slots.add(slot);
                use.bytes += heap.sizeOf(slot);
            }
        }
        long small = heap.chunkCapacity() / 8;
        boolean mergesSmall =
                uses.stream().filter(use -> use.chunk.length() < small).count() > TOLERATED_SMALL_CHUNKS;
        List<Use> victims = new ArrayList<>();
        for (Use use : uses) {
            double tolerated = extent == Extent.THOROUGH
                    ? 0
                    : use.chunk.memory().isMapped() ? DEAD_SHARE_OF_FILE : DEAD_SHARE_OF_MEMORY;
            if (use.deadShare() > tolerated || (mergesSmall && use.chunk.length() < small)) {
                victims.add(use);
            }
        }
        victims.sort(Comparator.comparingDouble(Use::deadShare).reversed());
        return victims;
    }
}
