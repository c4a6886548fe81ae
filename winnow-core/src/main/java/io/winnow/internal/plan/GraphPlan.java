package io.winnow.internal.plan;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.TopK;
import io.winnow.internal.graph.Walk;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;

/**
 * Walks the graph from a cell near the query, and adds the vectors that are not linked yet.
 *
 * <p>A node is tested against the filter only when it is expanded, and is expanded whether it passes or not. The walk
 * ends when the next node is past the collector's cutoff by a share of it, the <em>slack</em> (Al-Jazzazi et al.,
 * Distance Adaptive Beam Search, arXiv 2505.15636). Unlike a window of this many nodes, that is not filled up by one
 * document's chunks, and a hard query gets more work than an easy one. Here the slack is calibrated, and the walk also
 * expands every node that could still win within the codes' error bound.
 */
final class GraphPlan {
    /** Hops between looks at the budget and the deadline. */
    private static final int STEPS = 16;

    /** This many results at the distance of the k-th are taken for copies of one vector. */
    private static final int COPIES = 4;

    /** Hops that the way in and the codes' error may add to a window. */
    private static final int HOPS_PAST_WINDOW = 128;

    private final Layout layout;
    private final CellBounds bounds;
    private final Walk walk;
    private final SlackScale scale;
    private final TopK window = new TopK();

    /** The nodes that were expanded, {@link Packed}: those that are matches, and the others. */
    private final LongList matches = new LongList();

    private final LongList others = new LongList();
    private boolean hasWalk;

    GraphPlan(Layout layout, CellBounds bounds, CodeScorer scorer) {
        this.layout = layout;
        this.bounds = bounds;
        this.walk = new Walk(layout.graph(), scorer);
        this.scale = new SlackScale(layout.settings().metric());
    }

    /** Returns false if the walk ran over its budget. Another plan must then find the results. */
    boolean run(SearchContext search, Effort effort, Costs costs, boolean mayHandOver) {
        search.startCollector(effort.errorBoundAt(costs.passRate()));
        var progress = new Progress(search, effort, costs.passRate());
        int distancesBefore = hasWalk ? walk.distances() : 0;
        if (hasWalk) {
            progress.resume();
        } else {
            enter(search, progress, effort);
        }
        double expected = effort.gatheredAt(costs.passRate());
        boolean isOverBudget = false;
        while (!search.deadline.isUp() && !isOverBudget && !(walk.advance(STEPS) && progress.isDone())) {
            double missing = Math.max(0, expected - matches.size());
            isOverBudget =
                    mayHandOver && costs.shouldLeaveGraph(walk.hops(), walk.distances(), missing, highestLikelyRate());
        }
        search.distances += walk.distances() - distancesBefore;
        search.slotsFiltered += progress.tested;
        if (isOverBudget) {
            search.distances += search.collector.distances();
        } else {
            offerWhatTheWalkCannotReach(search);
        }
        return !isOverBudget;
    }

    /** Returns the hops of the hardest walk with a window, unless a filter or deleted nodes make it longer. */
    static int mostHops(int window, int slots) {
        return (int) Math.min(slots, (long) Effort.MAX_WINDOWS * window + HOPS_PAST_WINDOW);
    }

    /**
     * Sizes the scratch for the hardest walk at once. A pooled planner would grow to about that in time, by steps that
     * depend on the data. This way {@link Planner#estimateBytes} knows it in advance.
     */
    private void reserve(SearchContext search, int hops) {
        walk.reserve(hops);
        matches.reserve(hops);
        search.collector.reserve(hops);
    }

    /** Makes the next run start a new walk. Otherwise it goes on with the last, whose query and filter it must have. */
    void forgetWalk() {
        hasWalk = false;
    }

    private void enter(SearchContext search, Progress progress, Effort effort) {
        matches.clear();
        others.clear();
        walk.start(progress);
        reserve(search, mostHops(effort.leastWindow(), layout.ids().capacity()));
        walk.enter(layout.graph().entry(Packed.slot(bounds.nearCell(search.query))));
        search.distances += bounds.scored();
        hasWalk = true;
    }

    /** Returns the highest pass rate that is still likely, so that bad luck alone causes no handover. */
    private double highestLikelyRate() {
        int passed = matches.size();
        return Math.min(1, (passed + 1 + 2 * Math.sqrt(passed + 1)) / (walk.hops() + 1));
    }

