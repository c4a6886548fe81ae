package io.winnow.c.library;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import io.winnow.GeoPoint;
import io.winnow.c.Memory;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@code winnow_value_t} of the caller's, which is valid only during the call.
 *
 * @param name what messages call it
 * @param count its bytes or items
 * @param word the union: a number's bits, or an address
 */
record Value(String name, Type type, int count, long word) {
    static final int BYTES = 32;
    static final int TYPE_OFFSET = 8;
    static final int COUNT_OFFSET = 16;
    static final int WORD_OFFSET = 24;

    /** Deeper than any call needs. It stops a list that holds itself. */
    private static final int MAX_DEPTH = 8;

    static final int MAX_COUNT = Integer.MAX_VALUE - 8;

    static Value at(long address, String name) {
        Type type = Type.of(Memory.integer(address + TYPE_OFFSET));
        long count = Memory.word(address + COUNT_OFFSET);
        long word = Memory.word(address + WORD_OFFSET);
        if (count < 0 || count > MAX_COUNT) {
            throw new IllegalArgumentException(
                    "'" + name + "' may have a count of " + MAX_COUNT + ", not " + Long.toUnsignedString(count));
        }
        if (word == 0 && count > 0 && (type.isSequence() || type == Type.RECORD)) {
            throw new IllegalArgumentException("'" + name + "' has a count and a NULL pointer");
        }
        return new Value(name, type, (int) count, word);
    }

    /** Returns the fields of a record, by name. */
    Map<String, Value> fields() {
        require(type == Type.RECORD, "a record");
        Map<String, Value> fields = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            long field = word + (long) i * BYTES;
            if (Memory.word(field) == 0) {
                throw new IllegalArgumentException("a field of '" + name + "' has no name");
            }
            String fieldName = Memory.text(Memory.word(field));
            if (fields.put(fieldName, at(field, fieldName)) != null) {
                throw new IllegalArgumentException("'" + fieldName + "' is given twice");
            }
        }
        return fields;
    }

    /** Returns the value as the library's type for it. A list or an array is a List, and a record is a Map. */
    @Nullable
    Object read() {
        return read(0);
    }

    private @Nullable Object read(int depth) {
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("'" + name + "' may nest " + MAX_DEPTH + " levels deep");
        }
        return switch (type) {
            case NULL -> null;
            case BOOLEAN -> (byte) word != 0;
            case INTEGER -> word;
            case REAL -> Double.longBitsToDouble(word);
            case TIMESTAMP, LOCAL_TIMESTAMP -> time(word);
            case DATE -> LocalDate.ofEpochDay(Options.toInt(name, word));
            case STRING -> Memory.text(word, count);
            case BYTES -> Memory.bytes(word, count);
            case POINT -> {
                MemorySegment degrees = Memory.buffer(word, 2 * Double.BYTES);
                yield new GeoPoint(degrees.getAtIndex(JAVA_DOUBLE, 0), degrees.getAtIndex(JAVA_DOUBLE, 1));
            }
            case FLAG -> {
                MemorySegment flag = Memory.buffer(word, 1);
                yield (BooleanSupplier) () -> Memory.isSet(flag);
            }
            case RECORD -> {
                Map<String, @Nullable Object> record = new LinkedHashMap<>();
                fields().forEach((field, value) -> record.put(field, value.read(depth + 1)));
                yield record;
            }
            case LIST, BOOLEANS, INTEGERS, REALS, TIMESTAMPS, LOCAL_TIMESTAMPS, STRINGS, FLOATS -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (int i = 0; i < count; i++) {
                    items.add(readItem(i, depth + 1));
                }
                yield items;
            }
        };
    }

    /** Reads a list or an array. */
    List<?> items() {
        return read(List.class, "a list");
    }

    /** Returns an item of a list. */
    Value item(int position) {
        require(type == Type.LIST, "a list");
        return at(word + (long) position * BYTES, name);
    }

    /** Reads an item of a list or an array. */
    @Nullable
    Object readItem(int position) {
        return readItem(position, 1);
    }

    private @Nullable Object readItem(long position, int depth) {
        return switch (type) {
            case BOOLEANS -> Memory.buffer(word, count).get(JAVA_BYTE, position) != 0;
            case INTEGERS -> wordAt(position);
            case REALS -> Double.longBitsToDouble(wordAt(position));
            case FLOATS -> Float.intBitsToFloat(Memory.integer(word + position * Float.BYTES));
            case TIMESTAMPS, LOCAL_TIMESTAMPS -> wordAt(position) == Long.MIN_VALUE ? null : time(wordAt(position));
            case STRINGS -> wordAt(position) == 0 ? null : Memory.text(wordAt(position));
            default -> item((int) position).read(depth);
        };
    }

    private Object time(long microseconds) {
        Instant instant = Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
        return type == Type.TIMESTAMP || type == Type.TIMESTAMPS
                ? instant
                : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }

    private long wordAt(long position) {
        return Memory.word(word + position * Long.BYTES);
    }

    /** Reads a value that must be of one Java type, which messages call {@code wanted}. */
    <T> T read(Class<T> javaType, String wanted) {
        Object value = read();
        require(javaType.isInstance(value), wanted);
        return javaType.cast(Objects.requireNonNull(value));
    }

    /** Reads a list or an array whose items must all be of one Java type. */
    <T> List<T> readAll(Class<T> javaType, String wanted) {
        require(type.isSequence(), "a list of " + wanted);
        List<T> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Object item = readItem(i);
            if (!javaType.isInstance(item)) {
                throw new IllegalArgumentException("'" + name + "' must hold " + wanted + ", not " + item);
            }
            items.add(javaType.cast(item));
        }
        return items;
    }

    long[] integers() {
        return type == Type.INTEGERS
                ? Memory.words(word, count)
                : readAll(Long.class, "integers").stream()
                        .mapToLong(Long::longValue)
                        .toArray();
    }

    /** Reads one row of a matrix of floats. */
    float[] row(int row, int rows) {
        require(type == Type.FLOATS, "floats");
        if (count % rows != 0) {
            throw new IllegalArgumentException("the " + count + " floats of '" + name + "' are not " + rows + " rows");
        }
        long bytes = (long) (count / rows) * Float.BYTES;
        return Memory.buffer(word + row * bytes, bytes).toArray(JAVA_FLOAT_UNALIGNED);
    }

    float[] vector() {
        return row(0, 1);
    }

    void require(boolean holds, String wanted) {
        if (!holds) {
            throw new IllegalArgumentException("'" + name + "' must be " + wanted + ", not " + type);
        }
    }
}
