package io.winnow.internal.read;

import io.winnow.Document;
import io.winnow.Fusion;
import io.winnow.Hit;
import io.winnow.Limits;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.Work;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.plan.Deadline;
import io.winnow.internal.plan.Goal;
import io.winnow.internal.plan.Planner;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.text.TextSearch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Orders documents for one query: by a vector, by words, or by several such parts fused. Results are {@link Packed} with
 * a distance, or with the negative of a score, so the least comes first whatever the query is.
 */
public final class Ranking {
    /**
     * The constant of reciprocal rank fusion (Cormack, Clarke and Buettcher, SIGIR 2009). It keeps one part's first few
     * results from outweighing what the parts agree on.
     */
    private static final int RANK_OFFSET = 60;

    private static final int GROWTH = 4;

    private final Snapshot state;
    private final Query query;
    private final List<Query.Part> parts;
    private final Matcher matcher;
    private final Deadline deadline;
    private final @Nullable TextSearch[] texts;

    /** What the parts made of each entry that a fused search has returned. */
    private Map<Long, List<Hit.Part>> explanations;

    private @Nullable HeldPlanners held;

    /** Ranks the documents that pass a matcher. */
    Ranking(Snapshot state, Query query, Matcher matcher, Deadline deadline) {
        this.state = state;
        this.query = query;
        this.parts = query.parts();
        this.matcher = matcher;
        this.deadline = deadline;
        this.texts = new TextSearch[parts.size()];
        this.explanations = parts.size() == 1 ? Map.of() : new HashMap<>();
    }

    /** Refuses a query that does not suit the index. */
    public static void requireValid(Query query, Snapshot state) {
        // The examples stand for the first vector, and are checked as they are read.
        for (int i = query.examples().isEmpty() ? 0 : 1; i < query.parts().size(); i++) {
            if (query.parts().get(i) instanceof Query.Nearest(String field, float[] vector)) {
                if (field == null) {
                    Vectors.requireValid(vector, state.settings());
                } else {
                    Vectors.requireValid(
                            vector, state.namedVectors().require(field).settings(), field);
                }
            }
        }
        int weights = query.fusion().weights().size();
        if (weights != 0 && weights != query.parts().size()) {
            throw new IllegalArgumentException("the fusion has " + weights + " weights, but the query has "
                    + query.parts().size() + " parts");
        }
    }

    /** Returns the k best that pass a filter, which is the matcher or a narrower one. */
    Planner.Found search(int k, Matcher filter) {
        return parts.size() == 1 ? search(0, k, filter) : fuse(k, filter);
    }

    private Planner.Found search(int part, int k, Matcher filter) {
        return switch (parts.get(part)) {
            case Query.Nearest target -> nearest(part, target, k, filter);
            case Query.Words words -> {
                TextSearch text = Objects.requireNonNullElseGet(
                        texts[part],
                        () -> new TextSearch(state.text(), state.namespace(), words.field(), words.words(), state));
                texts[part] = text;
                long[] entries = text.top(k, filter, deadline::isUp);
                yield new Planner.Found(
                        entries, false, new Work(Plan.SCAN, null, null, 0, 0, text.filtered(), text.scored()));
            }
        };
    }

    /** Returns whether {@link #nearestOfGroups} can answer the query. */
    boolean ranksByMainVector() {
        return parts.size() == 1 && parts.getFirst() instanceof Query.Nearest nearest && nearest.field() == null;
    }

    /** Returns the best of each of the k nearest groups, this many nearest, and perhaps others of theirs, from one search. */
    Planner.Found nearestOfGroups(int k, int nearest, IntFunction<Object> groupOf, Matcher filter) {
        return searchOnce(state, query, new Goal(k, query.radius(), groupOf, nearest), filter);
    }

    private Planner.Found nearest(int part, Query.Nearest target, int k, Matcher filter) {
        VectorField field = target.field() == null ? null : state.namedVectors().require(target.field());
        Snapshot vectors = field == null ? state : field.state();
        Query from = field == null ? query : query.nearestTo(target.vector());
        Matcher passing = field == null ? filter : FieldMatcher.of(filter, field, state.live());
        Goal goal = Goal.within(from.radius(), k);
        Planner.Found found = held != null && filter.equals(matcher)
                ? searchOn(held, part, vectors, from, goal, passing)
                : searchOnce(vectors, from, goal, passing);
        if (field != null) {
            long[] entries = found.entries();
            Arrays.setAll(
                    entries, i -> Packed.of(Packed.distance(entries[i]), field.owners()[Packed.slot(entries[i])]));
        }
        return found;
    }

