package io.winnow.internal.storage;

import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.internal.kernel.Simd;
import java.util.List;

/** Checks and arithmetic on single vectors, outside the hot loops. */
public final class Vectors {
    /** Below this, a sum of squares in floats has lost digits to underflow. */
    private static final float MIN_SQUARED_LENGTH = 1e-30f;

    private Vectors() {}

    /** Refuses a vector that the index can neither store nor search for. */
    public static void requireValid(float[] vector, IndexSettings settings) {
        if (vector.length != settings.dimension()) {
            throw new IllegalArgumentException(
                    "the vector has " + vector.length + " dimensions, but the index has " + settings.dimension());
        }
        // As bits, NaN and infinity are larger than any finite magnitude, so one maximum finds them all.
        int largest = 0;
        for (float component : vector) {
            largest = Math.max(largest, Float.floatToRawIntBits(component) & Integer.MAX_VALUE);
        }
        if (largest > Float.floatToRawIntBits(Limits.MAX_COMPONENT)) {
            int i = 0;
            while (Math.abs(vector[i]) <= Limits.MAX_COMPONENT) {
                i++;
            }
            throw new IllegalArgumentException("component " + i + " of the vector is " + vector[i]
                    + ", but must be finite and at most " + Limits.MAX_COMPONENT + " in magnitude");
        }
        if (largest == 0 && settings.metric() == Metric.COSINE) {
            throw new IllegalArgumentException("a zero vector has no direction, so no cosine distance");
        }
    }

    /** Likewise, for a named field. */
    public static void requireValid(float[] vector, IndexSettings settings, String field) {
        if (vector.length != settings.dimension()) {
            throw new IllegalArgumentException("the vector has " + vector.length + " dimensions, but the field '"
                    + field + "' has " + settings.dimension());
        }
        requireValid(vector, settings);
    }

    /** Returns how many vectors to fit codes or axes to: about four million components, within bounds. */
    public static int sampleSize(int dimension) {
        return Math.clamp((4 << 20) / dimension, 256, 4096);
    }

    /** Returns the Euclidean length, in doubles so that tiny components do not vanish. */
    public static double length(float[] vector) {
        return Math.sqrt(dot(vector, vector));
    }

    /** Returns the dot product over the length of the first. */
    static double dot(float[] a, float[] b) {
        // Four sums, so that each addition need not wait for the last.
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int i = 0;
        for (; i <= a.length - 4; i += 4) {
            first += (double) a[i] * b[i];
            second += (double) a[i + 1] * b[i + 1];
            third += (double) a[i + 2] * b[i + 2];
            fourth += (double) a[i + 3] * b[i + 3];
        }
        for (; i < a.length; i++) {
            first += (double) a[i] * b[i];
        }
        return first + second + third + fourth;
    }

    /** Undoes any rounding past the limit, so that a decoded vector can be stored again. */
    static void keepValid(float[] vector) {
        for (int i = 0; i < vector.length; i++) {
            vector[i] = Math.max(-Limits.MAX_COMPONENT, Math.min(vector[i], Limits.MAX_COMPONENT));
        }
    }

    /** Writes the point that stands for a vector: itself, or under cosine its direction. It may write in place. */
    public static void toPoint(float[] vector, Metric metric, float[] point) {
        if (metric == Metric.COSINE) {
            normalize(vector, point);
        } else {
            System.arraycopy(vector, 0, point, 0, vector.length);
        }
    }

    /** Writes a vector's direction, which is zero if it has none, and returns its length. It may write in place. */
    static double normalize(float[] vector, float[] direction) {
        float squared = Simd.KERNELS.dot(vector, vector);
        if (squared > MIN_SQUARED_LENGTH && squared < Float.MAX_VALUE) {
            float inverse = (float) (1 / Math.sqrt(squared));
            for (int i = 0; i < vector.length; i++) {
                direction[i] = vector[i] * inverse;
            }
            return Math.sqrt(squared);
        }
        double length = length(vector);
        double inverse = length == 0 ? 0 : 1 / length;
        for (int i = 0; i < vector.length; i++) {
            direction[i] = (float) (vector[i] * inverse);
        }
        return length;
    }

    /** Returns the points that stand for vectors, as new arrays. */
    public static List<float[]> toPoints(List<float[]> vectors, Metric metric) {
        return vectors.stream()
                .map(vector -> {
                    float[] point = new float[vector.length];
                    toPoint(vector, metric, point);
                    return point;
                })
                .toList();
    }

    public static double squaredDistance(float[] a, float[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            double difference = (double) a[i] - b[i];
            sum += difference * difference;
        }
        return sum;
    }
}
