package io.winnow.valkey.aggregate;

import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Numbers;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a record: null for nil, a double, a string, or a list of them. A truth value is 1 or 0. */
final class Values {
    /** What {@link #compare} returns for values that have no order. */
    static final int UNORDERED = 2;

    /** The orders of a sort. Nil goes last in both. */
    static final Comparator<@Nullable Object> ASCENDING = Comparator.nullsLast(Values::sortOrder);

    static final Comparator<@Nullable Object> DESCENDING = Comparator.nullsLast((a, b) -> sortOrder(b, a));

    private Values() {}

    static Double of(boolean truth) {
        return truth ? 1.0 : 0.0;
    }

    /** The empty string counts as 0. */
    static @Nullable Double number(@Nullable Object value) {
        return switch (value) {
            case Double number -> number;
            case String text -> text.isEmpty() ? Double.valueOf(0) : Field.Numeric.toDouble(text.strip());
            case null, default -> null;
        };
    }

    static @Nullable String text(@Nullable Object value) {
        return switch (value) {
            case Double number -> Numbers.shortest(number);
            case String text -> text;
            case null, default -> null;
        };
    }

    static boolean isTrue(@Nullable Object value) {
        return switch (value) {
            case Double number -> number != 0;
            case String text -> !text.isEmpty();
            case null, default -> false;
        };
    }

    /** Returns -1, 0, 1 or {@link #UNORDERED}. A number and a string compare as numbers if the string is one. */
    static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null || left instanceof List || right instanceof List) {
            return (left == null ? right == null : left.equals(right)) ? 0 : UNORDERED;
        }
        Double a = left instanceof String && right instanceof String ? null : number(left);
        Double b = number(right);
        if (a == null || b == null) {
            return Integer.signum(String.valueOf(text(left)).compareTo(String.valueOf(text(right))));
        }
        return a.isNaN() || b.isNaN() ? UNORDERED : Double.compare(a + 0.0, b + 0.0);
    }

    /** An order of all values, as a sort needs: numbers, then strings, then the rest. */
    private static int sortOrder(Object left, Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return Double.compare(a + 0.0, b + 0.0);
        }
        return left instanceof String a && right instanceof String b ? a.compareTo(b) : rank(left) - rank(right);
    }

    private static int rank(Object value) {
        return value instanceof Double ? 0 : value instanceof String ? 1 : 2;
    }

    /** Returns a value as a reply has it. */
    static Object shown(Object value) {
        return value instanceof List<?> items
                ? items.stream().map(Values::shown).toList()
                : String.valueOf(text(value));
    }
}
