package io.winnow.valkey;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.winnow.valkey.index.Saved;
import io.winnow.valkey.index.ValkeySearchRdb;
import io.winnow.valkey.server.Client;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Native;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Shared;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The Java end of module.c. Nothing may be thrown out of an upcall, as that ends the server. */
@SuppressWarnings("restricted")
final class Entry {
    private static final int LOAD = 0;
    private static final int COMMAND = 1;
    private static final int KEY_CHANGED = 2;
    private static final int SERVER_EVENT = 3;
    private static final int WAKE = 4;
    private static final int LOAD_SAVED = 5;
    private static final int LOAD_FOREIGN = 6;
    private static final int INFO = 7;
    private static final int MESSAGE = 8;
    private static final int SEES_COMMAND = 9;
    private static final int ABANDONED = 10;

    private static final int NODE_ID_BYTES = 40;

    private static @Nullable SearchModule loaded;

    /** Whether a change to a key may have been missed, so that no index can be trusted. */
    private static boolean hasMissedChange;

    private Entry() {}

    /** Called once by the loader, with the address of the shared struct. */
    static void start(long shared) throws ReflectiveOperationException {
        FunctionDescriptor signature =
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG);
        MethodHandle call = MethodHandles.lookup().findStatic(Entry.class, "call", signature.toMethodType());
        Shared.attach(shared, Linker.nativeLinker().upcallStub(call, signature, Arena.global()));
    }

    /** Returns 0, or 1 for a failure. */
    static long call(long kind, long a, long b, long c, long d) {
        try {
            if (kind == LOAD) {
                Server.attach(a);
                loaded = new SearchModule(a, Native.strings(b, (int) c));
            } else {
                dispatch(Objects.requireNonNull(loaded), (int) kind, a, b, c, d);
            }
            return 0;
        } catch (Throwable failure) {
            hasMissedChange |= kind == KEY_CHANGED;
            try {
                System.getLogger("io.winnow").log(System.Logger.Level.WARNING, "the search module failed", failure);
            } catch (Throwable _) {
                // With the heap full there is no way to say so.
            }
            return 1;
        }
    }

    private static void dispatch(SearchModule module, int kind, long a, long b, long c, long d) {
        if (hasMissedChange && kind != SEES_COMMAND && kind != KEY_CHANGED) {
            module.catalog.restartAll();
            hasMissedChange = false;
        }
        switch (kind) {
            case COMMAND -> module.onCommand(a, b, (int) c);
            case KEY_CHANGED -> module.keyspace.onChange(a, b, d);
            case SEES_COMMAND -> module.keyspace.databases.onCommand(a);
            case ABANDONED -> Client.onAbandoned(b);
            case SERVER_EVENT -> module.onEvent(a, (int) c, (int) d, b);
            case WAKE -> MainThread.EXECUTOR.drain();
            case LOAD_SAVED -> module.onSavedRead(Saved.read(new RdbInput.OfServer(a), (int) c));
            case LOAD_FOREIGN -> module.onSavedRead(ValkeySearchRdb.read(new RdbInput.OfServer(a)));
            case INFO -> Server.addInfo(a, "stats", module.info());
            case MESSAGE -> {
                Objects.requireNonNull(module.cluster).receive(Native.text(a, NODE_ID_BYTES), Native.bytes(b, c));
                module.propagate(d);
            }
            default -> throw new IllegalArgumentException("unknown call " + kind);
        }
        module.keyspace.watchIfNeeded();
    }
}
