package io.winnow.internal.attributes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.AttributeType;
import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.internal.memory.Integrity;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The bytes of one vector's attributes in a batch, and so in the log. */
public final class AttributeCodec {
    // The byte before a value. These are part of the file format.
    private static final byte TEXT = 0;
    private static final byte TEXTS = 1;
    private static final byte INTEGER = 2;
    private static final byte DOUBLE = 3;
    private static final byte BOOLEAN = 4;
    private static final byte INSTANT = 5;
    private static final byte TIME_WITH_FORM = 6;
    private static final byte POINT = 7;
    private static final byte LIST = 8;

    private AttributeCodec() {}

    /** Returns a size that the encoded attributes cannot exceed. */
    public static int maxBytes(Attributes attributes) {
        int bytes = Integer.BYTES;
        for (Map.Entry<String, Object> attribute : attributes.asMap().entrySet()) {
            bytes += maxBytes(attribute.getKey()) + 1 + Integer.BYTES;
            for (Object element : Values.elements(attribute.getValue())) {
                bytes += switch (AttributeType.of(element)) {
                    case TEXT -> maxBytes((String) element);
                    case TIMESTAMP -> 1 + Long.BYTES + maxBytes(Times.formOf(element));
                    case INTEGER, DOUBLE, BOOLEAN, POINT -> 1 + Long.BYTES;
                };
            }
        }
        return bytes;
    }

    public static int maxBytes(String text) {
        return Integer.BYTES + 3 * text.length();
    }

    public static void encode(Attributes attributes, ByteBuffer out) {
        out.putInt(attributes.asMap().size());
        attributes.asMap().forEach((name, value) -> {
            putText(name, out);
            if (!(value instanceof List<?> list)) {
                putSingle(value, out);
            } else if (list.getFirst() instanceof String) {
                out.put(TEXTS).putInt(list.size());
                list.forEach(tag -> putText((String) tag, out));
            } else {
                out.put(LIST).putInt(list.size());
                list.forEach(element -> putSingle(element, out));
            }
        });
    }

    private static void putSingle(Object value, ByteBuffer out) {
        switch (AttributeType.of(value)) {
            case TEXT -> putText((String) value, out.put(TEXT));
            case INTEGER -> out.put(INTEGER).putLong(SortKeys.of(value));
            case DOUBLE -> out.put(DOUBLE).putLong(SortKeys.of(value));
            case BOOLEAN -> out.put(BOOLEAN).putLong(SortKeys.of(value));
            case POINT -> out.put(POINT).putLong(SortKeys.of(value));
            case TIMESTAMP -> {
                String form = Times.formOf(value);
                out.put(form.isEmpty() ? INSTANT : TIME_WITH_FORM).putLong(SortKeys.of(value));
                if (!form.isEmpty()) {
                    putText(form, out);
                }
            }
        }
    }

    public static Attributes decode(ByteBuffer in) {
        Map<String, Object> values = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            String name = getText(in);
            byte code = in.get();
            values.put(
                    name,
                    code == TEXTS || code == LIST
                            ? IntStream.range(0, getLength(in))
                                    .mapToObj(_ -> getSingle(code == TEXTS ? TEXT : in.get(), in))
                                    .toList()
                            : getSingle(code, in));
        }
        return Attributes.from(values);
    }

    private static Object getSingle(byte code, ByteBuffer in) {
        return switch (code) {
            case TEXT -> getText(in);
            case INTEGER -> SortKeys.valueOf(AttributeType.INTEGER, in.getLong());
            case DOUBLE -> SortKeys.valueOf(AttributeType.DOUBLE, in.getLong());
            case BOOLEAN -> SortKeys.valueOf(AttributeType.BOOLEAN, in.getLong());
            case POINT -> SortKeys.valueOf(AttributeType.POINT, in.getLong());
            case INSTANT -> Times.ofKey(in.getLong());
            case TIME_WITH_FORM -> Times.restore(Times.ofKey(in.getLong()), getText(in));
            default -> throw new CorruptIndexException("the index is damaged: a logged value has no known type");
        };
    }

    public static void putText(String text, ByteBuffer out) {
        putBytes(text.getBytes(UTF_8), out);
    }

    public static void putBytes(byte[] bytes, ByteBuffer out) {
        out.putInt(bytes.length).put(bytes);
    }

    private static int getLength(ByteBuffer in) {
        int length = in.getInt();
        Integrity.require(length >= 0 && length <= in.remaining(), "a logged value runs past its end");
        return length;
    }

    public static byte[] getBytes(ByteBuffer in) {
        byte[] bytes = new byte[getLength(in)];
        in.get(bytes);
        return bytes;
    }

    public static String getText(ByteBuffer in) {
        return new String(getBytes(in), UTF_8);
    }
}
