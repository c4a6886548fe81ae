package io.winnow.bench.peer;

import io.winnow.bench.measure.Contender;
import java.io.Closeable;
import java.util.List;

/** A peer's open index. */
public interface PeerIndex extends Closeable {
    /** Returns each way that the peer has to search with a cheap filter. */
    List<Contender> contenders();

    /** Returns the ways to search with a predicate of 200 ns. */
    default List<Contender> costlyContenders() {
        return List.of();
    }
}
