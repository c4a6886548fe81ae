package io.winnow;

import io.winnow.internal.attributes.Times;
import io.winnow.internal.attributes.ValueMap;
import java.lang.reflect.Array;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The named values of one document, which filters test. Immutable.
 *
 * <p>A value has one of the {@linkplain AttributeType types}, or is a {@link List} of them, which may be given as any
 * collection or array. The elements of a list must compare with each other, so only integers and doubles mix. Smaller
 * number types are widened, and all else comes back as it went in. A null value or an empty list is a missing value. A
 * name may have different types in different documents.
 */
public final class Attributes {
    private static final Attributes NONE = new Attributes(Map.of());

    private final Map<String, Object> values;

    private Attributes(Map<String, Object> values) {
        this.values = values;
    }

    /** Returns no attributes. */
    public static Attributes none() {
        return NONE;
    }

    /** Returns the attributes given as a name, its value, the next name, and so on. */
    public static Attributes of(@Nullable Object... namesAndValues) {
        if (namesAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("attributes come in pairs of a name and a value");
        }
        Map<String, @Nullable Object> pairs = new TreeMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (!(namesAndValues[i] instanceof String name)) {
                throw new IllegalArgumentException("an attribute's name must be text, not " + namesAndValues[i]);
            }
            if (pairs.containsKey(name)) {
                throw new IllegalArgumentException("the attribute '" + name + "' is given twice");
            }
            pairs.put(name, namesAndValues[i + 1]);
        }
        return from(pairs);
    }

    /** Returns the attributes in a map from name to value. */
    public static Attributes from(Map<String, ? extends @Nullable Object> pairs) {
        if (pairs instanceof ValueMap checked) {
            return checked.isEmpty() ? NONE : new Attributes(checked);
        }
        List<Map.Entry<String, Object>> values = new ArrayList<>(pairs.size());
        long length = 0;
        for (Map.Entry<String, ? extends @Nullable Object> pair : pairs.entrySet()) {
            String name = requireName(pair.getKey());
            Object value = pair.getValue();
            if (value instanceof Collection<?> || (value != null && isArray(value))) {
                List<Object> list = list(name, value);
                for (Object element : list) {
                    length += lengthInList(element);
                }
                if (!list.isEmpty()) {
                    values.add(Map.entry(name, list));
                }
            } else if (value != null) {
                length += value instanceof String tag ? tag.length() : 0;
                values.add(Map.entry(name, scalar(name, value)));
            }
        }
        IndexSettings.requireRange("the number of attributes", values.size(), 0, Limits.MAX_ATTRIBUTES);
        IndexSettings.requireRange(
                "the length of all tags and lists",
                Math.clamp(length, 0, Integer.MAX_VALUE),
                0,
                Limits.MAX_ATTRIBUTES_LENGTH);
        return from(new ValueMap(values));
    }

    /** Returns a copy in which {@code name} has this value, or is missing if the value is null. */
    public Attributes with(String name, @Nullable Object value) {
        Map<String, @Nullable Object> pairs = new TreeMap<>(values);
        pairs.put(name, value);
        return from(pairs);
    }

    /** Returns the value of {@code name}, or null if it is missing. */
    public @Nullable Object get(String name) {
        return values.get(name);
    }

    /** Returns the values by name, in the order of the names. */
    public Map<String, Object> asMap() {
        return values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attributes that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.toString();
    }

    /** Returns a single value as the type that is stored. */
    static Object scalar(String name, Object value) {
        return switch (value) {
            case String tag -> requireText("a tag", tag);
            case Long _, Boolean _, GeoPoint _ -> value;
            case Integer _, Short _, Byte _ -> ((Number) value).longValue();
            // Through its decimal form, so that 19.9f equals the 19.9 of a filter.
            case Float number -> scalar(name, Double.parseDouble(number.toString()));
            case Double number when !number.isNaN() -> number + 0.0;
            case Instant _, LocalDate _, LocalDateTime _, OffsetDateTime _, ZonedDateTime _ -> {
                if (!Times.isInRange(value)) {
                    throw new IllegalArgumentException(
                            "'" + name + "' cannot have the value " + value + ": it is over 292,000 years from 1970");
                }
                yield value;
            }
            default ->
                throw new IllegalArgumentException("'" + name + "' cannot have the value " + value + " ("
                        + value.getClass().getSimpleName()
                        + "): use text, a long, a double, a boolean, a date or time of java.time, or a GeoPoint");
        };
    }

    static String requireName(String name) {
        IndexSettings.requireRange("the length of an attribute's name", name.length(), 1, Limits.MAX_NAME_LENGTH);
        return requireText("an attribute's name", name);
    }

    static String requireField(String name) {
        IndexSettings.requireRange("the length of a field's name", name.length(), 1, Limits.MAX_NAME_LENGTH);
        return requireText("a field's name", name);
    }

    /** Refuses text that is too long, or that would not come back from UTF-8 as it went in. */
    static String requireText(String what, String text) {
        if (Objects.requireNonNull(text, what).length() > Limits.MAX_TEXT_LENGTH) {
            throw new IllegalArgumentException(
                    what + " may have " + Limits.MAX_TEXT_LENGTH + " characters, not " + text.length());
        }
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !isInPair(text, i)) {
                throw new IllegalArgumentException(what + " has half a surrogate pair at position " + i);
            }
        }
        return text;
    }

    private static boolean isInPair(String text, int at) {
        return text.codePointAt(at) > Character.MAX_VALUE || text.codePointBefore(at + 1) > Character.MAX_VALUE;
    }

    /** Bytes are more likely a blob than a list of small numbers, so they are refused. */
    private static boolean isArray(Object value) {
        return value.getClass().isArray() && !(value instanceof byte[]);
    }

    private static List<Object> list(String name, Object given) {
        int size = given instanceof Collection<?> items ? items.size() : Array.getLength(given);
        IndexSettings.requireRange("the number of values of '" + name + "'", size, 0, Limits.MAX_TAG_VALUES);
        Object array = given instanceof Collection<?> items ? items.toArray() : given;
        List<Object> list = new ArrayList<>(size);
        for (int i = 0; i < Array.getLength(array); i++) {
            Object element = Array.get(array, i);
            if (element == null) {
                throw new IllegalArgumentException("the list '" + name + "' may not hold null");
            }
            list.add(scalar(name, element));
            AttributeType first = AttributeType.of(list.getFirst());
            AttributeType last = AttributeType.of(list.getLast());
            if (!first.comparesWith(last)) {
                throw new IllegalArgumentException("the list '" + name + "' mixes the types " + first + " and " + last);
            }
        }
        return List.copyOf(list);
    }

    /** Counts an element that is not text as about the characters that it would take to write. */
    private static int lengthInList(Object element) {
        return switch (AttributeType.of(element)) {
            case TEXT -> ((String) element).length();
            case TIMESTAMP -> 64;
            case INTEGER, DOUBLE, BOOLEAN, POINT -> 16;
        };
    }
}
