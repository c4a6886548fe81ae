package io.winnow.internal.kernel;

import static io.winnow.internal.kernel.Lanes.FLOATS;
import static io.winnow.internal.kernel.Lanes.LANES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.BIT_COUNT;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.XOR;

import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorSpecies;

/** The loops for 1-bit codes on the Vector API. */
final class SimdBitKernels implements BitKernels {
    /** Rows are read at most a chunk at a time, since their parts are only whole chunks. */
    private static final VectorSpecies<Float> ROW_FLOATS = LANES > 8 ? FloatVector.SPECIES_256 : FLOATS;

    private static final VectorSpecies<Integer> ROW_INTS = ROW_FLOATS.withLanes(int.class);
    private static final VectorSpecies<Long> ROW_LONGS = ROW_FLOATS.withLanes(long.class);
    private static final int WORDS = ROW_LONGS.length();

    /**
     * Goes over the rows several times, each time with as much of the query as stays in registers. One pass with an
     * inner loop over the row took twice as long.
     */
    @Override
    public void score(Query query, MemorySegment rows, int[] slots, int count, float[] distances) {
        int[] places = query.placesFor(count);
        Arrays.fill(places, 0, count, query.allMatch);
        for (int word = 0; word < query.signs.length; ) {
            int vectors = Math.min(3, (query.signs.length - word) / WORDS);
            switch (vectors) {
                case 3 -> compareThree(query, word, rows, slots, count, places);
                case 2 -> compareTwo(query, word, rows, slots, count, places);
                default -> compareOne(query, word, rows, slots, count, places);
            }
            word += vectors * WORDS;
        }
        int headInts = query.headBytes / Integer.BYTES;
        Arrays.fill(distances, 0, count, 0);
        for (int from = 2 * ROW_INTS.length(); from < headInts; from += ROW_INTS.length()) {
            sumHeads(query, from, rows, slots, count, distances);
        }
        finish(query, rows, slots, count, places, distances);
    }

    /** A carry-save adder turns three vectors into two, which spares one of the costly counts. */
    private static void compareThree(Query query, int word, MemorySegment rows, int[] slots, int count, int[] places) {
        LongVector signs0 = LongVector.fromArray(ROW_LONGS, query.signs, word);
        LongVector signs1 = LongVector.fromArray(ROW_LONGS, query.signs, word + WORDS);
        LongVector signs2 = LongVector.fromArray(ROW_LONGS, query.signs, word + 2 * WORDS);
        LongVector mask0 = LongVector.fromArray(ROW_LONGS, query.mask, word);
        LongVector mask1 = LongVector.fromArray(ROW_LONGS, query.mask, word + WORDS);
        LongVector mask2 = LongVector.fromArray(ROW_LONGS, query.mask, word + 2 * WORDS);
        long first = query.headBytes + 8L * word;
        for (int i = 0; i < count; i++) {
            long at = (long) slots[i] * query.stride + first;
            LongVector a = LongVector.fromMemorySegment(ROW_LONGS, rows, at, LITTLE_ENDIAN)
                    .lanewise(XOR, signs0)
                    .and(mask0);
            LongVector b = LongVector.fromMemorySegment(ROW_LONGS, rows, at + 8L * WORDS, LITTLE_ENDIAN)
                    .lanewise(XOR, signs1)
                    .and(mask1);
            LongVector c = LongVector.fromMemorySegment(ROW_LONGS, rows, at + 16L * WORDS, LITTLE_ENDIAN)
                    .lanewise(XOR, signs2)
                    .and(mask2);
            LongVector either = a.lanewise(XOR, b);
            LongVector twos = a.and(b).or(either.and(c)).lanewise(BIT_COUNT);
            LongVector ones = either.lanewise(XOR, c).lanewise(BIT_COUNT);
            places[i] -= 2 * (int) ones.add(twos).add(twos).reduceLanes(ADD);
        }
    }

    private static void compareTwo(Query query, int word, MemorySegment rows, int[] slots, int count, int[] places) {
        LongVector signs0 = LongVector.fromArray(ROW_LONGS, query.signs, word);
        LongVector signs1 = LongVector.fromArray(ROW_LONGS, query.signs, word + WORDS);
        LongVector mask0 = LongVector.fromArray(ROW_LONGS, query.mask, word);
        LongVector mask1 = LongVector.fromArray(ROW_LONGS, query.mask, word + WORDS);
        long first = query.headBytes + 8L * word;
        for (int i = 0; i < count; i++) {
            long at = (long) slots[i] * query.stride + first;
            LongVector a = LongVector.fromMemorySegment(ROW_LONGS, rows, at, LITTLE_ENDIAN)
                    .lanewise(XOR, signs0)
                    .and(mask0);
            LongVector b = LongVector.fromMemorySegment(ROW_LONGS, rows, at + 8L * WORDS, LITTLE_ENDIAN)
                    .lanewise(XOR, signs1)
                    .and(mask1);
            places[i] -=
                    2 * (int) a.lanewise(BIT_COUNT).add(b.lanewise(BIT_COUNT)).reduceLanes(ADD);
        }
    }

