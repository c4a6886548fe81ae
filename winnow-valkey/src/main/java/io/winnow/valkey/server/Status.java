package io.winnow.valkey.server;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A reply that is a simple string. */
public record Status(String text) {
    public static final Status OK = new Status("OK");

    /** Returns a map from a simple string to a value, given a name, its value, the next name, and so on. */
    public static Map<Status, Object> pairs(Object... namesAndValues) {
        Map<Status, Object> pairs = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            pairs.put(new Status((String) namesAndValues[i]), namesAndValues[i + 1]);
        }
        return pairs;
    }

    /** Returns a reply with each map in it turned into a flat array, as RESP2 has it. */
    public static Object flattened(Object reply) {
        if (reply instanceof Map<?, ?> pairs) {
            List<Object> flat = new ArrayList<>(2 * pairs.size());
            pairs.forEach((name, value) -> {
                flat.add(name);
                flat.add(value instanceof String ? value : flattened(value));
            });
            return flat;
        }
        return reply instanceof List<?> items
                ? items.stream().map(Status::flattened).toList()
                : reply;
    }
}
