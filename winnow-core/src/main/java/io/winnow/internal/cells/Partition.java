package io.winnow.internal.cells;

import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.storage.ScalarCodes;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/**
 * The k-means cells of one generation. After them comes the <em>outlier</em> cell, which has no centre. It holds the
 * later points that are far from every centre, and the cells plan always probes it.
 *
 * @param radii the root mean square distance of each cell's points from its centre
 * @param limits the squared distance from each centre past which a new point is an outlier
 */
public record Partition(Centroids centroids, float[] radii, float[] limits) {

    /**
     * A cell's limit, as a multiple of its farthest point's squared distance. Of new vectors that are like the old, 1 made
     * outliers of 0.5 % on each of three sets, and this of at most 0.03 %.
     */
    private static final float OUTLIER_FACTOR = 1.5f;

    /** A partition, and the points of each of its cells with the nearest to the centre first. */
    public record Clustered(Partition partition, int[][] members) {}

    public static int cellsFor(int points) {
        return Math.min(Math.ceilDiv(points, 32), (int) Math.sqrt(points));
    }

    public static Clustered cluster(Points points, Arena arena, Workers workers) {
        List<float[]> centres =
                points.count() == 0 ? List.of() : KMeans.centres(points, cellsFor(points.count()), workers);
        Centroids centroids = Centroids.of(centres, points.dimension(), arena, workers);
        Assignment assignment = Assignment.of(points, centroids, workers);
        int[][] members = assignment.members(centroids.count());
        float[] radii = new float[members.length];
        float[] limits = new float[members.length];
        for (int cell = 0; cell < members.length; cell++) {
            DoubleSummaryStatistics spread = Arrays.stream(members[cell])
                    .mapToDouble(i -> assignment.distances()[i])
                    .summaryStatistics();
            radii[cell] = (float) Math.sqrt(spread.getAverage());
            limits[cell] = (float) Math.max(0, OUTLIER_FACTOR * spread.getMax());
        }

        return new Clustered(new Partition(centroids, radii, limits), members);
    }

    /** Returns the number of the outlier cell, which is also the count of the others. */
    public int outlierCell() {
        return radii.length;
    }

    /** Returns the cell for each new point. */
    public int[] assign(Points points, Workers workers) {
        if (outlierCell() == 0) {
            return new int[points.count()];
        }
        Assignment nearest = Assignment.of(points, centroids, workers);
        int[] cells = nearest.cells();
        Arrays.setAll(cells, i -> nearest.distances()[i] > limits[cells[i]] ? outlierCell() : cells[i]);
        return cells;
    }

    public static long estimateBytes(int dimension, int points) {
        return (long) cellsFor(points) * (ScalarCodes.stride(dimension) + 48) + 4L * dimension + 1024;
    }

    public long bytes() {
        return centroids.bytes() + 2L * Float.BYTES * radii.length;
    }

    /** Verifies that each cell has a distance from some point. No search would probe one that has none. */
    public void check(float[] point) {
        float[] distances = centroids.ranker(Metric.EUCLIDEAN).all(point);
        for (int cell = 0; cell < radii.length; cell++) {
            Integrity.require(
                    Float.isFinite(distances[cell] + radii[cell] * radii[cell]),
                    "a cell's centre or radius is not finite");
        }
    }

    public void writeTo(Sink sink) {
        centroids.writeTo(sink);
        sink.putFloats(radii);
        sink.putFloats(limits);
    }

    public static Partition readFrom(Source source, int dimension, int capacity) {
        Centroids centroids = Centroids.readFrom(source, dimension, capacity);
        return new Partition(
                centroids,
                source.getFloats("the table of cell radii", centroids.count()),
                source.getFloats("the table of cell limits", centroids.count()));
    }
}
