package io.winnow.internal.browse;

import io.winnow.AttributeType;
import io.winnow.Filter;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.filter.Expression;
import io.winnow.internal.filter.Literals;
import io.winnow.internal.filter.Selection;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.filter.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.LongToIntFunction;

/** Counts the selected documents in the ranges between some edges. */
final class RangeCounts {
    private static final int MAX_EDGES = 10_000;

    private final String name;
    private final Selection selection;
    private final List<Object> edges = new ArrayList<>();
    private final int[] counts;

    RangeCounts(String name, Object[] given, Selection selection) {
        if (given.length < 1 || given.length > MAX_EDGES) {
            throw new IllegalArgumentException("ranges take from 1 to " + MAX_EDGES + " edges, not " + given.length);
        }
        this.name = name;
        this.selection = selection;
        this.counts = new int[given.length + 1];
        for (Object edge : given) {
            Object literal = Objects.requireNonNull(((Expression.Range) Filter.ge(name, edge)).low());
            if (!edges.isEmpty() && !ascend(edges.getLast(), literal)) {
                throw new IllegalArgumentException(
                        "the edges must be of one type and ascend, but " + literal + " follows " + edges.getLast());
            }
            edges.add(literal);
        }
    }

    /** Text that spells two times must ascend as times too, since that is how it compares with timestamps. */
    private static boolean ascend(Object a, Object b) {
        Instant first = Timestamps.of(a);
        Instant second = Timestamps.of(b);
        return AttributeType.of(a).comparesWith(AttributeType.of(b))
                && ValueOrder.compare(a, b) < 0
                && (first == null || second == null || first.isBefore(second));
    }

    int[] count(List<Column> columns) {
        selection.requireFit(new Expression.In(name, edges), columns);
        List<Column> lists = new ArrayList<>();
        for (Column column : columns) {
            if (!edges.stream()
                    .allMatch(edge -> Literals.fits(edge, column.kind().type()))) {
                continue;
            }
            if (column.kind().isList()) {
                lists.add(column);
            } else if (column.kind().isText()) {
                new KeyCounts(column, selection).forEach((key, count) -> counts[rangeOfTag(column, key)] += count);
            } else {
                LongToIntFunction rangeOf = executor(column);
                selection.forEachKey(column, keys -> count(keys, rangeOf));
            }
        }
        if (!lists.isEmpty()) {
            countLists(lists);
        }
        return counts;
    }

    private void count(LongList keys, LongToIntFunction rangeOf) {
        long[] array = keys.array();
        for (int i = 0; i < keys.size(); i++) {
            counts[rangeOf.applyAsInt(array[i])]++;
        }
    }

    /** A list counts once in a range, however many of its elements are in it. They may be in several columns. */
    private void countLists(List<Column> columns) {
        List<LongToIntFunction> finders = columns.stream()
                .<LongToIntFunction>map(
                        column -> column.kind().isText() ? key -> rangeOfTag(column, key) : executor(column))
                .toList();
        int[] lastCounted = new int[counts.length];
        Arrays.fill(lastCounted, Slots.NONE);
        selection.forEach((_, word) -> word, slot -> {
            for (int i = 0; i < columns.size(); i++) {
                for (long key : columns.get(i).keysOf(slot)) {
                    int range = finders.get(i).applyAsInt(key);
                    counts[range] += lastCounted[range] == slot ? 0 : 1;
                    lastCounted[range] = slot;
                }
            }
        });
    }

    private int rangeOfTag(Column column, long key) {
        int at = Collections.binarySearch(edges, column.valueOf(key), ValueOrder::compare);
        return at < 0 ? ~at : at + 1;
    }

    /** Returns what finds a key's range, by a search that takes no branch on the data. */
    private LongToIntFunction executor(Column column) {
        // An edge above every key of the type has no first key, and nor has any after it.
        long[] firstKeys = edges.stream()
                .map(edge -> Literals.between(edge, null, column.kind().type()))
                .filter(keys -> keys.size() > 0)
                .mapToLong(KeyRanges::least)
                .toArray();
        long[] padded = Arrays.copyOf(firstKeys, Math.max(1, Integer.highestOneBit(firstKeys.length) * 2));
        Arrays.fill(padded, firstKeys.length, padded.length, Long.MAX_VALUE);
        return key -> {
            int range = 0;
            for (int step = padded.length >> 1; step > 0; step >>= 1) {
                // All ones if the key is below the edge: the sign of their difference, corrected for overflow.
                long edge = padded[range + step - 1];
                long difference = key - edge;
                range += step & ~(int) ((difference ^ ((key ^ edge) & (difference ^ key))) >> 63);
            }
            return Math.min(range, firstKeys.length);
        };
    }
}
