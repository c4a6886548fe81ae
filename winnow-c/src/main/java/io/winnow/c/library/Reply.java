package io.winnow.c.library;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.GeoPoint;
import io.winnow.c.Callbacks;
import io.winnow.c.Memory;
import java.lang.foreign.MemorySegment;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an answer as a tree of {@code winnow_value_t} in one block of C's memory. All the values come first, from the
 * root on, and then the strings and arrays that they point to.
 */
final class Reply {
    // The words of a value. Until the block is there, a pointer is an offset into the values or into the contents.
    private static final int NAME = 0;
    private static final int TYPE = Value.TYPE_OFFSET / Long.BYTES;
    private static final int COUNT = Value.COUNT_OFFSET / Long.BYTES;
    private static final int WORD = Value.WORD_OFFSET / Long.BYTES;
    private static final int WORDS = Value.BYTES / Long.BYTES;
    private static final long NO_NAME = -1;

    private long[] words = new long[64 * WORDS];
    private int wordsUsed;

    /** Arrays of bytes, floats and doubles. */
    private final List<Object> contents = new ArrayList<>();

    private long contentBytes;
    private final Map<String, Long> names = new HashMap<>();

    private Reply() {}

    /** Returns the block's address. It comes from the host's own {@code malloc}, so that C can free it without Java. */
    static long write(@Nullable Object answer, long malloc) {
        var reply = new Reply();
        reply.place(reply.reserve(1), NO_NAME, answer);
        long size = reply.valueBytes() + reply.contentBytes;
        long address = Callbacks.word(malloc, size, 0, 0, 0, 0);
        if (address == 0) {
            throw new OutOfMemoryError("no memory for an answer of " + size + " bytes");
        }
        reply.copyTo(Memory.buffer(address, size));
        return address;
    }

    private long valueBytes() {
        return (long) wordsUsed * Long.BYTES;
    }

    /** Makes room for values, and returns the first one's position in the words. */
    private int reserve(int values) {
        int first = wordsUsed;
        long needed = first + (long) values * WORDS;
        if (needed > Value.MAX_COUNT) {
            throw new OutOfMemoryError("an answer may have " + Value.MAX_COUNT / WORDS + " values");
        }
        wordsUsed = (int) needed;
        if (wordsUsed > words.length) {
            words = Arrays.copyOf(words, Math.clamp(2L * words.length, wordsUsed, Value.MAX_COUNT));
        }
        return first;
    }

    /** Adds an array to the contents, and returns its offset there. */
    private long append(Object array, long bytes) {
        long offset = contentBytes;
        contents.add(array);
        contentBytes += padded(bytes);
        return offset;
    }

    /** Leaves room for a zero after the bytes, and aligns what follows. */
    private static long padded(long bytes) {
        return (bytes + Long.BYTES) & -Long.BYTES;
    }

    /** The cases are tried in turn, so the usual ones come first. */
    private void place(int at, long name, @Nullable Object value) {
        words[at + NAME] = name;
        switch (value) {
            case null -> set(at, Type.NULL, 0, 0);
            case String text -> setBytes(at, Type.STRING, text.getBytes(UTF_8));
            case Long whole -> set(at, Type.INTEGER, 0, whole);
            case Integer whole -> set(at, Type.INTEGER, 0, whole);
            case Number real -> set(at, Type.REAL, 0, Double.doubleToRawLongBits(real.doubleValue()));
            case byte[] payload -> setBytes(at, Type.BYTES, payload);
            case Map<?, ?> fields -> {
                int next = setChildren(at, Type.RECORD, fields.size());
                for (Map.Entry<?, ?> field : fields.entrySet()) {
                    place(next, offsetOfName((String) field.getKey()), field.getValue());
                    next += WORDS;
                }
            }
            case Collection<?> items -> {
                int next = setChildren(at, Type.LIST, items.size());
                for (Object item : items) {
                    place(next, NO_NAME, item);
                    next += WORDS;
                }
            }
            case float[] vector ->
                set(at, Type.FLOATS, vector.length, append(vector, (long) vector.length * Float.BYTES));
            case Boolean truth -> set(at, Type.BOOLEAN, 0, truth ? 1 : 0);
            case LocalDate date -> set(at, Type.DATE, 0, date.toEpochDay());
            case LocalDateTime time -> set(at, Type.LOCAL_TIMESTAMP, 0, micros(time.toInstant(ZoneOffset.UTC)));
            case Temporal time -> set(at, Type.TIMESTAMP, 0, micros(Instant.from(time)));
            case GeoPoint(double latitude, double longitude) ->
                set(at, Type.POINT, 2, append(new double[] {latitude, longitude}, 2 * Double.BYTES));
            case Enum<?> constant -> place(at, name, constant.name().toLowerCase(Locale.ROOT));
            case Record record -> place(at, name, Answers.components(record));
            default -> place(at, name, value.toString());
        }
    }

    private static long micros(Instant time) {
        return time.getEpochSecond() * 1_000_000 + time.getNano() / 1000;
    }

    /** Each name is written once, however many records have it. */
    private long offsetOfName(String name) {
        Long offset = names.get(name);
        if (offset == null) {
            byte[] utf8 = name.getBytes(UTF_8);
            offset = append(utf8, utf8.length);
            names.put(name, offset);
        }
        return offset;
    }

    private void set(int at, Type type, int count, long word) {
        words[at + TYPE] = type.code;
        words[at + COUNT] = count;
        words[at + WORD] = word;
    }

    private void setBytes(int at, Type type, byte[] bytes) {
        set(at, type, bytes.length, append(bytes, bytes.length));
    }

    private int setChildren(int at, Type type, int count) {
        int first = reserve(count);
        set(at, type, count, (long) first * Long.BYTES);
        return first;
    }

    private void copyTo(MemorySegment block) {
        long contentsAddress = block.address() + valueBytes();
        for (int at = 0; at < wordsUsed; at += WORDS) {
            words[at + NAME] = words[at + NAME] == NO_NAME ? 0 : contentsAddress + words[at + NAME];
            words[at + WORD] += switch (Type.of((int) words[at + TYPE])) {
                case RECORD, LIST -> block.address();
                case STRING, BYTES, POINT, FLOATS -> contentsAddress;
                default -> 0;
            };
        }
        MemorySegment.copy(words, 0, block, JAVA_LONG, 0, wordsUsed);
        long offset = valueBytes();
        for (Object array : contents) {
            long bytes = copy(array, block, offset);
            block.set(JAVA_BYTE, offset + bytes, (byte) 0);
            offset += padded(bytes);
        }
    }

    /** Returns how many bytes it copied. */
    private static long copy(Object array, MemorySegment block, long offset) {
        if (array instanceof byte[] bytes) {
            MemorySegment.copy(bytes, 0, block, JAVA_BYTE, offset, bytes.length);
            return bytes.length;
        }
        MemorySegment numbers = array instanceof float[] floats
                ? MemorySegment.ofArray(floats)
                : MemorySegment.ofArray((double[]) array);
        MemorySegment.copy(numbers, 0, block, offset, numbers.byteSize());
        return numbers.byteSize();
    }
}
