package io.winnow.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/**
 * Runs the short commands once, on a small index of its own. The build has the JVM record what that loads, in a cache from
 * which every later command starts.
 */
public final class TrainingRun {
    /** Enough for the index to have a graph and cells. */
    private static final int ROWS = 3000;

    /** Replacing this many leaves a delta, which every later command applies. */
    private static final int FEW_ROWS = 40;

    private TrainingRun() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // The JVM cannot cache the classes of a module that is added after its start.
        VectorApi.use(false);
        System.clearProperty("winnow.addsVectorApi");
        Path folder = Files.createTempDirectory("winnow-rehearsal");
        try {
            writeTable(folder.resolve("rows.csv"), ROWS);
            writeTable(folder.resolve("few.csv"), FEW_ROWS);
            Files.writeString(folder.resolve("query.csv"), "1,2,3,4\n");
            Files.writeString(folder.resolve("query.jsonl"), "{\"vector\":[1,2,3,4]}\n");
            run(words("add @index @rows.csv --text-column body --metric cosine", folder));
            runUnrecorded(words("export @index @query.parquet --where n<2", folder));
            for (String command : List.of(
                    "export @index @query.npy --where n<2",
                    "search @index @query.npy --show n,kind,body",
                    "search @index @query.parquet --plan graph --where n>5",
                    "search @index @query.csv --plan cells --where kind='k1'AND(price<9.5)AND(day>'2001-01-01') --format csv",
                    "search @index @query.jsonl --text w1 --group-by kind --format jsonl",
                    "search @index --like 1 --diversify 0.5 --explain",
                    "list @index --order-by price",
                    "facets @index kind",
                    "info @index",
                    "add @index @few.csv",
                    "delete @index --ids 1",
                    "search @index --like 2")) {
                run(words(command, folder));
            }
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static void writeTable(Path file, int rows) throws IOException {
        var random = new Random(1);
        var table = new StringBuilder("id,n,kind,price,day,body,embedding\n");
        for (int row = 0; row < rows; row++) {
            table.append(row + "," + row + ",k" + row % 7 + "," + row % 50 + ".5," + LocalDate.ofEpochDay(10_000 + row)
                    + ",w" + row % 9 + " w" + row % 5);
            table.append(",\"" + Arrays.toString(random.doubles(4).toArray()) + '"');
            table.append('\n');
        }
        Files.writeString(file, table);
    }

    private static List<String> words(String command, Path folder) {
        return Stream.of(command.split(" ", -1))
                .map(word ->
                        word.startsWith("@") ? folder.resolve(word.substring(1)).toString() : word)
                .toList();
    }

    /** Every command loads all that the cache holds, and Parquet's writer would make that a quarter more. */
    private static void runUnrecorded(List<String> command) throws IOException, InterruptedException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var child = new ProcessBuilder(java, "-Dio.winnow.simd=false", "-cp", System.getProperty("java.class.path"));
        child.command().add(Main.class.getName());
        child.command().addAll(command);
        if (child.inheritIO().start().waitFor() != 0) {
            throw new IllegalStateException(String.join(" ", command) + " failed");
        }
    }

    private static void run(List<String> command) {
        var errors = new StringWriter();
        if (Main.run(new PrintWriter(Writer.nullWriter()), new PrintWriter(errors), command.toArray(String[]::new))
                != 0) {
            throw new IllegalStateException(String.join(" ", command) + " failed: " + errors);
        }
    }
}
