package io.winnow.internal.persist;

import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** A sink that keeps the values it is given, so that they can be compared, changed and written again. */
public final class Tape implements Sink {
    private final List<Object> values = new ArrayList<>();

    /** A copy of rows. */
    public static final class Table {
        public final int stride;
        public final int capacity;
        public final byte[] bytes;

        public Table(int stride, int capacity, byte[] bytes) {
            this.stride = stride;
            this.capacity = capacity;
            this.bytes = bytes;
        }

        Rows toRows(Arena arena) {
            Rows rows = Rows.allocate(arena, stride, capacity);
            MemorySegment.copy(bytes, 0, rows.memory(), ValueLayout.JAVA_BYTE, 0, bytes.length);
            return rows;
        }
    }

    /** Returns the values, in a list that may be changed. */
    public List<Object> values() {
        return values;
    }

    public void writeTo(Sink sink) {
        for (Object value : values) {
            switch (value) {
                case Integer number -> sink.putInt(number);
                case Long number -> sink.putLong(number);
                case String text -> sink.putString(text);
                case byte[] array -> sink.putBytes(array);
                case int[] array -> sink.putInts(array);
                case long[] array -> sink.putLongs(array);
                case float[] array -> sink.putFloats(array);
                case Table table -> {
                    try (Arena arena = Arena.ofConfined()) {
                        sink.putRows(table.toRows(arena), _ -> true);
                    }
                }
                default -> throw new AssertionError(value);
            }
        }
    }

    /** Reads values of the same types as these. */
    Tape readLike(Source source) {
        var read = new Tape();
        for (Object value : values) {
            switch (value) {
                case Integer _ -> read.putInt(source.getInt());
                case Long _ -> read.putLong(source.getLong());
                case String _ -> read.putString(source.getString());
                case byte[] _ -> read.putBytes(source.getBytes());
                case int[] _ -> read.putInts(source.getInts());
                case long[] _ -> read.putLongs(source.getLongs());
                case float[] _ -> read.putFloats(source.getFloats());
                case Table table -> read.putRows(source.getRows(table.stride, table.capacity), _ -> true);
                default -> throw new AssertionError(value);
            }
        }
        return read;
    }

    @Override
    public void putInt(int value) {
        values.add(value);
    }

    @Override
    public void putLong(long value) {
        values.add(value);
    }

    @Override
    public void putString(String value) {
        values.add(value);
    }

    @Override
    public void putBytes(byte[] array) {
        values.add(array.clone());
    }

    @Override
    public void putInts(int[] array) {
        values.add(array.clone());
    }

    @Override
    public void putLongs(long[] array) {
        values.add(array.clone());
    }

    @Override
    public void putFloats(float[] array) {
        values.add(array.clone());
    }

    @Override
    public void putRows(Rows rows, IntPredicate kept) {
        int stride = rows.stride();
        byte[] bytes = new byte[stride * rows.capacity()];
        for (int row = 0; row < rows.capacity(); row++) {
            if (kept.test(row)) {
                MemorySegment.copy(rows.memory(), ValueLayout.JAVA_BYTE, rows.offset(row), bytes, row * stride, stride);
            }
        }
        values.add(new Table(stride, rows.capacity(), bytes));
    }
}
