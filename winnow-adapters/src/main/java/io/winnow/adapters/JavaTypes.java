package io.winnow.adapters;

import io.winnow.Attributes;
import io.winnow.GeoPoint;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns single values of metadata into those that attributes have, and by a hint back again. */
@SuppressWarnings("JavaUtilDate") // Callers bring them.
public final class JavaTypes {
    /** How to read each type from the text of its attribute. The names are the hints, and so are stored. */
    private static final Map<String, Function<String, Object>> READERS = Map.ofEntries(
            Map.entry("Integer", Integer::valueOf),
            Map.entry("Short", Short::valueOf),
            Map.entry("Byte", Byte::valueOf),
            Map.entry("Float", Float::valueOf),
            Map.entry("BigInteger", BigInteger::new),
            Map.entry("BigDecimal", BigDecimal::new),
            Map.entry("UUID", UUID::fromString),
            Map.entry("Character", text -> text.charAt(0)),
            Map.entry("Date", text -> Date.from(Instant.parse(text))),
            Map.entry("LocalTime", LocalTime::parse),
            Map.entry("OffsetTime", OffsetTime::parse),
            Map.entry("YearMonth", YearMonth::parse),
            Map.entry("Year", Year::parse),
            Map.entry("Duration", Duration::parse));

    private JavaTypes() {}

    /** Returns the attribute that stands for a single value, or null if the value is something more. */
    public static @Nullable Object toAttribute(Object value) {
        return switch (value) {
            case String _, Boolean _, GeoPoint _ -> value;
            case Instant _, LocalDate _, LocalDateTime _, OffsetDateTime _, ZonedDateTime _ -> value;
            case Long _, Integer _, Short _, Byte _ -> ((Number) value).longValue();
            case Float _, Double _ -> Attributes.of("a number", value).get("a number");
            case BigInteger whole when whole.bitLength() < Long.SIZE -> whole.longValue();
            case BigDecimal exact
            when exact.scale() == 0 && exact.unscaledValue().bitLength() < Long.SIZE -> exact.longValue();
            case Number number -> number.doubleValue();
            // A java.sql.Date refuses toInstant.
            case Date date -> Instant.ofEpochMilli(date.getTime());
            case Enum<?> _, CharSequence _ -> value.toString();
            default -> READERS.containsKey(value.getClass().getSimpleName()) ? value.toString() : null;
        };
    }

    /**
     * Returns what brings a single value back from its attribute, which is empty if that needs nothing. It names the type,
     * and after a space gives the digits of a number if a double does not keep them.
     */
    public static String hintOf(Object value) {
        String type = value instanceof Date ? "Date" : value.getClass().getSimpleName();
        if (!READERS.containsKey(type) || value instanceof Enum) {
            return "";
        }
        boolean isRounded = (value instanceof BigDecimal || value instanceof BigInteger)
                && !value.toString().equals(String.valueOf(toAttribute(value)));
        return isRounded ? type + " " + value : type;
    }

    /** Returns an attribute's single value as the type that a hint names, or as it is if that type cannot hold it. */
    public static Object restore(Object attribute, @Nullable String hint) {
        if (hint == null) {
            return attribute;
        }
        int space = hint.indexOf(' ');
        Function<String, Object> reader = READERS.get(space < 0 ? hint : hint.substring(0, space));
        if (reader == null) {
            return attribute;
        }
        try {
            Object value = reader.apply(space < 0 ? attribute.toString() : hint.substring(space + 1));
            return attribute.equals(toAttribute(value)) ? value : attribute;
        } catch (IllegalArgumentException | DateTimeException | IndexOutOfBoundsException _) {
            return attribute;
        }
    }
}
