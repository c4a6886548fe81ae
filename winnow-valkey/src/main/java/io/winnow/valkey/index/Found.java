package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.server.Status;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The answer of one node, or of several.
 *
 * @param total the matches of a filter-only query, or the neighbours found
 * @param skipped how many rows before the page are left out
 * @param rows in the order of the reply: all the neighbours, or the matches up to the end of the page
 */
public record Found(long total, int skipped, List<Row> rows) {
    /** Merges answers that have skipped nothing. Of two rows with one key, the later counts. */
    public static Found merge(List<Found> parts, SearchRequest request) {
        Map<String, Row> byKey = new HashMap<>();
        parts.forEach(part -> part.rows.forEach(row -> byKey.put(row.key(), row)));
        Stream<Row> rows = byKey.values().stream();
        if (request.knn == null) {
            return new Found(
                    parts.stream().mapToLong(Found::total).sum(),
                    0,
                    rows.sorted(Row.orderOf(request)).limit(request.end()).toList());
        }
        List<Row> nearest = rows.sorted(Row.BY_SCORE)
                .limit(request.knn.k())
                .sorted(Row.orderOf(request))
                .toList();
        return new Found(nearest.size(), 0, nearest);
    }

    /** Returns the rows that LIMIT asks for. */
    public List<Row> page(SearchRequest request) {
        int end = Math.clamp((long) request.end() - skipped, 0, rows.size());
        return rows.subList(Math.clamp((long) request.offset() - skipped, 0, end), end);
    }

    /** Returns the reply that Redis gives to a search or an aggregation under RESP3. */
    public static Map<Status, Object> asRedisMap(long total, List<?> results) {
        return Status.pairs(
                "attributes",
                List.of(),
                "format",
                new Status("STRING"),
                "results",
                results,
                "total_results",
                total,
                "warning",
                List.of());
    }

    /** Returns the answer as one value, so that the main thread can pass it on without visiting the rows. */
    public String toWire() {
        List<?> encoded = rows.stream()
                .map(row -> List.of(row.key(), row.score(), row.sortValue(), Status.flattened(row.fields())))
                .toList();
        return new String(Wire.encode(List.of(total, encoded)), ISO_8859_1);
    }

    public static Found fromWire(String bytes) {
        Wire.Tuple found = Wire.decode(bytes.getBytes(ISO_8859_1));
        return new Found(
                found.number(0),
                0,
                found.tuple(1).tuples().stream().map(Found::rowOf).toList());
    }

    private static Row rowOf(Wire.Tuple row) {
        Wire.Tuple pairs = row.tuple(3);
        Map<String, String> fields = new LinkedHashMap<>();
        for (int i = 0; i < pairs.items().size(); i += 2) {
            fields.put(pairs.text(i), pairs.text(i + 1));
        }
        return new Row(row.text(0), row.real(1), row.tuple(2).items(), fields);
    }
}
