package io.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Filter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text of a TIMESTAMP. What is taken must be the time that its digits spell. */
public class TimestampFuzzTest extends TextTarget {
    private static final Pattern TIME = Pattern.compile("(?i)(?<year>[-+]?\\d{4,})-(?<month>\\d\\d)-(?<day>\\d\\d)"
            + "([T ](?<hour>\\d\\d):(?<minute>\\d\\d)(:(?<second>\\d\\d)(\\.(?<fraction>\\d*))?)?"
            + "(Z|(?<sign>[-+])(?<hours>\\d\\d)(:?(?<minutes>\\d\\d)(:?(?<seconds>\\d\\d))?)?)?)?");

    public static List<String> seeds() {
        return List.of(
                "2024-02-29",
                "1969-12-31T23:59:59.999999999Z",
                "2024-05-31 12:00-0330",
                "-0001-01-01t00:00:01+14",
                "+12345-05-31T12:00:00.5+05:45");
    }

    @Override
    boolean takes(String text) {
        Filter filter;
        try {
            filter = Filter.parse("time = TIMESTAMP ?", text);
        } catch (IllegalArgumentException refusal) {
            return false;
        }
        Matcher parts = TIME.matcher(text);
        assertThat(parts.matches()).as(text).isTrue();
        long offset = 3600L * number(parts, "hours") + 60L * number(parts, "minutes") + number(parts, "seconds");
        String micros = (Objects.requireNonNullElse(parts.group("fraction"), "") + "000000").substring(0, 6);
        Instant expected = LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"))
                .atTime(number(parts, "hour"), number(parts, "minute"), number(parts, "second"))
                .toInstant(ZoneOffset.UTC)
                .plus(Long.parseLong(micros), ChronoUnit.MICROS)
                .minusSeconds("-".equals(parts.group("sign")) ? -offset : offset);
        assertThat(filter).hasToString(Filter.eq("time", expected).toString());
        return true;
    }

    private static int number(Matcher parts, String name) {
        return Integer.parseInt(Objects.requireNonNullElse(parts.group(name), "0"));
    }
}
