package io.winnow.internal.plan;

import io.winnow.Metric;
import io.winnow.internal.cells.Centroids;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.Vectors;

/**
 * How near to one query each cell's points are likely to come. A point at offset {@code e} from a centre {@code c} is
 * at squared distance {@code |q-c|^2 + |e|^2 - 2 |q-c| |e| cos}. With the cell's radius for {@code |e|} and the
 * <em>reach</em> for the cosine, that is the cell's bound. A reach of 1 is the triangle inequality; in many dimensions
 * a much smaller one is enough, and the calibration finds it.
 */
final class CellBounds {
    /**
     * Among a document's chunks, a query's neighbours are far nearer than any cell's bound, and yet some lie in another
     * cell. So in that case the cutoff is moved this share of the way to the nearest cell's usual distance. On twelve
     * data sets, 0.5 to 0.7 probed the fewest cells for a recall of 0.98.
     */
    private static final float TOWARDS_NEAREST_CELL = 0.6f;

    private final Metric metric;
    private final float[] radii;
    private final Centroids.Ranker ranker;
    private final float[] point;

    /** Each cell's bound at a reach of 0. */
    final float[] bases;

    /** How far each cell's bound falls for a reach of 1. */
    final float[] slopes;

    private final float[] bounds;
    private float leastBase;

    /** Takes the scorer of the search codes, which must have each query before this does. */
    CellBounds(Layout layout, CodeScorer scorer) {
        Centroids centroids = layout.partition().centroids();
        this.metric = layout.settings().metric();
        this.radii = layout.partition().radii();
        Centroids.Ranker beside = centroids.rankerBeside(layout.store().codes(), scorer);
        this.ranker = beside == null ? centroids.ranker(metric) : beside;
        this.point = new float[layout.settings().dimension()];
        this.bases = new float[radii.length];
        this.slopes = new float[radii.length];
        this.bounds = new float[radii.length];
    }

    /** Returns a near cell, {@link Packed} with its centre's distance, from a few distances. */
    long nearCell(float[] query) {
        Vectors.toPoint(query, metric, point);
        return radii.length == 0 ? Packed.of(0, 0) : ranker.nearest(point, 2);
    }

    /** Returns how many distances the last call computed. */
    int scored() {
        return ranker.scored();
    }

    /** Returns each cell's bound at a reach, in an array that the next call overwrites. */
    float[] at(float reach) {
        for (int cell = 0; cell < bounds.length; cell++) {
            bounds[cell] = bases[cell] - reach * slopes[cell];
        }
        return bounds;
    }

    /** Returns the greatest bound that is worth probing, given the collector's cutoff. */
    float limitFor(float cutoff) {
        return cutoff < leastBase ? cutoff + TOWARDS_NEAREST_CELL * (leastBase - cutoff) : cutoff;
    }

    /** Bounds every cell. */
    void setQuery(float[] query) {
        Vectors.toPoint(query, metric, point);
        float[] distances = ranker.all(point);
        if (metric == Metric.DOT) {
            float length = (float) Vectors.length(point);
            for (int cell = 0; cell < radii.length; cell++) {
                bases[cell] = distances[cell];
                slopes[cell] = length * radii[cell];
            }
        } else {
            // Between unit vectors, one minus the cosine is half the squared distance.
            float factor = metric == Metric.COSINE ? 0.5f : 1;
            for (int cell = 0; cell < radii.length; cell++) {
                bases[cell] = distances[cell] + factor * radii[cell] * radii[cell];
                slopes[cell] = 2 * radii[cell] * (float) Math.sqrt(factor * Math.abs(distances[cell]));
            }
        }
        leastBase = radii.length == 0 ? 0 : bases[0];
        for (float base : bases) {
            leastBase = base < leastBase ? base : leastBase;
        }
    }
}
