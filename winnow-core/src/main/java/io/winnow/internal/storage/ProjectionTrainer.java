package io.winnow.internal.storage;

import io.winnow.IndexSettings;
import io.winnow.LeanVecProjection;
import io.winnow.Metric;
import io.winnow.Workers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/**
 * Chooses axes for queries that differ from the vectors: LeanVec-OOD by eigenvector search (Tepper et al., arXiv
 * 2312.16335).
 *
 * <p>Projecting makes a distance wrong by the product of what the axes miss of the query and of the vector. So a
 * direction may be dropped if either of the two hardly varies along it. The candidates are the principal axes of blends
 * of both samples. Unlike the paper, the blend is chosen from a short list, by its error on queries that were held out.
 */
public final class ProjectionTrainer {
    /** The weights of the queries in the blends. The first gives the principal axes of the vectors alone. */
    private static final double[] BLENDS = {0, 0.2, 0.5, 0.8, 0.97};

    private static final int MAX_HELD_OUT = 256;

    private ProjectionTrainer() {}

    public static LeanVecProjection train(
            IndexSettings settings, List<float[]> vectors, List<float[]> queries, Workers workers) {
        List<float[]> points = sample(vectors, settings);
        float[] mean = Centre.of(points, settings.dimension());
        int reduced = settings.reducedDimension();
        if (queries.isEmpty()) {
            return LeanVecProjection.of(mean, PrincipalAxes.of(points, mean, reduced));
        }
        // Under the dot product a query is projected as it is, and otherwise relative to the mean.
        float[] origin = settings.metric() == Metric.DOT ? new float[mean.length] : mean;
        List<float[]> asked = sample(queries, settings);
        int heldOut = Math.min(MAX_HELD_OUT, asked.size() / 5);
        DMatrixRMaj rows = PrincipalAxes.centred(points, mean);
        DMatrixRMaj taught = PrincipalAxes.centred(asked.subList(heldOut, asked.size()), origin);
        DMatrixRMaj judges = heldOut == 0 ? taught : PrincipalAxes.centred(asked.subList(0, heldOut), origin);

        var bases = new DMatrixRMaj[BLENDS.length];
        double[] errors = new double[BLENDS.length];
        workers.run(BLENDS.length, i -> {
            bases[i] = PrincipalAxes.leadingBasis(blend(rows, taught, BLENDS[i]), reduced);
            errors[i] = error(bases[i], rows, judges);
        });
        int best = IntStream.range(0, BLENDS.length)
                .boxed()
                .min(Comparator.comparingDouble(i -> errors[i]))
                .orElseThrow();
        return LeanVecProjection.of(mean, PrincipalAxes.toAxes(bases[best]));
    }

    /** Returns as many points as an index itself would learn from, evenly spread and in a random order. */
    private static List<float[]> sample(List<float[]> vectors, IndexSettings settings) {
        int count = Math.min(vectors.size(), Vectors.sampleSize(settings.dimension()));
        List<float[]> sample = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            sample.add(vectors.get((int) (i * vectors.size() / count)));
            Vectors.requireValid(sample.getLast(), settings);
        }
        Collections.shuffle(sample, new Random(1));
        return Vectors.toPoints(sample, settings.metric());
    }

    /** Returns rows whose second moments are the weighted mean of the two samples'. */
    private static DMatrixRMaj blend(DMatrixRMaj rows, DMatrixRMaj queries, double weight) {
        DMatrixRMaj scaled = queries.createLike();
        CommonOps_DDRM.scale(Math.sqrt(weight / (1 - weight) * rows.numRows / queries.numRows), queries, scaled);
        return CommonOps_DDRM.concatRowsMulti(rows, scaled);
    }

    /** Returns the size of the errors that projecting makes in the products of all queries with all rows. */
    private static double error(DMatrixRMaj basis, DMatrixRMaj rows, DMatrixRMaj queries) {
        DMatrixRMaj missed = queries.copy();
        CommonOps_DDRM.multAddTransB(-1, CommonOps_DDRM.mult(queries, basis, null), basis, missed);
        return NormOps_DDRM.normF(CommonOps_DDRM.multTransB(missed, rows, null));
    }
}
