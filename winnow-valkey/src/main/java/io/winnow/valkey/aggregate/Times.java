package io.winnow.valkey.aggregate;

import static java.util.Map.entry;

import io.winnow.valkey.server.CommandError;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times in UTC, written and read by the formats of C's {@code strftime}. */
final class Times {
    /** About the year 300,000. */
    private static final double LATEST = 1e13;

    private static final Map<Character, String> PATTERNS = Map.ofEntries(
            entry('Y', "uuuu"),
            entry('y', "uu"),
            entry('m', "MM"),
            entry('d', "dd"),
            entry('e', "ppd"),
            entry('j', "DDD"),
            entry('H', "HH"),
            entry('I', "hh"),
            entry('M', "mm"),
            entry('S', "ss"),
            entry('p', "a"),
            entry('a', "EEE"),
            entry('A', "EEEE"),
            entry('b', "MMM"),
            entry('h', "MMM"),
            entry('B', "MMMM"),
            entry('F', "uuuu-MM-dd"),
            entry('D', "MM/dd/uu"),
            entry('x', "MM/dd/uu"),
            entry('T', "HH:mm:ss"),
            entry('X', "HH:mm:ss"),
            entry('R', "HH:mm"),
            entry('c', "EEE MMM ppd HH:mm:ss uuuu"),
            entry('z', "xx"),
            entry('Z', "'GMT'"),
            entry('n', "\n"),
            entry('t', "\t"),
            entry('%', "%"));

    /** A formatter takes about a hundred bytes for each of its format's, and a stage can make a format of millions. */
    private static final int LONGEST_FORMAT = 1024;

    private Times() {}

    static @Nullable ZonedDateTime at(double seconds) {
        return Math.abs(seconds) < LATEST
                ? Instant.ofEpochSecond((long) seconds).atZone(ZoneOffset.UTC)
                : null;
    }

    private static DateTimeFormatter formatter(String format) {
        CommandError.require(
                format.length() <= LONGEST_FORMAT, "A time's format may have " + LONGEST_FORMAT + " bytes");
        var builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        for (int at = 0; at < format.length(); at++) {
            char code = format.charAt(at) == '%' && at + 1 < format.length() ? format.charAt(at + 1) : 0;
            String pattern = PATTERNS.get(code);
            if (pattern != null) {
                builder.appendPattern(pattern);
                at++;
            } else if (code == 's' || code == 'u') {
                builder.appendValue(code == 's' ? ChronoField.INSTANT_SECONDS : ChronoField.DAY_OF_WEEK);
                at++;
            } else {
                builder.appendLiteral(format.charAt(at));
            }
        }
        return builder.toFormatter(Locale.US);
    }

    static @Nullable String format(String seconds, String format) {
        Double number = Values.number(seconds);
        ZonedDateTime time = number == null ? null : at(number);
        return time == null || format.isEmpty() ? null : formatter(format).format(time);
    }

    /** As with {@code strptime}, text may follow, and what the format leaves out is that of 0 January 1900. */
    static @Nullable Double parse(String text, String format) {
        TemporalAccessor read = formatter(format).parseUnresolved(text, new ParsePosition(0));
        if (read == null) {
            return null;
        }
        try {
            long days = LocalDate.of(
                                    Math.toIntExact(valueOf(read, ChronoField.YEAR, 1900)),
                                    (int) valueOf(read, ChronoField.MONTH_OF_YEAR, 1),
                                    1)
                            .toEpochDay()
                    + valueOf(read, ChronoField.DAY_OF_MONTH, valueOf(read, ChronoField.DAY_OF_YEAR, 0))
                    - 1;
            long clockHour = valueOf(read, ChronoField.CLOCK_HOUR_OF_AMPM, 0) % 12
                    + 12 * valueOf(read, ChronoField.AMPM_OF_DAY, 0);
            long hours = 24 * days + valueOf(read, ChronoField.HOUR_OF_DAY, clockHour);
            long seconds = 60 * (60 * hours + valueOf(read, ChronoField.MINUTE_OF_HOUR, 0))
                    + valueOf(read, ChronoField.SECOND_OF_MINUTE, 0)
                    - valueOf(read, ChronoField.OFFSET_SECONDS, 0);
            return (double) valueOf(read, ChronoField.INSTANT_SECONDS, seconds);
        } catch (DateTimeException outOfRange) {
            return null;
        }
    }

    private static long valueOf(TemporalAccessor read, ChronoField field, long otherwise) {
        return read.isSupported(field) ? field.checkValidValue(read.getLong(field)) : otherwise;
    }
}
