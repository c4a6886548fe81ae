package io.winnow.valkey.index;

import io.winnow.valkey.server.Key;
import io.winnow.valkey.syntax.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A key as the main thread read it.
 *
 * @param values the value of each field of the schema; or null if the key is gone
 * @param isStrict whether one invalid value keeps the whole key out of the index
 * @param isRepeat whether the same write is read twice, so that its invalid values must not be counted here
 */
record Update(String key, @Nullable List<@Nullable String> values, long expiresAt, boolean isStrict, boolean isRepeat) {
    static Update read(int db, String name, Schema schema, boolean isStrict) {
        Update update = Key.read(db, name, schema.isJson(), key -> {
            List<@Nullable String> values = new ArrayList<>(schema.fields().size());
            schema.fields().forEach(field -> values.add(key.get(field.identifier())));
            return new Update(name, values, key.expiresAt(), isStrict, false);
        });
        return update == null ? new Update(name, null, Key.NEVER, isStrict, false) : update;
    }

    Update asRepeat() {
        return new Update(key, values, expiresAt, isStrict, true);
    }

    /** Returns a checksum of the key's name and values. */
    long digest() {
        Digest digest = new Digest().add(key);
        Objects.requireNonNull(values).forEach(digest::add);
        return digest.value();
    }

    long bytes() {
        long bytes = 100L + key.length();
        for (String value : values == null ? List.<String>of() : values) {
            bytes += value == null ? 0 : 40 + value.length();
        }
        return bytes;
    }
}
