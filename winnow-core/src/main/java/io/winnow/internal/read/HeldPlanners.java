package io.winnow.internal.read;

import io.winnow.internal.plan.Planner;
import io.winnow.internal.state.Generation;
import java.util.HashMap;
import java.util.Map;

/** The planners that a cursor keeps between pages, one for each vector of its query, so that their walks can go on. */
final class HeldPlanners {
    private record Held(Planner planner, Generation owner) {}

    private final Map<Integer, Held> byPart = new HashMap<>();

    /** Returns whether a part has searched before. */
    boolean has(int part) {
        return byPart.containsKey(part);
    }

    /** Takes a part's planner out, so that one whose search fails is never used again. */
    Planner take(int part, Generation owner) {
        Held held = byPart.remove(part);
        return held == null ? owner.borrowPlanner() : held.planner;
    }

    void keep(int part, Planner planner, Generation owner) {
        byPart.put(part, new Held(planner, owner));
    }

    void giveBack() {
        byPart.values().forEach(held -> held.owner.giveBack(held.planner));
        byPart.clear();
    }
}
