package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.kernel.Simd;

/** Exact distances to stored vectors that must be decoded first. */
final class DecodingScorer implements Scorer {
    /** Writes a slot's vector, at any positive length under cosine, and zeroes the rest of the array. */
    interface Decoder {
        void decode(int slot, float[] out);
    }

    private final Metric metric;
    private final RowBatch batch;
    private final Decoder decoder;
    private final float[] query;
    private final float[] decoded;

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    /** Takes the rows that the decoder reads most of, and the length of its arrays: a multiple of 16. */
    DecodingScorer(Metric metric, ColdRows rows, int length, Decoder decoder) {
        this.metric = metric;
        this.batch = new RowBatch(rows);
        this.decoder = decoder;
        this.query = new float[length];
        this.decoded = new float[length];
    }

    @Override
    public void setQuery(float[] vector) {
        Vectors.toPoint(vector, metric, query);
    }

    @Override
    public void score(int[] slots, int count, float[] distances) {
        batch.locate(slots, count);
        touched += batch.touch();
        for (int i = 0; i < count; i++) {
            decoder.decode(slots[i], decoded);
            distances[i] = switch (metric) {
                case EUCLIDEAN -> Simd.KERNELS.squaredDistance(query, decoded);
                case DOT -> 0 - Simd.KERNELS.dot(query, decoded);
                case COSINE -> {
                    float length = (float) Math.sqrt(Simd.KERNELS.dot(decoded, decoded));
                    yield length == 0 ? 1 : Math.clamp(1 - Simd.KERNELS.dot(query, decoded) / length, 0, 2);
                }
            };
        }
    }
}