    private Planner.Found searchOnce(Snapshot vectors, Query from, Goal goal, Matcher filter) {
        Planner planner = vectors.generation().borrowPlanner();
        Planner.Found found = planner.search(from, goal, vectors.population(), filter, deadline);
        vectors.generation().giveBack(planner);
        return found;
    }

    private Planner.Found searchOn(
            HeldPlanners kept, int part, Snapshot vectors, Query from, Goal goal, Matcher filter) {
        boolean hasBegun = kept.has(part);
        Planner planner = kept.take(part, vectors.generation());
        Planner.Found found = hasBegun
                ? planner.deepen(from, goal, vectors.population(), filter, deadline)
                : planner.search(from, goal, vectors.population(), filter, deadline);
        kept.keep(part, planner, vectors.generation());
        return found;
    }

    /** Ranks are always those among all the matches, so a narrower filter only makes the parts go deeper. */
    private Planner.Found fuse(int k, Matcher filter) {
        Work work = null;
        for (long depth = Math.max(k, query.fusion().leastDepth()); ; depth *= GROWTH) {
            int asked = (int) Math.min(depth, Limits.MAX_VECTORS);
            Map<Integer, List<Hit.Part>> bySlot = new HashMap<>();
            boolean isExhausted = true;
            for (int part = 0; part < parts.size(); part++) {
                Planner.Found found = search(part, asked, matcher);
                work = work == null ? found.work() : work.plus(found.work());
                isExhausted &= found.entries().length < asked;
                credit(part, Arrays.copyOf(found.entries(), Math.min(asked, found.entries().length)), bySlot);
            }
            if (!filter.equals(matcher)) {
                bySlot.keySet().removeIf(slot -> !filter.matches(slot));
            }
            if (bySlot.size() >= k || isExhausted || asked < depth || deadline.hasCutShort()) {
                return new Planner.Found(best(bySlot, k), false, Objects.requireNonNull(work));
            }
        }
    }

    private void credit(int part, long[] entries, Map<Integer, List<Hit.Part>> bySlot) {
        Fusion fusion = query.fusion();
        double weight = fusion.weights().isEmpty() ? 1 : fusion.weights().get(part);
        for (int i = 0; i < entries.length; i++) {
            float distance = Packed.distance(entries[i]);
            double last = Packed.distance(entries[entries.length - 1]);
            double range = last - Packed.distance(entries[0]);
            double share = fusion.isByRank() ? 1.0 / (RANK_OFFSET + i + 1) : range == 0 ? 1 : (last - distance) / range;
            float value = parts.get(part) instanceof Query.Words ? -distance : distance;
            bySlot.computeIfAbsent(Packed.slot(entries[i]), _ -> new ArrayList<>(2))
                    .add(new Hit.Part(parts.get(part), i + 1, value, (float) (weight * share)));
        }
    }

    private long[] best(Map<Integer, List<Hit.Part>> bySlot, int k) {
        List<Long> entries = new ArrayList<>(bySlot.size());
        bySlot.forEach((slot, credits) -> {
            double score = 0;
            for (Hit.Part credit : credits) {
                score += credit.share();
            }
            entries.add(Packed.of((float) -score, slot));
        });
        entries.sort(Comparator.<Long>comparingDouble(Packed::distance)
                .thenComparingLong(entry -> state.idOf(Packed.slot(entry))));
        long[] best = new long[Math.min(k, entries.size())];
        for (int i = 0; i < best.length; i++) {
            best[i] = entries.get(i);
            explanations.put(best[i], List.copyOf(Objects.requireNonNull(bySlot.get(Packed.slot(best[i])))));
        }
        return best;
    }

    /** Makes this the ranking of a cursor's page. It takes over the walks, and what the last page knows of its results. */
    void resume(HeldPlanners planners, @Nullable Ranking earlier) {
        held = planners;
        if (earlier != null) {
            explanations = earlier.explanations;
        }
    }

    /** Returns the hit for a result of {@link #search}. */
    Hit hit(long entry, @Nullable Document document) {
        int slot = Packed.slot(entry);
        List<Hit.Part> credits = parts.size() == 1 ? List.of() : explanations.getOrDefault(entry, List.of());
        float distance = Float.NaN;
        if (parts.getFirst() instanceof Query.Nearest first) {
            distance = parts.size() == 1
                    ? Packed.distance(entry)
                    : !credits.isEmpty() && credits.getFirst().of().equals(first)
                            ? credits.getFirst().value()
                            : Float.NaN;
        }
        return new Hit(state.idOf(slot), distance, state.keyOf(slot), document, -Packed.distance(entry), credits);
    }
}
