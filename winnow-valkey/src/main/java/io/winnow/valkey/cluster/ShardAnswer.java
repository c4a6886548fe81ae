package io.winnow.valkey.cluster;

import io.winnow.valkey.server.Wire;
import java.util.List;

/**
 * One shard's answer to a search, with what shows whether any key may have been missed.
 *
 * @param found its rows, still encoded
 * @param slotRanges the slots that it holds, as {@link Topology#heldRanges} gives them
 * @param partners the nodes that it is migrating slots to
 * @param nanosSinceMove how long ago a key last came or went by a migration
 */
record ShardAnswer(String node, String found, List<Integer> slotRanges, List<String> partners, long nanosSinceMove) {
    /** Leaves out the node, which the bus tells. */
    List<?> toWire() {
        return List.of(found, slotRanges, partners, nanosSinceMove);
    }

    static ShardAnswer fromWire(String node, Wire.Tuple fields) {
        List<Integer> slotRanges =
                fields.tuple(1).as(Number.class).stream().map(Number::intValue).toList();
        return new ShardAnswer(node, fields.text(0), slotRanges, fields.tuple(2).as(String.class), fields.number(3));
    }
}
