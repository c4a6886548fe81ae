package io.winnow.bench.features;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Calls the distribution's {@code winnow} command, with a new process each time. */
public final class CommandLineCaller implements Caller {
    /** Most of a command is its start, so one of each kind is enough. */
    private static final Set<String> TIMED_FILTERS = Set.of("sku IN ?", "stock < ?", "file = ?");

    private static final Map<String, String> FLAGS = Map.ofEntries(
            Map.entry("k", "-k"),
            Map.entry("radius", "--within"),
            Map.entry("on", "--on"),
            Map.entry("text", "--text"),
            Map.entry("like", "--more-like"),
            Map.entry("distinct_by", "--distinct"),
            Map.entry("group_by", "--group-by"),
            Map.entry("mmr", "--diversify"),
            Map.entry("order_by", "--order-by"),
            Map.entry("after", "--after"));

    private Path directory = Path.of("");

    @Override
    public void open(Corpus corpus, Path directory) {
        this.directory = directory;
    }

    @Override
    public @Nullable Job prepare(List<Call> calls) throws IOException {
        Call call = calls.getFirst();
        Call.Where where = call.where();
        if (where != null && !TIMED_FILTERS.contains(where.text())) {
            return null;
        }
        List<Object> words = new ArrayList<>();
        switch (call.verb()) {
            case SEARCH, QUERY -> search(call, words);
            case LIST -> words.addAll(List.of("list", directory, "-n", call.get("size")));
            case FACETS -> facets(call, words);
            case EXPORT -> words.addAll(List.of("export", directory));
            case PUT -> words.addAll(List.of("add", directory, file("rows.jsonl", rows(call))));
            case PATCH -> patch(call, words);
            default -> {}
        }
        if (words.isEmpty() || call.has("skip")) {
            return null;
        }
        FLAGS.forEach((option, flag) -> {
            if (call.has(option)) {
                words.addAll(
                        List.of(flag, call.get(option) instanceof List<?> values ? commas(values) : call.get(option)));
            }
        });
        if (where != null) {
            String values =
                    where.values().stream().map(CommandLineCaller::literal).collect(joining(","));
            String text = where.text().replace("?", where.value() instanceof List ? "(" + values + ")" : values);
            words.addAll(List.of(call.verb() == Call.Verb.PUT ? "--replace-where" : "--where", text));
        }
        return command(words);
    }

    private void search(Call call, List<Object> words) throws IOException {
        words.addAll(List.of("search", directory));
        if (call.has("vector") || call.has("vectors")) {
            List<float[]> vectors = call.has("vector") ? List.of(call.vector()) : call.list("vectors");
            words.add(file(
                    "queries.jsonl", vectors.stream().map(vector -> "{\"vector\":" + Arrays.toString(vector) + "}")));
        }
        if (call.verb() == Call.Verb.QUERY) {
            words.addAll(List.of("--show", "text,sku,brand,price"));
        }
    }

    private void facets(Call call, List<Object> words) {
        words.addAll(List.of("facets", directory));
        if (call.has("ranges")) {
            call.record("ranges")
                    .forEach((name, edges) -> words.addAll(List.of(name, "--ranges", commas((List<?>) edges))));
        } else {
            words.addAll(
                    call.has("values")
                            ? call.list("values")
                            : List.of(call.list("bounds").getFirst(), "--bounds"));
        }
    }

    private void patch(Call call, List<Object> words) {
        words.addAll(List.of("patch", directory));
        words.addAll(call.has("keys") ? List.of("--ids", commas(call.list("keys"))) : List.of());
        call.record("attributes").forEach((name, value) -> words.addAll(List.of("--set", name + "=" + value)));
    }

    private static Stream<String> rows(Call call) {
        String attributes = call.record("attributes").entrySet().stream()
                .map(pair ->
                        '"' + pair.getKey() + "\":" + literal(pair.getValue()).replace('\'', '"'))
                .collect(joining(","));
        return IntStream.range(0, call.list("keys").size())
                .mapToObj(i -> "{\"id\":\"%s\",\"text\":\"%s\",\"vector\":%s,%s}"
                        .formatted(
                                call.list("keys").get(i),
                                call.list("texts").get(i),
                                Arrays.toString(call.<float[]>list("vectors").get(i)),
                                attributes));
    }

    private static String literal(Object value) {
        return value instanceof String ? "'" + value + "'" : value.toString();
    }

    private static String commas(List<?> values) {
        return values.stream().map(String::valueOf).collect(joining(","));
    }

    private Path file(String name, Stream<String> lines) throws IOException {
        return Files.write(directory.resolveSibling(name), lines.toList());
    }

    /** The output is not read, so the job counts no results. */
    private Job command(List<Object> words) {
        Path launcher = Path.of(System.getProperty("winnow.home", "."), "winnow-dist/target/winnow-0.1.0/bin/winnow");
        List<String> command = Stream.concat(Stream.of(launcher), words.stream())
                .map(String::valueOf)
                .toList();
        Path log = directory.resolveSibling("log");
        return _ -> {
            Process process = new ProcessBuilder(command)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(log.toFile())
                    .start();
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException("winnow " + words.getFirst() + " failed: " + Files.readString(log));
            }
            return Job.UNCOUNTED;
        };
    }

    @Override
    public Feature.Reference floor() {
        return new Feature.Reference("`winnow info`", command(List.of("info", directory)));
    }

    @Override
    public void close() {}
}
