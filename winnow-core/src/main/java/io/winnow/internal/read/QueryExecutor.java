package io.winnow.internal.read;

import io.winnow.Document;
import io.winnow.Fields;
import io.winnow.Filter;
import io.winnow.Group;
import io.winnow.Hit;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.Work;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Matchers;
import io.winnow.internal.plan.Deadline;
import io.winnow.internal.plan.Planner;
import io.winnow.internal.state.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers one query on one snapshot. That may take several searches, for groups, distinct values or pages. */
public final class QueryExecutor {
    /** A ranking that cannot group is asked for this many results for each distinct value. */
    private static final int RESULTS_PER_VALUE = 4;

    /** How many results the planner is to expect of a range. */
    private static final int USUAL_RANGE = 32;

    private final Snapshot state;
    private final Query query;
    private final Matchers matchers;
    private final Matcher matcher;
    private final Deadline deadline;
    private final Ranking ranking;
    private @Nullable Work work;

    public QueryExecutor(Snapshot state, Query asked, Filter scope) {
        Query query = Examples.resolve(asked, state, scope);
        Ranking.requireValid(query, state);
        this.state = state;
        this.query = query;
        this.deadline = new Deadline(query);
        this.matchers = state.matchers();
        this.matcher = matchers.bind(scope.and(query.filter()), deadline::isUp);
        this.ranking = new Ranking(state, query, matcher, deadline);
    }

    /** Lets this executor go on with a cursor's walks, and make hits of the results of its last page. */
    void resume(HeldPlanners planners, @Nullable QueryExecutor earlier) {
        ranking.resume(planners, earlier == null ? null : earlier.ranking);
    }

    /** Returns the query's own answer. */
    public SearchResult find() {
        return find(query.k());
    }

    /** Returns the query's answer for another k. */
    SearchResult find(int k) {
        String attribute = query.groupAttribute();
        if (attribute != null) {
            return result(new Grouper(state, this, query, attribute).find(k));
        }
        long[] best = nearest(query.candidatesFor(k));
        return result(
                query.relevanceWeight() == 1
                        ? best
                        : diversify(best, k).mapToLong(i -> best[i]).toArray());
    }

    /** Returns the positions of k candidates that differ from each other, or of the first k if the query does not ask for that. */
    IntStream diversify(long[] candidates, int k) {
        if (query.relevanceWeight() == 1) {
            return IntStream.range(0, Math.min(k, candidates.length));
        }
        var diversity = new Diversity(candidates, query, new FieldVectors(state, query));
        IntStream picks = diversity.pick(k, deadline::isUp);
        work = totalWork().plus(new Work(Plan.SCAN, null, null, diversity.distances(), 0, 0));
        return picks;
    }

    /** A result, and the ranking that gave it. That is null if its score cannot be compared with the first search's. */
    record Ranked(long entry, @Nullable Ranking ranking) {
        int slot() {
            return Packed.slot(entry);
        }

        long comparable() {
            return ranking == null ? Packed.of(0, slot()) : entry;
        }
    }

    /** Returns the k best of the matches that a function leaves. Parts are fused by their ranks among those. */
    List<Ranked> among(BiFunction<Matchers, Matcher, Matcher> narrow, int k, boolean isFirstSearch) {
        Matcher narrower = narrow.apply(matchers, matcher);
        boolean isFused = query.parts().size() > 1;
        Ranking own = isFused ? new Ranking(state, query, narrower, deadline) : ranking;
        return Arrays.stream(inRange(k, narrower, own))
                .mapToObj(entry -> new Ranked(entry, isFused && !isFirstSearch ? null : own))
                .toList();
    }

    /**
     * The results of a search for groups.
     *
     * @param complete how many of the hits are the best of all. A later one is only known to be the best of its group
     * @param isEverything whether there are no further groups
     */
    record Sighting(List<Ranked> hits, int complete, boolean isEverything) {}

    /** Looks for this many best hits, and for this many values that are not yet seen. A vector finds both in one walk. */
    Sighting amongUnseen(String attribute, Set<Object> seen, int values, int hits) {
        if (!ranking.ranksByMainVector() || Float.isFinite(query.radius())) {
            List<Ranked> best = among((_, all) -> matchers.withUnseen(all, attribute, seen), hits, seen.isEmpty());
            return new Sighting(best, best.size(), best.size() < hits);
        }
        Planner.Found found = nearestOfValues(values, hits, attribute, matchers.withUnseen(matcher, attribute, seen));
        return new Sighting(
                Arrays.stream(found.entries())
                        .mapToObj(entry -> new Ranked(entry, ranking))
                        .toList(),
                Math.min(hits, found.entries().length),
                found.isEverything());
    }

