package io.winnow.internal.browse;

import io.winnow.AttributeType;
import io.winnow.internal.attributes.Dictionary;
import io.winnow.internal.attributes.SortKeys;
import io.winnow.internal.attributes.Values;

/** Orders single values as filters compare them, and values that filters cannot compare by their types. */
final class ValueOrder {
    private ValueOrder() {}

    static int compare(Object a, Object b) {
        if (a instanceof String first && b instanceof String second) {
            return Dictionary.compare(first, second);
        }
        int byType = Integer.compare(rank(a), rank(b));
        if (byType != 0) {
            return byType;
        }
        return switch (a) {
            case Double real when b instanceof Long whole -> Values.compare(real, whole);
            case Long whole when b instanceof Double real -> -Values.compare(real, whole);
            default -> Long.compare(SortKeys.of(a), SortKeys.of(b));
        };
    }

    private static int rank(Object value) {
        return switch (AttributeType.of(value)) {
            case BOOLEAN -> 0;
            case INTEGER, DOUBLE -> 1;
            case TIMESTAMP -> 2;
            case TEXT -> 3;
            case POINT -> 4;
        };
    }
}