    private void offerWhatTheWalkCannotReach(SearchContext search) {
        float cutoff = search.collector.cutoff();
        if (countWithin(matches, cutoff) - countWithin(matches, Math.nextDown(cutoff)) >= COPIES) {
            offerRestOfCell(search, Packed.slot(search.collector.boundary()));
        }
        SlotSet unlinked = search.population.unlinked();
        for (int block = 0; unlinked.size() > 0 && block < unlinked.blocks(); block++) {
            if (unlinked.word(block) != 0 && !search.deadline.isUp()) {
                // A writer may have linked some since this search began, and then the walk has dealt with them.
                search.offerPassing(block, unlinked.word(block) & ~walk.visitedIn(block));
            }
        }
    }

    private static int countWithin(LongList nodes, float distance) {
        long limit = Packed.of(distance, Integer.MAX_VALUE);
        int count = 0;
        for (int i = 0; i < nodes.size(); i++) {
            count += nodes.get(i) < limit ? 1 : 0;
        }
        return count;
    }

    /** Copies have few edges to each other, so a walk may miss those with the least ids. But they share a cell. */
    private void offerRestOfCell(SearchContext search, int slot) {
        Population population = search.population;
        int[] runs = layout.extents().runsOf(layout.extents().cellOf(slot));
        for (int i = 0, block = 0; i < runs.length; i += 2) {
            for (block = Math.max(block, runs[i] >>> 6); block <= (runs[i + 1] - 1) >>> 6; block++) {
                long dealtWith = population.unlinked().word(block) | walk.visitedIn(block);
                search.offerPassing(block, population.live().word(block) & ~dealtWith);
            }
        }
    }

    /** One walk's matches so far, and the effort that they call for. */
    private final class Progress implements Walk.Visitor {
        private final SearchContext search;
        private final Effort effort;
        private final Collector collector;
        private final SlotSet live;
        private final boolean hasWindow;
        private float slack;
        private double mostMatches;
        private float limit = Float.POSITIVE_INFINITY;
        private int tested;

        Progress(SearchContext search, Effort effort, double passRate) {
            this.search = search;
            this.effort = effort;
            this.collector = search.collector;
            this.live = search.population.live();
            this.hasWindow = effort.leastWindow() > search.goal.depth();
            // Where fewer nodes pass, less slack is needed. So a filtered walk starts low, and finds out.
            this.slack = effort.slackAt(search.isFiltered() || search.goal.isRange() ? passRate / 4 : passRate);
            this.mostMatches = effort.mostWindowAt(passRate);
            window.reset(effort.leastWindow());
        }

        /** Takes over a walk that was made for a shallower goal. */
        void resume() {
            for (int i = 0; i < matches.size(); i++) {
                offer(matches.get(i));
            }
            walk.resume(this, updateLimit());
        }

        @Override
        public float visit(long node) {
            int slot = Packed.slot(node);
            if (walk.hops() == 0) {
                scale.enterAt(Packed.distance(node));
            }
            if (!live.contains(slot) || !passes(slot)) {
                others.add(node);
                return limit;
            }
            matches.add(node);
            offer(node);
            return updateLimit();
        }

        private void offer(long match) {
            collector.offerScored(match);
            if (hasWindow) {
                window.offer(match);
            }
        }

        private boolean passes(int slot) {
            tested++;
            return !search.isFiltered() || search.matcher.matches(slot);
        }

        private float updateLimit() {
            float cutoff = collector.cutoff();
            if (cutoff < Float.POSITIVE_INFINITY) {
                limit = Math.max(
                        cutoff
                                + (matches.size() < mostMatches
                                        ? slack * Math.max(scale.at(cutoff), Float.MIN_NORMAL)
                                        : 0),
                        collector.walkLimit(scale.at(cutoff)));
                limit = hasWindow ? Math.max(limit, Math.nextDown(window.worst())) : limit;
            }
            return limit;
        }

        /** Corrects the limit of a walk that has settled, and returns whether it stays so. */
        boolean isDone() {
            float cutoff = collector.cutoff();
            int within = Math.max(1, countWithin(matches, cutoff));
            // The nodes within the cutoff show how deep the search really was, whatever the planner expected.
            double passRate = (double) within / (within + countWithin(others, cutoff));
            // A range or groups may take in many more matches than k, and then the walk may gather more as well.
            double excess = Math.max(1, (double) within / search.goal.depth());
            slack = Math.max(slack, effort.slackAt(search.goal.isRange() ? passRate / excess : passRate));
            mostMatches = Math.max(mostMatches, excess * effort.mostWindowAt(passRate));
            walk.setLimit(updateLimit());
            if (walk.hasSettled()) {
                collector.refine();
                walk.setLimit(updateLimit());
            }
            return walk.hasSettled();
        }
    }
}
