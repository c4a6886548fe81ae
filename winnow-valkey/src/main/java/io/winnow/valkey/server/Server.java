package io.winnow.valkey.server;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** The server as a whole. */
public final class Server {
    public static final int IN_SCRIPT = 1;
    public static final int PRIMARY = 1 << 2;
    public static final int CLUSTER = 1 << 5;
    public static final int AOF = 1 << 6;
    public static final int LOADING = 1 << 13 | 1 << 23;
    public static final int HAS_CHILD = 1 << 18;
    public static final int EVICTS = 1 << 9;
    public static final int OUT_OF_MEMORY = 1 << 10;

    /** The classes of event that a write to a hash or to a JSON document raises. */
    public static final int DOCUMENT_WRITES = 1 << 6 | 1 << 13;

    /** Every other class of event that changes a key. */
    public static final int OTHER_CHANGES = 0b111_1011_1100;

    private static final int HANDLES_IO_ERRORS = 1;
    private static final int CHANGES_NO_KEY_BY_OPENING_IT = 1 << 1;
    private static final int HANDLES_ASYNC_LOADING = 1 << 2;
    private static final int HANDLES_ATOMIC_SLOT_MIGRATION = 1 << 5;
    private static final int MESSAGE_TYPE = 87;
    private static final int REPLY_STRING = 0;
    private static final int REPLY_INTEGER = 2;
    private static final int REPLY_ARRAY = 3;

    /** A context of the module's own, with no client. */
    private static long context;

    private Server() {}

    /** Finds the API, and registers the callbacks that take no choices, while the module is being loaded. */
    public static void attach(long loading) {
        Api.findAll();
        context = Api.GetDetachedThreadSafeContext.call(loading);
        Api.SetModuleOptions.call(
                loading,
                HANDLES_IO_ERRORS
                        | CHANGES_NO_KEY_BY_OPENING_IT
                        | HANDLES_ASYNC_LOADING
                        | HANDLES_ATOMIC_SLOT_MIGRATION);
        Api.AddACLCategory.call(loading, Native.constant("search"));
        Api.RegisterInfoFunc.call(loading, Shared.Callback.INFO.address());
        Api.RegisterClusterMessageReceiver.call(loading, MESSAGE_TYPE, Shared.Callback.MESSAGE.address());
    }

    public static void subscribe(long loading, List<Integer> events) {
        for (int event : events) {
            require(
                    Api.SubscribeToServerEvent.call(loading, event, 1, Shared.Callback.SERVER_EVENT.address(), 0),
                    "event " + event);
        }
    }

    /** Starts the reports of these classes of event. There is no way to stop them. */
    public static void watchKeys(int classes) {
        require(
                Api.SubscribeToKeyspaceEvents.call(context, classes, Shared.Callback.KEY_CHANGED.address()),
                "key events");
    }

    public static void createCommand(long loading, String name, String flags, String categories) {
        long address = Native.constant(name);
        require(
                Api.CreateCommand.call(loading, address, Shared.Callback.COMMAND.address(), Native.constant(flags), 0),
                name);
        require(
                Api.SetCommandACLCategories.call(Api.GetCommand.call(loading, address), Native.constant(categories)),
                name);
    }

    static void require(long status, String what) {
        if ((int) status != 0) {
            throw new IllegalStateException("the server refused to register " + what);
        }
    }

    static long context() {
        return context;
    }

    public static boolean is(int flag) {
        return ((int) Api.GetContextFlags.call(context) & flag) != 0;
    }

    /** Returns the server's {@code dir}. Java's own idea of the working directory does not follow CONFIG SET. */
    public static Path directory() {
        return Path.of("/proc/self/cwd");
    }

    /** Returns whether this server may have the faults of 9.0 and 9.1 that the module works round. */
    static boolean isOlderThan92() {
        return (int) Api.GetServerVersion.call(0) < 0x09_02_00;
    }

    /** Returns the time by which the server judges expiry, in milliseconds since the epoch. */
    public static long now() {
        return Api.CachedMicroseconds.call(0) / 1000;
    }

