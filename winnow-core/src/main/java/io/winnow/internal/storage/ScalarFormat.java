package io.winnow.internal.storage;

import io.winnow.internal.kernel.Kernels;
import java.util.stream.IntStream;

/**
 * The shape of a row of codes.
 *
 * @param bits of a code: 4 or 8
 * @param isSearched whether rows fill whole cache lines, as the distance kernels need. Others are only decoded.
 * @param sharesScale whether all rows have one scale, but for those that would overflow it
 */
record ScalarFormat(int dimension, int bits, boolean isSearched, boolean sharesScale) {
    static ScalarFormat searched(int dimension, int bits) {
        return new ScalarFormat(dimension, bits, true, false);
    }

    static ScalarFormat decoded(int dimension, int bits) {
        return new ScalarFormat(dimension, bits, false, false);
    }

    /** Returns the codes in each int. */
    int planes() {
        return Integer.SIZE / bits;
    }

    /** Returns the ints in a row. The first two have room for the scale. */
    int words() {
        int least = Math.ceilDiv(dimension, planes());
        return isSearched ? Math.ceilDiv(least, 16) * 16 : Math.max(2, least);
    }

    int stride() {
        return Integer.BYTES * words();
    }

    /** Returns the length of an array to decode into. A kernel may write a whole SIMD vector past the last code. */
    int decodedLength() {
        return Math.ceilDiv(planes() * words(), 16) * 16 + 16;
    }

    /** Returns the largest magnitude to code. It leaves room for a code to move by its fraction. */
    float largestCode() {
        return bits == 8 ? 126 : 7;
    }

    /** Returns what one step of a code is worth as the top bits of an int. */
    float step() {
        return 1 << (Integer.SIZE - bits);
    }

    /** Returns the bits of a row's first eight bytes that spell its scale: the lowest of its first eight codes. */
    long scaleBits() {
        return bits == 8 ? Kernels.BYTE_SCALE_BITS : Kernels.NIBBLE_SCALE_BITS;
    }

    /** Returns how many of the codes that spell the scale are padding, and so may be a step away from zero. */
    int paddedScaleCodes() {
        return (int) IntStream.range(0, 8)
                .filter(code -> code % planes() * words() + code / planes() >= dimension)
                .count();
    }
}
