package io.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import io.winnow.LeanVecProjection;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.Workers;
import io.winnow.testing.Data;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * LeanVec's training data: a byte of choices, and then floats. They are vectors and queries to train on, or a mean and
 * axes as saved training data has them. What is taken must make an index that is sound and finds all its vectors.
 */
public class ProjectionFuzzTest {
    private static final int DIMENSION = 4;
    private static final int SAVED = 1;
    private static final int WITH_QUERIES = 2;
    private static final Workers ONE_THREAD = Workers.threads(1);

    public static List<byte[]> seeds() {
        return List.of(
                input(SAVED, 1, 2, 3, 4, 1, 0, 0, 0, 0, 0.6f, 0.8f, 0),
                input(0, 1, 2, 3, 4, 1e15f, 0, 0, 1e-40f, 1, 2, 3, 4),
                input(WITH_QUERIES + 4, 1, 2, 3, 4, 4, 3, 2, 1, 0, 1, 0, 1, -1, 0, 0, 1e-30f));
    }

    private static byte[] input(int choices, float... numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(1 + Float.BYTES * numbers.length).put((byte) choices);
        bytes.asFloatBuffer().put(numbers);
        return bytes.array();
    }

    @Test
    void takesEachSeed() {
        assertThat(seeds()).allMatch(ProjectionFuzzTest::takes);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > Float.BYTES * DIMENSION) {
            takes(input);
        }
    }

    private static boolean takes(byte[] input) {
        List<float[]> rows = new ArrayList<>();
        for (FloatBuffer numbers = ByteBuffer.wrap(input).position(1).asFloatBuffer();
                numbers.remaining() >= DIMENSION; ) {
            rows.add(new float[DIMENSION]);
            numbers.get(rows.getLast());
        }
        Metric metric = List.of(Metric.values()).get((input[0] & 0xFF) / 4 % 3);
        int vectors = (input[0] & WITH_QUERIES) == 0 ? rows.size() : rows.size() / 2;
        LeanVecProjection projection;
        try {
            projection = (input[0] & SAVED) != 0
                    ? LeanVecProjection.of(rows.getFirst(), rows.subList(1, rows.size()))
                    : LeanVecProjection.train(
                            metric, 2, rows.subList(0, vectors), rows.subList(vectors, rows.size()), ONE_THREAD);
        } catch (IllegalArgumentException refusal) {
            return false;
        }
        var random = new Random(1);
        try (VectorIndex index = VectorIndex.builder(DIMENSION, metric)
                .storage(Storage.LEANVEC8X8)
                .projection(LeanVecProjection.of(projection.mean(), projection.axes()))
                .upkeep(Runnable::run)
                .inMemory()) {
            index.putAll(IntStream.range(0, 8)
                    .mapToObj(id -> Document.of(id, Data.gaussian(random, DIMENSION)))
                    .toList());
            index.check();
            assertThat(index.search(Query.nearest(Data.gaussian(random, DIMENSION), 10)))
                    .hasSize(8)
                    .allMatch(hit -> Float.isFinite(hit.distance()));
        }
        return true;
    }
}
