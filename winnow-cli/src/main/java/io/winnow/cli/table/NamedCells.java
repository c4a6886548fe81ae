package io.winnow.cli.table;

import io.winnow.Limits;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers a row from values that come with their names. Each new name becomes a column. */
final class NamedCells {
    static final String NESTED_OBJECTS = "objects inside lists or maps";

    private static final int MAX_COLUMNS = Limits.MAX_DIMENSION + Limits.MAX_ATTRIBUTE_NAMES;

    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private List<@Nullable Object> cells = new ArrayList<>();

    List<String> columns() {
        return List.copyOf(positions.keySet());
    }

    /** Returns the position of a column, which it makes if need be. */
    int declare(String name) {
        return positions.computeIfAbsent(name, _ -> positions.size());
    }

    /** Puts a cell, or the members of an object with their names joined to its own by a point. */
    void put(String name, @Nullable Object value, Location place) {
        if (value instanceof Map<?, ?> members) {
            members.forEach((member, inner) -> put(name + "." + member, inner, place));
            return;
        }
        int column = declare(name);
        if (column >= MAX_COLUMNS) {
            throw new InputException(place, "a file may use " + MAX_COLUMNS + " different names");
        }
        while (cells.size() <= column) {
            cells.add(null);
        }
        boolean holdsObjects = value instanceof List<?> list && list.stream().anyMatch(Map.class::isInstance);
        if (cells.set(column, holdsObjects ? new Table.Unreadable(NESTED_OBJECTS) : value) != null) {
            throw new InputException(place, InputException.quote(name) + " is given twice");
        }
    }

    Table.Row finishRow(Location place) {
        Table.Row row = new Table.Row(place, cells, false);
        cells = new ArrayList<>();
        return row;
    }
}
