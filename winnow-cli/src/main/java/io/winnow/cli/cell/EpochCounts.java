package io.winnow.cli.cell;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The whole numbers of a column, taken as times since 1970. That is how pandas writes dates to JSON, in milliseconds
 * unless it is told otherwise, and nothing in the file says so.
 */
public final class EpochCounts {
    /** The years 1986 to 2198. No two units share a count in them, and none is a year, a day's number or 20240131. */
    private static final double MIN_SECONDS = 5e8;

    private static final double MAX_SECONDS = 7.2e9;

    private static final long MILLIS_PER_DAY = 86_400_000;

    private static final Pattern NAME_OF_A_TIME =
            Pattern.compile("(?i)(.*[_. ])?(at|date|time|datetime|timestamp|created|modified|updated)|timestamp.*");

    private double farthest;
    private boolean areMidnights = true;

    public void add(long count) {
        farthest = Math.max(farthest, Math.abs((double) count));
        areMidnights &= count % MILLIS_PER_DAY == 0;
    }

    /** Returns the unit in which the count that is farthest from 1970 is a likely time. */
    public Optional<ChronoUnit> unit() {
        return Stream.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS)
                .filter(unit -> {
                    double seconds = farthest * unit.getDuration().toNanos() / 1e9;
                    return seconds >= MIN_SECONDS && seconds <= MAX_SECONDS;
                })
                .findFirst();
    }

    public boolean lookLikeTimes(String column) {
        return unit().isPresent()
                && (areMidnights || NAME_OF_A_TIME.matcher(column).matches());
    }

    /** Returns the time that a cell's text counts to, or null if it is no such count. */
    public static @Nullable Instant parse(String text, ChronoUnit unit) {
        Long count = wholeNumber(text);
        return count == null ? null : Instant.EPOCH.plus(count, unit);
    }

    /** Returns null unless the text is a whole number of 64 bits. */
    public static @Nullable Long wholeNumber(String text) {
        try {
            return Long.valueOf(text);
        } catch (NumberFormatException _) {
            return null;
        }
    }

    public EpochCounts plus(EpochCounts other) {
        var sum = new EpochCounts();
        sum.farthest = Math.max(farthest, other.farthest);
        sum.areMidnights = areMidnights && other.areMidnights;
        return sum;
    }
}
