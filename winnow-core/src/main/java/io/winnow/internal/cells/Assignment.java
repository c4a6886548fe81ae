package io.winnow.internal.cells;

import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.threads.Parallel;
import java.util.Arrays;

/** The cell of each point, and its squared distance from that cell's centre. */
public record Assignment(int[] cells, float[] distances) {
    static Assignment of(Points points, Centroids centroids, Workers workers) {
        var assignment = new Assignment(new int[points.count()], new float[points.count()]);
        Parallel.forEach(workers, points.count(), 512, () -> {
            Centroids.Ranker ranker = centroids.ranker(Metric.EUCLIDEAN);
            float[] point = new float[points.dimension()];
            return i -> {
                points.reader().read(i, point);
                long nearest = ranker.nearest(point, centroids.groupsToAssign());
                assignment.cells[i] = Packed.slot(nearest);
                assignment.distances[i] = Packed.distance(nearest);
            };
        });
        return assignment;
    }

    /** Returns the points of each cell, nearest to its centre first. */
    public int[][] members(int cellCount) {
        int[] sizes = new int[cellCount];
        for (int cell : cells) {
            sizes[cell]++;
        }
        long[][] ranked = new long[cellCount][];
        Arrays.setAll(ranked, cell -> new long[sizes[cell]]);
        for (int i = 0; i < cells.length; i++) {
            ranked[cells[i]][--sizes[cells[i]]] = Packed.of(distances[i], i);
        }
        return Arrays.stream(ranked)
                .map(cell -> Arrays.stream(cell).sorted().mapToInt(Packed::slot).toArray())
                .toArray(int[][]::new);
    }
}
