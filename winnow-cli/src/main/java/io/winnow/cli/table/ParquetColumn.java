package io.winnow.cli.table;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hardwood.metadata.LogicalType;
import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.LayerKind;
import dev.hardwood.schema.ColumnSchema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One leaf of a Parquet schema, as a cell for each row of the current batch. */
final class ParquetColumn {
    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

    private final ColumnReader reader;
    private final ColumnSchema schema;
    private final LongFunction<Object> plainInteger;

    ParquetColumn(ColumnReader reader, LongFunction<Object> plainInteger) {
        this.plainInteger = plainInteger;
        this.reader = reader;
        this.schema = reader.getColumnSchema();
    }

    @Nullable
    Object cell(int row) {
        return cell(0, row);
    }

    /** A layer is one of the structs and lists that the leaf lies in, from the outside in. */
    private @Nullable Object cell(int layer, int item) {
        if (layer == reader.getLayerCount()) {
            return reader.getLeafValidity().isNull(item) ? null : value(item);
        }
        if (reader.getLayerValidity(layer).isNull(item)) {
            return null;
        }
        if (reader.getLayerKind(layer) == LayerKind.STRUCT) {
            return cell(layer + 1, item);
        }
        int from = reader.getLayerOffsets(layer)[item];
        int to = reader.getLayerOffsets(layer)[item + 1];
        if (schema.type() == PhysicalType.FLOAT
                && layer + 1 == reader.getLayerCount()
                && from < to
                && reader.getLeafValidity().nextNull(from, to) < 0) {
            return Arrays.copyOfRange(reader.getFloats(), from, to);
        }
        List<@Nullable Object> list = new ArrayList<>(to - from);
        for (int i = from; i < to; i++) {
            list.add(cell(layer + 1, i));
        }
        return list;
    }

    private Object value(int item) {
        return switch (schema.type()) {
            case BOOLEAN -> reader.getBooleans()[item];
            case FLOAT -> reader.getFloats()[item];
            case DOUBLE -> reader.getDoubles()[item];
            case INT32 -> integer(reader.getInts()[item]);
            case INT64 -> integer(reader.getLongs()[item]);
            case INT96 -> legacyTimestamp(bytes(item));
            case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> binary(bytes(item));
        };
    }

    private Object integer(long number) {
        return switch (schema.logicalType()) {
            case LogicalType.IntType type
            when !type.isSigned() -> ColumnarTable.unsigned(number & (-1L >>> (Long.SIZE - type.bitWidth())));
            case LogicalType.DecimalType type -> ColumnarTable.decimal(BigDecimal.valueOf(number, type.scale()));
            case LogicalType.DateType _ -> LocalDate.ofEpochDay(number);
            case LogicalType.TimeType type -> ColumnarTable.timeOfDay(number, unit(type.unit()));
            case LogicalType.TimestampType type ->
                ColumnarTable.timestamp(number, unit(type.unit()), type.isAdjustedToUTC());
            case null, default -> plainInteger.apply(number);
        };
    }

    private Object binary(byte[] bytes) {
        return switch (schema.logicalType()) {
            case LogicalType.StringType _, LogicalType.EnumType _, LogicalType.JsonType _ -> new String(bytes, UTF_8);
            case LogicalType.DecimalType type ->
                ColumnarTable.decimal(new BigDecimal(new BigInteger(bytes), type.scale()));
            case LogicalType.UuidType _ -> ColumnarTable.uuid(bytes);
            case LogicalType.Float16Type _ ->
                Float.float16ToFloat(ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getShort());
            case LogicalType.IntervalType _ -> new Table.Unreadable("intervals");
            case LogicalType.GeometryType _, LogicalType.GeographyType _ -> new Table.Unreadable("geometries");
            case null, default -> bytes;
        };
    }

    /** Spark and Impala write the nanosecond of the day, and then the Julian day. */
    private static Instant legacyTimestamp(byte[] bytes) {
        ByteBuffer parts = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        return Instant.EPOCH.plusNanos(parts.getLong()).plus(parts.getInt() - JULIAN_DAY_OF_EPOCH, ChronoUnit.DAYS);
    }

    private byte[] bytes(int item) {
        int[] offsets = reader.getBinaryOffsets();
        return Arrays.copyOfRange(reader.getBinaryValues(), offsets[item], offsets[item + 1]);
    }

    private static ChronoUnit unit(LogicalType.TimeUnit unit) {
        return ChronoUnit.valueOf(unit.name());
    }
}
