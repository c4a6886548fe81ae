package io.winnow.internal.kernel;

import java.lang.foreign.MemorySegment;

/**
 * The inner loops for 1-bit codes.
 *
 * <p>A row starts with a <em>head</em> of one or more 32-byte chunks, and goes on with 256 sign bits for each further
 * chunk. The head's first int is the point's squared length, as a float. Its second holds both the length of the part
 * that the signs stand for and the scale of the head's codes; see {@link #lengthOf} and {@link #scaleOf}. The other ints
 * hold 8-bit codes, in the planes that {@link Kernels} describes.
 */
public interface BitKernels {
    int CHUNK_BYTES = 32;
    int SQUARED_LENGTH_OFFSET = 0;
    int FACTORS_OFFSET = 4;

    /** A scale is a float's exponent and the first three bits of its fraction. */
    int SCALE_BITS = 11;

    int SCALE_SHIFT = Integer.SIZE - 1 - SCALE_BITS;

    /** The ints at the start of a head that hold no codes. */
    int SCALAR_INTS = 2;

    /** The components that {@link #mix} moves together. It is a multiple of every SIMD width. */
    int MIX_BLOCK = 16;

    /** The lowest bits of this float spell the scale, which leaves it exact to one part in 4,096. */
    static float lengthOf(int factors) {
        return Float.intBitsToFloat(factors);
    }

    static float scaleOf(int factors) {
        return Float.intBitsToFloat((factors & ((1 << SCALE_BITS) - 1)) << SCALE_SHIFT);
    }

    /** Packs a length, and a scale that is rounded up. */
    static int factorsOf(float length, float leastScale) {
        int scale = Math.ceilDiv(Float.floatToRawIntBits(leastScale), 1 << SCALE_SHIFT);
        return (Float.floatToRawIntBits(length) & -(1 << SCALE_BITS)) | scale;
    }

    /**
     * A query, as the scoring loop reads it. The distance to a row with coordinates {@code x} and a residual of length {@code r} is
     * {@code bias + lengthWeight squaredLength + sum(linear x) + cosineWeight r cosines[mismatches]}.
     */
    final class Query {
        /** A weight for each byte of the head, in the order of the planes, and room for a kernel to write past them. */
        public final float[] linear;

        public final long[] signs;

        /** The positions at which a sign that differs from the row's counts as a mismatch. */
        public final long[] mask;

        public float[] cosines = {};

        /** Where in {@link #cosines} no mismatch is. Each mismatch moves two places down. */
        public int allMatch;

        public float lengthWeight;
        public float cosineWeight;
        public float bias;

        final int headBytes;
        final int stride;
        private int[] places = new int[0];

        /** Returns scratch for each row's place in {@link #cosines}. */
        int[] placesFor(int rows) {
            if (places.length < rows) {
                places = new int[2 * rows];
            }
            return places;
        }

        public Query(int headBytes, int bits) {
            stride = headBytes + bits / Byte.SIZE;
            this.headBytes = headBytes;
            linear = new float[headBytes + MIX_BLOCK];
            signs = new long[bits / Long.SIZE];
            mask = new long[signs.length];
        }
    }

    /** Writes the query's distances to the first {@code count} slots. */
    void score(Query query, MemorySegment rows, int[] slots, int count, float[] distances);

    /**
     * Writes a point's coordinates along orthonormal axes, and leaves in it only what they do not span. The axes come
     * in fours, and their length is a multiple of 16.
     */
    void project(float[][] axes, float[] point, float[] coordinates);

    /**
     * One round of a rotation: each block of the first half, and a block of the second half times the signs, become their
     * sum and their difference, side by side. The second half is read from {@code shift} components later.
     */
    void mix(float[] in, float[] signs, int shift, float[] out);

    /**
     * Sets a bit of {@code signs} for each negative value, and one of {@code mask} for each that is larger in magnitude
     * than a threshold. Returns the sum of those larger magnitudes.
     */
    float quantize(float[] values, float threshold, long[] signs, long[] mask);
}
