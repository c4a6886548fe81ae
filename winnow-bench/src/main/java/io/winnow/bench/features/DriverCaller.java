package io.winnow.bench.features;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Programs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Calls through a driver in another process: that of C and C++, or of Python. A line to the driver has words with tabs
 * between them, and gets one line back:
 *
 * <ul>
 *   <li>{@code open DIRECTORY} turns to another index. The C++ runtime gets a file of vectors to index.
 *   <li>{@code prepare VERB COUNT VALUE...} sets the calls. The answer is 0 if the interface has no such call.
 *   <li>{@code run TURN TURNS} makes them, and answers with the number of results.
 * </ul>
 *
 * A value is a word for its type, and then a number or a string, or a count and as many items. An item of a record has
 * its name before it.
 */
public final class DriverCaller implements Caller {
    private final Process process;
    private final boolean buildsItsOwn;

    private DriverCaller(boolean buildsItsOwn, String... command) throws IOException {
        this.buildsItsOwn = buildsItsOwn;
        this.process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Calls {@code winnow.h}, or else the C++ runtime. */
    public static DriverCaller inC(Cache cache, boolean isRuntime) throws IOException {
        String program = cache.folder("peers").resolve("features").toString();
        Programs.script("build-features-driver", program);
        return new DriverCaller(isRuntime, program, isRuntime ? "runtime" : "library");
    }

    public static DriverCaller inPython() throws IOException {
        Path home = Path.of(System.getProperty("winnow.home", "."));
        String environment = Programs.output(
                List.of(home.resolve("winnow-python/scripts/environment").toString(), "features", "python=3.12"));
        return new DriverCaller(
                false,
                environment.strip() + "/bin/python",
                home.resolve("winnow-bench/src/main/python/features.py").toString());
    }

    @Override
    public void open(Corpus corpus, Path directory) throws IOException {
        Path path = buildsItsOwn ? directory.resolveSibling("vectors") : directory;
        if (buildsItsOwn) {
            ByteBuffer rows = ByteBuffer.allocate(corpus.size() * corpus.dimension() * Float.BYTES)
                    .order(ByteOrder.nativeOrder());
            FloatBuffer floats = rows.asFloatBuffer();
            corpus.items().forEach(item -> floats.put(item.vector()));
            Files.write(path, rows.array());
        }
        ask(List.of("open", path));
    }

    @Override
    public @Nullable Job prepare(List<Call> calls) throws IOException {
        List<Object> words = new ArrayList<>(List.of("prepare", calls.getFirst().verb(), calls.size()));
        for (Call call : calls) {
            Call.Where where = call.where();
            write(
                    (where == null ? call : call.with("where", where.text(), "params", List.of(where.value())))
                            .options(),
                    words);
        }
        return ask(words) == 0
                ? null
                : new Job() {
                    @Override
                    public int run(int turn) throws IOException {
                        return (int) run(turn, 1);
                    }

                    @Override
                    public long run(int firstTurn, int turns) throws IOException {
                        return ask(List.of("run", firstTurn, turns));
                    }
                };
    }

    private static void write(Object value, List<Object> words) {
        switch (value) {
            case Integer _, Long _ -> words.addAll(List.of("integer", value));
            case Double _ -> words.addAll(List.of("real", value));
            case String _ -> words.addAll(List.of("string", value));
            case float[] vector -> write(List.of(vector), words);
            case List<?> rows
            when rows.getFirst() instanceof float[] first -> {
                words.addAll(List.of("floats", rows.size(), first.length));
                for (Object row : rows) {
                    for (float component : (float[]) row) {
                        words.add(component);
                    }
                }
            }
            case List<?> list -> {
                words.addAll(List.of("list", list.size()));
                list.forEach(item -> write(item, words));
            }
            default -> {
                Map<?, ?> record = (Map<?, ?>) value;
                words.addAll(List.of("record", record.size()));
                record.forEach((name, item) -> {
                    words.add(name);
                    write(item, words);
                });
            }
        }
    }

    private long ask(List<Object> words) throws IOException {
        process.outputWriter(UTF_8)
                .write(words.stream().map(String::valueOf).collect(Collectors.joining("\t", "", "\n")));
        process.outputWriter(UTF_8).flush();
        String answer = process.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw new IOException("the driver failed at " + words.subList(0, 2));
        }
        return Long.parseLong(answer);
    }

    @Override
    public Compilers compilers() {
        return Compilers.in(process.pid());
    }

    @Override
    public void close() throws IOException {
        process.outputWriter(UTF_8).close();
        process.onExit().join();
    }
}
