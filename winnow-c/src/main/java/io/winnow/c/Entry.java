package io.winnow.c;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Handler;
import java.util.logging.LogRecord;

/** The Java end of bridge.c. Nothing may be thrown out of an upcall, as that ends the host's process. */
@SuppressWarnings("restricted")
final class Entry {
    // The fields of a struct call.
    private static final int FUNCTION = 0;
    private static final int ARGUMENTS = 8;
    private static final int CODE = 16;
    private static final int MESSAGE = 20;
    private static final int MESSAGE_BYTES = 1024;

    private static final Map<Long, String> NAMES = new ConcurrentHashMap<>();

    /** Held, since a logger that nothing refers to forgets its settings. */
    private static final java.util.logging.Logger CORE_LOG = java.util.logging.Logger.getLogger("io.winnow");

    private Entry() {}

    /** Called once by the loader, with the address of the bridge's table. */
    static void start(long table) throws ReflectiveOperationException {
        CORE_LOG.setUseParentHandlers(false);
        CORE_LOG.addHandler(new Handler() {
            @Override
            public void publish(LogRecord record) {
                Log.warn(record.getMessage() + (record.getThrown() == null ? "" : ": " + record.getThrown()));
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
        Helper.findAt(table + Long.BYTES);
        MethodHandle call =
                MethodHandles.lookup().findStatic(Entry.class, "call", MethodType.methodType(long.class, long.class));
        Memory.putWord(
                table,
                Linker.nativeLinker()
                        .upcallStub(call, FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), Arena.global())
                        .address());
    }

    /** Runs a {@code struct call}. Returns a handle or 1, or 0 with the error filled in. */
    static long call(long call) {
        try {
            try {
                String function = NAMES.computeIfAbsent(Memory.word(call + FUNCTION), Memory::text);
                return Functions.run(function, new Arguments(Memory.word(call + ARGUMENTS)));
            } catch (Throwable thrown) {
                Memory.putInt(call + CODE, Failure.codeOf(thrown));
                Memory.putText(
                        call + MESSAGE,
                        MESSAGE_BYTES,
                        Objects.requireNonNullElse(thrown.getMessage(), thrown.toString()));
                return 0;
            }
        } catch (Throwable _) {
            return 0;
        }
    }
}
