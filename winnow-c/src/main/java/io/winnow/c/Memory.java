package io.winnow.c;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;

/** The host's memory, by address. */
@SuppressWarnings("restricted")
public final class Memory {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private static final VarHandle BYTE = JAVA_BYTE.varHandle();

    private Memory() {}

    /** Returns one of the caller's buffers. */
    public static MemorySegment buffer(long address, long bytes) {
        if (address == 0 && bytes > 0) {
            throw new IllegalArgumentException("a pointer is NULL, and its count is not 0");
        }
        return ALL.asSlice(address, bytes);
    }

    /** Reads a bool that another thread or a signal handler may set. */
    public static boolean isSet(MemorySegment flag) {
        return (byte) BYTE.getVolatile(flag, 0L) != 0;
    }

    public static long word(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void putWord(long address, long value) {
        ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    public static int integer(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    static void putInt(long address, int value) {
        ALL.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    static void putFloat(long address, float value) {
        putInt(address, Float.floatToRawIntBits(value));
    }

    static boolean bool(long address) {
        return ALL.get(JAVA_BYTE, address) != 0;
    }

    static void putBool(long address, boolean value) {
        ALL.set(JAVA_BOOLEAN, address, value);
    }

    /** Reads one row of a matrix. */
    static float[] row(long matrix, long row, int dimension) {
        float[] vector = new float[dimension];
        MemorySegment.copy(
                ALL, ValueLayout.JAVA_FLOAT_UNALIGNED, matrix + row * dimension * Float.BYTES, vector, 0, dimension);
        return vector;
    }

    /** Returns the rows of a matrix, each read when it is asked for. */
    static List<float[]> rows(long matrix, int count, int dimension) {
        return new AbstractList<>() {
            @Override
            public float[] get(int index) {
                return row(matrix, Objects.checkIndex(index, count), dimension);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }

    static void putRow(long matrix, long row, float[] vector) {
        MemorySegment.copy(
                vector,
                0,
                ALL,
                ValueLayout.JAVA_FLOAT_UNALIGNED,
                matrix + row * vector.length * Float.BYTES,
                vector.length);
    }

    public static long[] words(long address, int count) {
        return buffer(address, (long) count * Long.BYTES).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
    }

    /**
     * Returns the bytes before the next zero. The JDK's {@code getString} reads up to seven bytes past it, which ends the
     * process if the string lies at the end of a mapping.
     */
    static byte[] bytesBeforeZero(long address) {
        long length = 0;
        while (ALL.get(JAVA_BYTE, address + length) != 0) {
            length++;
        }
        return bytes(address, length);
    }

    public static byte[] bytes(long address, long length) {
        return buffer(address, length).toArray(JAVA_BYTE);
    }

    /** Reads UTF-8 that ends with a zero byte. */
    public static String text(long address) {
        return decode(bytesBeforeZero(address));
    }

    public static String text(long address, long length) {
        return decode(bytes(address, length));
    }

    /** Broken bytes are refused, since replacing them would make different keys equal. */
    private static String decode(byte[] utf8) {
        String text = new String(utf8, UTF_8);
        try {
            return text.indexOf('\uFFFD') < 0
                    ? text
                    : UTF_8.newDecoder().decode(ByteBuffer.wrap(utf8)).toString();
        } catch (CharacterCodingException broken) {
            throw new IllegalArgumentException("a string is not UTF-8", broken);
        }
    }

    /** Writes as much of a text as fits in a buffer. */
    static void putText(long address, int bytes, String text) {
        ByteBuffer buffer = ALL.asSlice(address, bytes - 1).asByteBuffer();
        UTF_8.newEncoder().onMalformedInput(CodingErrorAction.REPLACE).encode(CharBuffer.wrap(text), buffer, true);
        ALL.set(JAVA_BYTE, address + buffer.position(), (byte) 0);
    }
}
