package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LeanVecProjectionTest {
    private static final int DIMENSION = 64;
    private static final int REDUCED = 16;
    private static final int K = 10;
    private static final Workers WORKERS = Workers.threads(1);

    /** The vectors vary most in their first components, and the queries in some later ones. */
    private static final List<float[]> VECTORS = gaussians(1500, 1, i -> i < 16 ? 1 : 0.7);

    private static final List<float[]> SAMPLE_QUERIES = gaussians(300, 2, LeanVecProjectionTest::querySpread);
    private static final List<float[]> QUERIES = gaussians(50, 3, LeanVecProjectionTest::querySpread);

    private static double querySpread(int component) {
        return component >= 24 && component < 36 ? 4 : 0.1;
    }

    private static List<float[]> gaussians(int count, long seed, IntToDoubleFunction spread) {
        var random = new Random(seed);
        return Stream.generate(() -> {
                    float[] vector = new float[DIMENSION];
                    for (int i = 0; i < DIMENSION; i++) {
                        vector[i] = (float) (spread.applyAsDouble(i) * random.nextGaussian());
                    }
                    return vector;
                })
                .limit(count)
                .toList();
    }

    private static IndexBuilder builder(Metric metric, List<float[]> sampleQueries) {
        return VectorIndex.builder(DIMENSION, metric)
                .storage(Storage.LEANVEC8X8)
                .degree(8)
                .projection(LeanVecProjection.train(metric, REDUCED, VECTORS, sampleQueries, WORKERS));
    }

    private static VectorIndex fill(VectorIndex index, int from, int to) {
        index.putAll(IntStream.range(from, to)
                .mapToObj(i -> Document.of(i, VECTORS.get(i)))
                .toList());
        return index;
    }

    private record Outcome(double recall, double reranked) {}

    /** A scan scores each projection once, so what it scores beyond that is what had to be reranked. */
    private static Outcome scan(VectorIndex index) {
        long found = 0;
        long reranked = 0;
        for (float[] vector : QUERIES) {
            Query query = Query.nearest(vector, K);
            List<Long> truth =
                    Arrays.stream(index.search(query.exact()).ids()).boxed().toList();
            SearchResult result = index.search(query.plan(Plan.SCAN));
            found += Arrays.stream(result.ids()).filter(truth::contains).count();
            reranked += result.work().distances() - index.size();
        }
        return new Outcome((double) found / K / QUERIES.size(), (double) reranked / QUERIES.size());
    }

    @ParameterizedTest
    @EnumSource(Metric.class)
    void sampleQueriesBeatPrincipalComponents(Metric metric) {
        try (VectorIndex plain = fill(builder(metric, List.of()).inMemory(), 0, VECTORS.size());
                VectorIndex trained = fill(builder(metric, SAMPLE_QUERIES).inMemory(), 0, VECTORS.size())) {
            assertThat(scan(trained).recall()).isGreaterThanOrEqualTo(Query.DEFAULT_RECALL);
            assertThat(scan(trained).reranked()).isLessThan(scan(plain).reranked() / 10);
            trained.check();
        }
    }

    @Test
    void theAxesOutlastReopeningAndGrowth(@TempDir Path directory) {
        IndexBuilder builder = builder(Metric.DOT, SAMPLE_QUERIES);
        fill(builder.open(directory), 0, 20).close();
        try (VectorIndex grown = fill(VectorIndex.open(directory), 20, VECTORS.size());
                VectorIndex loaded = fill(builder.inMemory(), 0, VECTORS.size())) {
            grown.compact();
            assertThat(scan(grown).reranked()).isLessThan(1.5 * scan(loaded).reranked());
            grown.check();
        }
    }

    @Test
    void refusesWhatDoesNotFit() {
        var two = LeanVecProjection.of(new float[3], List.of(new float[] {1, 0, 0}, new float[] {0, 1, 0}));
        List<Runnable> mistakes = List.of(
                () -> VectorIndex.builder(4, Metric.DOT).projection(two),
                () -> VectorIndex.builder(3, Metric.DOT).projection(two).inMemory(),
                () -> VectorIndex.builder(3, Metric.DOT)
                        .storage(Storage.LEANVEC4X8)
                        .projection(two)
                        .reducedDimension(1)
                        .inMemory(),
                () -> LeanVecProjection.of(new float[2], List.of(new float[] {2, 0})),
                () -> LeanVecProjection.of(new float[2], List.of(new float[] {1})),
                () -> LeanVecProjection.of(new float[] {Float.NaN}, List.of(new float[] {1})),
                () -> LeanVecProjection.train(Metric.DOT, 1, List.of(), List.of(), WORKERS),
                () -> LeanVecProjection.train(Metric.DOT, DIMENSION + 1, VECTORS, List.of(), WORKERS),
                () -> LeanVecProjection.train(Metric.DOT, 1, VECTORS, List.of(new float[2]), WORKERS));
        mistakes.forEach(mistake -> assertThatIllegalArgumentException().isThrownBy(mistake::run));
    }
}
