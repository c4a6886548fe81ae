package io.winnow.valkey.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Values as bytes, for the cluster bus and for saved definitions. A value is a tag byte and then, big-endian: for 0 a
 * long, for 1 a double, for 2 a length and that many bytes, for 3 a count and that many values.
 */
public final class Wire {
    private static final int DEEPEST = 8;

    private Wire() {}

    public static byte[] encode(List<?> value) {
        var bytes = new ByteArrayOutputStream();
        try {
            write(value, new DataOutputStream(bytes));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return bytes.toByteArray();
    }

    private static void write(Object value, DataOutputStream out) throws IOException {
        switch (value) {
            case Double number -> {
                out.write(1);
                out.writeDouble(number);
            }
            case Number number -> {
                out.write(0);
                out.writeLong(number.longValue());
            }
            case String text -> {
                out.write(2);
                out.writeInt(text.length());
                out.write(text.getBytes(ISO_8859_1));
            }
            default -> {
                out.write(3);
                out.writeInt(((List<?>) value).size());
                for (Object item : (List<?>) value) {
                    write(item, out);
                }
            }
        }
    }

    /** Throws a {@link CommandError} for anything malformed, as do the methods of what it returns. */
    public static Tuple decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Tuple tuple;
        try {
            tuple = new Tuple(List.of(read(in, 0))).tuple(0);
        } catch (BufferUnderflowException _) {
            throw new CommandError("a value is cut short");
        }
        CommandError.require(!in.hasRemaining(), "bytes follow a value");
        return tuple;
    }

    private static Object read(ByteBuffer in, int depth) {
        int tag = in.get();
        if (tag == 0) {
            return in.getLong();
        }
        if (tag == 1) {
            return in.getDouble();
        }
        int length = in.getInt();
        CommandError.require(
                (tag == 2 || tag == 3) && length >= 0 && length <= in.remaining() && depth < DEEPEST,
                "a value is malformed");
        if (tag == 2) {
            in.position(in.position() + length);
            return new String(in.array(), in.position() - length, length, ISO_8859_1);
        }
        List<Object> items = new ArrayList<>();
        while (items.size() < length) {
            items.add(read(in, depth + 1));
        }
        return items;
    }

    /** A list whose items are taken by position and type. */
    public record Tuple(List<?> items) {
        public long number(int index) {
            return get(index, Number.class).longValue();
        }

        public int integer(int index) {
            long number = number(index);
            CommandError.require(number == (int) number, "a value is malformed");
            return (int) number;
        }

        public double real(int index) {
            return get(index, Double.class);
        }

        public String text(int index) {
            return get(index, String.class);
        }

        public Tuple tuple(int index) {
            return new Tuple(get(index, List.class));
        }

        public <T> List<T> as(Class<T> type) {
            return IntStream.range(0, items.size())
                    .mapToObj(index -> get(index, type))
                    .toList();
        }

        private <T> T get(int index, Class<T> type) {
            CommandError.require(index < items.size() && type.isInstance(items.get(index)), "a value is malformed");
            return type.cast(items.get(index));
        }

        public List<Tuple> tuples() {
            return IntStream.range(0, items.size()).mapToObj(this::tuple).toList();
        }
    }
}
