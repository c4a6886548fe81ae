package io.winnow.internal.kernel;

import static io.winnow.internal.kernel.Lanes.FLOATS;
import static io.winnow.internal.kernel.Lanes.INTS;
import static io.winnow.internal.kernel.Lanes.LANES;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.I2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;

/**
 * The kernels at the processor's preferred width. No vector crosses a call of our own inside a loop: one that the
 * compiler chose not to inline would put it on the heap.
 */
final class SimdKernels implements Kernels {
    @Override
    public float squaredDistance(float[] query, MemorySegment rows, long offset) {
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        int i = 0;
        for (; i <= query.length - 2 * LANES; i += 2 * LANES) {
            FloatVector a = FloatVector.fromArray(FLOATS, query, i)
                    .sub(FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * i, LITTLE_ENDIAN));
            FloatVector b = FloatVector.fromArray(FLOATS, query, i + LANES)
                    .sub(FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * (i + LANES), LITTLE_ENDIAN));
            even = a.fma(a, even);
            odd = b.fma(b, odd);
        }
        float sum = Lanes.sum(even.add(odd));
        for (; i < query.length; i++) {
            float difference = query[i] - rows.get(Rows.FLOAT, offset + 4L * i);
            sum += difference * difference;
        }
        return sum;
    }

    @Override
    public float dot(float[] query, MemorySegment rows, long offset) {
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        int i = 0;
        for (; i <= query.length - 2 * LANES; i += 2 * LANES) {
            even = FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * i, LITTLE_ENDIAN)
                    .fma(FloatVector.fromArray(FLOATS, query, i), even);
            odd = FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * (i + LANES), LITTLE_ENDIAN)
                    .fma(FloatVector.fromArray(FLOATS, query, i + LANES), odd);
        }
        float sum = Lanes.sum(even.add(odd));
        for (; i < query.length; i++) {
            sum += query[i] * rows.get(Rows.FLOAT, offset + 4L * i);
        }
        return sum;
    }

    @Override
    public float squaredLength(MemorySegment rows, long offset, int dimension) {
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        int i = 0;
        for (; i <= dimension - 2 * LANES; i += 2 * LANES) {
            FloatVector a = FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * i, LITTLE_ENDIAN);
            FloatVector b = FloatVector.fromMemorySegment(FLOATS, rows, offset + 4L * (i + LANES), LITTLE_ENDIAN);
            even = a.fma(a, even);
            odd = b.fma(b, odd);
        }
        float sum = Lanes.sum(even.add(odd));
        for (; i < dimension; i++) {
            float component = rows.get(Rows.FLOAT, offset + 4L * i);
            sum += component * component;
        }
        return sum;
    }

    @Override
    public float squaredDistanceToCodes(float[] query, MemorySegment rows, long offset, float scale) {
        int words = query.length >> 2;
        FloatVector minusScale = FloatVector.broadcast(FLOATS, -scale);
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        for (int i = 0; i < words; i += LANES) {
            IntVector codes = IntVector.fromMemorySegment(INTS, rows, offset + 4L * i, LITTLE_ENDIAN);
            FloatVector a =
                    ((FloatVector) codes.convert(I2F, 0)).fma(minusScale, FloatVector.fromArray(FLOATS, query, i));
            FloatVector b = ((FloatVector) codes.lanewise(LSHL, 8).convert(I2F, 0))
                    .fma(minusScale, FloatVector.fromArray(FLOATS, query, i + words));
            FloatVector c = ((FloatVector) codes.lanewise(LSHL, 16).convert(I2F, 0))
                    .fma(minusScale, FloatVector.fromArray(FLOATS, query, i + 2 * words));
            FloatVector d = ((FloatVector) codes.lanewise(LSHL, 24).convert(I2F, 0))
                    .fma(minusScale, FloatVector.fromArray(FLOATS, query, i + 3 * words));
            // Each sum waits only for one addition, not for two multiplications.
            even = even.add(c.fma(c, a.mul(a)));
            odd = odd.add(d.fma(d, b.mul(b)));
        }
        return even.add(odd).reduceLanes(ADD);
    }

    /** A row of two SIMD vectors is mostly overhead to the general loop. Here the query stays in registers. */
    @Override
    public void squaredDistancesToCodes(
            float[] query, MemorySegment rows, float[] scales, int[] slots, int count, float[] distances) {
        if (query.length == 8 * LANES) {
            squaredDistancesToShortRows(query, rows, scales, slots, count, distances);
        } else {
            Kernels.super.squaredDistancesToCodes(query, rows, scales, slots, count, distances);
        }
    }

    private static void squaredDistancesToShortRows(
            float[] query, MemorySegment rows, float[] scales, int[] slots, int count, float[] distances) {
        FloatVector q0 = FloatVector.fromArray(FLOATS, query, 0);
        FloatVector q1 = FloatVector.fromArray(FLOATS, query, LANES);
        FloatVector q2 = FloatVector.fromArray(FLOATS, query, 2 * LANES);
        FloatVector q3 = FloatVector.fromArray(FLOATS, query, 3 * LANES);
        FloatVector q4 = FloatVector.fromArray(FLOATS, query, 4 * LANES);
        FloatVector q5 = FloatVector.fromArray(FLOATS, query, 5 * LANES);
        FloatVector q6 = FloatVector.fromArray(FLOATS, query, 6 * LANES);
        FloatVector q7 = FloatVector.fromArray(FLOATS, query, 7 * LANES);
        for (int i = 0; i < count; i++) {
            long offset = slots[i] * (8L * LANES);
            FloatVector scale = FloatVector.broadcast(FLOATS, -Kernels.scaleOf(rows, offset, BYTE_SCALE_BITS, scales));
            IntVector first = IntVector.fromMemorySegment(INTS, rows, offset, LITTLE_ENDIAN);
            IntVector second = IntVector.fromMemorySegment(INTS, rows, offset + 4L * LANES, LITTLE_ENDIAN);
            FloatVector a = ((FloatVector) first.convert(I2F, 0)).fma(scale, q0);
            FloatVector b = ((FloatVector) second.convert(I2F, 0)).fma(scale, q1);
            FloatVector c = ((FloatVector) first.lanewise(LSHL, 8).convert(I2F, 0)).fma(scale, q2);
            FloatVector d = ((FloatVector) second.lanewise(LSHL, 8).convert(I2F, 0)).fma(scale, q3);
            FloatVector e = ((FloatVector) first.lanewise(LSHL, 16).convert(I2F, 0)).fma(scale, q4);
            FloatVector f = ((FloatVector) second.lanewise(LSHL, 16).convert(I2F, 0)).fma(scale, q5);
            FloatVector g = ((FloatVector) first.lanewise(LSHL, 24).convert(I2F, 0)).fma(scale, q6);
            FloatVector h = ((FloatVector) second.lanewise(LSHL, 24).convert(I2F, 0)).fma(scale, q7);
            FloatVector even = g.fma(g, e.fma(e, c.fma(c, a.mul(a))));
            FloatVector odd = h.fma(h, f.fma(f, d.fma(d, b.mul(b))));
            distances[i] = even.add(odd).reduceLanes(ADD);
        }
    }

    @Override
    public float dotWithCodes(float[] query, MemorySegment rows, long offset) {
        int words = query.length >> 2;
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        for (int i = 0; i < words; i += LANES) {
            IntVector codes = IntVector.fromMemorySegment(INTS, rows, offset + 4L * i, LITTLE_ENDIAN);
            even = FloatVector.fromArray(FLOATS, query, i).fma(codes.convert(I2F, 0), even);
            odd = FloatVector.fromArray(FLOATS, query, i + words)
                    .fma(codes.lanewise(LSHL, 8).convert(I2F, 0), odd);
            even = FloatVector.fromArray(FLOATS, query, i + 2 * words)
                    .fma(codes.lanewise(LSHL, 16).convert(I2F, 0), even);
            odd = FloatVector.fromArray(FLOATS, query, i + 3 * words)
                    .fma(codes.lanewise(LSHL, 24).convert(I2F, 0), odd);
        }
        return even.add(odd).reduceLanes(ADD);
    }

    @Override
    public float squaredDistanceToNibbles(float[] query, MemorySegment rows, long offset, float scale) {
        int words = query.length >> 3;
        FloatVector minusScale = FloatVector.broadcast(FLOATS, -scale);
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        for (int i = 0; i < words; i += LANES) {
            IntVector codes = IntVector.fromMemorySegment(INTS, rows, offset + 4L * i, LITTLE_ENDIAN);
            for (int plane = 0; plane < 8; plane += 2) {
                FloatVector a = ((FloatVector) codes.lanewise(LSHL, 4 * plane).convert(I2F, 0))
                        .fma(minusScale, FloatVector.fromArray(FLOATS, query, i + plane * words));
                FloatVector b = ((FloatVector)
                                codes.lanewise(LSHL, 4 * plane + 4).convert(I2F, 0))
                        .fma(minusScale, FloatVector.fromArray(FLOATS, query, i + plane * words + words));
                even = a.fma(a, even);
                odd = b.fma(b, odd);
            }
        }
        return even.add(odd).reduceLanes(ADD);
    }

    @Override
    public float dotWithNibbles(float[] query, MemorySegment rows, long offset) {
        int words = query.length >> 3;
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        for (int i = 0; i < words; i += LANES) {
            IntVector codes = IntVector.fromMemorySegment(INTS, rows, offset + 4L * i, LITTLE_ENDIAN);
            for (int plane = 0; plane < 8; plane += 2) {
                even = FloatVector.fromArray(FLOATS, query, i + plane * words)
                        .fma(codes.lanewise(LSHL, 4 * plane).convert(I2F, 0), even);
                odd = FloatVector.fromArray(FLOATS, query, i + plane * words + words)
                        .fma(codes.lanewise(LSHL, 4 * plane + 4).convert(I2F, 0), odd);
            }
        }
        return even.add(odd).reduceLanes(ADD);
    }

    @Override
    public void decodeCodes(MemorySegment rows, long offset, int words, int bits, float scale, float[] out) {
        // A plane at a time, so that each overwrites what the last wrote past its end.
        for (int shift = 0, start = 0; shift < Integer.SIZE; shift += bits, start += words) {
            for (int i = 0; i < words; i += LANES) {
                IntVector codes = IntVector.fromMemorySegment(INTS, rows, offset + 4L * i, LITTLE_ENDIAN);
                ((FloatVector) codes.lanewise(LSHL, shift).convert(I2F, 0))
                        .mul(scale)
                        .intoArray(out, start + i);
            }
        }
    }

    @Override
    public float squaredDistance(float[] a, float[] b) {
        FloatVector sums = FloatVector.zero(FLOATS);
        for (int i = 0; i < a.length; i += LANES) {
            FloatVector difference = FloatVector.fromArray(FLOATS, a, i).sub(FloatVector.fromArray(FLOATS, b, i));
            sums = difference.fma(difference, sums);
        }
        return Lanes.sum(sums);
    }

    @Override
    public float dot(float[] a, float[] b) {
        FloatVector even = FloatVector.zero(FLOATS);
        FloatVector odd = even;
        int i = 0;
        for (; i <= a.length - 2 * LANES; i += 2 * LANES) {
            even = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), even);
            odd = FloatVector.fromArray(FLOATS, a, i + LANES).fma(FloatVector.fromArray(FLOATS, b, i + LANES), odd);
        }
        float sum = Lanes.sum(even.add(odd));
        for (; i < a.length; i++) {
            sum += a[i] * b[i];
        }
        return sum;
    }
}
