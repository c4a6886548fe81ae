package io.winnow.internal.filter;

import static java.util.stream.Collectors.joining;

import io.winnow.AttributeType;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a condition with a value that compares with none of the types that its attribute holds. The outcome and its
 * message depend only on the live documents that the caller may see.
 */
final class TypeCheck {
    private static final int LONGEST_EXCERPT = 60;

    private final SlotSet live;
    private final Supplier<Matcher> scope;
    private @Nullable Matcher visible;
    private @Nullable IntList listed;

    TypeCheck(SlotSet live, Supplier<Matcher> scope) {
        this.live = live;
        this.scope = scope;
    }

    void require(Expression.Condition condition, List<Column> columns) {
        require(condition, columns, this::isHeld);
    }

    /** Checks a condition, given which columns have a value that the caller may see. */
    static void require(Expression.Condition condition, List<Column> columns, Predicate<Column> isHeld) {
        List<?> operands = operands(condition);
        if (fitsEvery(operands, columns)) {
            return;
        }
        // The types that would do come first, as finding that another is not held can take long.
        List<Column> likeliestFirst = columns.stream()
                .sorted(Comparator.comparing(
                        column -> !fits(operands.getFirst(), column.kind().type())))
                .toList();
        Set<AttributeType> held = EnumSet.noneOf(AttributeType.class);
        Object misfit = null;
        for (Column column : likeliestFirst) {
            if (!held.contains(column.kind().type()) && isHeld.test(column)) {
                held.add(column.kind().type());
                misfit = operands.stream()
                        .filter(operand -> held.stream().noneMatch(type -> fits(operand, type)))
                        .findFirst()
                        .orElse(null);
                if (misfit == null) {
                    return;
                }
            }
        }
        if (misfit != null) {
            throw refusal(condition.name(), held, misfit);
        }
    }

    /** Returns the types with which some value of a condition does not compare. */
    static Set<AttributeType> misfits(Expression.Condition condition) {
        List<?> operands = operands(condition);
        Set<AttributeType> types = EnumSet.allOf(AttributeType.class);
        types.removeIf(type -> operands.stream().allMatch(operand -> fits(operand, type)));
        return types;
    }

    private static List<?> operands(Expression.Condition condition) {
        return switch (condition) {
            case Expression.In in -> in.values();
            case Expression.Range range ->
                Stream.concat(Stream.ofNullable(range.low()), Stream.ofNullable(range.high()))
                        .toList();
            case Expression.Like like -> List.of(like.pattern());
            case Expression.Within within -> List.of(within.area());
            case Expression.IsNull _, Expression.IsType _ -> List.of();
        };
    }

    /** The usual case, in which it does not matter who holds what. */
    private static boolean fitsEvery(List<?> operands, List<Column> columns) {
        for (Column column : columns) {
            for (Object operand : operands) {
                if (!fits(operand, column.kind().type())) {
                    return false;
                }
            }
        }
        return true;
    }

    static boolean fits(Object operand, AttributeType type) {
        return typeOf(operand).comparesWith(type)
                || (type == AttributeType.TIMESTAMP && Timestamps.of(operand) != null);
    }

    private static AttributeType typeOf(Object operand) {
        return switch (operand) {
            case LikePattern _ -> AttributeType.TEXT;
            case Area _ -> AttributeType.POINT;
            default -> AttributeType.of(operand);
        };
    }

    /** Looks through the visible slots or through the column's, whichever are fewer. */
    private boolean isHeld(Column column) {
        Matcher matcher = visible == null ? scope.get() : visible;
        visible = matcher;
        if (listed == null && matcher.listCost() < column.count(KeyRanges.ALL)) {
            listed = new IntList();
            matcher.list(listed);
            live.retainIn(listed, 0);
        }
        return listed == null
                ? column.hasAny(slot -> live.contains(slot) && matcher.matches(slot))
                : Arrays.stream(listed.array(), 0, listed.size()).anyMatch(column::has);
    }

    private static IllegalArgumentException refusal(String name, Set<AttributeType> held, Object misfit) {
        String operand = switch (misfit) {
            case LikePattern pattern -> "the text pattern " + excerpt(pattern.toString());
            case Area _ -> "the points of an area";
            case String text -> "the text " + excerpt(text);
            default -> "the " + typeOf(misfit) + " " + misfit;
        };
        boolean mayBeADate = held.contains(AttributeType.TIMESTAMP) && misfit instanceof String;
        return new IllegalArgumentException("the attribute '" + name + "' holds "
                + held.stream().map(AttributeType::toString).collect(joining(" and "))
                + " values, which cannot be compared with " + operand
                + (mayBeADate ? "; write a date like '2024-05-31' or '2024-05-31T12:00:00Z'" : ""));
    }

    private static String excerpt(String text) {
        return text.codePointCount(0, text.length()) <= LONGEST_EXCERPT
                ? "'" + text + "'"
                : "'" + text.substring(0, text.offsetByCodePoints(0, LONGEST_EXCERPT)) + "...'";
    }
}
