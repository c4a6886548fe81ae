package io.winnow.internal.attributes;

import io.winnow.AttributeType;
import io.winnow.GeoPoint;

/**
 * The longs that stand for values other than text. Keys order as their values do. A point's key interleaves the bits of
 * its two coordinates (Z-order), so that each square of the map is one range of keys.
 */
public final class SortKeys {
    /** The steps of a coordinate in one degree. */
    private static final double STEPS = 1e7;

    private static final long EVEN_BITS = 0x5555_5555_5555_5555L;

    private SortKeys() {}

    public static long of(Object value) {
        return switch (value) {
            case Long number -> number;
            case Double number -> flipIfNegative(Double.doubleToLongBits(number));
            case Boolean flag -> flag ? 1 : 0;
            case GeoPoint point -> ofPlace(row(point.latitude()), column(point.longitude()));
            default -> Times.keyOf(value);
        };
    }

    static Object valueOf(AttributeType type, long key) {
        return switch (type) {
            case INTEGER -> Long.valueOf(key);
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(flipIfNegative(key)));
            case BOOLEAN -> Boolean.valueOf(key != 0);
            case TIMESTAMP -> Times.ofKey(key);
            case POINT -> point(key);
            case TEXT -> throw new IllegalArgumentException("a tag's key means nothing without its dictionary");
        };
    }

    private static long flipIfNegative(long bits) {
        return bits ^ (bits >> 63 & Long.MAX_VALUE);
    }

    /** Returns the steps north of the South Pole, which fit 31 bits. */
    public static long row(double latitude) {
        return Math.round((latitude + 90) * STEPS);
    }

    /** Returns the steps east of the date line, which fit 32 bits. */
    public static long column(double longitude) {
        return Math.round((longitude + 180) * STEPS);
    }

    /** Returns the key of a place. The row's bits are the odd ones, so that no key is negative. */
    public static long ofPlace(long row, long column) {
        return spread(row) << 1 | spread(column);
    }

    public static long rowOf(long key) {
        return Long.compress(key >>> 1, EVEN_BITS);
    }

    public static long columnOf(long key) {
        return Long.compress(key, EVEN_BITS);
    }

    public static GeoPoint point(long key) {
        return new GeoPoint(rowOf(key) / STEPS - 90, columnOf(key) / STEPS - 180);
    }

    private static long spread(long bits) {
        return Long.expand(bits, EVEN_BITS);
    }
}
