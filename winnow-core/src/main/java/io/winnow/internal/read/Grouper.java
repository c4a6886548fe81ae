package io.winnow.internal.read;

import io.winnow.Group;
import io.winnow.Limits;
import io.winnow.Query;
import io.winnow.internal.attributes.Values;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.state.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the best groups, and the best hits of each. One walk finds all the groups of a vector, and usually most of their
 * hits. Words, and documents in several groups, may need further searches among the values not yet seen. A group that is
 * short is then filled from its own documents, so no group can crowd the others out or cost a deep search.
 *
 * <p>Fused scores come from ranks, so those of a narrower search cannot be compared with the first one's. What it adds
 * comes after, with a score of 0.
 */
final class Grouper {
    /** The value that a group's documents share, and its hits so far, best first. */
    private record Draft(Object value, List<QueryExecutor.Ranked> hits) {
        QueryExecutor.Ranked best() {
            return hits.getFirst();
        }
    }

    private final Snapshot state;
    private final QueryExecutor executor;
    private final Query query;
    private final String attribute;
    private final int size;
    private final Comparator<QueryExecutor.Ranked> order;

    /** By the canonical form of their values, in the order of their best hits. */
    private final Map<Object, Draft> drafts = new LinkedHashMap<>();

    Grouper(Snapshot state, QueryExecutor executor, Query query, String attribute) {
        this.state = state;
        this.executor = executor;
        this.query = query;
        this.attribute = attribute;
        this.size = query.groupSize();
        // Sorting is stable, so fused hits keep the order in which they were found.
        this.order = query.parts().size() > 1
                ? (_, _) -> 0
                : Comparator.<QueryExecutor.Ranked>comparingDouble(hit -> Packed.distance(hit.entry()))
                        .thenComparingLong(hit -> state.idOf(hit.slot()));
    }

    List<Group> find(int k) {
        int wanted = query.candidatesFor(k);
        boolean sawAll = discover(wanted, Math.max(4L * wanted, 2L * k * size));
        List<Draft> best = drafts.values().stream()
                .sorted(Comparator.comparing(Draft::best, order))
                .limit(wanted)
                .toList();
        List<Draft> chosen = new ArrayList<>(executor.diversify(
                        best.stream()
                                .mapToLong(draft -> draft.best().comparable())
                                .toArray(),
                        k)
                .mapToObj(best::get)
                .toList());
        for (Draft draft : chosen) {
            if (!sawAll && draft.hits.size() < size && !executor.wasCutShort()) {
                fill(draft);
            }
        }
        if (query.relevanceWeight() == 1) {
            chosen.sort(Comparator.comparing(Draft::best, order));
        }
        return chosen.stream()
                .map(draft -> new Group(
                        draft.value, draft.hits.stream().map(executor::hit).toList()))
                .toList();
    }

    /** Searches until there are enough groups. Returns whether the first search saw every match. */
    private boolean discover(int wanted, long firstDepth) {
        for (long depth = firstDepth; ; depth *= 2) {
            int asked = (int) Math.min(depth, Limits.MAX_VECTORS);
            Set<Object> seen = Set.copyOf(drafts.keySet());
            QueryExecutor.Sighting found = executor.amongUnseen(attribute, seen, wanted - drafts.size(), asked);
            for (int i = 0; i < found.hits().size(); i++) {
                add(found.hits().get(i), seen, i < found.complete() ? size : 1);
            }
            if (drafts.size() >= wanted || found.isEverything() || executor.wasCutShort()) {
                return seen.isEmpty() && found.complete() < asked;
            }
        }
    }

    /** A document with a list is in the group of each of its values. Of an earlier search's groups, it may not be the next best. */
    private void add(QueryExecutor.Ranked hit, Set<Object> earlier, int most) {
        for (Object value :
                Values.elements(Objects.requireNonNull(state.attributes().get(hit.slot(), attribute)))) {
            Object canonical = Values.canonical(value);
            if (!earlier.contains(canonical)) {
                List<QueryExecutor.Ranked> hits =
                        drafts.computeIfAbsent(canonical, _ -> new Draft(value, new ArrayList<>())).hits;
                if (hits.size() < most && (hits.isEmpty() || hits.getLast().slot() != hit.slot())) {
                    hits.add(hit);
                }
            }
        }
    }

    private void fill(Draft draft) {
        Set<Integer> known = draft.hits.stream().map(QueryExecutor.Ranked::slot).collect(Collectors.toSet());
        executor.among((matchers, all) -> matchers.withValue(all, attribute, draft.value), size, false).stream()
                .filter(hit -> !known.contains(hit.slot()))
                .forEach(draft.hits::add);
        draft.hits.sort(order);
        draft.hits.subList(Math.min(size, draft.hits.size()), draft.hits.size()).clear();
    }
}
