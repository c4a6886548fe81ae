package io.winnow.valkey.index;

import io.winnow.Limits;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Json;
import io.winnow.valkey.syntax.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A field's value as a reply shows it, in an attribute of its own. SORTBY and GROUPBY compare such values, and not the
 * tags that they are split and folded into. With these the mirror can answer them, and the main thread need not read
 * every key that matches.
 *
 * <p>Every tag field has one. A numeric field has one only where it is not a valid number.
 */
final class Verbatim {
    /** Of a longer value, one more byte than this is kept. That still puts it in order with every whole value. */
    private static final int MAX_WHOLE_LENGTH = 128;

    /** A document must have room for two attributes a field, and a few more, within {@link Limits#MAX_ATTRIBUTES}. */
    private static final int MAX_FIELDS = 500;

    private Verbatim() {}

    /** Returns whether the mirror keeps such values of a field. */
    static boolean isKept(Schema schema, @Nullable Field field) {
        return (field instanceof Field.Tag || field instanceof Field.Numeric)
                && schema.fields().size() <= MAX_FIELDS;
    }

    /** Returns the attribute's name, which no alias can spell. */
    static String nameOf(Field field) {
        return "=" + field.alias();
    }

    /** Returns the attribute's value, given what was read from the key and what the index made of it. */
    static @Nullable String of(Schema schema, Field field, String raw, @Nullable Object indexed) {
        String shown = schema.isJson() ? Json.shown(field.identifier(), raw) : raw;
        boolean isThatNumber = indexed instanceof Number
                && (!schema.isJson() || (shown != null && indexed.equals(field.parse(shown))));
        return shown == null || isThatNumber
                ? null
                : shown.substring(0, Math.min(shown.length(), MAX_WHOLE_LENGTH + 1));
    }

    /** Returns whether a value may be only the start of the key's. */
    static boolean isCut(Object value) {
        return value instanceof String text && text.length() > MAX_WHOLE_LENGTH;
    }
}
