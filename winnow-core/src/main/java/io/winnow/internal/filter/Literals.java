package io.winnow.internal.filter;

import io.winnow.AttributeType;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.Dictionary;
import io.winnow.internal.attributes.JoinedTags;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.attributes.SortKeys;
import io.winnow.internal.attributes.TagRun;
import io.winnow.internal.attributes.Values;
import io.winnow.internal.collections.LongList;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns the values in a condition into the keys of a column that pass it. */
public final class Literals {
    /** The key next to a value, and whether it stands for less (-1), the same (0) or more (1). */
    private record Nearest(long key, int side) {}

    private final Expression.Condition condition;
    private final @Nullable KeyMemo memo;
    private final BindingTimer budget;

    Literals(Expression.Condition condition, @Nullable KeyMemo memo, BindingTimer budget) {
        this.condition = condition;
        this.memo = memo;
        this.budget = budget;
    }

    /** Returns the keys from one value to another, for a type that is not text. A null end is open. */
    public static KeyRanges between(@Nullable Object low, @Nullable Object high, AttributeType type) {
        return keysIn(new Expression.Range("", low, high, true), type);
    }

    /** Returns whether a filter's value compares with values of a type. */
    public static boolean fits(Object value, AttributeType type) {
        return TypeCheck.fits(value, type);
    }

    /** Returns the keys that pass, or for an area the keys that may. */
    KeyRanges keys(Column column) {
        AttributeType type = column.kind().type();
        return switch (condition) {
            case Expression.IsNull _ -> KeyRanges.ALL;
            case Expression.IsType is -> is.type() == type ? KeyRanges.ALL : KeyRanges.NONE;
            case Expression.Within within ->
                type == AttributeType.POINT ? once(type, () -> AreaMatcher.cover(within.area())) : KeyRanges.NONE;
            case Expression.Condition _
            when type == AttributeType.TEXT -> once(column.dictionary(), () -> tags(column.dictionary()));
            case Expression.In in -> once(type, () -> equalTo(in, type));
            case Expression.Range range -> keysIn(range, type);
            case Expression.Like _ -> KeyRanges.NONE;
        };
    }

    private KeyRanges once(Object source, Supplier<KeyRanges> work) {
        return memo == null ? work.get() : memo.get(source, work);
    }

    private KeyRanges tags(Dictionary dictionary) {
        KeyRanges keys = KeyRanges.NONE;
        for (TagRun run : dictionary.runs()) {
            keys = keys.followedBy(once(run, () -> tags(run)));
        }
        return keys;
    }

    private KeyRanges tags(TagRun run) {
        return switch (condition) {
            case Expression.In in
            when memo != null && run.size() < in.values().size() -> allPassing(run, memo.valuesOf(in)::contains);
            case Expression.In in -> equalTo(in, run);
            case Expression.Like like
            when searchesJoinedTags() && run.size() > JoinedTags.SIZE -> matching(run, like.pattern());
            case Expression.Like like when like.pattern().prefix().isEmpty() -> allPassing(run, this::passes);
            default -> passing(run, ranks(run));
        };
    }

    /** Returns whether this is a pattern with no prefix to look up, but with a piece of text to search for. */
    boolean searchesJoinedTags() {
        return condition instanceof Expression.Like(var _, LikePattern pattern)
                && pattern.prefix().isEmpty()
                && !pattern.longestPiece().isEmpty();
    }

    private KeyRanges matching(TagRun run, LikePattern pattern) {
        String piece = pattern.longestPiece();
        var numbers = new LongList();
        for (JoinedTags some : run.joined()) {
            budget.step(JoinedTags.SIZE);
            some.forEachThatMayContain(piece, number -> {
                if (pattern.matches(run.tag(number))) {
                    numbers.add(number);
                }
            });
        }
        return KeyRanges.of(numbers);
    }

    /** The ranks from one to before another. Only the tags there can pass a range or a pattern. */
    private record Ranks(int from, int to) {}

    private Ranks ranks(TagRun run) {
        return switch (condition) {
            case Expression.Range range
            when isTextOrOpen(range.low()) && isTextOrOpen(range.high()) ->
                new Ranks(
                        range.low() instanceof String low ? run.countBelow(low, !range.closed()) : 0,
                        range.high() instanceof String high ? run.countBelow(high, range.closed()) : run.size());
            case Expression.Like(var _, LikePattern pattern) ->
                pattern.prefix().isEmpty()
                        ? new Ranks(0, run.size())
                        : new Ranks(run.countBelow(pattern.prefix(), false), run.endOfPrefix(pattern.prefix()));
            default -> new Ranks(0, 0);
        };
    }

    /** Returns whether all the tags of its ranks pass, and their numbers are one range. */
    private boolean isOneRange(TagRun run) {
        return !(condition instanceof Expression.Like like && !like.pattern().isPrefix()) && run.isSorted();
    }

