package io.winnow;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.winnow.testing.Condition;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Listings and facets, against sorting and counting the documents one by one. */
class BrowsingTest {
    private static final Comparator<Object> ORDER = Comparator.<Object>comparingInt(BrowsingTest::rank)
            .thenComparing((a, b) -> switch (a) {
                case Boolean flag -> flag.compareTo((Boolean) b);
                case Number number -> Condition.exactly(number).compareTo(Condition.exactly((Number) b));
                case Temporal time -> Condition.instant(time).compareTo(Condition.instant((Temporal) b));
                default ->
                    Arrays.compare(
                            a.toString().codePoints().toArray(),
                            b.toString().codePoints().toArray());
            });

    private static final LocalDate DAY = LocalDate.of(2024, 1, 1);
    private static final TreeMap<Long, Document> MODEL = new TreeMap<>();
    private static VectorIndex index;

    private static int rank(Object value) {
        return value instanceof Boolean ? 0 : value instanceof Number ? 1 : value instanceof Temporal ? 2 : 3;
    }

    /** Several pages of slots, with deletes and patches that have left their traces in the postings. */
    @BeforeAll
    static void build() {
        var random = new Random(1);
        index = VectorIndex.builder(2, Metric.EUCLIDEAN)
                .degree(2)
                .buildWindow(2)
                .inMemory();
        for (int writes : new int[] {3500, 60, 5}) {
            try (Batch batch = index.batch()) {
                for (int i = 0; i < writes; i++) {
                    write(batch, random.nextInt(-5, 6000), random);
                }
                batch.commit();
            }
        }
    }

    private static void write(Batch batch, long id, Random random) {
        Attributes attributes = Condition.attributes(random)
                .with("wide", random.nextLong())
                .with("price", random.nextInt(4) == 0 ? null : random.nextInt(400) / 4.0)
                .with("day", DAY.plusDays(random.nextInt(30)))
                .with("brand", "b" + random.nextInt(1 + random.nextInt(90)))
                .with("sizes", random.longs(random.nextInt(5), 0, 130).toArray());
        Document old = MODEL.get(id);
        if (old == null) {
            MODEL.put(id, Document.of(id, new float[] {random.nextFloat(), 1}).withAttributes(attributes));
            batch.put(MODEL.get(id));
        } else if (random.nextBoolean()) {
            MODEL.put(id, old.withAttributes(attributes));
            batch.setAttributes(id, attributes);
        } else {
            MODEL.remove(id);
            batch.delete(id);
        }
    }

    @AfterAll
    static void close() {
        index.check();
        index.close();
    }

    private static List<Object> elements(Document document, String name) {
        return switch (document.attributes().get(name)) {
            case null -> List.of();
            case List<?> list -> List.copyOf(list);
            case Object single -> List.of(single);
        };
    }

    private static List<Document> matches(Condition scope, Condition condition) {
        return MODEL.values().stream()
                .filter(scope.test().and(condition.test()))
                .toList();
    }

    private static Condition scope(Random random) {
        return random.nextBoolean() ? Condition.random(random, 0) : new Condition(Filter.all(), _ -> true);
    }

