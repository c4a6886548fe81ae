package io.winnow.cli.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.cli.read.Entry;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Location;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A document as a JSON object. Unlike a user's table it leaves no type to be inferred. */
final class DocumentJson {
    /** The names that its members may have, in the order in which they are written. */
    static final List<String> MEMBERS =
            List.of("namespace", "id", "key", "attributes", "texts", "payload", "payloadBase64", "vector", "vectors");

    private DocumentJson() {}

    static Map<String, Object> toJson(Entry entry) {
        Map<String, Object> json = new LinkedHashMap<>();
        if (!entry.namespace().isEmpty()) {
            json.put("namespace", entry.namespace());
        }
        Optional.ofNullable(entry.id()).ifPresent(id -> json.put("id", id));
        Optional.ofNullable(entry.key()).ifPresent(key -> json.put("key", key));
        Map<String, Object> attributes = new LinkedHashMap<>(entry.attributes().asMap());
        attributes.replaceAll((_, value) -> ExactValues.encode(value));
        json.put("attributes", attributes);
        if (!entry.texts().isEmpty()) {
            json.put("texts", entry.texts());
        }
        if (entry.payload().length > 0) {
            String text = new String(entry.payload(), UTF_8);
            boolean isText = Arrays.equals(text.getBytes(UTF_8), entry.payload());
            json.put(isText ? "payload" : "payloadBase64", isText ? text : entry.payload());
        }
        Optional.ofNullable(entry.vector()).ifPresent(vector -> json.put("vector", vector));
        if (!entry.vectors().isEmpty()) {
            json.put("vectors", entry.vectors());
        }
        return json;
    }

    static Entry of(JsonObject json) {
        Location place = json.place();
        for (Object member : json.object().keySet()) {
            if (!MEMBERS.contains(member.toString())) {
                throw new InputException(
                        place, "a document of an export has no member " + InputException.quote(member));
            }
        }
        return place.blame(() -> new Entry(
                json.find("namespace", String.class).orElse(""),
                json.get("id", Long.class),
                json.find("key", String.class).orElse(null),
                json.object().get("vector") == null ? null : json.vector("vector"),
                json.inner("vectors").each(JsonObject::vector),
                json.inner("texts").each(JsonObject::text),
                Attributes.from(json.inner("attributes")
                        .<@Nullable Object>each(
                                (all, name) -> ExactValues.decode(all.object().get(name)))),
                json.find("payloadBase64", Object.class)
                        .map(bytes -> bytes instanceof byte[] raw
                                ? raw
                                : Base64.getDecoder().decode(bytes.toString()))
                        .orElseGet(() ->
                                json.find("payload", String.class).orElse("").getBytes(UTF_8)),
                place));
    }
}
