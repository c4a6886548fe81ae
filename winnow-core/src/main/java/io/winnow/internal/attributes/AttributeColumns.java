package io.winnow.internal.attributes;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of one name.
 *
 * @param columns those that filters test, one for each kind of value
 * @param forms the column of {@link Kind#FORM}, if any value needs it
 */
record AttributeColumns(List<Column> columns, @Nullable Column forms) {
    static final AttributeColumns EMPTY = new AttributeColumns(List.of(), null);

    Stream<Column> all() {
        return Stream.concat(columns.stream(), Stream.ofNullable(forms));
    }

    @Nullable
    Column column(Kind kind) {
        for (Column column : columns) {
            if (column.kind() == kind) {
                return column;
            }
        }
        return kind == Kind.FORM ? forms : null;
    }

    /** Returns a copy with a column in place of any of its kind. An empty one is dropped. */
    AttributeColumns with(Column column) {
        if (column.kind() == Kind.FORM) {
            return new AttributeColumns(columns, column.isEmpty() ? null : column);
        }
        List<Column> kinds = new ArrayList<>(columns);
        kinds.removeIf(other -> other.kind() == column.kind());
        if (!column.isEmpty()) {
            kinds.add(column);
        }
        return new AttributeColumns(List.copyOf(kinds), forms);
    }

    boolean isEmpty() {
        return columns.isEmpty() && forms == null;
    }

    /** Returns a slot's value as it went in, or null. */
    @Nullable
    Object get(int slot) {
        if (columns.size() == 1 && forms == null && !columns.getFirst().kind().isList()) {
            long[] keys = columns.getFirst().keysOf(slot);
            return keys.length == 0 ? null : columns.getFirst().valueOf(keys[0]);
        }
        List<Object> elements = new ArrayList<>(1);
        boolean isList = false;
        for (Column column : columns) {
            for (long key : column.keysOf(slot)) {
                elements.add(column.valueOf(key));
                isList = column.kind().isList();
            }
        }
        if (elements.isEmpty()) {
            return null;
        }
        if (forms != null && forms.has(slot)) {
            elements = Values.restore(elements, (String) forms.valueOf(forms.keysOf(slot)[0]));
        }
        return isList ? List.copyOf(elements) : elements.getFirst();
    }
}
