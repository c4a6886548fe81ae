package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.winnow.testing.Data;
import io.winnow.testing.Exact;
import io.winnow.testing.Predicates;
import io.winnow.testing.Route;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Recall targets, and the work that the planner's choices cost. */
class PlannerTest {
    private static final int SIZE = 40_000;
    private static final List<float[]> QUERIES = Data.lowRank(150, 99);
    private static VectorIndex index;
    private static Exact exact;

    @BeforeAll
    static void build() {
        index = Data.indexOf(Data.lowRank(SIZE, 1));
        exact = Exact.of(index);
    }

    @AfterAll
    static void close() {
        index.check();
        index.close();
    }

    private static Work work(Filter filter) {
        return index.search(Query.nearest(QUERIES.getFirst(), 10).where(filter)).work();
    }

    @ParameterizedTest
    @CsvSource({"0.9, 1000", "0.9, 100", "0.99, 1000", "0.99, 300", "0.99, 20"})
    void everyPlanMeetsTheTarget(double target, int perThousand) {
        Exact passing = exact.where(document -> document.id() % 1000 < perThousand);
        for (Route route : List.of(Route.PLANNER, Route.GRAPH, Route.CELLS)) {
            UnaryOperator<Query> options = query ->
                    route.apply(query.where(Filter.lt("m", perThousand)).recall(target));
            assertThat(passing.recall(index, QUERIES, options)).as("%s", route).isGreaterThanOrEqualTo(target - 0.005);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GRAPH", "CELLS"})
    void aWrongHintCostsNoRecall(Route route) {
        Filter filter = Predicates.cheap(id -> id % 2 == 0, 0.0001);
        assertThat(exact.where(document -> document.id() % 2 == 0).recall(index, QUERIES, route.where(filter)))
                .isGreaterThanOrEqualTo(0.975);
    }

    @ParameterizedTest
    @EnumSource(names = {"GRAPH", "CELLS"})
    void recallRisesWithTheWindow(Route route) {
        List<float[]> queries = QUERIES.subList(0, 60);
        double narrow = exact.recall(index, queries, query -> route.apply(query.window(5)));
        assertThat(exact.recall(index, queries, query -> route.apply(query.window(400))))
                .isGreaterThan(narrow)
                .isGreaterThan(0.998);
    }

    @Test
    void atOneWindowAHardQueryWalksFartherThanAUsualOneButNotWithoutEnd() {
        ToLongFunction<float[]> hops = vector -> index.search(Query.nearest(vector, 10)
                        .where(Filter.ge("m", 1))
                        .window(40)
                        .plan(Plan.GRAPH))
                .work()
                .slotsFiltered();
        double usual = QUERIES.stream().mapToLong(hops).average().orElseThrow();
        assertThat(usual).isBetween(40.0, 100.0);
        // From far away, all vectors are about equally near.
        assertThat(hops.applyAsLong(Data.constant(30))).isBetween((long) (2 * usual), 300L);
    }

    @Test
    void aCursorsPagesTakeOneWalk() {
        Exact passing = exact.where(document -> document.id() % 1000 < 500);
        long inPages = 0;
        long atOnce = 0;
        long found = 0;
        for (float[] vector : QUERIES.subList(0, 20)) {
            Query query = Query.nearest(vector, 160).where(Filter.lt("m", 500)).plan(Plan.GRAPH);
            atOnce += index.search(query).work().slotsFiltered();
            Set<Long> yielded = new HashSet<>();
            try (Cursor pages = index.cursor(query)) {
                for (int page = 0; page < 16; page++) {
                    SearchResult result = pages.next(10);
                    inPages += result.work().slotsFiltered();
                    LongStream.of(result.ids()).forEach(yielded::add);
                }
            }
            assertThat(yielded).hasSize(160);
            found += LongStream.of(passing.nearest(vector, 160))
                    .filter(yielded::contains)
                    .count();
        }
        // Walking afresh for 10, 20, 40, 80 and 160 would test twice as many.
        assertThat((double) inPages).isLessThan(1.1 * atOnce);
        assertThat(found / (20.0 * 160)).isGreaterThanOrEqualTo(Query.DEFAULT_RECALL);
    }

    @Test
    void aCursorLosesNothingWhenItsFilterFailsOnce() {
        var callsUntilFailure = new AtomicInteger(Integer.MAX_VALUE);
        Filter failing = Predicates.cheap(
                id -> {
                    if (callsUntilFailure.decrementAndGet() == 0) {
                        throw new IllegalStateException("once");
                    }
                    return id % 200 == 0;
                },
                0.005);
        Set<Long> yielded = new HashSet<>();
        try (Cursor pages = index.cursor(
                Query.nearest(QUERIES.getFirst(), 10).where(failing).plan(Plan.GRAPH))) {
            for (int page = 0; page < 4; page++) {
                LongStream.of(pages.next(10 << page).ids()).forEach(yielded::add);
                callsUntilFailure.set(page < 3 ? 1 : Integer.MAX_VALUE);
                if (page < 3) {
                    assertThatIllegalStateException().isThrownBy(() -> pages.next(SIZE));
                }
            }
            LongStream.of(pages.next(SIZE).ids()).forEach(yielded::add);
        }
        assertThat(yielded).hasSize(SIZE / 200);
    }

    /** Leaving a row out of its own trial can cut such a graph in two, and then a walk finds nothing. */
    @ParameterizedTest
    @EnumSource(Metric.class)
    void theSparsestGraphIsCalibratedSavedAndSearched(Metric metric) throws IOException {
        var saved = new ByteArrayOutputStream();
        List<float[]> vectors = Data.gaussians(3000, 3);
        IndexBuilder builder = VectorIndex.builder(vectors.getFirst().length, metric);
        try (VectorIndex sparse = builder.degree(2).buildWindow(1).inMemory()) {
            sparse.putAll(IntStream.range(0, vectors.size())
                    .mapToObj(id -> Document.of(id, vectors.get(id)))
                    .toList());
            sparse.save(saved);
        }
        try (VectorIndex loaded = VectorIndex.load(new ByteArrayInputStream(saved.toByteArray()))) {
            assertThat(Exact.of(loaded).recall(loaded, Data.gaussians(50, 4), query -> query))
                    .isGreaterThanOrEqualTo(0.97);
        }
    }

    @Test
    void workFollowsTheMatchesAndNotTheSize() {
        assertThat(work(Filter.all()).distances()).isLessThan(SIZE / 15);
        assertThat(work(Filter.all()).slotsFiltered()).isZero();
        Work rare = work(Filter.parse("m = 7 OR (n >= 100 AND n < 110 AND NOT m = 101)"));
        assertThat(rare.plan()).isEqualTo(Plan.SCAN);
        assertThat(rare.slotsFiltered()).isEqualTo(49);
        assertThat(work(Filter.lt("n", 15)).distances()).isEqualTo(15);
        assertThat(rare.explain()).contains("plan scan", "matches");
        assertThat(work(Filter.eq("m", 1234)).distances()
                        + work(Filter.eq("absent", 1)).slotsFiltered())
                .isZero();
    }

    @Test
    void aPredicateThatPassesNothingIsAskedLittleMoreThanOnceForEachVector() {
        List<Filter> filters = List.of(Predicates.cheap(_ -> false), Predicates.cheap(_ -> false, 0.9));
        for (Filter filter : filters) {
            Work work = work(filter);
            assertThat(work.plan()).isNotEqualTo(Plan.GRAPH);
            assertThat(work.predicateCalls()).isBetween((long) SIZE, SIZE * 11L / 10);
            assertThat(work.distances()).isLessThan(SIZE / 10);
        }
    }

    @Test
    void aWalkOverBudgetHandsOverUnlessItIsForced() {
        Query query = Query.nearest(QUERIES.getFirst(), 10).window(10).where(Predicates.cheap(id -> id < 5, 1));
        assertThat(index.search(query).work().handedOverFrom()).isEqualTo(Plan.GRAPH);
        Work forced = index.search(query.plan(Plan.GRAPH)).work();
        assertThat(forced.handedOverFrom()).isNull();
        assertThat(forced.predicateCalls()).isGreaterThanOrEqualTo(SIZE);
    }

    @Test
    void oneTenantAmongManyCostsItsOwnSize() {
        try (VectorIndex tenants = Data.builder().degree(4).buildWindow(4).inMemory()) {
            List<float[]> vectors = Data.gaussians(1000, 1);
            tenants.putAll(IntStream.range(0, 200_000)
                    .mapToObj(id -> Document.of(id, vectors.get(id % 1000))
                            .withAttributes(Attributes.of("tenant", "t" + id / 2)))
                    .toList());
            SearchResult result =
                    tenants.search(Query.nearest(vectors.getFirst(), 10).where(Filter.eq("tenant", "t77777")));
            assertThat(result.ids()).containsExactlyInAnyOrder(155_554, 155_555);
            assertThat(result.work().slotsFiltered()).isEqualTo(2);
        }
    }

    @Test
    void queriesUnlikeTheDataGetFairRecallAndWithSamplesTheTarget(@TempDir Path directory) {
        List<float[]> strange = Data.gaussians(100, 5);
        assertThat(exact.recall(index, strange, Route.PLANNER)).isGreaterThanOrEqualTo(0.9);
        index.save(directory);
        try (VectorIndex taught = VectorIndex.open(directory)) {
            taught.calibrate(Data.gaussians(300, 6));
        }
        try (VectorIndex taught = VectorIndex.openReadOnly(directory)) {
            for (Route route : List.of(Route.GRAPH, Route.CELLS)) {
                assertThat(exact.recall(taught, strange, query -> route.apply(query.recall(0.99))))
                        .isGreaterThanOrEqualTo(0.985);
            }
        }
    }

    @ParameterizedTest
    @MethodSource
    void everyKindMeetsTheTargetUnderEveryMetric(Storage kind, Metric metric) {
        try (VectorIndex small =
                VectorIndex.builder(Data.DIMENSION, metric).storage(kind).inMemory()) {
            small.putAll(Data.numbered(Data.lowRank(4000, 1), 0));
            Exact stored = Exact.of(small).where(document -> document.id() % 1000 < 500);
            for (Route route : Route.values()) {
                assertThat(stored.recall(small, QUERIES.subList(0, 60), route.where(Filter.lt("m", 500))))
                        .as("%s", route)
                        .isGreaterThanOrEqualTo(0.97);
            }
            small.check();
        }
    }

    static Stream<Arguments> everyKindMeetsTheTargetUnderEveryMetric() {
        return Stream.of(Storage.values())
                .flatMap(kind -> Stream.of(Metric.values()).map(metric -> Arguments.of(kind, metric)));
    }

    @Test
    void aSearchAllocatesLittleHoweverMuchItScores() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        Query query = Query.nearest(QUERIES.getFirst(), 10).window(300).plan(Plan.GRAPH);
        long least = Long.MAX_VALUE;
        // Until the kernels are compiled, every SIMD vector is an object.
        for (int i = 0; i < 100_000 && least > 4000; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            index.search(query);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        assertThat(least).isLessThanOrEqualTo(4000);
    }
}
