package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.testing.Data;
import io.winnow.testing.Exact;
import io.winnow.testing.Grouping;
import io.winnow.testing.Grouping.Topics;
import io.winnow.testing.Route;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default recall holds, with no sample queries, for queries that are unlike the stored rows. */
class RecallTest {
    private static final int SIZE = 12_000;
    private static final int QUERIES = 400;

    /** The target, less two standard errors of 400 queries that each find all of their group or none. */
    private static final double FLOOR = Query.DEFAULT_RECALL - 0.014;

    private static VectorIndex indexOf(List<Grouping.Row> rows, Metric metric, int batch) {
        VectorIndex index = VectorIndex.builder(rows.getFirst().vector().length, metric)
                .upkeep(Runnable::run)
                .inMemory();
        index.useWorkers(Workers.threads(1));
        for (int from = 0; from < rows.size(); from += batch) {
            index.putAll(IntStream.range(from, Math.min(from + batch, rows.size()))
                    .mapToObj(id -> Document.of(id, rows.get(id).vector())
                            .withAttributes(Attributes.of(
                                    "file",
                                    rows.get(id).group(),
                                    "shelf",
                                    rows.get(id).group() % 4,
                                    "tenth",
                                    id % 10)))
                    .toList());
        }
        return index;
    }

    /** Compares each route with an exact search, which other tests compare with one in doubles. */
    private static void assertRecall(VectorIndex index, List<float[]> queries, UnaryOperator<Query> options) {
        assertRecall(index, queries, options, List.of(Route.PLANNER, Route.GRAPH, Route.CELLS));
    }

    private static void assertRecall(
            VectorIndex index, List<float[]> queries, UnaryOperator<Query> options, List<Route> routes) {
        List<Query> asked = queries.stream()
                .map(vector -> options.apply(Query.nearest(vector, 10)))
                .toList();
        List<long[]> truths =
                asked.stream().map(query -> index.search(query.exact()).ids()).toList();
        for (Route route : routes) {
            long found = 0;
            for (int i = 0; i < asked.size(); i++) {
                long[] ids = index.search(route.apply(asked.get(i))).ids();
                assertThat(ids).hasSameSizeAs(truths.get(i));
                found += 2L * ids.length
                        - LongStream.concat(Arrays.stream(ids), Arrays.stream(truths.get(i)))
                                .distinct()
                                .count();
            }
            assertThat(found / 10.0 / asked.size())
                    .as("%s, %s", route, asked.getFirst().filter())
                    .isGreaterThanOrEqualTo(FLOOR);
        }
    }

