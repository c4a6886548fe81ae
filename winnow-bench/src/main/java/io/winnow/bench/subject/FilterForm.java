package io.winnow.bench.subject;

import io.winnow.Filter;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorIndex;
import io.winnow.Work;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Contender;
import io.winnow.bench.measure.CostlyPredicate;
import io.winnow.bench.measure.Searcher;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The ways to tell Winnow which group passes. */
public enum FilterForm {
    TAG("tag"),
    RANGE("range"),
    PREDICATE("predicate"),
    COSTLY(CostlyPredicate.NANOS + " ns predicate");

    private final String title;

    FilterForm(String title) {
        this.title = title;
    }

    public String title() {
        return "Winnow, " + title;
    }

    public Filter of(Partition partition, int group) {
        short[] groupOf = partition.groupOf();
        if (partition.passesAll()) {
            return Filter.all();
        }
        return switch (this) {
            case TAG -> Filter.eq(partition.tagName(), partition.tag(group));
            case RANGE ->
                Filter.between(partition.columnName(), partition.lowest(group), partition.lowest(group + 1) - 1);
            case PREDICATE -> Filter.matching(id -> groupOf[(int) id] == group);
            case COSTLY -> Filter.matching(CostlyPredicate.inGroup(groupOf, group));
        };
    }

    /** Returns Winnow with the planner choosing, at the window asked for. */
    public Contender planned(VectorIndex index) {
        return new Contender(title(), 1, partition -> searcher(index, partition, Query::window));
    }

    public Contender forced(VectorIndex index, Plan plan) {
        return new Contender(
                title() + ", " + plan.name().toLowerCase(Locale.ROOT) + " forced",
                plan == Plan.CELLS ? 1 : Workload.K,
                partition -> searcher(
                        index,
                        partition,
                        (query, window) -> query.window(window).plan(plan)));
    }

    /** Returns a searcher that asks for a recall, and ignores the window. */
    public Searcher atRecall(VectorIndex index, Partition partition, double recall) {
        return searcher(index, partition, (query, _) -> query.recall(recall));
    }

    /** Sets a query's effort. */
    public interface Setting {
        Query apply(Query query, int window);
    }

    public Searcher searcher(VectorIndex index, Partition partition, Setting setting) {
        return new Searcher() {
            private @Nullable Work work;

            @Override
            public long[] search(float[] query, int group, int window) {
                SearchResult result = index.search(
                        setting.apply(Query.nearest(query, Workload.K).where(of(partition, group)), window));
                work = result.work();
                return result.ids();
            }

            @Override
            public @Nullable Work lastWork() {
                return work;
            }
        };
    }
}
