package io.winnow.internal.filter;

import io.winnow.GeoPoint;
import io.winnow.internal.attributes.SortKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.LongPredicate;

/** A part of the Earth's surface. Its text is what follows WITHIN in a filter. */
public sealed interface Area {
    /** Returns a test of whether the point with a key lies in the area. */
    LongPredicate test();

    /** Returns rectangles that hold the whole area. */
    List<Rectangle> bounds();

    /** Rows and columns of the map, as {@link SortKeys} counts them. The edges belong to it. */
    record Rectangle(long south, long west, long north, long east) {
        /** Returns the rectangle between these degrees, or two if it crosses the date line. */
        static List<Rectangle> between(double south, double west, double north, double east) {
            return west <= east
                    ? List.of(new Rectangle(
                            SortKeys.row(south), SortKeys.column(west), SortKeys.row(north), SortKeys.column(east)))
                    : List.of(
                            between(south, west, north, 180).getFirst(),
                            between(south, -180, north, east).getFirst());
        }

        boolean overlaps(Rectangle other) {
            return south <= other.north && north >= other.south && west <= other.east && east >= other.west;
        }

        boolean holds(Rectangle other) {
            return south <= other.south && north >= other.north && west <= other.west && east >= other.east;
        }
    }

    /** The points at most this far from a centre. */
    record Circle(GeoPoint centre, double metres) implements Area {
        /** Degrees by which the bounds are too wide, to be safe from rounding. */
        private static final double MARGIN = 1e-5;

        public Circle {
            Objects.requireNonNull(centre, "centre");
            if (!(metres >= 0) || Double.isInfinite(metres)) {
                throw new IllegalArgumentException("a radius must be 0 or more metres, not " + metres);
            }
        }

        @Override
        public LongPredicate test() {
            return new InCircle(centre, metres);
        }

        @Override
        public List<Rectangle> bounds() {
            double degrees = Math.toDegrees(metres / GeoPoint.EARTH_RADIUS) + MARGIN;
            double south = centre.latitude() - degrees;
            double north = centre.latitude() + degrees;
            if (south <= -90 || north >= 90) {
                return Rectangle.between(Math.max(south, -90), -180, Math.min(north, 90), 180);
            }
            // The circle is widest where a meridian touches it, which is nearer the pole than its centre.
            double sine = Math.sin(Math.toRadians(degrees)) / Math.cos(Math.toRadians(centre.latitude()));
            double width = Math.toDegrees(Math.asin(Math.min(1, sine)));
            return Rectangle.between(
                    south,
                    Math.IEEEremainder(centre.longitude() - width, 360),
                    north,
                    Math.IEEEremainder(centre.longitude() + width, 360));
        }

        @Override
        public String toString() {
            return "CIRCLE(" + centre.latitude() + ", " + centre.longitude() + ", " + metres + ")";
        }
    }

    /** The points between two parallels and, going east, between two meridians. */
    final class Box implements Area {
        private final List<Rectangle> rectangles;
        private final String text;

        public Box(GeoPoint southWest, GeoPoint northEast) {
            double south = southWest.latitude();
            double west = southWest.longitude();
            double north = northEast.latitude();
            double east = northEast.longitude();
            if (south > north) {
                throw new IllegalArgumentException(
                        "a box's southern edge, " + south + ", lies north of its northern edge, " + north);
            }
            List<Rectangle> parts = new ArrayList<>(Rectangle.between(south, west, north, east));
            // The date line has two longitudes, and a pole has them all.
            if (Math.abs(west) == 180 || Math.abs(east) == 180) {
                parts.addAll(Rectangle.between(south, 180, north, -180));
            }
            if (south == -90) {
                parts.addAll(Rectangle.between(-90, -180, -90, 180));
            }
            if (north == 90) {
                parts.addAll(Rectangle.between(90, -180, 90, 180));
            }
            this.rectangles = List.copyOf(parts);
            this.text = "BOX(" + south + ", " + west + ", " + north + ", " + east + ")";
        }

        @Override
        public LongPredicate test() {
            return this::contains;
        }

        private boolean contains(long key) {
            long row = SortKeys.rowOf(key);
            long column = SortKeys.columnOf(key);
            var point = new Rectangle(row, column, row, column);
            for (Rectangle rectangle : rectangles) {
                if (rectangle.holds(point)) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public List<Rectangle> bounds() {
            return rectangles;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Box that && text.equals(that.text);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
