package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.kernel.BitKernels;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Distances from {@link BitCodes}. The query's residual is rounded to -1, 0 or 1, so a row takes one count of bits
 * where RaBitQ's four-bit query takes four. That widens the error by a quarter.
 */
final class BitScorer implements CodeScorer {
    /** The threshold, in standard deviations, at which three levels lose least of a Gaussian (Max, 1960). */
    private static final float THRESHOLD = 0.612f;

    /** The relative error of a distance summed in floats. */
    private static final float ROUNDING = 0x1p-21f;

    /** That of the squared length of a row's residual. */
    private static final float LENGTH_ROUNDING = 0x1p-12f;

    private final BitBasis basis;
    private final BitFormat format;
    private final Rows rows;
    private final Metric metric;
    private final boolean isDot;

    /** Between unit vectors, one minus the cosine is half the squared distance. */
    private final float factor;

    /** The weight of the dot product of a query and a row. */
    private final float cross;

    private final BitBasis.Splitter parts;
    private final BitKernels.Query query;
    private final float[] point;
    private final float centreLength;

    /** The standard error of a distance to a row whose residual has length 1. */
    private float errorPerLength;

    /** The length of what the axes span of the query. */
    private float headLength;

    private float rounding;

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    /**
     * @param metric how a query becomes a point
     * @param measure how points are scored
     */
    BitScorer(BitCodes codes, Metric metric, Metric measure) {
        this.basis = codes.basis();
        this.format = basis.format;
        this.rows = codes.rows();
        this.metric = metric;
        this.isDot = measure == Metric.DOT;
        this.factor = measure == Metric.COSINE ? 0.5f : 1;
        this.cross = isDot ? -1 : -2 * factor;
        this.parts = basis.new Splitter();
        this.query = new BitKernels.Query(format.headBytes(), format.bits());
        this.point = new float[format.dimension()];
        this.centreLength = (float) Vectors.length(basis.centre);
        query.lengthWeight = isDot ? 0 : factor;
    }

    @Override
    public void setQuery(float[] vector) {
        Vectors.toPoint(vector, metric, point);
        parts.split(point, !isDot);
        float deviation = parts.directionLength / (float) Math.sqrt(format.bits());
        float magnitudes = Simd.BIT_KERNELS.quantize(parts.direction, THRESHOLD * deviation, query.signs, query.mask);
        int counted = 0;
        for (long word : query.mask) {
            counted += Long.bitCount(word);
        }
        // With this step, the rounded direction's dot product with the true one is 1, so the estimate has no bias.
        float step = counted == 0 ? 0 : parts.directionLength / magnitudes;
        query.cosines = basis.queryCosines;
        query.allMatch = format.bits() + counted;
        query.cosineWeight = cross * parts.residualLength * step;
        float squares = 0;
        for (int axis = 0; axis < format.axes(); axis++) {
            float coordinate = parts.coordinates[axis];
            query.linear[format.coordinateOf(axis)] = cross * coordinate;
            squares += coordinate * coordinate;
        }
        headLength = (float) Math.sqrt(squares);
        query.bias = factor * (squares + parts.residualLength * parts.residualLength);
        double variance = Math.max(0, Math.PI / 2 * counted * step * step - 1) / format.bits();
        errorPerLength = -cross * parts.residualLength * (float) Math.sqrt(variance);
        float length = headLength + parts.residualLength;
        if (isDot) {
            query.bias = (float) -Vectors.dot(basis.centre, point);
            rounding = ROUNDING * length * centreLength;
        } else {
            rounding = ROUNDING * (length * (length + centreLength) + (metric == Metric.COSINE ? 1 : 0));
        }
    }

    @Override
    public void setQuery(int slot) {
        MemorySegment memory = rows.memory();
        long row = rows.offset(slot);
        int factors = memory.get(Rows.INT, row + BitKernels.FACTORS_OFFSET);
        int ints = format.headInts();
        Simd.KERNELS.decodeCodes(memory, row, ints, Byte.SIZE, cross * BitKernels.scaleOf(factors), query.linear);
        for (int plane = 0; plane < Integer.BYTES; plane++) {
            Arrays.fill(query.linear, plane * ints, plane * ints + BitKernels.SCALAR_INTS, 0);
        }
        MemorySegment.copy(memory, Rows.LONG, row + format.headBytes(), query.signs, 0, query.signs.length);
        Arrays.fill(query.mask, -1);
        query.cosines = basis.rowCosines;
        query.allMatch = 2 * format.bits();
        query.cosineWeight = cross * BitKernels.lengthOf(factors);
        query.bias = factor * memory.get(Rows.FLOAT, row + BitKernels.SQUARED_LENGTH_OFFSET);
    }

    @Override
    public void score(int[] slots, int count, float[] distances) {
        touched += Rows.isRun(slots, count) ? 0 : rows.touch(slots, count);
        scoreCached(slots, count, distances);
    }

    @Override
    public void scoreCached(int[] slots, int count, float[] distances) {
        rows.verify(slots, count);
        Simd.BIT_KERNELS.score(query, rows.memory(), slots, count, distances);
    }

    @Override
    public void scoreAmong(Codes others, int[] slots, int count, float[] distances) {
        Simd.BIT_KERNELS.score(query, ((BitCodes) others).rows().memory(), slots, count, distances);
    }

    @Override
    public float errorAt(int slot, float distance) {
        long row = (long) slot * rows.stride();
        int factors = rows.memory().get(Rows.INT, row + BitKernels.FACTORS_OFFSET);
        float length = BitKernels.lengthOf(factors);
        float signs = (errorPerLength + LENGTH_ROUNDING * query.lengthWeight * length) * length;
        // Rounding is uniform over a step, and the roundings' own squares count when the query is very near.
        float perCode = BitKernels.scaleOf(factors) * (BitCodes.STEP / 3.4f);
        float apart = (float) Math.sqrt(Math.abs(distance) / factor);
        float axes = perCode * (isDot ? headLength : factor * (2 * apart + perCode * format.axes() / 3));
        // Within a tenth of the root of the sum of their squares, which might overflow.
        return Math.max(signs, axes) + 0.3f * Math.min(signs, axes) + rounding + ROUNDING * Math.abs(distance);
    }
}