    Hit hit(Ranked found) {
        int slot = found.slot();
        Fields fields = query.fields();
        Document document = fields == null ? null : PartialDocument.of(state, slot, fields);
        return found.ranking == null
                ? new Hit(state.idOf(slot), Float.NaN, state.keyOf(slot), document, 0, List.of())
                : found.ranking.hit(found.entry, document);
    }

    /** Returns the k nearest results, {@link Packed}. */
    public long[] nearest(int k) {
        String attribute = query.distinctAttribute();
        return attribute == null ? inRange(k, matcher, ranking) : distinct(k, attribute);
    }

    /** Only a vector alone can have a radius, and it finds its whole range at once. */
    private long[] inRange(int k, Matcher filter, Ranking by) {
        int depth = Float.isFinite(query.radius()) ? Math.min(k, USUAL_RANGE) : k;
        long[] entries = count(by.search(depth, filter)).entries();
        return entries.length > k ? Arrays.copyOf(entries, k) : entries;
    }

    /**
     * A vector's search finds k values at once, unless documents have several each. Otherwise this searches again among
     * the values that are not yet found, until there are k or none is left.
     */
    private long[] distinct(int k, String attribute) {
        Set<Object> seen = new HashSet<>();
        List<Long> chosen = new ArrayList<>();
        for (long depth = (long) RESULTS_PER_VALUE * k; ; depth *= 2) {
            int asked = (int) Math.min(depth, Integer.MAX_VALUE);
            Matcher unseen = matchers.withUnseen(matcher, attribute, seen);
            long[] entries;
            boolean isExhausted;
            if (ranking.ranksByMainVector()) {
                Planner.Found found = nearestOfValues(k - chosen.size(), 0, attribute, unseen);
                entries = found.entries();
                isExhausted = found.isEverything();
            } else {
                entries = inRange(asked, unseen, ranking);
                isExhausted = entries.length < asked;
            }
            for (int i = 0; i < entries.length && chosen.size() < k; i++) {
                if (seen.addAll(matchers.distinctValues(Packed.slot(entries[i]), attribute))) {
                    chosen.add(entries[i]);
                }
            }
            if (chosen.size() == k || isExhausted || deadline.hasCutShort()) {
                return inOrder(chosen);
            }
        }
    }

    private Planner.Found nearestOfValues(int k, int nearest, String attribute, Matcher filter) {
        return count(ranking.nearestOfGroups(k, nearest, slot -> matchers.distinctValues(slot, attribute), filter));
    }

    /** Sorts results from several searches: nearest first, and ties by id. */
    public long[] inOrder(List<Long> entries) {
        return entries.stream()
                .sorted(Comparator.comparingDouble(Packed::distance)
                        .thenComparingLong(entry -> state.idOf(Packed.slot(entry))))
                .mapToLong(Long::longValue)
                .toArray();
    }

    /** Adds a search's work to the query's. */
    private Planner.Found count(Planner.Found found) {
        Work last = work == null ? found.work() : found.work().plus(work);
        work = new Work(
                last.plan(),
                last.handedOverFrom(),
                last.estimates(),
                last.distances(),
                matchers.predicateCalls(),
                last.slotsFiltered(),
                last.postings());
        return found;
    }

    public boolean wasCutShort() {
        return deadline.hasCutShort();
    }

    /** Returns what a result stands for: its slot, or its values of the distinct attribute. */
    public List<?> valuesOf(long entry) {
        String attribute = query.distinctAttribute();
        return attribute == null ? List.of(Packed.slot(entry)) : matchers.distinctValues(Packed.slot(entry), attribute);
    }

    /** Turns results into hits, with the work of all searches so far. */
    public SearchResult result(long[] entries) {
        var hits = new Hit[entries.length];
        for (int i = 0; i < hits.length; i++) {
            hits[i] = hit(new Ranked(entries[i], ranking));
        }
        return new SearchResult(List.of(hits), totalWork(), deadline.hasCutShort());
    }

    SearchResult result(List<Group> groups) {
        List<Hit> hits = groups.stream().flatMap(group -> group.hits().stream()).toList();
        return new SearchResult(hits, totalWork(), deadline.hasCutShort(), groups);
    }

    private Work totalWork() {
        return work == null ? new Work(Plan.SCAN, null, null, 0, 0, 0) : work;
    }
}