    private static List<Long> allPages(VectorCollection collection, Listing listing, int total) {
        List<Long> ids = new ArrayList<>();
        String token = null;
        do {
            ListPage page = collection.list(listing.after(token));
            assertThat(page.total()).isEqualTo(total);
            assertThat(page.items()).hasSize(Math.min(listing.pageSize(), total - ids.size()));
            page.items().forEach(item -> ids.add(item.id()));
            token = page.nextToken();
            assertThat(token == null).isEqualTo(ids.size() == total);
        } while (token != null);
        return ids;
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "wide", "price", "day", "brand", "sizes", "absent"})
    void pagesJoinUpToTheSortedMatches(String name) {
        var random = new Random(name.hashCode());
        for (int trial = 0; trial < 8; trial++) {
            Condition scope = scope(random);
            Condition condition = Condition.random(random, 1);
            Comparator<Object> order = trial % 2 == 0 ? ORDER : ORDER.reversed();
            List<Long> expected = matches(scope, condition).stream()
                    .sorted(Comparator.comparing(
                            document ->
                                    elements(document, name).stream().min(order).orElse(null),
                            Comparator.nullsLast(order)))
                    .map(Document::id)
                    .toList();
            Listing unordered =
                    Listing.of(1 + expected.size() / (1 + random.nextInt(9))).where(condition.filter());
            Listing listing = trial % 2 == 0 ? unordered.orderBy(name) : unordered.orderByDescending(name);
            VectorCollection view = index.scopedTo(scope.filter());
            assertThat(allPages(view, listing, expected.size())).isEqualTo(expected);
            assertThat(allPages(view, unordered, expected.size()))
                    .isEqualTo(expected.stream().sorted().toList());
            assertThat(view.list(listing.skip(7)).items().stream().map(ListPage.Item::id))
                    .isEqualTo(
                            expected.stream().skip(7).limit(listing.pageSize()).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "b", "wide", "price", "day", "brand", "sizes", "absent"})
    void valuesAndExtremesAreExact(String name) {
        var random = new Random(name.hashCode());
        for (int trial = 0; trial < 12; trial++) {
            Condition scope = scope(random);
            Condition condition = Condition.random(random, 1);
            TreeMap<Object, Integer> counts = new TreeMap<>(ORDER);
            for (Document document : matches(scope, condition)) {
                elements(document, name).stream()
                        .collect(toCollection(() -> new TreeSet<>(ORDER)))
                        .forEach(value -> counts.merge(value, 1, Integer::sum));
            }
            int most = 1 + random.nextInt(40);
            List<Map.Entry<Object, Integer>> expected = counts.entrySet().stream()
                    .sorted(Comparator.comparingInt(entry -> -entry.getValue()))
                    .limit(most)
                    .toList();
            Facets facets = index.scopedTo(scope.filter()).facets(condition.filter());
            List<Facets.Count> actual = facets.values(name, most);
            assertThat(facets.count()).isEqualTo(matches(scope, condition).size());
            assertThat(matches(scope, condition))
                    .filteredOn(document -> document.attributes().get(name) == null)
                    .hasSize(facets.missing(name));
            assertThat(actual.stream().map(Facets.Count::count))
                    .isEqualTo(expected.stream().map(Map.Entry::getValue).toList());
            assertThat(actual.stream().map(Facets.Count::value).toList())
                    .usingElementComparator(ORDER)
                    .isEqualTo(expected.stream().map(Map.Entry::getKey).toList());
            assertThat(Arrays.asList(facets.min(name), facets.max(name)))
                    .usingElementComparator(Comparator.nullsFirst(ORDER))
                    .isEqualTo(
                            counts.isEmpty()
                                    ? Arrays.asList(null, null)
                                    : List.of(counts.firstKey(), counts.lastKey()));
        }
    }

    @Test
    void rangesCountEachDocumentOnce() {
        Facets facets = index.facets(Filter.lt("price", 60));
        List<Document> matches = MODEL.values().stream()
                .filter(document -> document.attributes().get("price") instanceof Double price && price < 60)
                .toList();
        Map.<String, List<Object>>of(
                        "a", List.of(-1e300, Long.MIN_VALUE, 0L, 0.5, 1L, 2L, 0x1p53, Long.MAX_VALUE, 0x1p63, 1e300),
                        "b", List.of("a", "x", "xy"),
                        "odd name", List.of(true),
                        "wide", List.of(-1L << 62, 0L, 1L << 62, 1e30),
                        "price", List.of(10L, 10.25, 50L),
                        "day", List.of(DAY.plusDays(3), DAY.plusDays(20).atTime(12, 0)),
                        "brand", List.of("b2", "b5"),
                        "sizes", List.of(10L, 64L, 64.5))
                .forEach((name, edges) -> assertThat(facets.ranges(name, edges.toArray()))
                        .as(name)
                        .isEqualTo(IntStream.rangeClosed(0, edges.size())
                                .map(range -> (int) matches.stream()
                                        .filter(document -> elements(document, name).stream()
                                                .anyMatch(value -> rangeOf(value, edges) == range))
                                        .count())
                                .toArray()));
        assertThat(facets.ranges("day", "2024-01-04")).isEqualTo(facets.ranges("day", DAY.plusDays(3)));
    }

    private static long rangeOf(Object value, List<Object> edges) {
        return rank(value) != rank(edges.getFirst())
                ? -1
                : edges.stream().filter(edge -> ORDER.compare(edge, value) <= 0).count();
    }

    /** Takes the ways that the other tests' index does not: counts from the totals, and lists without repeats. */
    @Test
    void countsAreExactWhereNothingWasPatched() {
        try (VectorIndex fresh = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory()) {
            fresh.putAll(IntStream.range(0, 5000)
                    .mapToObj(id -> Document.of(id)
                            .withAttributes(Attributes.of("n", id, "one", id % 3, "two", List.of(id % 3, 3 + id % 5))))
                    .toList());
            fresh.delete(Filter.lt("n", 200));
            for (int end : new int[] {215, 350, 800, 4400, 5000}) {
                Facets facets = fresh.facets(Filter.lt("n", end));
                List<Facets.Count> thirds = Stream.of(0L, 1L, 2L)
                        .map(value -> new Facets.Count(value, (end - 200) / 3))
                        .toList();
                assertThat(facets.values("one", 9)).isEqualTo(thirds);
                assertThat(facets.values("two", 9))
                        .hasSize(8)
                        .containsSequence(thirds)
                        .endsWith(new Facets.Count(7L, (end - 200) / 5));
            }
        }
    }

    @Test
    void datesComeBackAsDates() {
        Facets facets = index.facets(Filter.all());
        assertThat(facets.min("day")).isEqualTo(DAY);
        assertThat(facets.values("day", 1).getFirst().value()).isInstanceOf(LocalDate.class);
    }

    @Test
    void aTokenOutlastsWritesAndARestartAndFacetsOutlastTheIndex(@TempDir Path directory) {
        Listing listing = Listing.of(2).orderBy("n").withDocuments();
        String token;
        Facets facets;
        try (VectorIndex small = VectorIndex.builder(1, Metric.EUCLIDEAN).open(directory)) {
            Stream.of(10, 20, 30, 40).forEach(n -> small.put(n, new float[] {n}, Attributes.of("n", n)));
            token = small.list(listing).nextToken();
            facets = small.facets(Filter.all());
            small.delete(Filter.le("n", 20));
            small.put(25, new float[] {25}, Attributes.of("n", 25));
        }
        assertThat(token).matches("[\\w-]+");
        assertThat(facets.ranges("n", 25)).containsExactly(2, 2);
        try (VectorIndex small = VectorIndex.open(directory)) {
            assertThat(small.list(listing.after(token)).items())
                    .extracting(item -> item.document().vector()[0])
                    .containsExactly(25f, 30f);
        }
    }

    @Test
    void badTokensAndEdgesAreRefused() {
        Listing listing = Listing.of(1).orderBy("brand");
        String token = index.list(listing).nextToken();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> index.list(listing.orderByDescending("brand").after(token)))
                .withMessageContaining("ordered by 'brand', descending");
        for (int length = 0; length < token.length(); length++) {
            String cut = token.substring(0, length);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> index.list(listing.after(cut)))
                    .withMessageContaining("page token");
        }
        Facets facets = index.facets(Filter.all());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> facets.ranges("price", "10"))
                .withMessageContainingAll("'price'", "double", "text");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> facets.ranges("price", 2, 2.0))
                .withMessageContaining("ascend");
        assertThatIllegalArgumentException().isThrownBy(() -> facets.ranges("price"));
        assertThatIllegalArgumentException().isThrownBy(() -> facets.ranges("price", BigDecimal.ONE));
        assertThatIllegalArgumentException().isThrownBy(() -> facets.values("price", 0));
    }
}
