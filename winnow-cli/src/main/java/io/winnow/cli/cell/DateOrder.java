package io.winnow.cli.cell;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to read a date such as 01/02/2024. Unambiguous spellings are read alike in both orders. */
public enum DateOrder {
    DMY("d/M/uuuu", "d-M-uuuu"),
    MDY("M/d/uuuu", "M-d-uuuu");

    private static final Pattern HAS_YEAR = Pattern.compile("(?<!\\d)\\d{4}(?!\\d)");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<DateTimeFormatter> spellings;

    DateOrder(String slashes, String dashes) {
        spellings = Stream.of(
                        "uuuu-M-d",
                        "uuuu/M/d",
                        slashes,
                        dashes,
                        "d.M.uuuu",
                        "d MMM uuuu",
                        "d-MMM-uuuu",
                        "d MMMM uuuu",
                        "MMM d[,] uuuu",
                        "MMMM d[,] uuuu")
                .map(DateOrder::withTime)
                .toList();
    }

    /** Returns the date, with a time and an offset if the text has them, or null if the text is not a date. */
    public @Nullable Temporal parse(String text) {
        if (text.length() < 8 || text.length() > 48 || !HAS_YEAR.matcher(text).find()) {
            return null;
        }
        for (DateTimeFormatter spelling : spellings) {
            ParsePosition position = new ParsePosition(0);
            if (spelling.parseUnresolved(text, position) != null && position.getIndex() == text.length()) {
                try {
                    return resolve(spelling.parse(text), text);
                } catch (DateTimeException noSuchDay) {
                    return null;
                }
            }
        }
        return null;
    }

    private static Temporal resolve(TemporalAccessor parts, String text) {
        LocalDate date = LocalDate.from(parts);
        LocalTime time = parts.query(TemporalQueries.localTime());
        if (time == null) {
            return date;
        }
        ZoneOffset offset = parts.query(TemporalQueries.offset());
        if (offset == null && !text.toUpperCase(Locale.ROOT).endsWith("UTC")) {
            return date.atTime(time);
        }
        return offset == null || offset.equals(ZoneOffset.UTC)
                ? date.atTime(time).toInstant(ZoneOffset.UTC)
                : OffsetDateTime.of(date, time, offset);
    }

    private static DateTimeFormatter withTime(String date) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(date)
                .appendPattern("[[,] h:mm[:ss] a]")
                .optionalStart()
                .appendPattern("['T'][,][ ]H:mm[:ss")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .appendPattern("][ 'UTC'][[ ]XXX][[ ]XX][[ ]X]")
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
