package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.serial.Sink;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The LeanVec kinds (Tepper et al., arXiv 2312.16335): codes of a {@link Projection} are searched, and codes of all
 * dimensions are the stored vectors.
 */
record ProjectedStore(Metric metric, Projection projection, ScalarCodes codes, ScalarCodes full, Lengths lengths)
        implements VectorStore {
    /** Returns this store, which must be empty, with other axes. */
    ProjectedStore along(Projection other) {
        return new ProjectedStore(metric, other, codes, full, lengths);
    }

    @Override
    public void write(int slot, float[] vector) {
        full.write(slot, lengths.split(slot, vector));
        project(slot);
    }

    private float[] point(int slot) {
        float[] point = new float[full.format.decodedLength()];
        full.decode(slot, point);
        return point;
    }

    /** Projects the stored vector, not the original, since distances refer to that. */
    private void project(int slot) {
        float[] point = Arrays.copyOf(point(slot), full.centre.length);
        Vectors.toPoint(point, metric, point);
        codes.write(slot, projection.projector().projectPoint(point));
    }

    @Override
    public void read(int slot, float[] vector) {
        lengths.join(slot, point(slot), vector);
    }

    @Override
    public ColdRows storedRows() {
        return full.rows;
    }

    @Override
    public List<RowTable> tables() {
        return List.of(codes.rows.table(), full.rows.table(), RowTable.of(lengths.rows()));
    }

    @Override
    public boolean dropsDimensions() {
        return true;
    }

    @Override
    public CodeScorer searchScorer() {
        return new ScalarCodeScorer(codes, metric, metric, false, projection);
    }

    @Override
    public Scorer storedScorer() {
        return new DecodingScorer(metric, full.rows, full.format.decodedLength(), full::decode);
    }

    @Override
    public VectorStore successor(List<float[]> sample, int capacity, Arena arena) {
        List<float[]> points = Vectors.toPoints(sample, metric);
        Projection next = projection.successor(points, arena);
        List<float[]> projected =
                points.stream().map(next.projector()::projectPoint).toList();
        return new ProjectedStore(
                metric,
                next,
                next.hasFitOf(projection)
                        ? codes.successor(projected, capacity, arena)
                        : ScalarCodes.fit(projected, codes.format, false, capacity, arena),
                full.successor(points, capacity, arena),
                lengths.successor(capacity, arena));
    }

    @Override
    public void copyFrom(VectorStore predecessor, int from, int to) {
        var old = (ProjectedStore) predecessor;
        lengths.rows().copyFrom(old.lengths.rows(), from, to);
        boolean isSame = full.tryCopyFrom(old.full, from, to);
        if (!isSame) {
            float[] point = old.point(from);
            Vectors.toPoint(point, metric, point);
            full.write(to, point);
        }
        if (!isSame || !codes.tryCopyFrom(old.codes, from, to)) {
            project(to);
        }
    }

    @Override
    public long bytes() {
        return projection.bytes()
                + codes.bytes()
                + full.bytes()
                + lengths.rows().bytes();
    }

    @Override
    public void writeTo(Sink sink, IntPredicate kept) {
        projection.writeTo(sink);
        codes.writeTo(sink, kept);
        full.writeTo(sink, kept);
        sink.putRows(lengths.rows(), kept);
    }
}
