package io.winnow.internal.storage;

import java.util.Arrays;
import java.util.List;

/** The point that codes are taken relative to. The nearer the data lies to it, the finer the codes. */
final class Centre {
    /** A centre is kept until a new one would cut the squared coding error by this factor. */
    private static final double WORTH_MOVING = 1.25;

    private Centre() {}

    /** Returns the mean of each dimension's middle nine tenths, so that a few wild points cannot drag it away. */
    static float[] of(List<float[]> points, int dimension) {
        float[] centre = new float[dimension];
        float[] column = new float[points.size()];
        int trimmed = Math.ceilDiv(Math.max(0, column.length - 2), 20);
        for (int i = 0; i < dimension && column.length > 0; i++) {
            for (int row = 0; row < column.length; row++) {
                column[row] = points.get(row)[i];
            }
            Arrays.sort(column);
            double sum = 0;
            for (int row = trimmed; row < column.length - trimmed; row++) {
                sum += column[row];
            }
            centre[i] = (float) (sum / (column.length - 2 * trimmed));
        }
        return centre;
    }

    /** Returns the largest magnitude that a point has in any dimension, relative to a centre. */
    static float largestMagnitude(float[] point, float[] centre) {
        // As bits, magnitudes order as they do as floats, and a maximum of ints is turned into SIMD.
        int largest = 0;
        for (int i = 0; i < centre.length; i++) {
            largest = Math.max(largest, Float.floatToRawIntBits(point[i] - centre[i]) & Integer.MAX_VALUE);
        }
        return Float.intBitsToFloat(largest);
    }

    /**
     * Returns a magnitude that covers most of the points. If they are all the same, later ones are guessed to be as
     * large.
     */
    static double typicalMagnitude(List<float[]> points, float[] centre) {
        double[] magnitudes = points.stream()
                .mapToDouble(point -> largestMagnitude(point, centre))
                .distinct()
                .sorted()
                .toArray();
        double typical = magnitudes.length == 0 ? 0 : magnitudes[(magnitudes.length - 1) * 3 / 4];
        double guess = largestMagnitude(centre, new float[centre.length]);
        return Math.clamp(typical > 0 ? typical : guess > 0 ? guess : 1, 0x1p-63, 0x1p47);
    }

    /** Returns whether coding the points relative to {@code fresh} would be clearly finer. */
    static boolean isWorthMoving(float[] current, float[] fresh, List<float[]> points) {
        return medianSpread(points, current) > WORTH_MOVING * medianSpread(points, fresh);
    }

    /** Returns the median squared distance from a centre of the distinct points, or 0 if there are none. */
    static double medianSpread(List<float[]> points, float[] centre) {
        double[] spreads = points.stream()
                .mapToDouble(point -> Vectors.squaredDistance(point, centre))
                .distinct()
                .sorted()
                .toArray();
        return spreads.length == 0 ? 0 : spreads[spreads.length / 2];
    }
}
