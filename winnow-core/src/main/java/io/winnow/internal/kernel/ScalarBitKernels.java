package io.winnow.internal.kernel;

import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** The loops for 1-bit codes in plain Java, for a JVM without the Vector API. */
final class ScalarBitKernels implements BitKernels {
    @Override
    public void score(Query query, MemorySegment rows, int[] slots, int count, float[] distances) {
        int headBytes = query.headBytes;
        int ints = headBytes / Integer.BYTES;
        for (int i = 0; i < count; i++) {
            long row = (long) slots[i] * query.stride;
            float head = 0;
            for (int at = SCALAR_INTS; at < ints; at++) {
                int codes = rows.get(Rows.INT, row + 4L * at);
                for (int plane = 0; plane < Integer.BYTES; plane++) {
                    head += query.linear[plane * ints + at] * (float) (codes << (Byte.SIZE * plane));
                }
            }
            int mismatches = 0;
            for (int word = 0; word < query.signs.length; word++) {
                long signs = rows.get(Rows.LONG, row + headBytes + 8L * word);
                mismatches += Long.bitCount((signs ^ query.signs[word]) & query.mask[word]);
            }
            int factors = rows.get(Rows.INT, row + FACTORS_OFFSET);
            float cosine = query.cosines[query.allMatch - 2 * mismatches];
            distances[i] = query.bias
                    + query.lengthWeight * rows.get(Rows.FLOAT, row + SQUARED_LENGTH_OFFSET)
                    + query.cosineWeight * BitKernels.lengthOf(factors) * cosine
                    + BitKernels.scaleOf(factors) * head;
        }
    }

    @Override
    public void project(float[][] axes, float[] point, float[] coordinates) {
        for (int axis = 0; axis < axes.length; axis++) {
            float along = 0;
            for (int i = 0; i < axes[axis].length; i++) {
                along += axes[axis][i] * point[i];
            }
            for (int i = 0; i < axes[axis].length; i++) {
                point[i] -= along * axes[axis][i];
            }
            coordinates[axis] = along;
        }
    }

    @Override
    public void mix(float[] in, float[] signs, int shift, float[] out) {
        for (int i = 0; i < signs.length; i++) {
            int to = 2 * i - i % MIX_BLOCK;
            out[to] = in[i] + signs[i] * in[signs.length + shift + i];
            out[to + MIX_BLOCK] = in[i] - signs[i] * in[signs.length + shift + i];
        }
    }

    @Override
    public float quantize(float[] values, float threshold, long[] signs, long[] mask) {
        Arrays.fill(signs, 0);
        Arrays.fill(mask, 0);
        float sum = 0;
        for (int i = 0; i < Long.SIZE * signs.length; i++) {
            signs[i >>> 6] |= values[i] < 0 ? 1L << i : 0;
            if (Math.abs(values[i]) > threshold) {
                mask[i >>> 6] |= 1L << i;
                sum += Math.abs(values[i]);
            }
        }
        return sum;
    }
}
