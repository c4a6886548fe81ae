package io.winnow.internal.storage;

import io.winnow.LeanVecProjection;
import io.winnow.Metric;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A map to the leading principal components, or to axes that the user trained. The axes are kept as search codes, so that projecting a query reads a
 * quarter of the bytes and runs on the same kernel.
 *
 * <p>What the axes miss of a point is its <em>remainder</em>. Its length is one more coordinate of a stored point. A
 * distance takes the two remainders to be at the angle that is usual between those of neighbours.
 */
final class Projection {
    /** The projection is learned again when the remainders have grown by this factor. */
    private static final double MAX_REMAINDER_GROWTH = 1.3;

    /** The relative error that coding the axes gives a distance. */
    private static final float SKEW = 0.004f;

    private static final int NEIGHBOURS_MEASURED = 128;

    /** A greater cosine than this is not assumed, since a distance that comes out too short ends a search too soon. */
    private static final float MAX_ALIGNED = 0.4f;

    private final float[] mean;
    private final ScalarCodes axes;
    private final int[] allAxes;

    private final Fit fit;

    /**
     * What was measured of the data.
     *
     * @param points how many points it was measured on
     * @param remainder the length of a typical remainder
     * @param alignment the usual cosine between the remainders of neighbours
     * @param isGiven whether the axes are the user's, which are never replaced
     */
    private record Fit(float points, float remainder, float alignment, boolean isGiven) {
        void writeTo(Sink sink) {
            sink.putFloats(new float[] {points, remainder, alignment, isGiven ? 1 : 0});
        }

        static Fit readFrom(Source source) {
            boolean hasFlag = source.version() >= 2;
            FloatBuffer saved = FloatBuffer.wrap(source.getFloats("the fit of the projection", hasFlag ? 4 : 3));
            float points = saved.get();
            float remainder = saved.get();
            float alignment = saved.get();
            return new Fit(points, remainder, alignment, hasFlag && saved.get() == 1);
        }
    }

    private Projection(float[] mean, ScalarCodes axes, Fit fit) {
        this.mean = mean;
        this.axes = axes;
        this.allAxes = IntStream.range(0, axes.rows.capacity()).toArray();
        this.fit = fit;
    }

    /** Returns a projection that knows nothing. Any points replace it. */
    static Projection empty(int dimension, int reduced, Arena arena) {
        return new Projection(
                new float[dimension], ScalarCodes.fit(List.of(), dimension, reduced, arena), new Fit(0, 0, 0, false));
    }

    static Projection given(LeanVecProjection trained, Arena arena) {
        return new Projection(trained.mean(), encode(trained.axes(), arena), new Fit(0, 0, 0, true));
    }

    private static ScalarCodes encode(List<float[]> axes, Arena arena) {
        ScalarCodes codes = ScalarCodes.fit(axes, axes.getFirst().length, axes.size(), arena);
        for (int axis = 0; axis < axes.size(); axis++) {
            codes.write(axis, axes.get(axis));
        }
        return codes;
    }

    private Projection refit(List<float[]> points, Arena arena) {
        // The axes fit their own points too well, so the remainders are measured on others.
        int heldOut = Math.min(NEIGHBOURS_MEASURED, points.size() / 4);
        List<float[]> shuffled = new ArrayList<>(points);
        Collections.shuffle(shuffled, new Random(1));
        Projection next = fit.isGiven ? copy(arena) : learn(shuffled.subList(heldOut, points.size()), arena);
        return new Projection(
                next.mean,
                next.axes,
                new Fit(
                        points.size(),
                        next.typicalRemainder(shuffled.subList(0, heldOut)),
                        next.alignment(shuffled, heldOut),
                        fit.isGiven));
    }

    private Projection learn(List<float[]> points, Arena arena) {
        float[] centre = Centre.of(points, mean.length);
        return new Projection(centre, encode(PrincipalAxes.of(points, centre, allAxes.length), arena), fit);
    }

    private float typicalRemainder(List<float[]> points) {
        Projector projector = projector();
        double[] lengths = points.stream()
                .mapToDouble(point -> projector.projectPoint(point)[allAxes.length])
                .sorted()
                .toArray();
        return lengths.length == 0 ? 0 : (float) lengths[lengths.length / 2];
    }

