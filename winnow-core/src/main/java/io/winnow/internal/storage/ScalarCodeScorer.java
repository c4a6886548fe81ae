package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Rows;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Distances from {@link ScalarCodes} of four or eight bits a dimension. */
final class ScalarCodeScorer implements CodeScorer {
    /** The relative error of a distance summed in floats. */
    private static final float ROUNDING = 0x1p-22f;

    private final ScalarCodes codes;
    private final ColdRows rows;
    private final RowBatch batch;
    private final Metric metric;
    private final boolean isDot;
    private final boolean isNibbles;

    /** Between unit vectors, one minus the cosine is half the squared distance. */
    private final float factor;

    private final boolean codesAreStored;
    private final Projection.@Nullable Projector projector;

    /** The query less the centre, or for the dot product the query itself. Padded with zeros. */
    private final float[] query;

    private final float centreLength;

    /** In squared standard errors of one code: what the padding adds to a distance, and what all roundings do. */
    private final float paddingErrors;

    private final float squaredErrors;

    /** What is added to every distance. */
    private float bias;

    private float queryLength;

    @SuppressWarnings("UnusedVariable") // Keeps the touches from being optimized away.
    private int touched;

    /**
     * @param metric how a query becomes a point
     * @param measure how points are scored
     * @param codesAreStored whether the stored vectors are these codes, so that coding is no error
     * @param projection what takes a point to the space of the codes, if that is another
     */
    ScalarCodeScorer(
            ScalarCodes codes, Metric metric, Metric measure, boolean codesAreStored, @Nullable Projection projection) {
        this.codes = codes;
        this.rows = codes.rows;
        this.batch = new RowBatch(rows);
        this.metric = metric;
        this.isDot = measure == Metric.DOT;
        this.isNibbles = codes.format.bits() == 4;
        this.factor = measure == Metric.COSINE ? 0.5f : 1;
        this.codesAreStored = codesAreStored;
        this.projector = projection == null ? null : projection.projector();
        this.query = new float[codes.format.planes() * codes.format.words()];
        this.centreLength = (float) Vectors.length(codes.centre);
        this.paddingErrors = 3f * codes.format.paddedScaleCodes();
        this.squaredErrors = 2 + paddingErrors + codes.centre.length / 4f;
    }

    @Override
    public void setQuery(float[] vector) {
        float[] centre = codes.centre;
        if (projector == null) {
            Vectors.toPoint(vector, metric, query);
            bias = 0;
        } else {
            bias = factor * projector.projectQuery(vector, metric, query);
        }
        Arrays.fill(query, centre.length, query.length, 0);
        if (isDot) {
            bias -= (float) Vectors.dot(centre, query);
            queryLength = (float) Vectors.length(query);
        } else {
            for (int i = 0; i < centre.length; i++) {
                query[i] -= centre[i];
            }
        }
    }

    @Override
    public void setQuery(int slot) {
        codes.decodeOffsets(slot, query);
        bias = 0;
    }

    @Override
    public void score(int[] slots, int count, float[] distances) {
        batch.locate(slots, count);
        touched += Rows.isRun(slots, count) && rows.plain() != null ? 0 : batch.touch();
        scoreBatch(slots, count, distances);
    }

    @Override
    public void scoreCached(int[] slots, int count, float[] distances) {
        batch.locate(slots, count);
        scoreBatch(slots, count, distances);
    }

    private void scoreBatch(int[] slots, int count, float[] distances) {
        Rows plain = rows.plain();
        if (isDot) {
            scoreDots(count, distances);
        } else if (isNibbles || plain == null) {
            scoreOneByOne(count, distances);
        } else {
            plain.verify(slots, count);
            Simd.KERNELS.squaredDistancesToCodes(query, plain.memory(), codes.scales, slots, count, distances);
        }
        if (factor != 1 || bias != 0) {
            for (int i = 0; i < count; i++) {
                distances[i] = factor * distances[i] + bias;
            }
        }
    }

    private void scoreDots(int count, float[] distances) {
        for (int i = 0; i < count; i++) {
            long offset = batch.offset(i);
            MemorySegment memory = batch.memory(i);
            distances[i] = -codes.scaleAt(memory, offset)
                    * (isNibbles
                            ? Simd.KERNELS.dotWithNibbles(query, memory, offset)
                            : Simd.KERNELS.dotWithCodes(query, memory, offset));
        }
    }

    private void scoreOneByOne(int count, float[] distances) {
        for (int i = 0; i < count; i++) {
            long offset = batch.offset(i);
            MemorySegment memory = batch.memory(i);
            distances[i] = isNibbles
                    ? Simd.KERNELS.squaredDistanceToNibbles(query, memory, offset, codes.scaleAt(memory, offset))
                    : Simd.KERNELS.squaredDistanceToCodes(query, memory, offset, codes.scaleAt(memory, offset));
        }
    }

    @Override
    public float errorAt(int slot, float distance) {
        // Rounding is uniform over a step, and a little coarser in the codes that spell the scale.
        float perCode = codes.stepOf(slot) / 3;
        float projecting = projector == null
                ? 0
                : factor
                        * projector.errorAt(Math.abs(distance) / factor, Math.abs(codes.lastComponent(slot)) + perCode);
        if (isDot) {
            float coding = ((codesAreStored ? ROUNDING * 512 : 1) * perCode + ROUNDING * centreLength) * queryLength;
            return projecting + coding + ROUNDING * Math.abs(distance);
        }
        float length = (float) Math.sqrt(distance / factor);
        float rounding = ROUNDING * (metric == Metric.COSINE ? 1 + distance : distance + length * centreLength);
        if (codesAreStored) {
            // A decoded direction is not quite of unit length, which the cosine ignores and these distances do not.
            float stretch = metric == Metric.COSINE ? perCode * (1 + perCode * squaredErrors) : 0;
            return factor * perCode * perCode * paddingErrors + stretch * (distance + stretch) + rounding;
        }
        // The roundings' own squares add up too, which counts when the query is very near.
        return projecting + factor * perCode * (2 * length + perCode * squaredErrors) + rounding;
    }
}
