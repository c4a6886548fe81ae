package io.winnow.internal.kernel;

import io.winnow.internal.memory.Rows;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import jdk.incubator.vector.FloatVector;

/** Compares the kernels that this JVM picks with the layouts' definitions, and prints their width in bits. */
final class KernelCheck {
    private static final int[] DIMENSIONS = {1, 2, 3, 7, 15, 16, 17, 31, 33, 64, 100, 128, 129, 200, 784};

    private final Random random = new Random(1);
    private final MemorySegment memory = Arena.ofAuto().allocate(8192);

    public static void main(String[] arguments) {
        var check = new KernelCheck();
        for (float magnitude : new float[] {1, 1e-12f, 1e14f}) {
            for (int dimension : DIMENSIONS) {
                check.floats(dimension, magnitude);
                check.searchCodes(Math.ceilDiv(dimension, 64) * 64, 8, magnitude);
                check.searchCodes(Math.ceilDiv(dimension, 128) * 128, 4, magnitude);
                check.decoding(dimension, 8);
                check.decoding(dimension, 4);
                check.arrays(Math.ceilDiv(dimension, 16) * 16, magnitude);
                check.ranges(1 << (dimension % 4));
            }
        }
        for (int chunks = 1; chunks <= 7; chunks++) {
            check.signs(256 * chunks, 32 + 32 * (1 - chunks % 2));
        }
        System.out.println("bits=" + (Simd.AVAILABLE ? FloatVector.SPECIES_PREFERRED.vectorBitSize() : 0));
    }

    private void floats(int dimension, float magnitude) {
        long offset = scramble();
        float[] row = gaussian(dimension, magnitude);
        float[] query = gaussian(dimension, magnitude);
        MemorySegment.copy(row, 0, memory, Rows.FLOAT, offset, dimension);
        expectSum(Simd.KERNELS.squaredDistance(query, memory, offset), dimension, i -> square(query[i] - row[i]));
        expectSum(Simd.KERNELS.dot(query, memory, offset), dimension, i -> (double) query[i] * row[i]);
        expectSum(Simd.KERNELS.squaredLength(memory, offset, dimension), dimension, i -> square(row[i]));
    }

    /** The plain loops are the definition here, and BitCodesTest compares the whole with the metric. */
    private void signs(int bits, int headBytes) {
        BitKernels plain = new ScalarBitKernels();
        float[] values = gaussian(bits + BitKernels.MIX_BLOCK, 1);
        var query = new BitKernels.Query(headBytes, bits);
        long[] signs = new long[bits / 64];
        long[] mask = new long[bits / 64];
        float magnitudes = plain.quantize(values, 0.6f, signs, mask);
        expectClose(Simd.BIT_KERNELS.quantize(values, 0.6f, query.signs, query.mask), magnitudes);
        if (!Arrays.equals(signs, query.signs) || !Arrays.equals(mask, query.mask)) {
            throw new AssertionError("the signs differ");
        }

        float[][] mixed = new float[2][values.length];
        float[] flips = gaussian(bits / 2, 1);
        plain.mix(values, flips, 4, mixed[0]);
        Simd.BIT_KERNELS.mix(values, flips, 4, mixed[1]);
        float[][] axes = new float[4][bits];
        float[][] coordinates = new float[2][4];
        for (int i = 0; i < bits; i++) {
            axes[i % 4][i] = (float) (2 / Math.sqrt(bits));
        }
        plain.project(axes, mixed[0], coordinates[0]);
        Simd.BIT_KERNELS.project(axes, mixed[1], coordinates[1]);
        for (int i = 0; i < bits; i++) {
            expectClose(mixed[1][i], mixed[0][i]);
            expectClose(coordinates[1][i % 4], coordinates[0][i % 4]);
        }

        scramble();
        for (int i = 0; i < headBytes; i++) {
            boolean isCode = i % (headBytes / 4) >= BitKernels.SCALAR_INTS;
            query.linear[i] = isCode ? values[i] : 0;
        }
        query.cosines = gaussian(2 * bits + 1, 1);
        query.allMatch = 2 * bits;
        query.lengthWeight = 0.5f;
        query.cosineWeight = -2;
        int[] slots = {5, 0, 3};
        for (int slot : slots) {
            memory.set(Rows.FLOAT, (long) slot * query.stride + BitKernels.SQUARED_LENGTH_OFFSET, 7f);
            int factors = BitKernels.factorsOf(slot + 1f, 1e-9f);
            memory.set(Rows.INT, (long) slot * query.stride + BitKernels.FACTORS_OFFSET, factors);
        }
        float[][] distances = new float[2][slots.length];
        plain.score(query, memory, slots, slots.length, distances[0]);
        Simd.BIT_KERNELS.score(query, memory, slots, slots.length, distances[1]);
        for (int i = 0; i < slots.length; i++) {
            expectClose(distances[1][i], distances[0][i]);
        }
    }