    /** Returns the root mean square cosine between the remainders of the first points and of their nearest others. */
    private float alignment(List<float[]> points, int count) {
        List<float[]> projected = points.stream().map(projector()::projectPoint).toList();
        int last = allAxes.length;
        double sum = 1;
        for (int i = 0; i < count; i++) {
            float[] a = projected.get(i);
            int nearest = i;
            double least = Double.POSITIVE_INFINITY;
            for (int j = 0; j < points.size(); j++) {
                double distance = Vectors.squaredDistance(a, projected.get(j));
                if (distance > 0 && distance < least) {
                    least = distance;
                    nearest = j;
                }
            }
            double product = 2.0 * a[last] * projected.get(nearest)[last];
            double shortfall = least + product - Vectors.squaredDistance(points.get(i), points.get(nearest));
            sum += nearest == i || product == 0 ? 1 : Math.min(1, Math.pow(shortfall / product, 2));
        }
        return (float) Math.sqrt(sum / (count + 1));
    }

    /**
     * Returns this projection in another arena, or a new one if it no longer fits the data or there are many more
     * points.
     */
    Projection successor(List<float[]> points, Arena arena) {
        boolean isStale = points.size() > 1.9 * fit.points
                || typicalRemainder(points) > MAX_REMAINDER_GROWTH * fit.remainder + 0.05 * spread(points);
        return isStale ? refit(points, arena) : copy(arena);
    }

    private Projection copy(Arena arena) {
        ScalarCodes copy = axes.withSameFit(allAxes.length, arena);
        Arrays.stream(allAxes).forEach(axis -> copy.tryCopyFrom(axes, axis, axis));
        return new Projection(mean, copy, fit);
    }

    private double spread(List<float[]> points) {
        return Math.sqrt(Centre.medianSpread(points, mean));
    }

    boolean hasFitOf(Projection other) {
        return axes.hasFitOf(other.axes);
    }

    long bytes() {
        return axes.bytes() + 4L * mean.length;
    }

    void writeTo(Sink sink) {
        sink.putFloats(mean);
        axes.writeTo(sink, _ -> true);
        fit.writeTo(sink);
    }

    static Projection readFrom(Source source, int dimension, int reduced) {
        float[] mean = source.getFloats("the mean of the projection", dimension);
        ScalarCodes axes = ScalarCodes.readFrom(source, dimension, reduced);
        return new Projection(mean, axes, Fit.readFrom(source));
    }

    Projector projector() {
        return new Projector();
    }

    /** Projects for one thread. */
    final class Projector {
        private final CodeScorer scorer = axes.pointScorer(Metric.DOT);
        private final float[] centred = new float[mean.length];
        private float skewError;
        private float errorPerRemainder;

        /** Returns a stored point's coordinates, and after them the length of its remainder. */
        float[] projectPoint(float[] point) {
            float[] out = new float[allAxes.length + 1];
            subtractMean(point);
            out[allAxes.length] = project(out);
            return out;
        }

        /** Writes a query's coordinates, and returns what they leave out of every distance. */
        float projectQuery(float[] vector, Metric metric, float[] out) {
            Vectors.toPoint(vector, metric, centred);
            out[allAxes.length] = 0;
            if (metric == Metric.DOT) {
                float remainder = project(out);
                skewError = SKEW * (float) Vectors.length(centred) * fit.remainder;
                errorPerRemainder = fit.alignment * remainder + SKEW * (float) Vectors.length(centred);
                return (float) -Vectors.dot(mean, centred);
            }
            subtractMean(centred);
            float remainder = project(out);
            skewError = SKEW * (float) Vectors.dot(centred, centred) / 4;
            errorPerRemainder = 2 * fit.alignment * remainder;
            float cosine = Math.min(fit.alignment, MAX_ALIGNED);
            out[allAxes.length] = cosine * remainder;
            return (1 - cosine * cosine) * remainder * remainder;
        }

        /** Returns the standard error that projecting gives the distance to a point with this remainder. */
        float errorAt(float distance, float remainder) {
            return skewError + SKEW * distance + errorPerRemainder * remainder;
        }

        private void subtractMean(float[] point) {
            for (int i = 0; i < mean.length; i++) {
                centred[i] = point[i] - mean[i];
            }
        }

        private float project(float[] out) {
            scorer.setQuery(centred);
            scorer.scoreCached(allAxes, allAxes.length, out);
            double kept = 0;
            for (int axis = 0; axis < allAxes.length; axis++) {
                out[axis] = -out[axis];
                kept += (double) out[axis] * out[axis];
            }
            return (float) Math.sqrt(Math.max(0, Vectors.dot(centred, centred) - kept));
        }
    }
}
