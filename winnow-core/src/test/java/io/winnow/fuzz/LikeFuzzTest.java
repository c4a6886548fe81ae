package io.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** A pattern, whose escape is an exclamation mark, and then a tag on each line. LIKE must pass the tags that match. */
public class LikeFuzzTest extends TextTarget {
    public static List<String> seeds() {
        return List.of("a%b_\nab\naxbb\nabbb", "%100!%%\nis 100% so\n1000", "_😀%\né😀\n😀", "ab%\nab\nabc\nac\na");
    }

    @Override
    boolean takes(String input) {
        return passing(input) > 0;
    }

    private static int passing(String input) {
        String[] lines = input.split("\n", -1);
        Filter filter;
        try {
            filter = Filter.parse("tag LIKE ? ESCAPE '!'", lines[0]);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("ends with its escape");
            return 0;
        }
        try (VectorIndex index =
                VectorIndex.builder(1, Metric.DOT).upkeep(Runnable::run).inMemory()) {
            index.putAll(IntStream.range(1, lines.length)
                    .mapToObj(id -> Document.of(id).withAttributes(Attributes.of("tag", lines[id])))
                    .toList());
            long[] expected = IntStream.range(1, lines.length)
                    .filter(id -> matches(lines[0], lines[id]))
                    .asLongStream()
                    .toArray();
            for (Filter form : List.of(filter, Filter.parse(filter.toString()))) {
                assertThat(index.count(form)).isEqualTo(expected.length);
                assertThat(index.count(form.and(Filter.ids(expected)))).isEqualTo(expected.length);
            }
            return expected.length;
        }
    }

    /** Follows every length of the text that the pattern so far can take. */
    private static boolean matches(String pattern, String text) {
        int[] points = text.codePoints().toArray();
        var lengths = new BitSet();
        lengths.set(0);
        for (var each = pattern.codePoints().iterator(); each.hasNext() && !lengths.isEmpty(); ) {
            int symbol = each.nextInt();
            int literal = symbol == '!' ? each.nextInt() : symbol;
            var next = new BitSet();
            if (symbol == '%') {
                next.set(lengths.nextSetBit(0), points.length + 1);
            } else {
                lengths.stream()
                        .filter(at -> at < points.length && (symbol == '_' || points[at] == literal))
                        .forEach(at -> next.set(at + 1));
            }
            lengths = next;
        }
        return lengths.get(points.length);
    }
}
