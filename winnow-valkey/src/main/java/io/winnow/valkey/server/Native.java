package io.winnow.valkey.server;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Strings to and from the server's memory, on the main thread. Each char of a string stands for one byte. */
@SuppressWarnings("restricted")
public final class Native {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final Scratch SCRATCH = new Scratch();
    private static final Map<String, Long> CONSTANTS = new HashMap<>();

    /** A word for a function to write a result to. */
    static final long OUT = Arena.global().allocate(JAVA_LONG).address();

    private Native() {}

    public static long word(long address) {
        return ALL.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    static void setWord(long address, long value) {
        ALL.set(JAVA_LONG, address, value);
    }

    public static int integer(long address) {
        return ALL.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    public static byte[] bytes(long address, long length) {
        return ALL.asSlice(address, length).toArray(JAVA_BYTE);
    }

    public static String text(long address, long length) {
        return new String(bytes(address, length), ISO_8859_1);
    }

    /** Copies a {@code ValkeyModuleString}. */
    public static String string(long string) {
        return text(Api.StringPtrLen.call(string, OUT), word(OUT));
    }

    /** Copies a {@code ValkeyModuleString}, and frees it. */
    static String take(long context, long string) {
        try {
            return string(string);
        } finally {
            Api.FreeString.call(context, string);
        }
    }

    /** Returns a new {@code ValkeyModuleString}, which the caller must free. */
    static long create(String text) {
        return Api.CreateString.call(0, lend(text), text.length());
    }

    static long lend(String text) {
        return SCRATCH.lend(text);
    }

    static long lend(byte[] bytes) {
        return SCRATCH.lend(bytes);
    }

    /** Copies the strings of a command. */
    public static List<String> strings(long argv, int argc) {
        List<String> words = new ArrayList<>(argc);
        for (int i = 0; i < argc; i++) {
            words.add(string(word(argv + (long) Long.BYTES * i)));
        }
        return words;
    }

    /** Copies a string that ends in a zero. The JDK's {@code getString} would read past that, maybe out of a mapping. */
    public static String cString(long address) {
        long length = 0;
        while (ALL.get(JAVA_BYTE, address + length) != 0) {
            length++;
        }
        return text(address, length);
    }

    /** Returns the address of a C string that lasts for good. */
    static long constant(String text) {
        return CONSTANTS.computeIfAbsent(
                text, _ -> Arena.global().allocateFrom(text).address());
    }
}
