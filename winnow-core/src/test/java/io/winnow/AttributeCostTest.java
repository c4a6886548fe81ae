package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A call costs what it touches, and not what the index holds. Allocation stands in for work, as it needs no clock. */
class AttributeCostTest {
    private static final float[] VECTOR = {1};

    private static VectorIndex indexOf(int size, IntFunction<Attributes> attributes) {
        VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN)
                .degree(2)
                .buildWindow(2)
                .inMemory();
        index.putAll(IntStream.range(0, size)
                .mapToObj(id -> Document.of(id, new float[] {id}).withAttributes(attributes.apply(id)))
                .toList());
        return index;
    }

    private static VectorIndex withoutVectors(int size, IntFunction<Attributes> attributes) {
        VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory();
        index.putAll(IntStream.range(0, size)
                .mapToObj(id -> Document.of(id).withAttributes(attributes.apply(id)))
                .toList());
        return index;
    }

    /** Returns the median, since now and then a call merges what others have added. */
    private static long usualBytes(IntConsumer call) {
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return IntStream.range(0, 21)
                .mapToLong(i -> {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    call.accept(i);
                    return threads.getCurrentThreadAllocatedBytes() - before;
                })
                .sorted()
                .toArray()[10];
    }

    private static Attributes fields(int count, int among, int seed) {
        var random = new Random(seed);
        Map<String, Object> values = new HashMap<>();
        while (values.size() < count) {
            values.put("f" + (count == among ? values.size() : random.nextInt(among)), random.nextInt(1000));
        }
        return Attributes.from(values);
    }

    private static String url(int id) {
        return "https://example.com/" + id;
    }

    @Test
    void aPutOfManyFieldsAllocatesAFewKilobytesForEach() {
        try (VectorIndex index = indexOf(500, id -> fields(1000, 1000, id))) {
            List<Attributes> more = IntStream.range(0, 21)
                    .mapToObj(i -> fields(1000, 1000, 500 + i))
                    .toList();
            assertThat(usualBytes(i -> index.put(500 + i, VECTOR, more.get(i)))).isLessThan(5_000_000);
        }
    }

    @Test
    void readsAndWritesDoNotWalkEveryName() {
        try (VectorIndex index = indexOf(3000, id -> fields(5, 10_000, id))) {
            assertThat(usualBytes(_ -> index.get(7))).isLessThan(10_000);
            assertThat(usualBytes(i -> index.setAttributes(7, fields(5, 10_000, -i))))
                    .isLessThan(150_000);
            for (int id = 0; id < 3000; id++) {
                assertThat(index.get(id).orElseThrow().attributes()).isEqualTo(fields(5, 10_000, id == 7 ? -20 : id));
            }
            for (int id = 2990; id < 3050; id++) {
                index.put(id, new float[] {id}, fields(5, 10_000, -id));
                assertThat(index.get(id).orElseThrow().attributes()).isEqualTo(fields(5, 10_000, -id));
            }
        }
    }

    @Test
    void aViewBindsALongListOnceAndStillSeesNewTags() {
        try (VectorIndex index = indexOf(10_000, id -> Attributes.of("url", url(id), "n", id))) {
            List<String> urls =
                    IntStream.range(0, 20_000).mapToObj(i -> url(2 * i)).toList();
            VectorCollection view = index.scopedTo(Filter.in("url", urls).and(Filter.ge("n", 0)));
            assertThat(usualBytes(i -> assertThat(view.contains(i)).isEqualTo(i % 2 == 0)))
                    .isLessThan(10_000);
            for (int id = 10_000; id < 10_040; id++) {
                index.put(id, VECTOR, Attributes.of("url", url(id), "n", id));
                assertThat(view.contains(id)).isEqualTo(id % 2 == 0);
            }
            index.compact();
            assertThat(view.size()).isEqualTo(5020);
        }
    }

    @Test
    void aViewOfManyKeysDoesNotLookThemAllUpForOne() {
        try (VectorIndex index = indexOf(1, _ -> Attributes.none())) {
            IntStream.range(0, 21).forEach(i -> index.put(Document.of(url(i), VECTOR)));
            VectorCollection view = index.scopedTo(Filter.keys(
                    IntStream.range(0, 20_000).mapToObj(i -> url(2 * i)).toList()));
            assertThat(usualBytes(i -> assertThat(view.get(url(i)).isPresent()).isEqualTo(i % 2 == 0)))
                    .isLessThan(10_000);
            assertThat(view.contains(0)).isFalse();
            assertThat(view.search(Query.nearest(VECTOR, 20)).hits()).hasSize(11);
        }
    }

    @Test
    void bindingAFilterStopsWhenTheSearchMust() {
        try (VectorIndex index = indexOf(2000, id -> Attributes.of("url", url(id)))) {
            Filter dear = Filter.anyOf(IntStream.range(0, 300)
                    .mapToObj(i -> Filter.contains("url", "/" + i))
                    .toList());
            for (Filter filter : List.of(dear, Filter.not(dear))) {
                var looks = new AtomicInteger();
                SearchResult result = index.search(
                        Query.nearest(VECTOR, 10).where(filter).cancelWhen(() -> looks.incrementAndGet() > 100));
                assertThat(result.isCutShort()).isTrue();
                assertThat(result.hits())
                        .as("a filter that is half bound passes nothing")
                        .isEmpty();
            }
        }
    }

    @Test
    void aDocumentIsReadInLittleMoreThanItsOwnSize() {
        try (VectorIndex index = indexOf(200, id -> fields(20, 20, id))) {
            assertThat(usualBytes(index::get)).isLessThan(3000);
        }
    }

    @Test
    void countingListsNoMatches() {
        try (VectorIndex index = withoutVectors(10_000, id -> Attributes.of("n", List.of(id % 100)))) {
            for (Filter most : List.of(Filter.ne("n", 7), Filter.gt("n", 0))) {
                assertThat(usualBytes(_ -> assertThat(index.count(most)).isEqualTo(9900)))
                        .isLessThan(10_000);
            }
        }
    }

    @Test
    void aPageAllocatesForLittleMoreThanItsOwnDocuments() {
        try (VectorIndex index =
                withoutVectors(10_000, id -> Attributes.of("urls", List.of(url(id * 1009 % 10_007), "z")))) {
            assertThat(usualBytes(_ -> index.list(Listing.of(5).orderBy("urls"))))
                    .isLessThan(200_000);
        }
    }

    /** Binding looks at the clock once in 512 tags, so the looks tell how many it went through. */
    @Test
    void aPatternThatMuchPassesDoesNotGoThroughEveryTag() {
        try (VectorIndex index = indexOf(10_000, id -> Attributes.of("url", url(id), "n", id))) {
            var looks = new AtomicInteger();
            Query query = Query.nearest(VECTOR, 10).where(Filter.lt("n", 50).and(Filter.contains("url", "1")));
            assertThat(index.search(query.cancelWhen(() -> looks.incrementAndGet() < 0))
                            .ids())
                    .containsExactly(1, 10, 11, 12, 13, 14, 15, 16, 17, 18);
            assertThat(looks.get()).isLessThan(10);
        }
    }

    @Test
    void aChainOfOneNameIsTestedAsOneList() {
        try (VectorIndex index = indexOf(5000, id -> Attributes.of("n", id))) {
            List<Long> values = LongStream.range(0, 500).map(i -> 7 * i).boxed().toList();
            Filter anyOf =
                    Filter.anyOf(values.stream().map(n -> Filter.eq("n", n)).toList());
            Filter noneOf =
                    Filter.allOf(values.stream().map(n -> Filter.ne("n", n)).toList());
            index.consolidate();
            Query query = Query.nearest(VECTOR, 10);
            assertThat(index.search(query.where(anyOf))).isEqualTo(index.search(query.where(Filter.in("n", values))));
            assertThat(index.search(query.where(noneOf)))
                    .isEqualTo(index.search(query.where(Filter.notIn("n", values))));
        }
    }

    @Test
    void aBatchBindsASharedConditionOnce() {
        try (VectorIndex index = withoutVectors(300, id -> Attributes.of("n", id))) {
            Filter even = Filter.in(
                    "n", IntStream.range(0, 10_000).mapToObj(i -> 2 * i).toList());
            long bytes = usualBytes(round -> {
                try (Batch batch = index.batch()) {
                    IntStream.range(0, 100).forEach(id -> batch.patchIf(id, even, Attributes.of("round", round)));
                    assertThat(batch.commit()).isEqualTo(50);
                }
            });
            assertThat(bytes).isLessThan(3_000_000);
        }
    }

    @Test
    void aRefusedWriteLeavesNoTag() {
        try (VectorIndex index = indexOf(100, _ -> Attributes.of("tenant", "a", "note", "x"))) {
            long before = index.stats().memory().attributes();
            Attributes outside = Attributes.of("tenant", "b", "note", "y".repeat(100_000));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> index.scopedTo(Filter.eq("tenant", "a")).setAttributes(1, outside));
            assertThat(index.stats().memory().attributes()).isEqualTo(before);
        }
    }

    @Test
    void aPatchLeavesTheVectorsAlone() {
        try (VectorIndex index = indexOf(3000, id -> Attributes.of("n", id))) {
            Stats before = index.stats();
            assertThat(index.patch(Filter.lt("n", 2000), Attributes.of("old", true), "n"))
                    .isEqualTo(2000);
            assertThat(index.stats().deleted()).isZero();
            assertThat(index.stats().capacity()).isEqualTo(before.capacity());
            assertThat(index.count(Filter.parse("old = TRUE AND n IS NULL AND version() = 2")))
                    .isEqualTo(2000);
        }
    }
}
