package io.winnow.internal.filter;

import io.winnow.GeoPoint;
import io.winnow.internal.attributes.SortKeys;
import java.util.function.LongPredicate;

/**
 * Tests whether the point with a key is at most this far from a centre, just as {@link GeoPoint#metresTo} finds. It first
 * bounds the haversine by the first terms of its series, so only the points near the rim need trigonometry.
 */
final class InCircle implements LongPredicate {
    private static final double RADIANS_OF_A_STEP = Math.PI / SortKeys.row(90);
    private static final long STEPS_AROUND = SortKeys.column(180);

    private final GeoPoint centre;
    private final double metres;
    private final long row;
    private final long column;
    private final double cosine;
    private final double sine;

    /** The haversines of a radius that is a little less and a little more, so that rounding decides nothing. */
    private final double inner;

    private final double outer;

    InCircle(GeoPoint centre, double metres) {
        this.centre = centre;
        this.metres = metres;
        this.row = SortKeys.row(centre.latitude());
        this.column = SortKeys.column(centre.longitude());
        this.cosine = Math.cos(Math.toRadians(centre.latitude()));
        this.sine = Math.sin(Math.toRadians(centre.latitude()));
        this.inner = haversine(metres - 0.01) * (1 - 1e-6);
        this.outer = haversine(metres + 0.01) * (1 + 1e-6);
    }

    private static double haversine(double metres) {
        return Math.pow(Math.sin(Math.clamp(metres / GeoPoint.EARTH_RADIUS, 0, Math.PI) / 2), 2);
    }

    @Override
    public boolean test(long key) {
        double north = (SortKeys.rowOf(key) - row) * RADIANS_OF_A_STEP;
        long columns = Math.abs(SortKeys.columnOf(key) - column);
        double east = Math.min(columns, STEPS_AROUND - columns) * RADIANS_OF_A_STEP;
        // The square of the sine of x lies between x * x and that less a third of its square.
        double along = north * north / 4;
        double across = east * east / 4;
        // The cosine of the point's latitude is within north * north / 2 of this.
        double parallel = cosine - sine * north;
        if (along + cosine * (parallel + 2 * along) * across < inner) {
            return true;
        }
        double least = along * (1 - along / 3) + cosine * Math.max(0, parallel - 2 * along) * across * (1 - across / 3);
        return least <= outer && centre.metresTo(SortKeys.point(key)) <= metres;
    }
}
