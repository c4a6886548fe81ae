package io.winnow.internal.plan;

import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.TopK;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The distance past which a match is of no use to a {@link Goal}, given the matches so far. It only ever falls. */
final class Cutoff {
    private final TopK best = new TopK();

    /** The best entry of each of the k nearest groups, both ways. */
    private final TreeMap<Long, Object> groupByEntry = new TreeMap<>();

    private final Map<Object, Long> entryByGroup = new HashMap<>();
    private @Nullable IntFunction<Object> groupOf;
    private int k;

    /** The distance that is reached whatever the nearest few are: the radius, or that of the k-th group. */
    private float least;

    private long leastEntry;

    void reset(Goal goal) {
        k = goal.k();
        groupOf = goal.isRange() ? null : goal.groupOf();
        best.reset(goal.isRange() ? Calibration.K : Math.max(goal.nearest(), Calibration.K));
        least = goal.isRange() ? goal.radius() : groupOf == null ? Float.NEGATIVE_INFINITY : Float.POSITIVE_INFINITY;
        groupByEntry.clear();
        entryByGroup.clear();
    }

    /** Takes a match, {@link Packed}, and returns whether the cutoff may have fallen. */
    boolean offer(long entry) {
        boolean isOfGroup = groupOf != null && Packed.distance(entry) < least && offerToGroup(entry, groupOf);
        return best.offer(entry) || isOfGroup;
    }

    private boolean offerToGroup(long entry, IntFunction<Object> groups) {
        Object group = groups.apply(Packed.slot(entry));
        Long rival = entryByGroup.get(group);
        if (rival != null && rival < entry) {
            return false;
        }
        if (rival != null) {
            groupByEntry.remove(rival);
        }
        entryByGroup.put(group, entry);
        groupByEntry.put(entry, group);
        if (groupByEntry.size() > k) {
            entryByGroup.remove(groupByEntry.pollLastEntry().getValue());
        }
        if (groupByEntry.size() == k) {
            leastEntry = groupByEntry.lastKey();
            least = Packed.distance(leastEntry);
        }
        return true;
    }

    boolean isByGroup() {
        return groupOf != null;
    }

    /** Returns the cutoff, which is infinite until there are enough matches. */
    float distance() {
        return Math.max(best.worst(), least);
    }

    /** Returns the distance that this slot must beat: that of its group's best, if that is within the cutoff. */
    float distanceFor(int slot) {
        Long rival = groupOf == null ? null : entryByGroup.get(groupOf.apply(slot));
        return rival == null ? distance() : Math.max(Packed.distance(rival), best.worst());
    }

    /** Returns a match at or within a finite cutoff, {@link Packed}, whose error is like that of others there. */
    long boundary() {
        return groupOf != null && least > best.worst() ? leastEntry : best.worstEntry();
    }
}
