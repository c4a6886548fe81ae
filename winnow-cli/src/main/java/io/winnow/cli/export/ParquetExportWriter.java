package io.winnow.cli.export;

import io.winnow.cli.cell.Cells;
import io.winnow.cli.export.ParquetExport.Role;
import io.winnow.cli.read.Entry;
import io.winnow.cli.read.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;

/** Writes a {@link ParquetExport}. A column has one type, so an attribute with several has a column for each. */
@SuppressWarnings("NullAway.Init") // The library gives the consumer before the first row.
public final class ParquetExportWriter extends WriteSupport<Entry> {
    /** A group of rows is on the heap until it is written. */
    private static final long ROW_GROUP_BYTES = 32 << 20;

    private record Column(Role role, ParquetKind kind, boolean isList) {}

    private final Header header;
    private final Map<Column, String> names = new LinkedHashMap<>();
    private RecordConsumer out;

    private ParquetExportWriter(Source source) {
        header = new Header(source.origin().orElseThrow(), source.size());
        Set<Column> columns = new LinkedHashSet<>(cells(Map.of("id", 0L)).keySet());
        source.forEach(entry -> columns.addAll(cells(entry).keySet()));
        // The members of a document have first claim on their names.
        Set<String> taken = columns.stream()
                .filter(column -> column.role.field().isEmpty())
                .map(ParquetExportWriter::plainName)
                .collect(Collectors.toSet());
        Set<String> used = new HashSet<>();
        columns.stream()
                .sorted(Comparator.comparingInt((Column column) -> DocumentJson.MEMBERS.indexOf(column.role.member()))
                        .thenComparing(column -> column.role.field()))
                .forEachOrdered(column -> {
                    String name = plainName(column);
                    for (int n = 2;
                            used.contains(name)
                                    || (taken.contains(name)
                                            && !column.role.field().isEmpty());
                            n++) {
                        name = plainName(column) + "_" + n;
                    }
                    used.add(name);
                    names.put(column, name);
                });
    }

    /** Reads the source twice: for the columns, and for their values. */
    public static void write(Source source, Path file) throws IOException {
        try (ParquetWriter<Entry> writer = new Builder(file, new ParquetExportWriter(source))
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withDictionaryEncoding("vector.list.element", false)
                .withMinRowCountForPageSizeCheck(1)
                .build()) {
            source.forEach(entry -> {
                try {
                    writer.write(entry);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private static String plainName(Column column) {
        return column.role.field().isEmpty() ? column.role.member().replace("Base64", "") : column.role.field();
    }

    private static Map<Column, Object> cells(Entry entry) {
        Map<String, Object> document = DocumentJson.toJson(entry);
        document.put("attributes", entry.attributes().asMap());
        return cells(document);
    }

    private static Map<Column, Object> cells(Map<String, Object> document) {
        Map<Column, Object> cells = new LinkedHashMap<>();
        document.forEach((member, content) -> (content instanceof Map<?, ?> fields ? fields : Map.of("", content))
                .forEach((field, value) -> {
                    ParquetKind kind = ParquetKind.of(value);
                    boolean isJson = kind == ParquetKind.JSON;
                    cells.put(
                            new Column(
                                    new Role(member, field.toString(), isJson),
                                    kind,
                                    !isJson && (value instanceof List || value instanceof float[])),
                            value);
                }));
        return cells;
    }

    @Override
    @SuppressWarnings("deprecation") // Abstract, so it must be overridden.
    public WriteContext init(Configuration unused) {
        List<Type> fields = new ArrayList<>();
        Map<String, Object> roles = new LinkedHashMap<>();
        names.forEach((column, name) -> {
            roles.put(name, column.role.toJson());
            fields.add(
                    column.isList
                            ? Types.optionalList()
                                    .element(column.kind.type("element", Type.Repetition.REQUIRED))
                                    .named(name)
                            : column.kind.type(name, Type.Repetition.OPTIONAL));
        });
        Map<String, Object> metadata = header.toJson();
        metadata.put("columns", roles);
        return new WriteContext(new MessageType("winnow", fields), Map.of(ParquetExport.METADATA, Json.of(metadata)));
    }

    @Override
    public void prepareForWrite(RecordConsumer consumer) {
        out = consumer;
    }

    @Override
    public void write(Entry entry) {
        Map<Column, Object> cells = cells(entry);
        out.startMessage();
        int position = 0;
        for (Map.Entry<Column, String> named : names.entrySet()) {
            Object value = cells.get(named.getKey());
            if (value != null) {
                out.startField(named.getValue(), position);
                write(named.getKey(), value);
                out.endField(named.getValue(), position);
            }
            position++;
        }
        out.endMessage();
    }

    private void write(Column column, Object value) {
        if (!column.isList) {
            column.kind.write(out, value);
            return;
        }
        out.startGroup();
        out.startField("list", 0);
        for (Object element : Objects.requireNonNull(Cells.elements(value))) {
            out.startGroup();
            out.startField("element", 0);
            column.kind.write(out, element);
            out.endField("element", 0);
            out.endGroup();
        }
        out.endField("list", 0);
        out.endGroup();
    }

    private static final class Builder extends ParquetWriter.Builder<Entry, Builder> {
        private final WriteSupport<Entry> rows;

        Builder(Path file, WriteSupport<Entry> rows) {
            super(new LocalOutputFile(file));
            this.rows = rows;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // Abstract, so it must be overridden.
        protected WriteSupport<Entry> getWriteSupport(Configuration unused) {
            return rows;
        }
    }
}
