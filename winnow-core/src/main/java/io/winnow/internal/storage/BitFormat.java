package io.winnow.internal.storage;

import io.winnow.internal.kernel.BitKernels;
import io.winnow.internal.memory.Rows;

/**
 * The shape of a row of 1-bit codes; {@link BitKernels} has its layout.
 *
 * @param bits how many signs it has: a multiple of 256, and at least the dimension
 */
record BitFormat(int dimension, int bits) {
    static final int CHUNK_BITS = Byte.SIZE * BitKernels.CHUNK_BYTES;

    /** Returns the format with the fewest bits. */
    static BitFormat smallest(int dimension) {
        return new BitFormat(dimension, Math.ceilDiv(dimension, CHUNK_BITS) * CHUNK_BITS);
    }

    /** Returns the format with one more cache line of signs. */
    BitFormat larger() {
        return new BitFormat(dimension, bits + Byte.SIZE * Rows.CACHE_LINE);
    }

    /** The head fills the row up to whole cache lines. */
    int headBytes() {
        return Rows.CACHE_LINE - bits / Byte.SIZE % Rows.CACHE_LINE;
    }

    int headInts() {
        return headBytes() / Integer.BYTES;
    }

    /** Returns how many principal axes the head has room for. */
    int axes() {
        return headBytes() - Integer.BYTES * BitKernels.SCALAR_INTS;
    }

    /** Returns the coordinate, as the kernels number them, that an axis is. */
    int coordinateOf(int axis) {
        return axis % Integer.BYTES * headInts() + BitKernels.SCALAR_INTS + axis / Integer.BYTES;
    }

    int stride() {
        return headBytes() + bits / Byte.SIZE;
    }
}
