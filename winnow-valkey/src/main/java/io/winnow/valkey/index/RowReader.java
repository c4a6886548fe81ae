package io.winnow.valkey.index;

import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Json;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the candidates that a mirror gave into rows with their fields, on the main thread, a few at each step.
 *
 * <p>A key that has changed since the search began is searched again, as it is now, in a mirror of its own. So a row's
 * filter, score and fields are always of one write. Such a row may have moved: it counts only once the candidates have
 * been read as far as its new place, since a key that is not among them could come before it.
 */
final class RowReader {
    private static final int AT_ONCE = 64;

    private final Indexer index;
    private final SearchRequest request;
    private final ChangeLog.Watch watch;
    private final Deadline deadline;
    private final List<Row> candidates;
    private final Comparator<Row> order;
    private final int wanted;

    /** How many rows, from the first on, may be shown and so need their content. */
    private final int shown;

    private final List<Row> rows = new ArrayList<>();
    private final List<Row> moved = new ArrayList<>();
    private int next;
    private int lost;

    RowReader(NodeSearch search, List<Row> candidates, Comparator<Row> order, int wanted, int shown) {
        this.index = search.index;
        this.request = search.request;
        this.watch = search.watch;
        this.deadline = search.deadline;
        this.candidates = candidates;
        this.order = order;
        this.wanted = wanted;
        this.shown = request.hasContent() ? shown : 0;
    }

    /** Returns whether there is more to do. */
    boolean step() {
        if (index.isClosed()) {
            throw index.dropped();
        }
        deadline.check();
        int end = Math.min(candidates.size(), next + Math.min(AT_ONCE, wanted - placed()));
        Map<String, Row> changed = new HashMap<>();
        for (; next < end; next++) {
            Row candidate = candidates.get(next);
            if (watch.hasChanged(candidate.key())) {
                changed.put(candidate.key(), candidate);
            } else {
                add(rows, candidate, rows.size() < shown);
            }
        }
        if (!changed.isEmpty()) {
            searchAgain(changed);
        }
        return next < candidates.size() && placed() < wanted;
    }

    private int placed() {
        return rows.size()
                + (moved.isEmpty()
                        ? 0
                        : (int) moved.stream()
                                .filter(row -> order.compare(row, candidates.get(next - 1)) <= 0)
                                .count());
    }

    private void searchAgain(Map<String, Row> changed) {
        try (var mirror = new Mirror(index.schema)) {
            boolean isStrict = Setting.followsRedis();
            changed.keySet().forEach(key -> mirror.apply(Update.read(index.db(), key, index.schema, isStrict)));
            mirror.commit();
            Map<String, Row> found = new HashMap<>();
            new MirrorSearch(mirror, request, deadline)
                    .run(0, changed.size())
                    .rows()
                    .forEach(row -> found.put(row.key(), row));
            changed.forEach((key, old) -> {
                Row row = found.get(key);
                if (row == null) {
                    lost++;
                } else {
                    double score = request.knn == null ? old.score() : row.score();
                    add(moved, new Row(key, score, row.sortValue(), row.fields()), shown > 0);
                }
            });
        }
    }

    private void add(List<Row> list, Row candidate, boolean isShown) {
        Row row = isShown || request.sortField() != null
                ? Key.read(index.db(), candidate.key(), index.schema.isJson(), key -> filled(candidate, key, isShown))
                : candidate;
        if (row == null) {
            // It has expired this very moment.
            index.mark(candidate.key());
            lost++;
        } else {
            list.add(row);
        }
    }

    private Row filled(Row candidate, Key key, boolean isShown) {
        Map<String, String> fields = new LinkedHashMap<>(candidate.fields());
        List<SearchRequest.Returned> returned = request.returned();
        if (isShown && returned != null) {
            for (SearchRequest.Returned asked : returned) {
                if (!request.isScoreName(asked.name())) {
                    read(key, index.schema.identifierOf(asked.name()), fields);
                }
            }
        } else if (isShown && key.isJson()) {
            read(key, Key.ROOT, fields);
        } else if (isShown) {
            key.forEach(fields::putIfAbsent);
        }
        Field sortField = request.sortField();
        if (sortField == null) {
            return new Row(candidate.key(), candidate.score(), candidate.sortValue(), fields);
        }
        String value = read(key, sortField.identifier(), fields);
        Object sortValue = value == null || request.sortsByString() ? value : sortField.parse(value);
        return new Row(candidate.key(), candidate.score(), Row.sortValueOf(sortValue), fields);
    }

    private static @Nullable String read(Key key, String identifier, Map<String, String> fields) {
        return fields.computeIfAbsent(identifier, _ -> {
            String raw = key.get(identifier);
            return raw != null && key.isJson() ? Json.shown(identifier, raw) : raw;
        });
    }

    /** Returns whether the candidates sufficed. */
    boolean hasEnough() {
        return placed() >= wanted;
    }

    /** Returns how many candidates no longer match. */
    int lost() {
        return lost;
    }

    List<Row> rows() {
        return moved.isEmpty()
                ? rows
                : Stream.concat(rows.stream(), moved.stream())
                        .sorted(order)
                        .limit(wanted)
                        .toList();
    }
}
