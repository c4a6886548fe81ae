package io.winnow.bench.command;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.data.StreamedTruth;
import io.winnow.bench.data.Vectors;
import io.winnow.bench.data.WideStream;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.measure.PeakMemory;
import io.winnow.bench.measure.Resident;
import io.winnow.bench.measure.SteadyWriter;
import io.winnow.bench.measure.Traffic;
import io.winnow.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** An index whose vectors need not fit in memory, searched from the disk while it is written to. */
@Command(
        name = "past-memory",
        description = "Loads a stream of wide vectors, and searches it cold and warm under writes.")
public final class PastMemory implements Callable<Integer> {
    private static final int SLICE = 10_000;
    private static final int QUERIES = 200;
    private static final int WARM_ROUNDS = 5;
    private static final int WARM_UP_SEARCHES = 2000;
    private static final int PAGE = 4096;
    private static final double RECALL = 0.99;
    private static final List<Integer> LIMITS =
            List.of(WideStream.BUCKETS, WideStream.BUCKETS / 10, WideStream.BUCKETS / 100);

    @Option(names = "--cache", description = "Where the index is made (default: ${DEFAULT-VALUE}).")
    private Path cacheRoot = Benchmark.DEFAULT_CACHE;

    @Option(names = "--keep", description = "Keep the index in this folder, and load only what that lacks.")
    private @Nullable Path kept;

    @Option(
            names = "--size",
            description = "The number of vectors, of 4 KB on the disk each (default: ${DEFAULT-VALUE}).")
    private int size = 8_000_000;

    @Option(
            names = "--batch",
            description = "The vectors of one write, which take 6 KB more until it ends (default: ${DEFAULT-VALUE}).")
    private int batchSize = 2_000_000;

    @Option(names = "--rate", description = "Puts a second beside the searches (default: ${DEFAULT-VALUE}).")
    private int rate = 200;

    private final WideStream stream = new WideStream();
    private final List<float[]> queries =
            IntStream.range(0, QUERIES).mapToObj(stream::query).toList();
    private final StreamedTruth truth = new StreamedTruth(queries, LIMITS);

    /** What the load has measured so far. It is kept beside the index, with the true neighbours. */
    private Properties figures = new Properties();

    private enum Figure {
        ROWS,
        WALL_SECONDS,
        CPU_SECONDS,
        PEAK_BYTES,
        STATS_BYTES,
        MAPPED_BYTES,
        FREED_BYTES
    }