    private static void expectClose(float actual, float expected) {
        if (!(Math.abs(actual - expected) <= 1e-4 * (1 + Math.abs(expected)))) {
            throw new AssertionError(actual + " is not " + expected);
        }
    }

    private void arrays(int length, float magnitude) {
        float[] a = gaussian(length, magnitude);
        float[] b = gaussian(length, magnitude);
        expectSum(Simd.KERNELS.squaredDistance(a, b), length, i -> square(a[i] - b[i]));
        expectSum(Simd.KERNELS.dot(a, b), length, i -> (double) a[i] * b[i]);
    }

    private IntToDoubleFunction codes(long offset, int words, int bits) {
        return i -> memory.get(Rows.INT, offset + 4L * (i % words)) << (bits * (i / words));
    }

    private void searchCodes(int dimension, int bits, float magnitude) {
        long offset = scramble();
        float[] query = gaussian(dimension, magnitude);
        float scale = magnitude * 0x1p-30f;
        IntToDoubleFunction code = codes(offset, dimension * bits / 32, bits);
        expectSum(
                bits == 8
                        ? Simd.KERNELS.squaredDistanceToCodes(query, memory, offset, scale)
                        : Simd.KERNELS.squaredDistanceToNibbles(query, memory, offset, scale),
                dimension,
                i -> square(query[i] - scale * code.applyAsDouble(i)));
        if (bits == 8) {
            float[] scales = gaussian(256, scale);
            float[] distances = new float[2];
            Simd.KERNELS.squaredDistancesToCodes(query, memory, scales, new int[] {3, 1}, 2, distances);
            float own = Kernels.scaleOf(memory, dimension, Kernels.BYTE_SCALE_BITS, scales);
            expectSum(
                    distances[1],
                    dimension,
                    i -> square(
                            query[i] - own * codes(dimension, dimension / 4, 8).applyAsDouble(i)));
        }
        expectSum(
                bits == 8
                        ? Simd.KERNELS.dotWithCodes(query, memory, offset)
                        : Simd.KERNELS.dotWithNibbles(query, memory, offset),
                dimension,
                i -> query[i] * code.applyAsDouble(i));
    }

    private void decoding(int words, int bits) {
        long offset = scramble();
        int length = words * 32 / bits;
        float[] decoded = new float[length + 15];
        Simd.KERNELS.decodeCodes(memory, offset, words, bits, 0.5f, decoded);
        expectEach(
                Arrays.copyOf(decoded, length),
                i -> 0.5 * codes(offset, words, bits).applyAsDouble(i));
    }

    private void ranges(int width) {
        byte[] numbers = new byte[128 * width];
        random.nextBytes(numbers);
        long low = random.nextLong() >>> (65 - 8 * width);
        long span = random.nextLong() >>> (65 - 8 * width);
        long bits = Simd.RANGE_TESTS.inRange(numbers, width, 64, low, span);
        for (int i = 0; i < 64; i++) {
            long number = 0;
            for (int at = width - 1; at >= 0; at--) {
                number = number << 8 | (numbers[(64 + i) * width + at] & 0xFF);
            }
            boolean isIn = Long.compareUnsigned(number, low) >= 0 && Long.compareUnsigned(number, low + span) <= 0;
            expectSum((float) (bits >>> i & 1), 1, _ -> isIn ? 1 : 0);
        }
    }

    /** Fills the memory with noise, so that a kernel which reads outside its row fails, and picks a row's offset. */
    private long scramble() {
        for (long at = 0; at < memory.byteSize(); at += 8) {
            memory.set(Rows.LONG, at, random.nextLong());
        }
        return 4L * random.nextInt(64);
    }

    private float[] gaussian(int dimension, float magnitude) {
        float[] vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            vector[i] = (float) random.nextGaussian() * magnitude;
        }
        return vector;
    }

    private static double square(double value) {
        return value * value;
    }

    private static void expectEach(float[] actual, IntToDoubleFunction expected) {
        for (int i = 0; i < actual.length; i++) {
            double value = expected.applyAsDouble(i);
            expectSum(actual[i], 1, _ -> value);
        }
    }

    private static void expectSum(float actual, int terms, IntToDoubleFunction term) {
        double sum = 0;
        double magnitude = 0;
        for (int i = 0; i < terms; i++) {
            sum += term.applyAsDouble(i);
            magnitude += Math.abs(term.applyAsDouble(i));
        }
        if (!(Math.abs(actual - sum) <= 1e-5 * magnitude)) {
            throw new AssertionError("expected " + sum + " from " + terms + " terms, but got " + actual);
        }
    }
}