    /** Returns how many tags of a column must be gone through to find the keys of a range or a pattern. */
    int tagsToRead(Column column) {
        int count = 0;
        if (condition instanceof Expression.Range || condition instanceof Expression.Like) {
            for (TagRun run : column.dictionary().runs()) {
                Ranks ranks = isOneRange(run) ? new Ranks(0, 0) : ranks(run);
                count += Math.max(0, ranks.to - ranks.from);
            }
        }
        return count;
    }

    /** Returns whether a tag passes a pattern, or a range of text. */
    boolean passes(String tag) {
        if (condition instanceof Expression.Range range) {
            return (!(range.low() instanceof String low) || Dictionary.compare(low, tag) < (range.closed() ? 1 : 0))
                    && (!(range.high() instanceof String high)
                            || Dictionary.compare(tag, high) < (range.closed() ? 1 : 0));
        }
        return ((Expression.Like) condition).pattern().matches(tag);
    }

    private static boolean isTextOrOpen(@Nullable Object end) {
        return end == null || end instanceof String;
    }

    private KeyRanges passing(TagRun run, Ranks ranks) {
        if (ranks.from >= ranks.to || isOneRange(run)) {
            return KeyRanges.between((long) run.first() + ranks.from, run.first() + ranks.to - 1L);
        }
        var numbers = new LongList();
        for (int rank = ranks.from; rank < ranks.to; rank++) {
            budget.step();
            if (condition instanceof Expression.Range || passes(run.tagAt(rank))) {
                numbers.add(run.numberAt(rank));
            }
        }
        return KeyRanges.of(numbers);
    }

    private KeyRanges allPassing(TagRun run, Predicate<String> test) {
        var numbers = new LongList();
        for (int number = run.first(); number < run.end(); number++) {
            budget.step();
            if (test.test(run.tag(number))) {
                numbers.add(number);
            }
        }
        return KeyRanges.of(numbers);
    }

    private KeyRanges equalTo(Expression.In in, TagRun run) {
        if (in.values().size() == 1) {
            int number = numberOf(in.values().getFirst(), run);
            return number == Dictionary.NONE ? KeyRanges.NONE : KeyRanges.between(number, number);
        }
        var numbers = new LongList();
        for (Object value : in.values()) {
            int number = numberOf(value, run);
            if (number != Dictionary.NONE) {
                numbers.add(number);
            }
        }
        return KeyRanges.of(numbers);
    }

    private int numberOf(Object value, TagRun run) {
        budget.step();
        return value instanceof String tag ? run.numberOf(tag) : Dictionary.NONE;
    }

    private KeyRanges equalTo(Expression.In in, AttributeType type) {
        if (in.values().size() == 1) {
            return between(in.values().getFirst(), in.values().getFirst(), type);
        }
        var keys = new LongList();
        for (Object value : in.values()) {
            budget.step();
            Nearest nearest = nearest(value, type);
            if (nearest != null && nearest.side == 0) {
                keys.add(nearest.key);
            }
        }
        return KeyRanges.of(keys);
    }

    private static KeyRanges keysIn(Expression.Range range, AttributeType type) {
        Nearest low = range.low() == null ? new Nearest(Long.MIN_VALUE, 1) : nearest(range.low(), type);
        Nearest high = range.high() == null ? new Nearest(Long.MAX_VALUE, -1) : nearest(range.high(), type);
        if (low == null || high == null) {
            return KeyRanges.NONE;
        }
        boolean lowPasses = low.side > 0 || (low.side == 0 && range.closed());
        boolean highPasses = high.side < 0 || (high.side == 0 && range.closed());
        if ((!lowPasses && low.key == Long.MAX_VALUE) || (!highPasses && high.key == Long.MIN_VALUE)) {
            return KeyRanges.NONE;
        }
        return KeyRanges.between(lowPasses ? low.key : low.key + 1, highPasses ? high.key : high.key - 1);
    }

    /** Returns null if the value does not compare with this type by key. */
    private static @Nullable Nearest nearest(Object value, AttributeType type) {
        return switch (value) {
            case Long number
            when type == AttributeType.DOUBLE ->
                new Nearest(SortKeys.of(number.doubleValue()), Values.compare(number.doubleValue(), number));
            case Double number
            when type == AttributeType.INTEGER ->
                new Nearest(number.longValue(), -Values.compare(number, number.longValue()));
            case String text -> {
                Instant time = type == AttributeType.TIMESTAMP ? Timestamps.of(text) : null;
                yield time == null ? null : new Nearest(SortKeys.of(time), 0);
            }
            default -> AttributeType.of(value) == type ? new Nearest(SortKeys.of(value), 0) : null;
        };
    }
}
