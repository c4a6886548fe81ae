package io.winnow.internal.plan;

import io.winnow.IndexSettings;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.Work;
import io.winnow.internal.cells.Partition;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.filter.Matcher;
import org.jspecify.annotations.Nullable;

/** Chooses a plan and runs it. It holds the plans' scratch for one generation, and is for one thread at a time. */
public final class Planner {
    /**
     * What a search found.
     *
     * @param entries the results, {@link Packed}: nearest first, and ties by id
     * @param isEverything whether a larger k would bring no more. A range ignores k.
     */
    public record Found(long[] entries, boolean isEverything, Work work) {}

    private final Layout layout;
    private final Collector collector;
    private final GraphPlan graph;
    private final CellsPlan cells;
    private final ScanPlan scan = new ScanPlan();

    public Planner(Layout layout) {
        this.layout = layout;
        this.collector = new Collector(layout);
        var bounds = new CellBounds(layout, collector.searchScorer());
        this.graph = new GraphPlan(layout, bounds, collector.searchScorer());
        this.cells = new CellsPlan(layout, bounds);
    }

    /** Estimates the heap that a planner holds after a walk with this window. */
    public static long estimateBytes(IndexSettings settings, int vectors, int window) {
        long hops = GraphPlan.mostHops(window, vectors);
        long candidates = Math.min(vectors, hops * settings.degree());
        // A candidate is a slot and a tournament's entry. A hop is a match, and three places in the shortlist.
        return 13 * candidates
                + 24 * hops
                + 12L * Math.min(vectors, window)
                + vectors / Byte.SIZE
                + 28L * Partition.cellsFor(vectors)
                + 28L * settings.dimension()
                + 10_000;
    }

    /** Meets a goal at the query's effort. The work's count of predicate calls is left at 0. */
    public Found search(Query query, Goal goal, Population population, Matcher matcher, Deadline deadline) {
        graph.forgetWalk();
        return deepen(query, goal, population, matcher, deadline);
    }

    /** Meets a deeper goal for the last search's query, population and filter. If that walked the graph, the walk goes on. */
    public Found deepen(Query query, Goal goal, Population population, Matcher matcher, Deadline deadline) {
        var search = new SearchContext(query.vector(), goal, population, matcher, deadline, collector);
        Plan forced = query.forcedPlan();
        boolean isExact = query.explicitWindow() == 0 && query.targetRecall() == 1;
        if (isExact || forced == Plan.SCAN) {
            scan.run(search, isExact ? Collector.EXACT : Collector.MAX_ERROR_BOUND);
            return finish(search, Plan.SCAN, null, null);
        }
        double passRate = Math.max(matcher.passRate(), 1e-9);
        var effort = new Effort(population.calibration(), query, goal.results(), passRate);
        var costs = new Costs(layout, search, effort, passRate);
        Work.Estimates estimates = forced == null ? costs.estimates(effort.isMeasured()) : null;
        Plan plan = forced != null ? forced : effort.isMeasured() ? costs.cheapest() : Plan.SCAN;
        Plan handedOverFrom = null;
        if (plan == Plan.GRAPH && !graph.run(search, effort, costs, forced == null)) {
            handedOverFrom = plan;
            plan = costs.cheapestButGraph();
        }
        if (plan == Plan.CELLS) {
            cells.run(search, effort, costs);
        } else if (plan == Plan.SCAN) {
            scan.run(search, effort.errorBoundAt(passRate));
        }
        return finish(search, plan, handedOverFrom, estimates);
    }

    private Found finish(
            SearchContext search, Plan plan, @Nullable Plan handedOverFrom, Work.@Nullable Estimates estimates) {
        long[] entries = collector.finish();
        return new Found(entries, collector.hasEverything(), work(search, plan, handedOverFrom, estimates));
    }

    private Work work(
            SearchContext search, Plan plan, @Nullable Plan handedOverFrom, Work.@Nullable Estimates estimates) {
        return new Work(
                plan,
                handedOverFrom,
                estimates,
                search.distances + collector.distances(),
                0,
                search.isFiltered() ? search.slotsFiltered : 0);
    }
}
