package io.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.cli.cell.DateOrder;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.read.ColumnType;
import io.winnow.cli.read.Entry;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.ReadOptions;
import io.winnow.cli.read.Source;
import io.winnow.cli.table.Element;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import io.winnow.cli.table.TableOptions;
import io.winnow.cli.table.TextFiles;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a file is written, where that cannot be seen from the file. */
final class FileOptions {
    @Option(
            names = "--vector-column",
            split = ",",
            paramLabel = "NAME",
            description = "The column or columns that hold the vector, or the name of an array.")
    private List<String> vectorColumns = List.of();

    @Option(
            names = "--vector-type",
            paramLabel = "TYPE",
            description =
                    "The numbers of a vector in bytes or Base64: float32, float16, bfloat16, float64, int8, uint8 or int32.")
    private @Nullable Element vectorType;

    @Option(names = "--id-column", paramLabel = "NAME", description = "The column of ids (default: id).")
    private @Nullable String idColumn;

    @Option(
            names = "--payload-column",
            paramLabel = "NAME",
            description = "A column of text to store, not to filter on.")
    @Nullable
    String payloadColumn;

    @Option(
            names = "--text-column",
            split = ",",
            paramLabel = "NAME",
            description = "A column of text to search by its words.")
    List<String> textColumns = List.of();

    @Option(
            names = "--named-vector",
            split = ",",
            paramLabel = "NAME",
            description = "A column of further vectors, for the field of that name.")
    List<String> namedVectors = List.of();

    @Option(
            names = "--point",
            paramLabel = "NAME=LAT,LON",
            description = "Two columns of degrees that make one attribute, a place.")
    private Map<String, String> points = new LinkedHashMap<>();

    @Option(
            names = "--type",
            split = ",",
            paramLabel = "NAME=TYPE",
            description = "A column's type: text, integer, number, boolean, timestamp, tags, point or skip.")
    private Map<String, ColumnType> types = new LinkedHashMap<>();

    @Option(
            names = "--input-format",
            paramLabel = "EXT",
            description = "The format of files whose names do not tell, such as fvecs.")
    private @Nullable String format;

    @Option(names = "--separator", paramLabel = "CHAR", description = "What separates the cells of a text table.")
    private @Nullable Character separator;

    @Option(names = "--decimal", paramLabel = "MARK", description = "The decimal mark: point or comma.")
    private @Nullable DecimalMark decimalMark;

    @Option(names = "--dates", paramLabel = "ORDER", description = "How to read 01/02/2024: dmy or mdy.")
    private @Nullable DateOrder dateOrder;

    @Option(names = "--encoding", paramLabel = "NAME", description = "The encoding of text files (default: UTF-8).")
    private Charset encoding = UTF_8;

    ReadOptions toReadOptions(KnownAttributes known, Consumer<String> notes, Runnable onRow) {
        return toReadOptions(
                new ReadOptions.Roles(payloadColumn, textColumns, namedVectors, pointColumns(), types),
                known,
                notes,
                onRow);
    }

    private ReadOptions toReadOptions(
            ReadOptions.Roles roles, KnownAttributes known, Consumer<String> notes, Runnable onRow) {
        return new ReadOptions(
                new TableOptions(format, encoding, separator, vectorColumns, idColumn, notes),
                decimalMark,
                dateOrder,
                vectorType,
                roles,
                known,
                onRow);
    }

    private Map<String, List<String>> pointColumns() {
        Map<String, List<String>> pairs = new LinkedHashMap<>();
        points.forEach((name, columns) -> pairs.put(name, List.of(columns.split(",", -1))));
        if (pairs.values().stream().anyMatch(pair -> pair.size() != 2)) {
            throw new IllegalArgumentException("--point needs two columns, as in --point place=lat,lon");
        }
        return pairs;
    }

    /** Reads a line for each of this many queries, or with 0 for any number of them. */
    List<String> readLines(Path file, int queries) {
        List<String> lines = new ArrayList<>(TextFiles.lines(file, encoding));
        while (lines.size() > Math.max(queries, 1) && lines.getLast().isBlank()) {
            lines.removeLast();
        }
        if (lines.isEmpty() || (queries > 0 && lines.size() != queries)) {
            throw new InputException(
                    file.toString(),
                    "it has " + Text.count(lines.size(), "line")
                            + (queries == 0 ? "" : ", but the number of queries is " + queries));
        }
        return lines;
    }

    /** Reads vectors to search a field with, or with null the main vectors. A column that is named for a field serves only that. */
    List<Entry> readQueries(Path file, @Nullable String field, Set<String> allFields, Consumer<String> notes) {
        Map<String, ColumnType> skipped = new HashMap<>(types);
        allFields.forEach(name -> skipped.put(name, ColumnType.SKIP));
        var roles = new ReadOptions.Roles(
                payloadColumn, List.of(), field == null ? List.of() : List.of(field), Map.of(), skipped);
        List<Entry> queries = new ArrayList<>();
        try (Source source = Sources.open(
                List.of(file), Table.Use.QUERIES, toReadOptions(roles, KnownAttributes.NONE, notes, () -> {}))) {
            source.forEach(queries::add);
        }
        return queries;
    }
}
