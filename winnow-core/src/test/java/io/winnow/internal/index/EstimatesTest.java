package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.winnow.Document;
import io.winnow.IndexBuilder;
import io.winnow.MemoryBudgetException;
import io.winnow.Metric;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.Stats;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.internal.plan.Planner;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Data;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The estimates of memory, against what an index and a search then hold. */
class EstimatesTest {
    private static final Map<Class<?>, Integer> WIDTHS = Map.of(
            byte.class, 1, short.class, 2, char.class, 2, int.class, 4, float.class, 4, long.class, 8, double.class, 8);

    private final Random random = new Random(1);

    @TempDir
    Path directory;

    /** Returns documents whose vectors vary in this many directions. */
    private List<Document> documents(int count, int dimension, int directions) {
        return IntStream.range(0, count)
                .mapToObj(id -> {
                    float[] weights = Data.gaussian(random, directions);
                    float[] vector = new float[dimension];
                    for (int i = 0; i < dimension; i++) {
                        vector[i] = weights[i % directions] + random.nextFloat(0.01f);
                    }
                    return Document.of(id, vector);
                })
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void anIndexTakesWhatWasEstimated(Storage storage) {
        IndexBuilder builder =
                VectorIndex.builder(128, Metric.COSINE).storage(storage).deferLinking();
        List<Document> documents = documents(1200, 128, 8);
        try (VectorIndex inMemory = builder.inMemory();
                VectorIndex mapped = builder.open(directory)) {
            inMemory.putAll(documents);
            mapped.putAll(documents);
            assertThat(builder.estimateMemory(documents.size()).total())
                    .isCloseTo(inMemory.stats().memory().total(), withinPercentage(10));
            assertThat(builder.estimateMemoryInDirectory(documents.size()).total())
                    .isCloseTo(mapped.stats().memory().total(), withinPercentage(10));
        }
    }

    @Test
    void theBudgetKnowsWhenTheSearchCodesAreLargerThanExpected() {
        IndexBuilder builder =
                VectorIndex.builder(256, Metric.EUCLIDEAN).degree(4).deferLinking();
        Stats.Memory held;
        try (VectorIndex index = builder.open(directory)) {
            index.putAll(documents(2000, 256, 256));
            held = index.stats().memory();
        }
        assertThat(held.vectors()).as("noise is searched on 8-bit codes").isGreaterThan(2000 * 256);
        try (VectorIndex index = builder.memoryBudget(19 * held.total() / 10).open(directory)) {
            assertThatThrownBy(() -> index.put(-1, new float[256])).isInstanceOf(MemoryBudgetException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"16, 16, 32", "128, 4, 12"})
    void aSearchTakesWhatWasEstimatedAtAnyWindow(int dimension, int directions, int degree) {
        int size = 6000;
        IndexBuilder builder =
                VectorIndex.builder(dimension, Metric.EUCLIDEAN).degree(degree).buildWindow(12);
        try (VectorIndex index = builder.inMemory()) {
            index.putAll(documents(size, dimension, directions));
            for (int window : new int[] {1, 10, 50, 200, 1000, 4000, 10_000}) {
                for (Document query : documents(10, dimension, directions)) {
                    index.search(Query.nearest(query.vector(), Math.min(window, 10))
                            .window(window)
                            .plan(Plan.GRAPH));
                }
                assertThat(builder.estimateSearchMemory(size, window))
                        .as("at a window of %d", window)
                        .isCloseTo(takeSearchersBytes(index), withinPercentage(10));
            }
        }
    }

    /** Returns the heap that the pooled planner holds beyond the index's own, and drops that searcher. */
    private static long takeSearchersBytes(VectorIndex index) {
        try (Snapshot state = ((WholeIndex) index).engine.acquire()) {
            Planner planner = state.generation().borrowPlanner();
            Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
            arrayBytes(state.population(), seen);
            arrayBytes(state.layout(), seen);
            return arrayBytes(planner, seen);
        }
    }

    private static long arrayBytes(Object object, Set<Object> seen) {
        if (object == null || !seen.add(object)) {
            return 0;
        }
        long bytes = 0;
        if (object instanceof Object[] elements) {
            for (Object element : elements) {
                bytes += Integer.BYTES + arrayBytes(element, seen);
            }
        } else if (object.getClass().isArray()) {
            bytes = (long) Array.getLength(object)
                    * WIDTHS.getOrDefault(object.getClass().componentType(), 1);
        } else if (object.getClass().getName().startsWith("io.winnow.internal")) {
            for (Field field : object.getClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                    bytes += arrayBytes(valueOf(field, object), seen);
                }
            }
        }
        return bytes;
    }

    private static Object valueOf(Field field, Object object) {
        try {
            field.setAccessible(true);
            return field.get(object);
        } catch (IllegalAccessException failure) {
            throw new LinkageError(field.toString(), failure);
        }
    }
}
