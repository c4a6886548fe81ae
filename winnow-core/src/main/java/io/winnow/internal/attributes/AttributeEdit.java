package io.winnow.internal.attributes;

import io.winnow.AttributeType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The changes that a batch makes to the columns of one name. */
final class AttributeEdit {
    private static final class ColumnEdit {
        final Entries cleared = new Entries();
        final Entries added = new Entries();
        Dictionary.@Nullable Editor tags;
    }

    private final AttributeColumns base;
    private final Map<Kind, ColumnEdit> edits = new EnumMap<>(Kind.class);

    AttributeEdit(AttributeColumns base) {
        this.base = base;
    }

    /** Takes away the value that a slot had before this edit. */
    void clear(int slot) {
        base.all()
                .filter(column -> column.has(slot))
                .forEach(column -> editOf(column.kind()).cleared.add(slot, 0));
    }

    void add(int slot, Object value) {
        if (value instanceof List<?> list) {
            list.forEach(element -> add(slot, Kind.of(AttributeType.of(element), true), element));
        } else {
            add(slot, Kind.of(AttributeType.of(value), false), value);
        }
        String form = Values.formOf(value);
        if (!form.isEmpty()) {
            add(slot, Kind.FORM, form);
        }
    }

    private void add(int slot, Kind kind, Object single) {
        ColumnEdit edit = editOf(kind);
        if (single instanceof String tag) {
            if (edit.tags == null) {
                Column column = base.column(kind);
                edit.tags = (column == null ? Dictionary.EMPTY : column.dictionary()).new Editor();
            }
            edit.added.add(slot, edit.tags.intern(tag));
        } else {
            edit.added.add(slot, SortKeys.of(single));
        }
    }

    private ColumnEdit editOf(Kind kind) {
        return edits.computeIfAbsent(kind, _ -> new ColumnEdit());
    }

    AttributeColumns finish(int capacity) {
        AttributeColumns field = base;
        for (Map.Entry<Kind, ColumnEdit> entry : edits.entrySet()) {
            ColumnEdit edit = entry.getValue();
            Column old = Objects.requireNonNullElseGet(
                    base.column(entry.getKey()), () -> Column.empty(entry.getKey(), capacity));
            Column column = old.edited(
                    edit.cleared, edit.added, edit.tags == null ? old.dictionary() : edit.tags.finish(edit.added));
            field = field.with(column.needsRebuild() ? column.moved(slot -> slot, capacity) : column);
        }
        return field;
    }
}
