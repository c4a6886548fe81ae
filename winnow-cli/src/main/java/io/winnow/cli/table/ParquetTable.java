package io.winnow.cli.table;

import dev.hardwood.metadata.CompressionCodec;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.reader.ColumnReaders;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.SchemaNode;
import io.winnow.cli.cell.Cells;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A Parquet file. The fields of structs and maps become columns, with their names joined by a point. */
final class ParquetTable extends ColumnarTable {
    /** Held, since a logger that nothing refers to forgets its level. The library announces itself on it. */
    private static final Logger LOG = Logger.getLogger("dev.hardwood");

    static {
        LOG.setLevel(Level.WARNING);
    }

    private static final Set<CompressionCodec> UNREAD_CODECS = Set.of(CompressionCodec.BROTLI, CompressionCodec.LZO);

    /** Small, so that a batch of wide vectors or of long texts is still a few megabytes. */
    private static final int BATCH_ROWS = 256;

    private final long rows;
    private final Map<String, String> metadata;

    ParquetTable(Input file) {
        super(file, "Parquet");
        FileMetaData footer = decoding(() -> {
            try (ParquetFileReader parquet = open()) {
                parquet.getFileSchema().getRootNode().children().stream()
                        .filter(field -> !(field instanceof SchemaNode.GroupNode group) || group.isList())
                        .forEach(field -> cells.declare(field.name()));
                return parquet.getFileMetaData();
            }
        });
        rows = footer.numRows();
        metadata = footer.keyValueMetadata();
        decoding(() -> footer.rowGroups().stream()
                        .flatMap(group -> group.columns().stream())
                        .map(chunk -> chunk.metaData().codec())
                        .filter(UNREAD_CODECS::contains)
                        .findFirst())
                .ifPresent(codec -> {
                    throw new InputException(
                            file.name(),
                            "it is compressed with " + (codec == CompressionCodec.LZO ? "LZO" : "Brotli")
                                    + ", which is not read; save it with Snappy, Zstandard, gzip or LZ4");
                });
    }

    private ParquetFileReader open() throws IOException {
        return ParquetFileReader.open(new ParquetInput(file.path()));
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    Batches batches() throws IOException {
        return new Pass(open());
    }

    /** Reads column by column. The library's reader of rows takes batches of a size that suits only narrow tables. */
    private final class Pass implements Batches {
        private final ParquetFileReader parquet;
        private final ColumnReaders leaves;
        private final List<LongFunction<Object>> integerCells;
        private final Map<String, IntFunction<@Nullable Object>> fields = new LinkedHashMap<>();

        private long read;

        Pass(ParquetFileReader parquet) {
            this.parquet = parquet;
            integerCells =
                    ArrowHints.integerCells(metadata, parquet.getFileSchema().getColumnCount());
            leaves = parquet.buildColumnReaders(ColumnProjection.all())
                    .batchSize(BATCH_ROWS)
                    .build();
            parquet.getFileSchema().getRootNode().children().forEach(field -> add(field.name(), field));
        }

        private void add(String name, SchemaNode field) {
            if (field instanceof SchemaNode.GroupNode group && group.isStruct()) {
                group.children().forEach(child -> add(name + "." + child.name(), child));
            } else if (field instanceof SchemaNode.GroupNode group && group.isMap() && isPlain(group.getMapValue())) {
                ParquetColumn keys = firstLeaf(group.getMapKey());
                ParquetColumn values = firstLeaf(group.getMapValue());
                fields.put(name, row -> map(keys.cell(row), values.cell(row)));
            } else if (isPlain(field)) {
                fields.put(name, firstLeaf(field)::cell);
            } else {
                ParquetColumn leaf = firstLeaf(field);
                var kind = new Unreadable(
                        ((SchemaNode.GroupNode) field).isVariant() ? "variants" : NamedCells.NESTED_OBJECTS);
                fields.put(name, row -> leaf.cell(row) == null || List.of().equals(leaf.cell(row)) ? null : kind);
            }
        }

        /** Returns whether a field is one value or lists of them. */
        private static boolean isPlain(@Nullable SchemaNode field) {
            return field instanceof SchemaNode.GroupNode group
                    ? group.isList() && isPlain(group.getListElement())
                    : field != null;
        }

        private ParquetColumn firstLeaf(SchemaNode field) {
            if (field instanceof SchemaNode.GroupNode group) {
                return firstLeaf(group.children().getFirst());
            }
            int column = ((SchemaNode.PrimitiveNode) field).columnIndex();
            return new ParquetColumn(leaves.getColumnReader(column), integerCells.get(column));
        }

        private static Map<String, @Nullable Object> map(@Nullable Object keys, @Nullable Object values) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            List<?> names = Objects.requireNonNullElse(Cells.elements(keys), List.of());
            List<?> cells = Objects.requireNonNullElse(Cells.elements(values), List.of());
            for (int i = 0; i < names.size(); i++) {
                map.put(String.valueOf(names.get(i)), cells.get(i));
            }
            return map;
        }

        @Override
        public int next() {
            if (leaves.nextBatch()) {
                read += leaves.getRecordCount();
                return leaves.getRecordCount();
            }
            if (read != rows) {
                throw new InputException(
                        file.name(), "its footer promises " + rows + " rows, but it has " + read + "; it is damaged");
            }
            return -1;
        }

        @Override
        public void put(int row, Location place) {
            fields.forEach((name, field) -> cells.put(name, field.apply(row), place));
        }

        @Override
        public void close() throws IOException {
            try (parquet) {
                leaves.close();
            }
        }
    }
}
