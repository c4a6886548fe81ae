package io.winnow.valkey.index;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Limits;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Json;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.VectorField;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key's values in the library's terms. */
final class ParsedKey {
    private final String key;
    private final Schema schema;
    private final Map<String, @Nullable Object> values = new HashMap<>();

    /** The attributes that no field of the schema names. */
    private final Map<String, @Nullable Object> extras = new HashMap<>();

    private final Map<String, float[]> vectors = new HashMap<>();
    private final Map<String, String> texts = new HashMap<>();
    private final List<String> absent = new ArrayList<>();
    private final List<String> directionless = new ArrayList<>();

    private final Digest content = new Digest();
    private final long digest;
    private final Attributes attributes;
    private int failures;
    private boolean isInvalid;

    ParsedKey(Update update, List<@Nullable String> read, Schema schema) {
        this.key = update.key();
        this.digest = update.digest();
        this.schema = schema;
        for (int i = 0; i < read.size(); i++) {
            Field field = schema.fields().get(i);
            String raw = read.get(i);
            add(field, raw != null && schema.isJson() && Json.isMissing(raw) ? null : raw);
            if (raw != null && Verbatim.isKept(schema, field)) {
                extras.put(Verbatim.nameOf(field), Verbatim.of(schema, field, raw, values.get(field.alias())));
            }
        }
        this.attributes = toAttributes();
    }

    private void add(Field field, @Nullable String raw) {
        Object value = raw == null ? null : schema.parse(field, raw);
        if (raw != null && value == null) {
            failures++;
            isInvalid |= field instanceof Field.Numeric || field instanceof VectorField;
        }
        if (field instanceof Field.Tag || field instanceof Field.Numeric) {
            values.put(field.alias(), value);
            return;
        }
        content.add(raw);
        switch (value) {
            case null -> absent.add(field.alias());
            case float[] vector when ((VectorField) field).isDirectionless(vector) -> directionless.add(field.alias());
            case float[] vector -> vectors.put(field.alias(), vector);
            default -> addText(field, (Map<?, ?>) value);
        }
    }

    private void addText(Field field, Map<?, ?> byName) {
        long length = Stream.concat(texts.values().stream(), byName.values().stream())
                .mapToLong(text -> text.toString().length())
                .sum();
        if (length > Limits.MAX_TEXTS_LENGTH) {
            failures++;
            absent.add(field.alias());
        } else {
            byName.forEach((name, text) -> texts.put((String) name, (String) text));
        }
    }

    private Attributes toAttributes() {
        extras.put(Schema.ABSENT, absent);
        extras.put(Schema.DIRECTIONLESS, directionless);
        // A key with an invalid value is read again at each load, which counts it and may be stricter.
        extras.put(Schema.DIGEST, failures == 0 ? digest : ~digest);
        values.putAll(extras);
        try {
            return Attributes.from(values);
        } catch (IllegalArgumentException tooLong) {
            failures++;
            values.values().removeIf(value -> !(value instanceof Number));
            values.putAll(extras);
            return Attributes.from(values);
        }
    }

    /** Returns how many values were empty or invalid. */
    int failures() {
        return failures;
    }

    boolean isIndexed(boolean isStrict) {
        return !(isStrict && isInvalid);
    }

    /** The payload is a checksum of all the vectors and texts, by which a change to them can be told. */
    Document toDocument() {
        Document document = Document.of(key)
                .withAttributes(attributes)
                .withPayload(
                        ByteBuffer.allocate(Long.BYTES).putLong(content.value()).array());
        for (var vector : vectors.entrySet()) {
            document = schema.isMainVector(vector.getKey())
                    ? document.withVector(vector.getValue())
                    : document.withVector(vector.getKey(), vector.getValue());
        }
        for (var text : texts.entrySet()) {
            document = document.withText(text.getKey(), text.getValue());
        }
        return document;
    }
}
