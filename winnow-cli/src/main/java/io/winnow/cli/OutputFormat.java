package io.winnow.cli;

import io.winnow.GeoPoint;
import io.winnow.cli.export.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** How rows of results are written. A cell is null, or a value of an attribute's types, or any number. */
enum OutputFormat {
    /** Aligned columns, for people. */
    TABLE {
        @Override
        void write(PrintWriter out, List<String> header, List<List<@Nullable Object>> rows) {
            List<List<String>> lines =
                    new ArrayList<>(List.of(header.stream().map(Text::printable).toList()));
            rows.forEach(row -> lines.add(
                    row.stream().map(cell -> Text.printable(plain(cell))).toList()));
            int[] widths = IntStream.range(0, header.size())
                    .map(column -> lines.stream()
                            .mapToInt(line -> line.get(column).length())
                            .max()
                            .orElseThrow())
                    .toArray();
            for (List<String> line : lines) {
                out.println(IntStream.range(0, widths.length)
                        .mapToObj(column -> line.get(column)
                                + " ".repeat(widths[column] - line.get(column).length()))
                        .collect(Collectors.joining("  "))
                        .stripTrailing());
            }
        }
    },

    CSV {
        @Override
        void write(PrintWriter out, List<String> header, List<List<@Nullable Object>> rows) throws IOException {
            var csv = new CSVPrinter(
                    out, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get());
            csv.printRecord(header.stream().map(OutputFormat::inert));
            for (List<@Nullable Object> row : rows) {
                csv.printRecord(row.stream().map(OutputFormat::inert));
            }
        }
    },

    JSONL {
        @Override
        void write(PrintWriter out, List<String> header, List<List<@Nullable Object>> rows) {
            for (List<@Nullable Object> row : rows) {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (int column = 0; column < header.size(); column++) {
                    object.put(header.get(column), row.get(column));
                }
                Json.writeLine(out, object);
            }
        }
    };

    private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]|[\\t\\r]");

    abstract void write(PrintWriter out, List<String> header, List<List<@Nullable Object>> rows) throws IOException;

    private static String plain(@Nullable Object cell) {
        return switch (cell) {
            case null -> "";
            case GeoPoint point -> point.latitude() + "," + point.longitude();
            case float[] vector -> Arrays.toString(vector);
            case List<?> list -> list.stream().map(OutputFormat::plain).collect(Collectors.joining("|"));
            default -> cell.toString();
        };
    }

    /** Puts an apostrophe before text that a spreadsheet would run as a formula. */
    private static String inert(@Nullable Object cell) {
        String text = plain(cell);
        return !(cell instanceof Number || cell instanceof GeoPoint)
                        && FORMULA.matcher(text).lookingAt()
                ? "'" + text
                : text;
    }
}
