package io.winnow.internal.browse;

import io.winnow.AttributeType;
import io.winnow.Facets;
import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.attributes.Kind;
import io.winnow.internal.attributes.SortKeys;
import io.winnow.internal.attributes.Values;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.filter.Selection;
import io.winnow.internal.state.Snapshot;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The facets of one state's matches. It keeps only what is on the heap, so it does not hold the state's generation. */
public final class FacetCounter implements Facets {
    private static final Comparator<Count> COMMONEST_FIRST =
            Comparator.comparingInt(Count::count).reversed().thenComparing(Count::value, ValueOrder::compare);

    private final AttributeStore attributes;
    private final Selection selection;

    public FacetCounter(Snapshot state, Filter filter) {
        this.attributes = state.attributes();
        this.selection = new Selection(state.matchers().bind(filter), state.live());
    }

    @Override
    public int count() {
        return selection.size();
    }

    @Override
    public int missing(String name) {
        List<Column> columns = attributes.columns(name);
        int[] missing = {0};
        selection.forEach(
                (block, word) -> {
                    missing[0] += Long.bitCount(word & ~Lister.held(columns, block));
                    return 0;
                },
                _ -> {});
        return missing[0];
    }

    @Override
    public List<Count> values(String name, int most) {
        if (most < 1 || most > Limits.MAX_K) {
            throw new IllegalArgumentException("a facet may have from 1 to " + Limits.MAX_K + " values, not " + most);
        }
        List<Column> columns = attributes.columns(name);
        var top = new TopItems<>(most, COMMONEST_FIRST);
        if (columns.size() == 1) {
            Column column = columns.getFirst();
            new KeyCounts(column, selection).forEach((key, count) -> {
                Count last = top.last();
                if (last == null || count >= last.count()) {
                    top.offer(new Count(column.valueOf(key), count));
                }
            });
        } else {
            merged(columns).values().forEach(top::offer);
        }
        return top.takeAfter(0).stream()
                .map(count -> new Count(asGiven(name, count.value()), count.count()))
                .toList();
    }

    /** Adds up the counts of equal values in several columns. An integer stands for a double that equals it. */
    private Map<Object, Count> merged(List<Column> columns) {
        Map<Object, Count> counts = new HashMap<>();
        for (Column column : columns) {
            new KeyCounts(column, selection).forEach((key, count) -> add(counts, column.valueOf(key), count));
        }
        List<Column> mixed = columns.stream()
                .filter(column -> column.kind() == Kind.INTEGERS || column.kind() == Kind.DOUBLES)
                .toList();
        if (mixed.size() == 2) {
            // A list with both 2 and 2.0 was counted in each column.
            selection.forEach(
                    (block, word) -> word
                            & mixed.getFirst().matchBlock(block, KeyRanges.ALL)
                            & mixed.getLast().matchBlock(block, KeyRanges.ALL),
                    slot -> canonicalValues(mixed.getFirst(), slot).stream()
                            .filter(canonicalValues(mixed.getLast(), slot)::contains)
                            .forEach(value -> add(counts, value, -1)));
        }
        return counts;
    }

    private static Set<Object> canonicalValues(Column column, int slot) {
        return Arrays.stream(column.keysOf(slot))
                .mapToObj(key -> Values.canonical(column.valueOf(key)))
                .collect(Collectors.toSet());
    }

    private static void add(Map<Object, Count> counts, Object value, int count) {
        counts.merge(
                Values.canonical(value),
                new Count(value, count),
                (a, b) -> new Count(a.value() instanceof Long ? a.value() : b.value(), a.count() + b.count()));
    }

    /** Returns a timestamp in the form that one of the documents gave it, such as a date. */
    private Object asGiven(String name, Object value) {
        if (!(value instanceof Instant)) {
            return value;
        }
        var slots = new IntList();
        for (Column column : attributes.columns(name)) {
            if (column.kind().type() == AttributeType.TIMESTAMP) {
                column.list(KeyRanges.between(SortKeys.of(value), SortKeys.of(value)), slots);
            }
        }
        int slot = Arrays.stream(slots.array(), 0, slots.size())
                .filter(selection::contains)
                .findFirst()
                .orElseThrow();
        return Values.elements(Objects.requireNonNull(attributes.get(slot, name))).stream()
                .filter(element -> Values.canonical(element).equals(value))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public int[] ranges(String name, Object... edges) {
        return new RangeCounts(name, edges, selection).count(attributes.columns(name));
    }

    @Override
    public @Nullable Object min(String name) {
        return first(name, ValueOrder::compare);
    }

    @Override
    public @Nullable Object max(String name) {
        return first(name, (a, b) -> ValueOrder.compare(b, a));
    }

    private @Nullable Object first(String name, Comparator<Object> order) {
        var top = new TopItems<>(1, order);
        for (Column column : attributes.columns(name)) {
            if (column.kind().isText()) {
                new KeyCounts(column, selection).forEach((key, _) -> top.offer(column.valueOf(key)));
            } else if (column.kind().type() != AttributeType.POINT) {
                selection.forEachKey(column, keys -> offerEnds(column, keys, top));
            }
        }
        Object first = top.last();
        return first == null ? null : asGiven(name, first);
    }

    private static void offerEnds(Column column, LongList keys, TopItems<Object> top) {
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        long[] array = keys.array();
        for (int i = 0; i < keys.size(); i++) {
            least = Math.min(least, array[i]);
            greatest = Math.max(greatest, array[i]);
        }
        if (keys.size() > 0) {
            top.offer(column.valueOf(least));
            top.offer(column.valueOf(greatest));
        }
    }
}
