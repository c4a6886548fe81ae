package io.winnow.bench.command;

import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.features.Call;
import io.winnow.bench.features.Caller;
import io.winnow.bench.features.Catalog;
import io.winnow.bench.features.CommandLineCaller;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Every feature through every interface. Java stands beside a reference, and each other interface beside Java. */
@Command(
        name = "features",
        description =
                "Every feature through every interface, with the widest gap first. All but Java and the adapters need mvn package.")
public final class Features implements Callable<Integer> {
    private static final String JAVA = "java";

    @Option(names = "--cache", description = "Where the indexes are kept (default: ${DEFAULT-VALUE}).")
    private Path cacheRoot = Benchmark.DEFAULT_CACHE;

    @Option(names = "--through", split = ",", description = "The interfaces (default: ${DEFAULT-VALUE}).")
    private List<String> interfaces = List.of(JAVA, "langchain4j", "spring-ai", "c", "c++", "python", "valkey", "cli");

    @Option(names = "--only", description = "Time only the features in whose names this regular expression is found.")
    private Pattern only = Pattern.compile("");

    @Option(
            names = "--sizes",
            split = ",",
            description = "Numbers of documents, from 1,000 up (default: ${DEFAULT-VALUE}).")
    private List<Integer> sizes = List.of(10_000, 1000, 100_000);

    @Option(names = "--rebuild", description = "Build the indexes again, even if they are cached.")
    private boolean rebuild;

    private final Set<String> warmed = new HashSet<>();

    @Override
    public Integer call() throws IOException {
        var gaps = new Gaps(sizes);
        Map<String, Caller> callers = new LinkedHashMap<>();
        Path scratch = new Cache(cacheRoot).scratch();
        try {
            for (String name :
                    interfaces.stream().filter(name -> !name.equals(JAVA)).toList()) {
                callers.put(name, start(name));
            }
            for (int size : sizes) {
                try (var corpus = new Corpus(size)) {
                    measure(corpus, callers, scratch.resolve(String.valueOf(size)), gaps);
                }
            }
        } finally {
            IOUtils.close(callers.values().toArray(Caller[]::new));
            PathUtils.deleteDirectory(scratch);
        }
        gaps.print();
        return 0;
    }

    private Caller start(String name) throws IOException {
        return switch (name) {
            case "langchain4j" -> new LangChain4jCaller();
            case "spring-ai" -> new SpringAiCaller();
            case "c", "c++" -> DriverCaller.inC(new Cache(cacheRoot), name.equals("c++"));
            case "python" -> DriverCaller.inPython();
            case "valkey" -> new ValkeyCaller();
            case "cli" -> new CommandLineCaller();
            default -> throw new IllegalArgumentException("there is no interface '" + name + "'");
        };
    }

    private void measure(Corpus corpus, Map<String, Caller> callers, Path scratch, Gaps gaps) throws IOException {
        Path built = new Cache(cacheRoot).folder("indexes", "features-" + corpus.size());
        if (rebuild || !VectorIndex.existsIn(built)) {
            corpus.build(built);
        }
        Map<Feature, List<Call>> calls = new LinkedHashMap<>();
        Map<Feature, Timing> inJava = new HashMap<>();
        progress(JAVA, corpus);
        try (var catalog = new Catalog(corpus, built, Files.createDirectories(scratch.resolve(JAVA)))) {
            for (Feature feature : catalog.features().stream()
                    .filter(feature -> only.matcher(feature.name()).find())
                    .toList()) {
                calls.put(feature, feature.calls().get());
                Timing timing = time(JAVA, feature.inJava().get());
                inJava.put(feature, timing);
                if (interfaces.contains(JAVA)) {
                    Feature.Reference reference = feature.reference();
                    gaps.add(
                            JAVA,
                            feature.name(),
                            corpus.size(),
                            timing,
                            reference.name(),
                            Timing.of(reference.job()).micros());
                }
            }
        }
        for (Map.Entry<String, Caller> entry : callers.entrySet()) {
            progress(entry.getKey(), corpus);
            Caller caller = entry.getValue();
            Path copy = Files.createDirectories(scratch.resolve(entry.getKey())).resolve("index");
            VectorIndex.backUp(built, copy);
            caller.open(corpus, copy);
            Feature.Reference floor = caller.floor();
            double floorMicros = floor == null ? 0 : Timing.of(floor.job()).micros();
            for (Map.Entry<Feature, List<Call>> row : calls.entrySet()) {
                Job job = row.getValue().isEmpty() ? null : caller.prepare(row.getValue());
                if (job != null) {
                    String name = row.getKey().name();
                    Timing timing = time(entry.getKey(), job);
                    Timing java = Objects.requireNonNull(inJava.get(row.getKey()));
                    // A search within a radius may find a few less in another graph.
                    if (timing.results() != Job.UNCOUNTED
                            && Math.abs(timing.results() - java.results()) > java.results() / 20) {
                        throw new IOException(name + " gave " + timing.results() + " results through " + entry.getKey()
                                + ", and " + java.results() + " in Java");
                    }
                    gaps.add(
                            entry.getKey(),
                            name,
                            corpus.size(),
                            timing,
                            floor == null ? "Java" : "Java, " + floor.name(),
                            java.micros() + floorMicros);
                }
            }
        }
    }

    private Timing time(String through, Job job) throws IOException {
        if (warmed.add(through)) {
            Timing.warm(job);
        }
        return Timing.of(job);
    }

    private static void progress(String through, Corpus corpus) {
        System.err.printf(Locale.ROOT, "%,d documents through %s%n", corpus.size(), through);
    }
}
