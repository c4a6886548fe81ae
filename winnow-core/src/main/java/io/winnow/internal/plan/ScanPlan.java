package io.winnow.internal.plan;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;

/** Scores every match. */
final class ScanPlan {
    private static final int BATCH = 128;

    /** With this many matches for each result, most would be reranked, and the rest cost less than coding the query. */
    private static final int FEW_PER_RESULT = 2;

    private final IntList matches = new IntList();

    /** Takes the collector's error bound. Few matches go straight to the stored vectors, whatever that is. */
    void run(SearchContext search, float errorBound) {
        boolean isListed = tryList(search);
        boolean areFew = isListed && matches.size() <= FEW_PER_RESULT * (long) search.goal.depth();
        search.startCollector(areFew ? Collector.EXACT : errorBound);
        offerAll(search, isListed);
    }

    private boolean tryList(SearchContext search) {
        SlotSet live = search.population.live();
        if (!search.matcher.isCheaperToList(live)) {
            return false;
        }
        search.list(matches);
        live.retainIn(matches, 0);
        return true;
    }

    private void offerAll(SearchContext search, boolean isListed) {
        SlotSet live = search.population.live();
        if (isListed) {
            for (int from = 0; from < matches.size() && !search.deadline.isUp(); from += BATCH) {
                search.collector.offer(matches.array(), from, Math.min(from + BATCH, matches.size()));
            }
        } else {
            for (int block = 0; block < live.blocks() && !(block % 2 == 0 && search.deadline.isUp()); block++) {
                search.offerPassing(block, live.word(block));
            }
        }
    }
}
