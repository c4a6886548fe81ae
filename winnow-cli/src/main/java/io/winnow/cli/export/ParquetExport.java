package io.winnow.cli.export;

import io.winnow.cli.read.Entry;
import io.winnow.cli.read.Origin;
import io.winnow.cli.read.Source;
import io.winnow.cli.table.ColumnarTable;
import io.winnow.cli.table.JsonValues;
import io.winnow.cli.table.Location;
import io.winnow.cli.table.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An export as Parquet. The file's metadata holds the settings, and says which part of a document each column is. */
public final class ParquetExport implements Source {
    /** The name of that metadata. */
    static final String METADATA = "winnow";

    /**
     * What a column holds.
     *
     * @param member a member of a {@linkplain DocumentJson document}
     * @param field which of the attributes, texts or vectors, or empty if the member is a single value
     */
    record Role(String member, String field, boolean isJson) {
        Map<String, Object> toJson() {
            return new TreeMap<>(Map.of("member", member, "field", field, "json", isJson));
        }
    }

    private final Table table;
    private final Header header;
    private final List<Role> roles;

    private ParquetExport(Table table, Header header, List<Role> roles) {
        this.table = table;
        this.header = header;
        this.roles = roles;
    }

    /** Opens a table if it is such an export. One that has been given other columns since is a table like any other. */
    public static Optional<Source> open(Table table) {
        String metadata = table.metadata().get(METADATA);
        if (metadata == null || !(table instanceof ColumnarTable columnar)) {
            return Optional.empty();
        }
        var json = new JsonObject(JsonValues.parse(metadata, table.name()), Location.row(table.name(), 0));
        Map<String, Role> roles = json.inner("columns").each((columns, name) -> {
            JsonObject role = columns.inner(name);
            return new Role(role.text("member"), role.text("field"), role.get("json", Boolean.class));
        });
        return table.columns().equals(List.copyOf(roles.keySet()))
                ? Optional.of(new ParquetExport(
                        table, new Header(Header.of(json).origin(), columnar.rows()), List.copyOf(roles.values())))
                : Optional.empty();
    }

    @Override
    public long size() {
        return header.size();
    }

    @Override
    public Optional<Origin> origin() {
        return Optional.of(header.origin());
    }

    @Override
    public void forEach(Consumer<Entry> action) {
        try (Table.Rows rows = table.read()) {
            for (Table.Row row; (row = rows.next()) != null; ) {
                action.accept(DocumentJson.of(new JsonObject(document(row), row.place())));
            }
        }
    }

    private Map<String, Object> document(Table.Row row) {
        Map<String, Object> document = new HashMap<>();
        Map<String, Map<String, @Nullable Object>> groups = new HashMap<>();
        for (int column = 0; column < roles.size(); column++) {
            Role role = roles.get(column);
            Object cell = row.cell(column);
            if (cell != null && role.field.isEmpty()) {
                document.put(role.member, cell);
            } else if (cell != null) {
                groups.computeIfAbsent(role.member, _ -> new HashMap<>())
                        .put(
                                role.field,
                                role.isJson
                                        ? JsonValues.parse("{\"value\":" + cell + "}", table.name())
                                                .get("value")
                                        : cell);
            }
        }
        document.putAll(groups);
        return document;
    }
}
