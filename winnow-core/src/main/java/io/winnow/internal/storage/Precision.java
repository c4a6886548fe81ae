package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** How a {@link FloatStore} keeps its vectors. */
enum Precision {
    /** The original floats. */
    SINGLE {
        @Override
        int stride(int dimension) {
            return Float.BYTES * dimension;
        }

        @Override
        void write(ColdRows rows, int slot, float[] vector) {
            ByteBuffer row = rows.newRow();
            row.asFloatBuffer().put(vector);
            rows.write(slot, row.array());
        }

        @Override
        void read(ColdRows rows, int slot, float[] vector) {
            long address = rows.address(slot);
            MemorySegment.copy(rows.memoryAt(address), Rows.FLOAT, rows.offsetAt(address), vector, 0, vector.length);
        }

        @Override
        Scorer scorer(ColdRows rows, Metric metric) {
            return new FloatScorer(rows, metric);
        }
    },

    /** Halves, after a power of two for the whole row. So no vector is too large or too small for them. */
    HALF {
        // The exponent that a row's largest component is given. The largest that a half has is 15.
        private static final int TOP_EXPONENT = 14;

        @Override
        int stride(int dimension) {
            return Short.BYTES * (dimension + 1);
        }

        @Override
        void write(ColdRows rows, int slot, float[] vector) {
            int exponent = Math.getExponent(Centre.largestMagnitude(vector, new float[vector.length])) - TOP_EXPONENT;
            double factor = Math.scalb(1.0, -exponent);
            short[] row = new short[vector.length + 1];
            for (int i = 0; i < vector.length; i++) {
                row[i] = Float.floatToFloat16((float) (vector[i] * factor));
            }
            row[vector.length] = (short) exponent;
            ByteBuffer bytes = rows.newRow();
            bytes.asShortBuffer().put(row);
            rows.write(slot, bytes.array());
        }

        @Override
        void read(ColdRows rows, int slot, float[] vector) {
            decode(rows, slot, new short[vector.length + 1], vector, true);
            Vectors.keepValid(vector);
        }

        @Override
        Scorer scorer(ColdRows rows, Metric metric) {
            short[] row = new short[rows.stride() / Short.BYTES];
            int length = Math.ceilDiv(row.length, 16) * 16;
            return new DecodingScorer(
                    metric, rows, length, (slot, out) -> decode(rows, slot, row, out, metric != Metric.COSINE));
        }

        // The compiler turns both loops into SIMD.
        private static void decode(ColdRows rows, int slot, short[] row, float[] out, boolean isScaled) {
            long address = rows.address(slot);
            MemorySegment.copy(rows.memoryAt(address), Rows.SHORT, rows.offsetAt(address), row, 0, row.length);
            int dimension = row.length - 1;
            for (int i = 0; i < dimension; i++) {
                out[i] = Float.float16ToFloat(row[i]);
            }
            float factor = isScaled ? Math.scalb(1f, row[dimension]) : 1;
            for (int i = 0; i < dimension; i++) {
                out[i] *= factor;
            }
        }
    };

    abstract int stride(int dimension);

    abstract void write(ColdRows rows, int slot, float[] vector);

    abstract void read(ColdRows rows, int slot, float[] vector);

    abstract Scorer scorer(ColdRows rows, Metric metric);
}
