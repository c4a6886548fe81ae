package io.winnow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Dictionaries that are too large to go through at each call: as one write leaves them, many do, and a compaction. */
class ManyTagsTest {
    private final Random random = new Random(1);
    private final TreeMap<Long, List<String>> model = new TreeMap<>();

    /** "Aa" and "BB" have the same hash, and so have all strings of as many of them. */
    private String tag() {
        return random.nextInt(8) == 0
                ? random.ints(8, 0, 2).mapToObj(bit -> bit == 0 ? "Aa" : "BB").collect(Collectors.joining())
                : Integer.toString(random.nextInt(1 << 20), 7);
    }

    private void write(VectorIndex index, int count) {
        try (Batch batch = index.batch()) {
            for (long id : random.longs(count, 0, 9000).toArray()) {
                model.put(id, List.of(tag(), tag()));
                batch.put((id < 300 ? Document.of(id, new float[] {id}) : Document.of(id))
                        .withAttributes(Attributes.of("one", model.get(id).getFirst(), "two", model.get(id))));
            }
            batch.commit();
        }
    }

    @Test
    void filtersListingsAndRangesAreExact() {
        try (VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory()) {

            for (int count : new int[] {6000, 2000, 1, 30, 1500, 0}) {
                write(index, count);
                if (count == 0) {
                    index.compact();
                }
                index.check();
                verify(index, "one", tags -> tags.subList(0, 1));
                verify(index, "two", tags -> tags);
            }
        }
    }

    /** A piece of text is looked for in many tags at once, so it may seem to lie across two. Long tags are not joined. */
    @Test
    void aPatternFindsEmptyShortLongAndWideTags() {
        List<String> pieces = List.of("", "a", "b", "é", "😀", "ab".repeat(150));
        for (int kinds : new int[] {5, 6}) {
            List<String> tags = Stream.generate(() -> random.ints(random.nextInt(8), 0, kinds)
                            .mapToObj(pieces::get)
                            .collect(Collectors.joining()))
                    .limit(4000)
                    .toList();
            try (VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory()) {
                index.putAll(IntStream.range(0, tags.size())
                        .mapToObj(id -> Document.of(id).withAttributes(Attributes.of("tag", tags.get(id))))
                        .toList());
                for (String piece : List.of("", "a", "bb", "😀é", "éaab", "c")) {
                    assertThat(index.count(Filter.contains("tag", piece)))
                            .isEqualTo(tags.stream()
                                    .filter(tag -> tag.contains(piece))
                                    .count());
                }
                index.check();
            }
        }
    }

    private void verify(VectorIndex index, String name, UnaryOperator<List<String>> held) {
        String edge = model.lastEntry().getValue().getFirst();
        Set<String> some =
                model.values().stream().limit(300).map(List::getFirst).collect(Collectors.toSet());
        Map<Filter, Predicate<String>> tests = Map.of(
                Filter.lt(name, edge), tag -> tag.compareTo(edge) < 0,
                Filter.between(name, "1", edge), tag -> tag.compareTo("1") >= 0 && tag.compareTo(edge) <= 0,
                Filter.gt(name, "2"), tag -> tag.compareTo("2") > 0,
                Filter.contains(name, "3"), tag -> tag.contains("3"),
                Filter.contains(name, "6543"), tag -> tag.contains("6543"),
                Filter.parse(name + " LIKE '%1_23%4'"), tag -> tag.matches(".*1.23.*4"),
                Filter.contains(name, "a1"), tag -> tag.contains("a1"),
                Filter.startsWith(name, "1"), tag -> tag.startsWith("1"),
                Filter.in(name, some), some::contains);
        tests.forEach((filter, test) -> {
            for (boolean passes : new boolean[] {true, false}) {
                long[] ids = model.keySet().stream()
                        .mapToLong(id -> id)
                        .filter(id -> held.apply(model.get(id)).stream().anyMatch(test) == passes)
                        .toArray();
                Filter asked = passes ? filter : Filter.not(filter);
                assertThat(index.count(asked)).as("%s", asked).isEqualTo(ids.length);
                assertThat(index.search(Query.nearest(new float[1], 5).exact().where(asked))
                                .ids())
                        .isEqualTo(Arrays.stream(ids)
                                .filter(id -> id < 300)
                                .limit(5)
                                .toArray());
            }
        });

        List<Long> byTag = model.keySet().stream()
                .sorted(Comparator.comparing(id -> Collections.min(held.apply(model.get(id)))))
                .toList();
        assertThat(twoPages(index, Listing.of(50).orderBy(name))).isEqualTo(byTag.subList(1000, 1100));
        assertThat(twoPages(index, Listing.of(50)))
                .isEqualTo(List.copyOf(model.keySet()).subList(1000, 1100));
        long below = model.values().stream()
                .filter(tags -> Collections.min(held.apply(tags)).compareTo(edge) < 0)
                .count();
        long above = model.values().stream()
                .filter(tags -> Collections.max(held.apply(tags)).compareTo(edge) >= 0)
                .count();
        assertThat(index.facets(Filter.all()).ranges(name, edge)).containsExactly((int) below, (int) above);
    }

    private static List<Long> twoPages(VectorIndex index, Listing listing) {
        ListPage first = index.list(listing.skip(1000));
        return Stream.of(first, index.list(listing.after(first.nextToken())))
                .flatMap(page -> page.items().stream())
                .map(ListPage.Item::id)
                .toList();
    }
}
