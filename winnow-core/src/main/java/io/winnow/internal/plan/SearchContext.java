package io.winnow.internal.plan;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.MatchAll;
import io.winnow.internal.filter.Matcher;

/** One search under way: what its plan reads, and what it has cost. */
final class SearchContext {
    final float[] query;
    final Goal goal;
    final Population population;
    final Matcher matcher;
    final Deadline deadline;
    final Collector collector;

    /** Distances computed so far, but for those of the collector since it was last started. */
    long distances;

    long slotsFiltered;

    SearchContext(
            float[] query, Goal goal, Population population, Matcher matcher, Deadline deadline, Collector collector) {
        this.query = query;
        this.goal = goal;
        this.population = population;
        this.matcher = matcher;
        this.deadline = deadline;
        this.collector = collector;
    }

    /** Every plan begins with this, so one that takes over from another starts afresh. */
    void startCollector(float errorBound) {
        collector.start(query, goal, errorBound);
    }

    boolean isFiltered() {
        return matcher != MatchAll.PASSES;
    }

    /** Offers those of a block's live candidates that pass, and returns how many did. */
    int offerPassing(int block, long candidates) {
        if (candidates == 0) {
            return 0;
        }
        long passing = matcher.matches(block, candidates);
        slotsFiltered += Long.bitCount(candidates);
        collector.offerBlock(block, passing);
        return Long.bitCount(passing);
    }

    /** Replaces a list's content with the filter's matches, deleted ones included. */
    void list(IntList matches) {
        matches.clear();
        matcher.list(matches);
        slotsFiltered += matches.size();
    }
}
