package io.winnow.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Storage;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every scorer of every kind, against the metric on the decoded vectors. */
class ScorersTest {
    private static final int COUNT = 60;

    static Stream<Arguments> kindsAndMetrics() {
        return Stream.of(Storage.values())
                .flatMap(kind -> Stream.of(Metric.values()).map(metric -> Arguments.of(kind, metric)));
    }

    @ParameterizedTest
    @MethodSource("kindsAndMetrics")
    void agreeWithTheDecodedVectors(Storage kind, Metric metric) {
        for (int dimension : new int[] {1, 3, 33, 128, 201}) {
            for (Shape shape : Shape.values()) {
                List<float[]> vectors = shape.vectors(COUNT, dimension, dimension);
                vectors.set(COUNT - 1, vectors.getFirst());
                // A store may be fitted to its data, to one vector, or to something else altogether.
                for (var sample : List.of(vectors, vectors.subList(0, 1), Shape.GAUSSIAN.vectors(9, dimension, 0))) {
                    VectorStore store = Stores.filled(Stores.settings(kind, metric, dimension), sample, vectors);
                    var queries = new ArrayList<>(shape.vectors(2, dimension, -1));
                    queries.add(vectors.get(1));
                    queries.addAll(Shape.FAR_FROM_ORIGIN.vectors(1, dimension, -2));
                    String what = shape + " in " + dimension + " dimensions, fitted to " + sample.size();
                    queries.forEach(query -> check(store, metric, query, what));
                }
            }
        }
    }

    private static void check(VectorStore store, Metric metric, float[] query, String what) {
        Scorer stored = store.storedScorer();
        CodeScorer search = store.searchScorer();
        stored.setQuery(query);
        search.setQuery(query);
        float[] exact = Stores.scoreAll(stored, COUNT);
        float[] approximate = Stores.scoreAll(search, COUNT);
        assertThat(exact[COUNT - 1]).as("%s: identical vectors", what).isEqualTo(exact[0]);
        for (int slot = 0; slot < COUNT; slot++) {
            float[] vector = Stores.read(store, slot, query.length);
            double truth = Stores.distance(metric, query, vector);
            double rounding = Stores.rounding(metric, query, vector);
            // Rounding at the limit of a component is undone when a vector is read, but not when it is scored.
            boolean isAtLimit = Centre.largestMagnitude(vector, new float[vector.length]) == Limits.MAX_COMPONENT;
            if (!isAtLimit && !(Math.abs(exact[slot] - truth) <= rounding)) {
                throw new AssertionError("%s: slot %d is at %s, not %s".formatted(what, slot, truth, exact[slot]));
            }
            double allowed = rounding + 8 * search.errorAt(slot, approximate[slot]);
            if (!(Math.abs(approximate[slot] - exact[slot]) <= allowed)) {
                throw new AssertionError("%s: slot %d scored %s, not %s within %s"
                        .formatted(what, slot, approximate[slot], exact[slot], allowed));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "FLOAT32, 0",
        "FLOAT16, 0.0004",
        "SQ8, 0.012",
        "LVQ8, 0.01",
        "LVQ4, 0.17",
        "LVQ4X4, 0.03",
        "LVQ4X8, 0.002",
        "LEANVEC4X4, 0.17",
        "LEANVEC4X8, 0.01",
        "LEANVEC8X8, 0.01"
    })
    void vectorsFarOutsideTheFittedRangeKeepTheirPrecision(Storage kind, double relativeError) {
        List<float[]> early = Shape.GAUSSIAN.vectors(200, 128, 1);
        List<float[]> late = Shape.GAUSSIAN.vectors(20, 128, 2);
        for (int i = 0; i < late.size(); i++) {
            for (int component = 0; component < 128; component++) {
                late.get(i)[component] *= i % 2 == 0 ? 1 : 100;
            }
        }
        for (Metric metric : Metric.values()) {
            VectorStore store = Stores.filled(Stores.settings(kind, metric, 128), early, late);
            for (int slot = 0; slot < late.size(); slot++) {
                double error = Math.sqrt(Vectors.squaredDistance(late.get(slot), Stores.read(store, slot, 128)));
                assertThat(error / Vectors.length(late.get(slot))).isLessThanOrEqualTo(1.3 * relativeError);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("kindsAndMetrics")
    void movingDataThatHasNotDriftedLosesNothing(Storage kind, Metric metric) {
        List<float[]> vectors = Shape.LOW_RANK.vectors(400, 40, 1);
        VectorStore first = Stores.filled(Stores.settings(kind, metric, 40), vectors.subList(0, 300), vectors);
        VectorStore second = first.successor(vectors.subList(100, 400), 400, Arena.ofAuto());
        for (int slot = 0; slot < 400; slot++) {
            second.copyFrom(first, slot, 399 - slot);
            assertThat(Stores.read(second, 399 - slot, 40)).isEqualTo(Stores.read(first, slot, 40));
        }
    }
}
