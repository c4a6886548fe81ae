package io.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Filter;
import io.winnow.GeoPoint;
import io.winnow.Query;
import io.winnow.VectorIndex;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;

/**
 * A filter's text, and after a semicolon a letter for each parameter. What parses must print as text that parses to the
 * same, and it and its negation must split the documents between them.
 */
public class FilterFuzzTest extends TextTarget {
    private static final VectorIndex INDEX = Sample.inMemory();
    private static final List<Object> PARAMETERS = Arrays.asList(
            1,
            "tag 1",
            List.of(1, 2.5),
            Instant.EPOCH,
            new GeoPoint(1, 2),
            null,
            Double.NaN,
            Long.MIN_VALUE,
            "",
            "\ud800",
            "%'\\_",
            true,
            LocalDate.MAX,
            Instant.MIN,
            new long[] {1, 2},
            new Object[] {"a", List.of(1)},
            Arrays.asList("a", null),
            List.of(),
            new BigDecimal("1e400"),
            0.1f,
            Double.NEGATIVE_INFINITY,
            new Object());

    public static List<String> seeds() {
        return List.of(
                "number = ? AND NOT (tags != ? OR number IN ?) OR time >= ?;abcd",
                "place WITHIN CIRCLE(?, 1e6) OR place NOT WITHIN BOX(-10, 170, 10.5, -170);e",
                "\"number\" NOT BETWEEN -Infinity AND 3 AND c IS NOT NULL AND a IS TEXT",
                "time < TIMESTAMP '1970-01-05 12:00+01' OR time = DATE '1970-01-02' OR time > '1970-01-09'",
                "tags LIKE 't!%_%' ESCAPE '!' OR id() IN (1, ?) OR key() <> 'it''s' OR version() == 1;a",
                "words(body, 'all') AND phrase(body, 'all word1') AND prefix(body, 'wo') AND has_vector(other) AND TRUE");
    }

    @Override
    boolean takes(String input) {
        String[] parts = input.split(";", 2);
        Object[] parameters = (parts.length == 1 ? "" : parts[1])
                .chars()
                .mapToObj(letter -> PARAMETERS.get(Math.floorMod(letter - 'a', PARAMETERS.size())))
                .toArray();
        Filter filter;
        Filter negation;
        int count;
        try {
            filter = Filter.parse(parts[0], parameters);
            negation = Filter.not(filter);
            count = INDEX.count(filter);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).isExactlyInstanceOf(IllegalArgumentException.class);
            return false;
        }
        Filter again = Filter.parse(filter.toString());
        assertThat(again).hasToString(filter.toString());
        assertThat(INDEX.count(again)).isEqualTo(count);
        assertThat(INDEX.count(negation)).isEqualTo(INDEX.size() - count);
        assertThat(INDEX.search(Query.nearest(new float[Sample.DIMENSION], 20).where(filter))
                        .hits())
                .hasSizeBetween(count - INDEX.count(Filter.not(Filter.hasVector())), count);
        return true;
    }
}
