package io.winnow.cli.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DateMilliVector;
import org.apache.arrow.vector.DurationVector;
import org.apache.arrow.vector.ExtensionTypeVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.TimeMicroVector;
import org.apache.arrow.vector.TimeMilliVector;
import org.apache.arrow.vector.TimeNanoVector;
import org.apache.arrow.vector.TimeSecVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.util.Text;
import org.jspecify.annotations.Nullable;

/** Turns Arrow's values into cells. Structs and maps become maps. */
record ArrowCells(DictionaryProvider dictionaries) {
    @Nullable
    Object cell(FieldVector vector, int row) {
        if (vector.isNull(row)) {
            return null;
        }
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding != null) {
            return cell(dictionaries.lookup(encoding.getId()).getVector(), (int)
                    ((BaseIntVector) vector).getValueAsLong(row));
        }
        return switch (vector) {
            case MapVector map -> map(map, row);
            case LargeListVector list ->
                list(
                        list,
                        Math.toIntExact(list.getElementStartIndex(row)),
                        Math.toIntExact(list.getElementEndIndex(row)));
            case BaseListVector list -> list(list, list.getElementStartIndex(row), list.getElementEndIndex(row));
            case StructVector struct -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                struct.getChildrenFromFields().forEach(field -> fields.put(field.getName(), cell(field, row)));
                yield fields;
            }
            case UInt8Vector numbers -> ColumnarTable.unsigned(numbers.get(row));
            case BigIntVector _
            when vector.getField().getMetadata().containsValue(ArrowHints.PERIOD_EXTENSION) -> ArrowHints.PERIOD;
            case BaseIntVector numbers -> numbers.getValueAsLong(row);
            case Float2Vector numbers -> Float.float16ToFloat(numbers.get(row));
            case DateDayVector days -> LocalDate.ofEpochDay(days.get(row));
            case DateMilliVector days -> days.getObject(row).toLocalDate();
            case TimeSecVector times -> ColumnarTable.timeOfDay(times.get(row), ChronoUnit.SECONDS);
            case TimeMilliVector times -> ColumnarTable.timeOfDay(times.get(row), ChronoUnit.MILLIS);
            case TimeMicroVector times -> ColumnarTable.timeOfDay(times.get(row), ChronoUnit.MICROS);
            case TimeNanoVector times -> ColumnarTable.timeOfDay(times.get(row), ChronoUnit.NANOS);
            case TimeStampVector times ->
                timestamp(times.get(row), (ArrowType.Timestamp) times.getField().getType());
            case ExtensionTypeVector<?> extension
            when !(extension.getObject(row) instanceof UUID) -> cell(extension.getUnderlyingVector(), row);
            default -> plain(vector, vector.getObject(row));
        };
    }

    private static Object plain(FieldVector vector, Object value) {
        return switch (value) {
            case Text _, UUID _ -> value.toString();
            case BigDecimal number -> ColumnarTable.decimal(number);
            case byte[] bytes
            when vector.getField().getMetadata().containsValue("arrow.uuid") -> ColumnarTable.uuid(bytes);
            case Float _, Double _, Boolean _, byte[] _ -> value;
            case Duration _ when vector instanceof DurationVector -> value;
            default ->
                new Table.Unreadable(
                        "values of Arrow's type " + vector.getField().getType());
        };
    }

    private Object list(FieldVector list, int from, int to) {
        FieldVector elements = list.getChildrenFromFields().getFirst();
        Objects.checkFromToIndex(from, to, elements.getValueCount());
        if (elements instanceof Float4Vector floats
                && from < to
                && IntStream.range(from, to).noneMatch(floats::isNull)) {
            float[] vector = new float[to - from];
            floats.getDataBuffer()
                    .nioBuffer((long) from * Float.BYTES, vector.length * Float.BYTES)
                    .order(LITTLE_ENDIAN)
                    .asFloatBuffer()
                    .get(vector);
            return vector;
        }
        List<@Nullable Object> cells = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            cells.add(cell(elements, i));
        }
        return cells;
    }

    private Map<String, @Nullable Object> map(MapVector map, int row) {
        List<FieldVector> keysAndValues = map.getDataVector().getChildrenFromFields();
        Map<String, @Nullable Object> entries = new LinkedHashMap<>();
        for (int i = map.getElementStartIndex(row); i < map.getElementEndIndex(row); i++) {
            entries.put(String.valueOf(cell(keysAndValues.getFirst(), i)), cell(keysAndValues.getLast(), i));
        }
        return entries;
    }

    private static Object timestamp(long count, ArrowType.Timestamp type) {
        ChronoUnit unit = switch (type.getUnit()) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
        return ColumnarTable.timestamp(count, unit, type.getTimezone() != null);
    }
}