    private static void compareOne(Query query, int word, MemorySegment rows, int[] slots, int count, int[] places) {
        LongVector signs = LongVector.fromArray(ROW_LONGS, query.signs, word);
        LongVector mask = LongVector.fromArray(ROW_LONGS, query.mask, word);
        long first = query.headBytes + 8L * word;
        for (int i = 0; i < count; i++) {
            long at = (long) slots[i] * query.stride + first;
            LongVector a = LongVector.fromMemorySegment(ROW_LONGS, rows, at, LITTLE_ENDIAN)
                    .lanewise(XOR, signs)
                    .and(mask);
            places[i] -= 2 * (int) a.lanewise(BIT_COUNT).reduceLanes(ADD);
        }
    }

    /** Adds the products of one SIMD vector of each head, before scaling. Only narrow SIMD has more than two. */
    private static void sumHeads(Query query, int from, MemorySegment rows, int[] slots, int count, float[] sums) {
        int ints = query.headBytes / Integer.BYTES;
        FloatVector q0 = FloatVector.fromArray(ROW_FLOATS, query.linear, from);
        FloatVector q1 = FloatVector.fromArray(ROW_FLOATS, query.linear, from + ints);
        FloatVector q2 = FloatVector.fromArray(ROW_FLOATS, query.linear, from + 2 * ints);
        FloatVector q3 = FloatVector.fromArray(ROW_FLOATS, query.linear, from + 3 * ints);
        long stride = query.stride;
        for (int i = 0; i < count; i++) {
            IntVector codes = IntVector.fromMemorySegment(ROW_INTS, rows, slots[i] * stride + 4L * from, LITTLE_ENDIAN);
            FloatVector even = q0.mul(codes.convert(I2F, 0));
            FloatVector odd = q1.mul(codes.lanewise(LSHL, 8).convert(I2F, 0));
            even = q2.fma(codes.lanewise(LSHL, 16).convert(I2F, 0), even);
            odd = q3.fma(codes.lanewise(LSHL, 24).convert(I2F, 0), odd);
            sums[i] += even.add(odd).reduceLanes(ADD);
        }
    }

    /**
     * Adds the products of each head's first two SIMD vectors, and turns the sums into distances. A pass for each
     * vector took a quarter longer for a row of 384 dimensions.
     */
    private static void finish(Query query, MemorySegment rows, int[] slots, int count, int[] places, float[] sums) {
        int ints = query.headBytes / Integer.BYTES;
        FloatVector q0 = FloatVector.fromArray(ROW_FLOATS, query.linear, 0);
        FloatVector q1 = FloatVector.fromArray(ROW_FLOATS, query.linear, ints);
        FloatVector q2 = FloatVector.fromArray(ROW_FLOATS, query.linear, 2 * ints);
        FloatVector q3 = FloatVector.fromArray(ROW_FLOATS, query.linear, 3 * ints);
        boolean hasSecond = ints > ROW_INTS.length();
        int second = hasSecond ? ROW_INTS.length() : 0;
        FloatVector q4 = FloatVector.fromArray(ROW_FLOATS, query.linear, second);
        FloatVector q5 = FloatVector.fromArray(ROW_FLOATS, query.linear, second + ints);
        FloatVector q6 = FloatVector.fromArray(ROW_FLOATS, query.linear, second + 2 * ints);
        FloatVector q7 = FloatVector.fromArray(ROW_FLOATS, query.linear, second + 3 * ints);
        long stride = query.stride;
        float bias = query.bias;
        float lengthWeight = query.lengthWeight;
        float cosineWeight = query.cosineWeight;
        float[] cosines = query.cosines;
        for (int i = 0; i < count; i++) {
            // A slice of constant size has its bounds checked once.
            MemorySegment head = rows.asSlice(slots[i] * stride, 2 * CHUNK_BYTES);
            IntVector codes = IntVector.fromMemorySegment(ROW_INTS, head, 0, LITTLE_ENDIAN);
            FloatVector even = q0.mul(codes.convert(I2F, 0));
            FloatVector odd = q1.mul(codes.lanewise(LSHL, 8).convert(I2F, 0));
            even = q2.fma(codes.lanewise(LSHL, 16).convert(I2F, 0), even);
            odd = q3.fma(codes.lanewise(LSHL, 24).convert(I2F, 0), odd);
            if (hasSecond) {
                codes = IntVector.fromMemorySegment(ROW_INTS, head, ROW_INTS.vectorByteSize(), LITTLE_ENDIAN);
                even = q4.fma(codes.convert(I2F, 0), even);
                odd = q5.fma(codes.lanewise(LSHL, 8).convert(I2F, 0), odd);
                even = q6.fma(codes.lanewise(LSHL, 16).convert(I2F, 0), even);
                odd = q7.fma(codes.lanewise(LSHL, 24).convert(I2F, 0), odd);
            }
            int factors = head.get(Rows.INT, FACTORS_OFFSET);
            sums[i] = bias
                    + lengthWeight * head.get(Rows.FLOAT, SQUARED_LENGTH_OFFSET)
                    + cosineWeight * BitKernels.lengthOf(factors) * cosines[places[i]]
                    + BitKernels.scaleOf(factors) * (sums[i] + even.add(odd).reduceLanes(ADD));
        }
    }

