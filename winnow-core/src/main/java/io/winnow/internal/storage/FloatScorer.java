package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;

/** Exact distances to rows of floats. */
final class FloatScorer implements Scorer {
    /** Below this a squared length has lost digits to underflow. */
    private static final float TINY = 1e-30f;

    private final ColdRows rows;
    private final RowBatch batch;
    private final Metric measure;

    private final float[] query;

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    FloatScorer(ColdRows rows, Metric measure) {
        this.rows = rows;
        this.batch = new RowBatch(rows);
        this.measure = measure;
        this.query = new float[rows.stride() / Float.BYTES];
    }

    @Override
    public void setQuery(float[] vector) {
        Vectors.toPoint(vector, measure, query);
    }

    @Override
    public void score(int[] slots, int count, float[] distances) {
        batch.locate(slots, count);
        touched += batch.touch();
        for (int i = 0; i < count; i++) {
            long offset = batch.offset(i);
            MemorySegment memory = batch.memory(i);
            distances[i] = switch (measure) {
                case EUCLIDEAN -> Simd.KERNELS.squaredDistance(query, memory, offset);
                case DOT -> 0 - Simd.KERNELS.dot(query, memory, offset);
                case COSINE -> Math.clamp(1 - cosine(memory, offset), 0, 2);
            };
        }
    }

    private float cosine(MemorySegment memory, long offset) {
        float squaredLength = Simd.KERNELS.squaredLength(memory, offset, query.length);
        if (squaredLength > TINY) {
            return Simd.KERNELS.dot(query, memory, offset) / (float) Math.sqrt(squaredLength);
        }
        float[] row = memory.asSlice(offset, rows.stride()).toArray(Rows.FLOAT);
        Vectors.toPoint(row, measure, row);
        return (float) (1 - Vectors.squaredDistance(query, row) / 2);
    }
}
