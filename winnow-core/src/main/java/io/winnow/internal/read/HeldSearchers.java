package io.winnow.internal.read;

import io.winnow.internal.plan.Searcher;
import io.winnow.internal.state.Generation;
import java.util.HashMap;
import java.util.Map;

/** The searchers that a cursor keeps between pages, one for each vector of its query, so that their walks can go on. */
final class HeldSearchers {
    private record Held(Searcher searcher, Generation owner) {}

    private final Map<Integer, Held> byPart = new HashMap<>();

    /** Returns whether a part has searched before. */
    boolean has(int part) {
        return byPart.containsKey(part);
    }

    /** Takes a part's searcher out, so that one whose search fails is never used again. */
    Searcher take(int part, Generation owner) {
        Held held = byPart.remove(part);
        return held == null ? owner.borrowSearcher() : held.searcher;
    }

    void keep(int part, Searcher searcher, Generation owner) {
        byPart.put(part, new Held(searcher, owner));
    }

    void giveBack() {
        byPart.values().forEach(held -> held.owner.giveBack(held.searcher));
        byPart.clear();
    }
}
