package io.winnow.internal.read;

import io.winnow.Group;
import io.winnow.Limits;
import io.winnow.SearchResult;
import io.winnow.internal.attributes.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The pages of a grouped or diversified query. Whenever they run out, it asks for twice as many and keeps what is new. */
final class ArrangedPages {
    /** A hit that is in no group waits as a group of its own, whose value is its id. */
    private final Deque<Group> ready = new ArrayDeque<>();

    private final Set<Object> taken = new HashSet<>();
    private int depth;
    private boolean isExhausted;

    SearchResult next(QueryExecutor executor, int count, boolean isGrouped) {
        while (ready.size() < count && !isExhausted && !executor.wasCutShort()) {
            int deeper = Math.clamp(Math.max(2L * depth, (long) depth + count), 1, Limits.MAX_VECTORS);
            SearchResult found = executor.find(deeper);
            if (!found.isCutShort()) {
                List<Group> all = isGrouped
                        ? found.groups()
                        : found.hits().stream()
                                .map(hit -> new Group(hit.id(), List.of(hit)))
                                .toList();
                all.stream()
                        .filter(group -> taken.add(Values.canonical(group.value())))
                        .forEach(ready::add);
                depth = deeper;
                isExhausted = all.size() < deeper;
            }
        }
        List<Group> page = Stream.generate(ready::remove)
                .limit(Math.min(count, ready.size()))
                .toList();
        SearchResult result = executor.result(page);
        return isGrouped ? result : new SearchResult(result.hits(), result.work(), result.isCutShort());
    }
}