    /** The means of one pass over the queries. */
    private record Pass(double micros, double pages, double recall) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path home = kept == null ? new Cache(cacheRoot).scratch() : Files.createDirectories(kept);
        Path folder = home.resolve("index");
        Path notes = home.resolve("load.properties");
        try {
            figures = Cache.read(notes);
            truth.restoreFrom(figures);
            if (get(Figure.ROWS) > size) {
                throw new IllegalArgumentException(home + " holds more than " + size + " vectors");
            }
            if (get(Figure.ROWS) < size) {
                load(folder, notes);
            }
            reportLoad(folder);
            reportSearches(folder);
        } finally {
            if (kept == null) {
                PathUtils.deleteDirectory(home);
            }
        }
        return 0;
    }

    private double get(Figure figure) {
        return Double.parseDouble(figures.getProperty(figure.name(), "0"));
    }

    private void set(Figure figure, double value) {
        figures.setProperty(figure.name(), Double.toString(value));
    }

    private void reportLoad(Path folder) throws IOException, InterruptedException {
        String title = String.format(Locale.ROOT, "%,d x %d, generated as a stream", size, WideStream.DIMENSION);
        var table = new Table(title, "", List.of(""));
        table.add("seconds to load, without making the vectors", List.of(get(Figure.WALL_SECONDS)));
        table.add("processor seconds of that", List.of(get(Figure.CPU_SECONDS)));
        table.add("peak memory of the load, bytes a vector", List.of(get(Figure.PEAK_BYTES) / size));
        table.add("memory by `stats()`, bytes a vector", List.of(get(Figure.STATS_BYTES) / size));
        table.add("memory freed by closing, bytes a vector", List.of(get(Figure.FREED_BYTES) / size));
        table.add("gigabytes mapped", List.of(get(Figure.MAPPED_BYTES) / 1e9));
        dropFromPageCache(folder);
        table.add("seconds to open, from the disk", List.of(Durability.secondsToOpen(() -> VectorIndex.open(folder))));
        dropFromPageCache(folder);
        table.add(
                "seconds to open read-only, from the disk",
                List.of(Durability.secondsToOpen(() -> VectorIndex.openReadOnly(folder))));
        table.print();
    }

    private void reportSearches(Path folder) throws IOException, InterruptedException {
        // The JVM compiles the searches first, so that the cold passes time the disk.
        try (VectorIndex index = VectorIndex.open(folder)) {
            for (int i = 0; i < WARM_UP_SEARCHES; i++) {
                index.search(query(queries.get(i % 20), LIMITS.get(i % LIMITS.size())));
            }
        }
        var table = new Table(
                "Asked for " + RECALL + ", beside " + rate
                        + " puts a second. Cold is with the files dropped from the page cache",
                "Passing",
                List.of("recall", "cold us", "pages read a query", "warm us"));
        for (int limit : LIMITS) {
            dropFromPageCache(folder);
            table.add(100 * limit / WideStream.BUCKETS + " %", search(folder, limit));
        }
        table.print();
    }

    private static Document document(int row, float[] vector) {
        return Document.of(row, vector).withAttributes(Attributes.of("bucket", WideStream.bucket(row)));
    }

    private void load(Path folder, Path notes) throws IOException {
        try (var memory = new PeakMemory();
                VectorIndex index =
                        VectorIndex.builder(WideStream.DIMENSION, Metric.COSINE).open(folder)) {
            for (int from = (int) get(Figure.ROWS); from < size; from += batchSize) {
                int to = Math.min(size, from + batchSize);
                loadBatch(index, from, to);
                set(Figure.ROWS, to);
                set(Figure.PEAK_BYTES, Math.max(get(Figure.PEAK_BYTES), (double) memory.rise()));
                set(Figure.STATS_BYTES, (double) index.stats().memory().total());
                set(Figure.MAPPED_BYTES, (double) index.stats().mappedBytes());
                truth.saveTo(figures);
                Cache.write(notes, figures);
                progress("Loaded", to);
            }
            set(Figure.FREED_BYTES, (double) Resident.freedByClosing(index));
            Cache.write(notes, figures);
        }
    }

    private void loadBatch(VectorIndex index, int first, int end) throws IOException {
        try (Batch batch = index.batch()) {
            for (int from = first; from < end; from += SLICE) {
                int start = from;
                try (Vectors slice = stream.slice(start, Math.min(end, start + SLICE))) {
                    truth.add(slice, start);
                    timed(() -> IntStream.range(0, slice.size())
                            .forEach(row -> batch.put(document(start + row, slice.get(row)))));
                }
            }
            progress("Committing up to", end);
            timed(batch::commit);
        }
    }

    private void timed(Elapsed.Task task) throws IOException {
        Elapsed elapsed = Elapsed.of(task);
        set(Figure.WALL_SECONDS, get(Figure.WALL_SECONDS) + elapsed.wallSeconds());
        set(Figure.CPU_SECONDS, get(Figure.CPU_SECONDS) + elapsed.cpuSeconds());
    }

    private void progress(String step, int rows) {
        System.err.printf(
                Locale.ROOT,
                "%s %,d after %,.0f s, %,.0f s of processor time%n",
                step,
                rows,
                get(Figure.WALL_SECONDS),
                get(Figure.CPU_SECONDS));
    }

    private static void dropFromPageCache(Path folder) throws IOException, InterruptedException {
        String script = "for file in *; do dd if=\"$file\" iflag=nocache count=0 status=none; done";
        if (new ProcessBuilder("sh", "-c", script)
                        .directory(folder.toFile())
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            throw new IOException("the files could not be dropped from the page cache");
        }
    }

    private static Query query(float[] vector, int limit) {
        Query query = Query.nearest(vector, Workload.K).recall(RECALL);
        return limit == WideStream.BUCKETS ? query : query.where(Filter.lt("bucket", limit));
    }

    /** The writer replaces documents with themselves, so that the true neighbours stay the same. */
    private List<Object> search(Path folder, int limit) throws IOException {
        var random = new SplittableRandom(limit);
        try (VectorIndex index = VectorIndex.open(folder);
                var _ = new SteadyWriter(
                        size / 20,
                        rate / 20.0,
                        () -> index.putAll(random.ints(20, 0, size)
                                .mapToObj(row -> document(row, stream.vector(row)))
                                .toList()))) {
            Pass cold = pass(index, limit);
            double warm = 0;
            for (int round = 0; round < WARM_ROUNDS; round++) {
                warm += pass(index, limit).micros() / WARM_ROUNDS;
            }
            return List.of(Table.recall(pass(index, limit).recall()), cold.micros(), cold.pages(), warm);
        }
    }

    private Pass pass(VectorIndex index, int limit) throws IOException {
        long fetched = Traffic.bytesFetchedByThread();
        long nanos = 0;
        double recall = 0;
        for (int i = 0; i < QUERIES; i++) {
            nanos -= System.nanoTime();
            SearchResult result = index.search(query(queries.get(i), limit));
            nanos += System.nanoTime();
            recall += truth.recall(i, limit, result.ids());
        }
        double pages = (double) (Traffic.bytesFetchedByThread() - fetched) / PAGE;
        return new Pass(nanos / 1e3 / QUERIES, pages / QUERIES, recall / QUERIES);
    }
}