    @Override
    public void project(float[][] axes, float[] point, float[] coordinates) {
        for (int axis = 0; axis < axes.length; axis += 4) {
            measureFour(axes, axis, point, coordinates);
            removeFour(axes, axis, point, coordinates);
        }
    }

    private static void measureFour(float[][] axes, int first, float[] point, float[] coordinates) {
        float[] u0 = axes[first];
        float[] u1 = axes[first + 1];
        float[] u2 = axes[first + 2];
        float[] u3 = axes[first + 3];
        FloatVector a = FloatVector.zero(FLOATS);
        FloatVector b = a;
        FloatVector c = a;
        FloatVector d = a;
        for (int i = 0; i < u0.length; i += LANES) {
            FloatVector x = FloatVector.fromArray(FLOATS, point, i);
            a = FloatVector.fromArray(FLOATS, u0, i).fma(x, a);
            b = FloatVector.fromArray(FLOATS, u1, i).fma(x, b);
            c = FloatVector.fromArray(FLOATS, u2, i).fma(x, c);
            d = FloatVector.fromArray(FLOATS, u3, i).fma(x, d);
        }
        coordinates[first] = a.reduceLanes(ADD);
        coordinates[first + 1] = b.reduceLanes(ADD);
        coordinates[first + 2] = c.reduceLanes(ADD);
        coordinates[first + 3] = d.reduceLanes(ADD);
    }

    private static void removeFour(float[][] axes, int first, float[] point, float[] coordinates) {
        float[] u0 = axes[first];
        float[] u1 = axes[first + 1];
        float[] u2 = axes[first + 2];
        float[] u3 = axes[first + 3];
        FloatVector a = FloatVector.broadcast(FLOATS, -coordinates[first]);
        FloatVector b = FloatVector.broadcast(FLOATS, -coordinates[first + 1]);
        FloatVector c = FloatVector.broadcast(FLOATS, -coordinates[first + 2]);
        FloatVector d = FloatVector.broadcast(FLOATS, -coordinates[first + 3]);
        for (int i = 0; i < u0.length; i += LANES) {
            FloatVector x = FloatVector.fromArray(FLOATS, u0, i).fma(a, FloatVector.fromArray(FLOATS, point, i));
            x = FloatVector.fromArray(FLOATS, u1, i).fma(b, x);
            x = FloatVector.fromArray(FLOATS, u2, i).fma(c, x);
            FloatVector.fromArray(FLOATS, u3, i).fma(d, x).intoArray(point, i);
        }
    }

    @Override
    public void mix(float[] in, float[] signs, int shift, float[] out) {
        for (int i = 0; i < signs.length; i += LANES) {
            FloatVector a = FloatVector.fromArray(FLOATS, in, i);
            FloatVector b = FloatVector.fromArray(FLOATS, in, signs.length + shift + i)
                    .mul(FloatVector.fromArray(FLOATS, signs, i));
            int to = 2 * i - (i & (MIX_BLOCK - 1));
            a.add(b).intoArray(out, to);
            a.sub(b).intoArray(out, to + MIX_BLOCK);
        }
    }

    @Override
    public float quantize(float[] values, float threshold, long[] signs, long[] mask) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int word = 0; word < signs.length; word++) {
            long negative = 0;
            long large = 0;
            for (int bit = 0; bit < Long.SIZE; bit += LANES) {
                FloatVector x = FloatVector.fromArray(FLOATS, values, Long.SIZE * word + bit);
                VectorMask<Float> isLarge = x.abs().compare(GT, threshold);
                negative |= x.lt(0).toLong() << bit;
                large |= isLarge.toLong() << bit;
                sums = sums.add(FloatVector.zero(FLOATS).blend(x.abs(), isLarge));
            }
            signs[word] = negative;
            mask[word] = large;
        }
        return sums.reduceLanes(ADD);
    }
}
