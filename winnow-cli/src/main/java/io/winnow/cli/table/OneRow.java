package io.winnow.cli.table;

import io.winnow.cli.cell.Untyped;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Values from the command line, as a table, so that they get their types as a file's do. */
public record OneRow(String name, Map<String, String> values) implements Table {
    @Override
    public List<String> columns() {
        return List.copyOf(values.keySet());
    }

    @Override
    public Rows read() {
        Iterator<Row> rows = List.of(new Row(
                        Location.row(name, 1),
                        values.values().stream().map(Untyped::new).toList(),
                        false))
                .iterator();
        return () -> rows.hasNext() ? rows.next() : null;
    }
}
