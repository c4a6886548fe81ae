package io.winnow.cli.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/**
 * What Arrow's writers say of a Parquet file's integers. Parquet has no type for durations, or for pandas's periods, so
 * those are stored as plain integers, and only a copy of the Arrow schema in the metadata tells.
 */
final class ArrowHints {
    static final String PERIOD_EXTENSION = "pandas.period";
    static final Table.Unreadable PERIOD = new Table.Unreadable("pandas's periods");

    /** In the order of the format's numbers for them. */
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

    private ArrowHints() {}

    /** Returns, for each of this many leaf columns, the cell that a plain integer in it stands for. */
    static List<LongFunction<Object>> integerCells(Map<String, String> metadata, int columns) {
        List<LongFunction<Object>> leaves = new ArrayList<>();
        String encoded = metadata.get("ARROW:schema");
        if (encoded != null) {
            ByteBuffer bytes =
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).order(LITTLE_ENDIAN);
            // A length comes first, and since Arrow 0.15 a marker before that.
            bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
            var schema = new Schema();
            Message.getRootAsMessage(bytes).header(schema);
            for (int i = 0; i < schema.fieldsLength() && leaves.size() <= columns; i++) {
                addLeaves(schema.fields(i), leaves, columns);
            }
        }
        // A tool that dropped or added columns may have kept the old schema.
        return leaves.size() == columns ? leaves : Collections.nCopies(columns, Long::valueOf);
    }

    private static void addLeaves(Field field, List<LongFunction<Object>> leaves, int columns) {
        if (field.childrenLength() <= 0) {
            leaves.add(cellOf(field));
        }
        for (int i = 0; i < field.childrenLength() && leaves.size() <= columns; i++) {
            addLeaves(field.children(i), leaves, columns);
        }
    }

    private static LongFunction<Object> cellOf(Field field) {
        if (field.typeType() == Type.Duration) {
            var type = new org.apache.arrow.flatbuf.Duration();
            field.type(type);
            ChronoUnit unit = UNITS.get(type.unit());
            return count -> Duration.of(count, unit);
        }
        boolean isPeriod = IntStream.range(0, field.customMetadataLength())
                .anyMatch(i -> PERIOD_EXTENSION.equals(field.customMetadata(i).value()));
        return isPeriod ? _ -> PERIOD : Long::valueOf;
    }
}
