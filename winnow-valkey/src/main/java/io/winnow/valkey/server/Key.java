package io.winnow.valkey.server;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An open key that holds a hash or a JSON document. Reading it has no effect on its use counts or the statistics. */
public record Key(long handle, boolean isJson) {
    public static final long NEVER = Long.MAX_VALUE;

    /** The path of a whole JSON document. */
    public static final String ROOT = "$";

    private static final int READ_WITHOUT_EFFECTS = 1 | 1 << 20;
    private static final int TYPE_HASH = 3;
    private static final int TYPE_MODULE = 6;
    private static final Pattern VOLATILE_FIELDS = Pattern.compile("keys_with_volatile_items=[1-9]");

    /** The function by which valkey-json lets other modules read a document, once it has been found. */
    private static long jsonGetValue;

    private static boolean isFieldExpiryKnown;
    private static boolean anyFieldExpires;

    /** Returns whether valkey-json is there. It may be loaded after this module. */
    public static boolean canReadJson() {
        if (jsonGetValue == 0) {
            jsonGetValue = Api.GetSharedAPI.call(Server.context(), Native.constant("JSON_GetValue"));
        }
        return jsonGetValue != 0;
    }

    /** Applies a function to a key. Returns null if the key is missing, has expired or is of another type. */
    public static <T> @Nullable T read(int db, String name, boolean isJson, Function<Key, T> reader) {
        Api.SelectDb.call(Server.context(), db);
        long string = Native.create(name);
        var key = new Key(Api.OpenKey.call(Server.context(), string, READ_WITHOUT_EFFECTS), isJson);
        try {
            return key.hasRightType() ? reader.apply(key) : null;
        } finally {
            Api.CloseKey.call(key.handle);
            Api.FreeString.call(0, string);
        }
    }

    /** Only valkey-json can tell its keys from another module's. A path that selects nothing is the cheapest question. */
    private boolean hasRightType() {
        int type = handle == 0 ? 0 : (int) Api.KeyType.call(handle);
        return isJson ? type == TYPE_MODULE && canReadJson() && get("$.__none__") != null : type == TYPE_HASH;
    }

    /** Returns a hash's field, or the JSON text that a path selects: for a path from {@code $}, an array of matches. */
    public @Nullable String get(String field) {
        if (isJson) {
            boolean isFound = (int) Api.invoke(jsonGetValue, handle, Native.lend(field), Native.OUT, 0, 0, 0) == 0;
            return isFound ? Native.take(0, Native.word(Native.OUT)) : null;
        }
        long name = Native.create(field);
        Api.HashGet.call(handle, 0, name, Native.OUT, 0);
        long value = Native.word(Native.OUT);
        Api.FreeString.call(0, name);
        return value == 0 ? null : Native.take(Server.context(), value);
    }

    /** Visits the fields of a hash. */
    public void forEach(BiConsumer<String, String> action) {
        try (var cursor = new ScanCursor()) {
            while (cursor.step(
                    Api.ScanKey, handle, (field, value) -> action.accept(Native.string(field), Native.string(value)))) {
                // Each step visits some fields.
            }
        }
    }

    /** Returns the last millisecond of the key's life. */
    public long expiresAt() {
        long time = Api.GetAbsExpire.call(handle);
        return time < 0 ? NEVER : time;
    }

    /** Notes that a field with a time to live may have come: by a command, with a restored key, or by a load. */
    public static void suspectFieldExpiry() {
        isFieldExpiryKnown = anyFieldExpires;
    }

    /** Returns whether any hash has had a field with a time to live. Most servers have none. */
    public static boolean mayFieldsExpire() {
        if (!isFieldExpiryKnown) {
            anyFieldExpires =
                    VOLATILE_FIELDS.matcher(Server.ask("INFO", "keyspace")).find();
            isFieldExpiryKnown = true;
        }
        return anyFieldExpires;
    }

    /** Returns when the first of these fields of a hash expires. Only a command can tell, which is slow. */
    public static long firstFieldExpiry(int db, String name, List<String> fields) {
        List<String> arguments = new ArrayList<>(List.of(name, "FIELDS", String.valueOf(fields.size())));
        arguments.addAll(fields);
        return Server.call(db, "v", "HPEXPIRETIME", arguments) instanceof List<?> times
                ? times.stream()
                        .mapToLong(time -> (Long) time)
                        .filter(time -> time >= 0)
                        .min()
                        .orElse(NEVER)
                : NEVER;
    }
}
