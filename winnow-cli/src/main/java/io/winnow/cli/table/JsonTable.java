package io.winnow.cli.table;

import java.nio.charset.Charset;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** JSON Lines, or one JSON array of rows. A row is an object, a bare vector or an {@link EmbeddingReplies embedding service's reply}. */
final class JsonTable implements Table {
    private final Input file;
    private final Charset encoding;
    private final NamedCells cells = new NamedCells();
    private String idColumn = Table.super.idColumn();

    JsonTable(Input file, Charset encoding) {
        this.file = file;
        this.encoding = encoding;
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return cells.columns();
    }

    @Override
    public String idColumn() {
        return idColumn;
    }

    @Override
    public Rows read() {
        JsonValues values = new JsonValues(file, encoding);
        return new Rows() {
            private Iterator<Row> ready = Collections.emptyIterator();

            @Override
            public @Nullable Row next() {
                while (!ready.hasNext()) {
                    List<Row> rows = values.next(JsonTable.this::rows);
                    if (rows == null) {
                        return null;
                    }
                    ready = rows.iterator();
                }
                return ready.next();
            }

            @Override
            public void close() {
                values.close();
            }
        };
    }

    private List<Row> rows(JsonParser parser, Location place) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> object = JsonValues.object(parser);
                EmbeddingReplies.Reply reply = EmbeddingReplies.unwrap(object, place);
                if (reply == null) {
                    if (isDataFrame(object)) {
                        throw new InputException(
                                place,
                                "this object is a whole data frame, not a row; save it with to_json(orient=\"records\")");
                    }
                    yield List.of(row(object, place));
                }
                idColumn = reply.idName();
                yield reply.rows().stream().map(members -> row(members, place)).toList();
            }
            case START_ARRAY ->
                parser.nextToken().isStructStart()
                        ? rows(
                                parser,
                                Location.line(
                                        file.name(),
                                        parser.currentTokenLocation().getLineNr()))
                        : List.of(row(Map.of(VECTOR, JsonValues.restOfList(parser)), place));
            case END_ARRAY -> List.of();
            default ->
                throw new InputException(
                        place,
                        "a row must be an object or a list of numbers, not "
                                + InputException.quote(parser.getString()));
        };
    }

    /** Knows pandas's layouts "split" and "table" by their members, and "columns" and "index" by their row numbers. */
    private static boolean isDataFrame(Map<String, @Nullable Object> object) {
        if (object.get("data") instanceof List<?>) {
            return object.keySet().equals(Set.of("columns", "index", "data"))
                    || object.keySet().equals(Set.of("schema", "data"));
        }
        return !object.isEmpty()
                && object.entrySet().stream()
                        .allMatch(member -> member.getValue() instanceof Map<?, ?> inner
                                && (isRowNumber(member.getKey())
                                        || (!inner.isEmpty()
                                                && inner.keySet().stream().allMatch(JsonTable::isRowNumber))));
    }

    private static boolean isRowNumber(Object name) {
        return name.toString().chars().allMatch(Character::isDigit);
    }

    private Row row(Map<String, ? extends @Nullable Object> members, Location place) {
        members.forEach((name, value) -> cells.put(name, value, place));
        return cells.finishRow(place);
    }
}
