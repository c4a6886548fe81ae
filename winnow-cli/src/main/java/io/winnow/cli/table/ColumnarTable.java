package io.winnow.cli.table;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A file with a schema, whose rows a library decodes in batches. */
public abstract class ColumnarTable implements Table {
    /** Those of Arrow's widest decimal. Spelling out a number with a false scale could take hours. */
    private static final int MAX_DIGITS = 76;

    final Input file;
    final NamedCells cells = new NamedCells();
    private final String formatName;

    ColumnarTable(Input file, String formatName) {
        this.file = file;
        this.formatName = formatName;
    }

    /** One pass over the batches. */
    interface Batches extends Closeable {
        /** Decodes the next batch and returns its number of rows, or -1 at the end. */
        int next() throws IOException;

        /** Puts the cells of a row of the current batch. */
        void put(int row, Location place);
    }

    abstract Batches batches() throws IOException;

    public abstract long rows();

    final <T> T decoding(Callable<T> step) {
        return file.decoding(formatName, step);
    }

    @Override
    public final String name() {
        return file.name();
    }

    @Override
    public final List<String> columns() {
        return cells.columns();
    }

    @Override
    public final Rows read() {
        Batches batches = decoding(this::batches);
        return new Rows() {
            private long count;
            private int size;
            private int next;

            @Override
            public @Nullable Row next() {
                while (next == size) {
                    size = decoding(batches::next);
                    next = 0;
                }
                if (size < 0) {
                    return null;
                }
                Location place = Location.row(file.name(), ++count);
                return decoding(() -> {
                    batches.put(next++, place);
                    return cells.finishRow(place);
                });
            }

            @Override
            public void close() {
                try {
                    batches.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }

    /** Returns the cell for a decimal: a long if its column has no fractions, or text if only that keeps its digits. */
    static Object decimal(BigDecimal number) {
        if (number.scale() < -MAX_DIGITS) {
            throw new IllegalArgumentException("a decimal has the scale " + number.scale());
        }
        if (number.scale() > 0) {
            return number.doubleValue();
        }
        return number.toBigInteger().bitLength() < Long.SIZE ? (Object) number.longValue() : number.toPlainString();
    }

    static Object unsigned(long bits) {
        return bits >= 0 ? (Object) bits : Long.toUnsignedString(bits);
    }

    static Object timestamp(long count, ChronoUnit unit, boolean hasZone) {
        Instant time = Instant.EPOCH.plus(count, unit);
        return hasZone ? time : LocalDateTime.ofInstant(time, ZoneOffset.UTC);
    }

    /** A time of day is text, in which it sorts rightly. One that lies outside the day can only be a duration. */
    static Object timeOfDay(long count, ChronoUnit unit) {
        Duration sinceMidnight = Duration.of(count, unit);
        return sinceMidnight.isNegative() || sinceMidnight.compareTo(Duration.ofDays(1)) > 0
                ? sinceMidnight
                : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(sinceMidnight));
    }

    static String uuid(byte[] bytes) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        return new UUID(halves.getLong(), halves.getLong()).toString();
    }
}
