package io.winnow.bench.command;

import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.features.Call;
import io.winnow.bench.features.Caller;
import io.winnow.bench.features.Catalog;
import io.winnow.bench.features.CommandLineCaller;
import io.winnow.bench.features.Compilers;
import io.winnow.bench.features.Corpus;
import io.winnow.bench.features.DriverCaller;
import io.winnow.bench.features.Feature;
import io.winnow.bench.features.Gaps;
import io.winnow.bench.features.Job;
import io.winnow.bench.features.LangChain4jCaller;
import io.winnow.bench.features.SpringAiCaller;
import io.winnow.bench.features.Timing;
import io.winnow.bench.server.ValkeyCaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Every feature through every interface. Java stands beside a reference, and each other interface beside Java. */
@Command(
        name = "features",
        description =
                "Every feature through every interface, with the widest gap first. All but Java and the adapters need mvn package.")
public final class Features implements Callable<Integer> {
    private static final String JAVA = "java";
    private static final String COMMAND_LINE = "cli";

    @Option(names = "--cache", description = "Where the indexes are kept (default: ${DEFAULT-VALUE}).")
    private Path cacheRoot = Benchmark.DEFAULT_CACHE;

    @Option(names = "--through", split = ",", description = "The interfaces (default: ${DEFAULT-VALUE}).")
    private List<String> interfaces =
            List.of(JAVA, "langchain4j", "spring-ai", "c", "c++", "python", "valkey", COMMAND_LINE);

    @Option(names = "--only", description = "Time only the features in whose names this regular expression is found.")
    private Pattern only = Pattern.compile("");

    @Option(
            names = "--sizes",
            split = ",",
            description = "Numbers of documents, from 1,000 up (default: ${DEFAULT-VALUE}).")
    private List<Integer> sizes = List.of(10_000, 1000, 100_000);

    @Option(names = "--rebuild", description = "Build the indexes again, even if they are cached.")
    private boolean rebuild;

    private final Set<String> rehearsed = new HashSet<>();
    private final Gaps gaps = new Gaps();
    private boolean hasMismatch;

    @Override
    public Integer call() throws IOException {
        Map<String, Caller> callers = new LinkedHashMap<>();
        Path scratch = new Cache(cacheRoot).scratch();
        try {
            for (String name :
                    interfaces.stream().filter(name -> !name.equals(JAVA)).toList()) {
                callers.put(name, start(name));
            }
            for (int size : sizes) {
                try (var corpus = new Corpus(size)) {
                    measure(corpus, callers, scratch.resolve(String.valueOf(size)));
                }
            }
        } finally {
            // What was timed before a failure is still worth having.
            gaps.print();
            IOUtils.close(callers.values().toArray(Caller[]::new));
            PathUtils.deleteDirectory(scratch);
        }
        return hasMismatch ? 1 : 0;
    }

    private Caller start(String name) throws IOException {
        return switch (name) {
            case "langchain4j" -> new LangChain4jCaller();
            case "spring-ai" -> new SpringAiCaller();
            case "c", "c++" -> DriverCaller.inC(new Cache(cacheRoot), name.equals("c++"));
            case "python" -> DriverCaller.inPython();
            case "valkey" -> new ValkeyCaller();
            case COMMAND_LINE -> new CommandLineCaller();
            default -> throw new IllegalArgumentException("there is no interface '" + name + "'");
        };
    }

    private void measure(Corpus corpus, Map<String, Caller> callers, Path scratch) throws IOException {
        Path built = new Cache(cacheRoot).folder("indexes", "features-" + corpus.size());
        if (rebuild || !VectorIndex.existsIn(built)) {
            corpus.build(built);
        }
        progress(JAVA, corpus);
        List<Timed> rows;
        try (var catalog = new Catalog(corpus, built, Files.createDirectories(scratch.resolve(JAVA)))) {
            rows = measureJava(catalog, corpus.size());
        }
        for (Map.Entry<String, Caller> entry : callers.entrySet()) {
            progress(entry.getKey(), corpus);
            Path copy = Files.createDirectories(scratch.resolve(entry.getKey())).resolve("index");
            VectorIndex.backUp(built, copy);
            entry.getValue().open(corpus, copy);
            measure(entry.getKey(), entry.getValue(), rows, corpus.size());
        }
    }

    /** A feature, and what it takes in Java. */
    private record Timed(String name, List<Call> calls, Timing inJava) {}

    private List<Timed> measureJava(Catalog catalog, int size) throws IOException {
        List<Feature> features = catalog.features().stream()
                .filter(feature -> only.matcher(feature.name()).find())
                .toList();
        rehearse(JAVA, features.stream().map(feature -> feature.calls().get()), catalog::inJava);
        List<Timed> rows = new ArrayList<>();
        for (Feature feature : features) {
            rows.add(new Timed(
                    feature.name(),
                    feature.calls().get(),
                    Timing.of(feature.inJava().get(), Compilers.OWN)));
            if (interfaces.contains(JAVA)) {
                Feature.Reference reference = feature.reference();
                gaps.add(
                        JAVA,
                        feature.name(),
                        size,
                        rows.getLast().inJava,
                        reference.name(),
                        Timing.of(reference.job(), Compilers.OWN).micros());
            }
        }
        return rows;
    }

    private void measure(String through, Caller caller, List<Timed> rows, int size) throws IOException {
        rehearse(through, rows.stream().map(Timed::calls), caller::prepare);
        Compilers compilers = caller.compilers();
        Feature.Reference floor = caller.floor();
        double floorMicros =
                floor == null ? 0 : Timing.of(floor.job(), compilers).micros();
        for (Timed row : rows) {
            Job job = row.calls.isEmpty() ? null : caller.prepare(row.calls);
            if (job != null) {
                Timing timing = through.equals(COMMAND_LINE) ? Timing.once(job) : Timing.of(job, compilers);
                int expected = row.inJava.results();
                // A search within a radius may find a few less in another graph.
                if (timing.results() != Job.UNCOUNTED && Math.abs(timing.results() - expected) > expected / 20) {
                    System.err.println(row.name + ": " + timing.results() + " results through " + through + ", "
                            + expected + " in Java");
                    hasMismatch = true;
                }
                gaps.add(
                        through,
                        row.name,
                        size,
                        timing,
                        floor == null ? "Java" : "Java, " + floor.name(),
                        row.inJava.micros() + floorMicros);
            }
        }
    }

    /**
     * Each new shape of call can make a JVM drop code that it has compiled, and SIMD code is then very slow for a second
     * or so. So before an interface is first timed, it makes all the calls that change nothing.
     */
    private void rehearse(String through, Stream<List<Call>> rows, Preparer preparer) throws IOException {
        if (through.equals(COMMAND_LINE) || !rehearsed.add(through)) {
            return;
        }
        Duration time = Duration.ofSeconds(2);
        for (List<Call> calls : rows.toList()) {
            Job job = calls.isEmpty() || calls.getFirst().verb().writes() ? null : preparer.prepare(calls);
            if (job != null) {
                Timing.rehearse(job, time);
                time = Duration.ofMillis(100);
            }
        }
    }

    private interface Preparer {
        @Nullable
        Job prepare(List<Call> calls) throws IOException;
    }

    private static void progress(String through, Corpus corpus) {
        System.err.printf(Locale.ROOT, "%,d documents through %s%n", corpus.size(), through);
    }
}