    /** Any thread may log. */
    public static void warn(String message) {
        log("warning", message);
    }

    public static void notice(String message) {
        log("notice", message);
    }

    private static void log(String level, String message) {
        try (Arena arena = Arena.ofConfined()) {
            Api.Log.call(
                    context,
                    arena.allocateFrom(level).address(),
                    arena.allocateFrom("%s").address(),
                    arena.allocateFrom(message).address(),
                    0);
        }
    }

    /** Returns whether writes are paused, during which nothing may be propagated. */
    public static boolean isPaused() {
        return (int) Api.AvoidReplicaTraffic.call(0) != 0;
    }

    /** Adds a command to the append-only file, and on a primary to the replication stream. */
    public static void propagate(long callback, String command, List<String> arguments) {
        try (var strings = new Strings(arguments)) {
            Api.Replicate.call(
                    callback,
                    Native.constant(command),
                    Native.constant(is(PRIMARY) ? "v" : "Rv"),
                    strings.address(),
                    arguments.size());
        }
    }

    public static void propagateVerbatim(long command) {
        Api.ReplicateVerbatim.call(command);
    }

    public static boolean hasDb(int db) {
        return (int) Api.SelectDb.call(context, db) == 0;
    }

    public static void addInfo(long info, String section, Map<String, ?> fields) {
        Api.InfoAddSection.call(info, Native.constant(section));
        fields.forEach((name, value) ->
                Api.InfoAddFieldCString.call(info, Native.constant(name), Native.lend(value.toString())));
    }

    /** Runs a command, and returns its reply if that is a string, and otherwise an empty one. */
    public static String ask(String command, String... arguments) {
        return call(0, "v", command, List.of(arguments)) instanceof String text ? text : "";
    }

    /** Returns one of the server's settings, unless the command for that has been taken away. */
    public static Optional<String> config(String name) {
        return call(0, "v", "CONFIG", List.of("GET", name)) instanceof List<?> pair && pair.size() == 2
                ? Optional.of((String) pair.getLast())
                : Optional.empty();
    }

    /** Deletes a key as a client would: replicas, the append-only file and subscribers all hear of it. */
    public static void unlink(int db, String key) {
        CommandError.require(
                call(db, "!v", "UNLINK", List.of(key)) instanceof Long, "The key `" + key + "` could not be deleted");
    }

    /** Returns a reply as a string, a long or a list. An error and any other kind of reply are {@code false}. */
    static Object call(int db, String format, String command, List<String> arguments) {
        Api.SelectDb.call(context, db);
        long reply;
        try (var strings = new Strings(arguments)) {
            reply = Api.Call.call(
                    context, Native.constant(command), Native.constant(format), strings.address(), arguments.size());
        }
        if (reply == 0) {
            return false;
        }
        try {
            return valueOf(reply);
        } finally {
            Api.FreeCallReply.call(reply);
        }
    }

    private static Object valueOf(long reply) {
        return switch ((int) Api.CallReplyType.call(reply)) {
            case REPLY_STRING -> Native.text(Api.CallReplyStringPtr.call(reply, Native.OUT), Native.word(Native.OUT));
            case REPLY_INTEGER -> Api.CallReplyInteger.call(reply);
            case REPLY_ARRAY ->
                LongStream.range(0, Api.CallReplyLength.call(reply))
                        .mapToObj(i -> valueOf(Api.CallReplyArrayElement.call(reply, i)))
                        .toList();
            default -> false;
        };
    }

    public static int slotOf(String key) {
        return (int) Api.ClusterKeySlotC.call(Native.lend(key), key.length());
    }

    /** Sends a message on the cluster bus. Returns false if the node has no link. */
    public static boolean send(String node, byte[] message) {
        try (Arena arena = Arena.ofConfined()) {
            return (int) Api.SendClusterMessage.call(
                            context,
                            arena.allocateFrom(node).address(),
                            MESSAGE_TYPE,
                            Native.lend(message),
                            message.length)
                    == 0;
        }
    }
}
