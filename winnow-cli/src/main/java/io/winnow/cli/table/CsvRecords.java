package io.winnow.cli.table;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** The records of a delimited file, each with the line that it starts on. */
final class CsvRecords implements AutoCloseable {
    /** One record. Spaces around a cell are gone, unless they were inside its quotes. */
    record Line(long number, List<String> cells) {
        int filled() {
            return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        boolean isEmpty() {
            return cells.stream().allMatch(String::isEmpty);
        }
    }

    private final Input file;
    private final Charset encoding;
    private final CSVParser parser;
    private final Iterator<CSVRecord> records;

    CsvRecords(Input file, Charset encoding, char separator) {
        this.file = file;
        this.encoding = encoding;
        try {
            parser = CSVFormat.RFC4180
                    .builder()
                    .setDelimiter(separator)
                    .setIgnoreSurroundingSpaces(true)
                    .get()
                    .parse(TextFiles.open(file, encoding));
        } catch (IOException e) {
            throw TextFiles.failure(file, encoding, e);
        }
        records = parser.iterator();
    }

    @Nullable
    Line next() {
        long number = parser.getCurrentLineNumber() + 1;
        try {
            return records.hasNext()
                    ? new Line(number, Arrays.asList(records.next().values()))
                    : null;
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof CSVException) {
                throw new InputException(
                        Location.line(file.name(), number),
                        "a quote is not closed, or text follows its end; write a quote inside quotes twice");
            }
            throw TextFiles.failure(file, encoding, Objects.requireNonNull(e.getCause()));
        }
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
