package io.winnow.valkey.cluster;

import io.winnow.valkey.server.Wire;
import java.util.List;

/**
 * A request to another node about one index.
 *
 * @param kind one of the kinds in {@link Cluster}
 * @param version that of the asker's definition, which the node must have too
 * @param words the command's arguments, from the index's name on
 * @param nanosLeft how long the node may take
 */
record IndexRequest(int kind, int db, long version, List<String> words, long nanosLeft) {
    String indexName() {
        return words.getFirst();
    }

    List<?> toWire() {
        return List.of(kind, db, version, words, nanosLeft);
    }

    static IndexRequest fromWire(Wire.Tuple fields) {
        return new IndexRequest(
                fields.integer(0),
                fields.integer(1),
                fields.number(2),
                fields.tuple(3).as(String.class),
                fields.number(4));
    }
}