    private static double meanDistances(VectorIndex index, List<float[]> queries, UnaryOperator<Query> options) {
        return queries.stream()
                .mapToLong(vector -> index.search(options.apply(Query.nearest(vector, 10)))
                        .work()
                        .distances())
                .average()
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource({
        "NEAR_COPIES, COSINE, 64, 12000",
        "CHUNKS, DOT, 64, 12000",
        "CHUNKS, COSINE, 256, 12000",
        "LONG_DOCUMENTS, EUCLIDEAN, 64, 150",
        "UNEVEN_DOCUMENTS, COSINE, 64, 100",
        "DRIFTING_SEQUENCES, EUCLIDEAN, 128, 12000"
    })
    void queriesThatLieInNoGroup(Grouping grouping, Metric metric, int dimension, int batch) {
        var topics = new Topics(dimension, 24, 1);
        try (VectorIndex index = indexOf(grouping.rows(SIZE, topics), metric, batch)) {
            List<float[]> queries = topics.next(QUERIES);
            for (Filter filter : List.of(Filter.all(), Filter.eq("tenth", 3), Filter.eq("shelf", 1))) {
                assertRecall(index, queries, query -> query.where(filter));
            }
            // The graph's edges must lead out of a group, or its walk gets nowhere without scoring most of the index.
            assertRecall(index, queries, query -> query.window(150), List.of(Route.GRAPH));
            assertThat(meanDistances(index, queries, Route.GRAPH)).isLessThan(SIZE / 4.0);
            Exact.of(index).verify(index.search(Query.nearest(queries.getFirst(), 10)), queries.getFirst(), 10);
            index.check();
        }
    }

    @Test
    void theNearestDocumentsTakeOneSearch() {
        var topics = new Topics(64, 24, 1);
        try (VectorIndex index = indexOf(Grouping.CHUNKS.rows(SIZE, topics), Metric.COSINE, SIZE)) {
            List<float[]> queries = topics.next(100);
            assertRecall(index, queries, query -> query.distinctBy("file"));
            // Ten documents have 200 chunks.
            double chunks = meanDistances(
                    index, queries, query -> Query.nearest(query.vector(), 200).plan(Plan.GRAPH));
            assertThat(meanDistances(
                            index, queries, query -> query.distinctBy("file").plan(Plan.GRAPH)))
                    .isLessThan(1.5 * chunks);
        }
    }

    @Test
    void groupsTakeOneWalkHoweverCrowdedTheNearestAre() {
        var topics = new Topics(64, 24, 1);
        try (VectorIndex index = indexOf(Grouping.CHUNKS.rows(SIZE, topics), Metric.COSINE, SIZE)) {
            List<float[]> queries = topics.next(50);
            double distinct = meanDistances(
                    index, queries, query -> query.distinctBy("file").plan(Plan.GRAPH));
            assertThat(meanDistances(
                            index, queries, query -> query.groupBy("file", 1).plan(Plan.GRAPH)))
                    .isLessThan(1.15 * distinct);
        }
    }

    @Test
    void queriesThatAllFallInTheHardestPartOrBesideTheData() {
        var easy = new Topics(64, 6, 1);
        var hard = new Topics(64, 48, 2);
        List<Grouping.Row> rows = IntStream.range(0, SIZE)
                .mapToObj(i -> i % 25 == 0 ? new Grouping.Row(hard.next(), 1) : new Grouping.Row(easy.next(), 0))
                .toList();
        try (VectorIndex index = indexOf(rows, Metric.COSINE, SIZE)) {
            assertRecall(index, hard.next(QUERIES), query -> query);
            assertRecall(index, hard.next(QUERIES), query -> query.where(Filter.eq("file", 1)));
            float[] aside = Data.gaussian(new Random(3), 64);
            List<float[]> beside = easy.next(QUERIES);
            beside.forEach(query -> IntStream.range(0, 64).forEach(i -> query[i] += aside[i]));
            assertRecall(index, beside, query -> query);
            // The hard queries do not make the easy ones costly.
            assertThat(meanDistances(index, easy.next(100), Route.PLANNER)).isLessThan(400);
        }
    }

    @Test
    void harderDataThatComesLaterIsMeasuredSoon() {
        var hard = new Topics(64, 48, 2);
        List<Grouping.Row> rows = new Topics(64, 6, 1)
                .next(SIZE).stream().map(vector -> new Grouping.Row(vector, 0)).toList();
        try (VectorIndex index = indexOf(rows, Metric.COSINE, SIZE)) {
            for (int id = SIZE; id < SIZE + SIZE / 5; id += 100) {
                index.putAll(Data.numbered(hard.next(100), id));
            }
            assertRecall(index, hard.next(QUERIES), query -> query);
        }
    }

    @Test
    void leavingOutTheNearestCostsNoMoreThanAskingForThemToo() {
        var topics = new Topics(64, 24, 1);
        List<Grouping.Row> rows = topics.next(SIZE).stream()
                .map(vector -> new Grouping.Row(vector, 0))
                .toList();
        try (VectorIndex index = indexOf(rows, Metric.EUCLIDEAN, SIZE)) {
            List<float[]> queries = topics.next(100);
            UnaryOperator<Query> excluding = query -> query.where(Filter.not(Filter.ids(
                    index.search(Query.nearest(query.vector(), 20).exact()).ids())));
            assertRecall(index, queries, excluding);
            assertThat(meanDistances(index, queries, excluding))
                    .isLessThanOrEqualTo(
                            1.05 * meanDistances(index, queries, query -> Query.nearest(query.vector(), 30)));
        }
    }

    @ParameterizedTest
    @CsvSource({"EUCLIDEAN, 3", "COSINE, 8", "DOT, 5", "EUCLIDEAN, 200"})
    void aRowRightOnTheRadiusIsWithinIt(Metric metric, int size) {
        List<Grouping.Row> rows = Data.gaussians(size, 1).stream()
                .map(vector -> new Grouping.Row(vector, 0))
                .toList();
        try (VectorIndex index = indexOf(rows, metric, size)) {
            for (float[] vector : Data.gaussians(50, 2)) {
                Hit nearest =
                        index.search(Query.nearest(vector, 1).exact()).hits().getFirst();
                assertThat(index.search(Query.within(vector, nearest.distance()))
                                .ids())
                        .containsExactly(nearest.id());
            }
        }
    }

    @Test
    void aRangeTakesOneSearch() {
        var topics = new Topics(256, 16, 1);
        List<Grouping.Row> rows = topics.next(SIZE).stream()
                .map(vector -> new Grouping.Row(vector, 0))
                .toList();
        try (VectorIndex index = indexOf(rows, Metric.EUCLIDEAN, SIZE)) {
            for (Route route : Route.values()) {
                long found = 0;
                long rangeWork = 0;
                long nearestWork = 0;
                for (float[] vector : topics.next(30)) {
                    float radius = index.search(Query.nearest(vector, 300).exact())
                            .hits()
                            .getLast()
                            .distance();
                    SearchResult result = index.search(route.apply(Query.within(vector, radius)));
                    assertThat(result.hits()).allMatch(hit -> hit.distance() <= radius);
                    found += result.hits().size();
                    rangeWork += result.work().distances();
                    nearestWork += index.search(route.apply(Query.nearest(vector, 300)))
                            .work()
                            .distances();
                }
                assertThat(found / 300.0 / 30).as("%s", route).isBetween(Query.DEFAULT_RECALL, 1.0);
                assertThat(rangeWork).as("%s", route).isLessThan(3 * nearestWork / 2);
            }
        }
    }
}
