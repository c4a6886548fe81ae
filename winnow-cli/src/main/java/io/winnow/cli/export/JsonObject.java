package io.winnow.cli.export;

import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Location;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A JSON object of an export. A member that is absent or of another type is an error that names its place. */
record JsonObject(Map<?, ?> object, Location place) {
    <T> T get(String name, Class<T> type) {
        return find(name, type)
                .orElseThrow(() -> new InputException(place, "this export lacks " + InputException.quote(name)));
    }

    <T> Optional<T> find(String name, Class<T> type) {
        Object value = object.get(name);
        if (value != null && !type.isInstance(value)) {
            throw new InputException(place, InputException.quote(name) + " is not of the type that export writes");
        }
        return Optional.ofNullable(type.cast(value));
    }

    int count(String name) {
        return Math.clamp(get(name, Long.class), -1, Integer.MAX_VALUE);
    }

    <T extends Enum<T>> T constant(String name, Class<T> type) {
        return place.blame(() -> Enum.valueOf(type, get(name, String.class).toUpperCase(Locale.ROOT)));
    }

    /** Returns a member that is an object, or an empty one. */
    JsonObject inner(String name) {
        Map<?, ?> inner = find(name, Map.class).orElse(Map.of());
        return new JsonObject(inner, place);
    }

    /** Returns what a function makes of each member, given this object and the member's name. */
    <T extends @Nullable Object> Map<String, T> each(BiFunction<JsonObject, String, T> reader) {
        Map<String, T> members = new LinkedHashMap<>();
        object.keySet().forEach(name -> members.put(name.toString(), reader.apply(this, name.toString())));
        return members;
    }

    String text(String name) {
        return get(name, String.class);
    }

    float[] vector(String name) {
        return get(name, float[].class);
    }
}
