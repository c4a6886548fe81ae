package io.winnow.bench.command;

import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Row;
import io.winnow.bench.data.Source;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Contender;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.measure.Latencies;
import io.winnow.bench.measure.Searcher;
import io.winnow.bench.measure.Tuned;
import io.winnow.bench.report.Table;
import io.winnow.bench.server.PeerStore;
import io.winnow.bench.server.Pgvector;
import io.winnow.bench.server.RedisVectorSets;
import io.winnow.bench.server.Store;
import io.winnow.bench.server.WinnowServer;
import io.winnow.bench.subject.FilterForm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Winnow in Valkey beside other servers. */
@Command(
        name = "servers",
        description =
                "Valkey with Winnow, Redis's vector sets and pgvector under 16 clients. Needs mvn package and micromamba.")
public final class Servers extends Benchmark {
    private static final List<Row> ROWS = List.of(Row.NONE, Row.TENTH, Row.HUNDREDTH);
    private static final int CLIENTS = 16;
    private static final int WRITES_A_SECOND = 500;

    private enum Server {
        WINNOW,
        REDIS,
        PGVECTOR
    }

    @Option(names = "--only", split = ",", description = "Measure only these: ${COMPLETION-CANDIDATES}.")
    private List<Server> servers = List.of(Server.values());

    @Option(names = "--redis", description = "Q8, which is Redis's default, or NOQUANT.")
    private String redisQuantization = "Q8";

    @Option(
            names = "--seconds",
            description = "How long the clients search for each figure (default: ${DEFAULT-VALUE}).")
    private double seconds = 2;

    public Servers() {
        size = 200_000;
    }

    @Override
    List<Source> defaultSources() {
        return List.of(Source.WIDE_1M);
    }

    @Override
    void run(Dataset original) throws IOException {
        try (Dataset data = original.normalized()) {
            var searches = new Table(
                    data.title() + ", " + CLIENTS + " clients at recall " + Tuned.RECALL
                            + ": searches a second (mean and p99 ms)",
                    "Passing",
                    ROWS);
            var loads = new Table(
                    "Loading, until fully indexed",
                    "",
                    List.of("vectors a second", "processor seconds", "vectors a second if no processor were idle"));
            List<Partition> tagged = ROWS.stream().map(row -> row.of(data)).toList();
            for (Server server : servers) {
                try (Store store = start(server)) {
                    Elapsed load = store instanceof PeerStore peer
                            ? peer.loadOnce(data, tagged, folderOf(data, store))
                            : store.timeLoad(data, tagged);
                    double busySeconds =
                            load.cpuSeconds() / Runtime.getRuntime().availableProcessors();
                    loads.add(
                            store.name(),
                            List.of(data.size() / load.wallSeconds(), load.cpuSeconds(), data.size() / busySeconds));
                    for (Store.Way way : store.ways()) {
                        measure(data, store, way, searches);
                    }
                    if (store instanceof WinnowServer winnow) {
                        besideWriter(data, winnow);
                    }
                }
            }
            searches.print();
            loads.print();
        }
    }

    private Store start(Server server) throws IOException {
        return switch (server) {
            case WINNOW -> WinnowServer.alone();
            case REDIS -> new RedisVectorSets(redisQuantization);
            case PGVECTOR -> new Pgvector();
        };
    }

    private Path folderOf(Dataset data, Store store) {
        return cache().folder("servers", data.key(), store.name().replaceAll("\\W+", "-"));
    }

    private void measure(Dataset data, Store store, Store.Way way, Table table) throws IOException {
        Map<FilterForm, List<String>> cells =
                new EnumMap<>(Map.of(FilterForm.TAG, new ArrayList<>(), FilterForm.RANGE, new ArrayList<>()));
        for (Row row : ROWS) {
            Workload workload = workload(data, row);
            Tuned tuned = Tuned.remembering(
                    folderOf(data, store).resolve("windows.properties"),
                    workload,
                    new Contender(
                            way.name(),
                            way.leastWindow(),
                            partition -> way.connect().apply(partition, FilterForm.TAG)));
            int window = tuned.best().window();
            cells.forEach((form, list) -> {
                List<Searcher> clients = Stream.generate(() -> way.connect().apply(workload.partition(), form))
                        .limit(CLIENTS)
                        .toList();
                // A JVM compiles what it runs often, so Winnow's first spells are not yet steady.
                for (int i = 0; store instanceof WinnowServer && row == ROWS.getFirst() && i < 3; i++) {
                    underLoad(workload, clients, window);
                }
                list.add(
                        tuned.reachesRecall()
                                ? underLoad(workload, clients, window)
                                : "recall " + Table.recall(tuned.best().recall()));
                store.disconnect();
            });
        }
        cells.forEach((form, list) -> table.add(way.name() + (form == FilterForm.TAG ? ", tag" : ", number"), list));
    }

    /** Prints the unfiltered searches with and without a writer that replaces vectors, and then the index's memory. */
    private void besideWriter(Dataset data, WinnowServer server) throws IOException {
        Workload workload = workload(data, Row.NONE);
        List<Searcher> clients = Stream.generate(
                        () -> server.ways().getFirst().connect().apply(workload.partition(), FilterForm.TAG))
                .limit(CLIENTS)
                .toList();
        var table =
                new Table(server.name() + " at its default recall", "", List.of("searches a second (mean and p99 ms)"));
        table.add("no writer", List.of(underLoad(workload, clients, 0)));
        try (ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor()) {
            ScheduledFuture<?> writing = writer.scheduleAtFixedRate(
                    server.replacer(data), 0, 1_000_000 / WRITES_A_SECOND, TimeUnit.MICROSECONDS);
            underLoad(workload, clients, 0);
            table.add(WRITES_A_SECOND + " writes a second", List.of(underLoad(workload, clients, 0)));
            if (writing.isDone()) {
                throw new IOException("the writer failed", writing.exceptionNow());
            }
        }
        server.disconnect();
        table.print();
        System.out.printf(
                Locale.ROOT,
                "The index's memory is %.2f of the raw vectors.%n%n",
                server.info("search_used_memory_bytes") / ((double) Float.BYTES * data.dimension() * data.size()));
    }

    private String underLoad(Workload workload, List<Searcher> clients, int window) {
        var next = new AtomicInteger();
        long start = System.nanoTime();
        try (ExecutorService threads = Executors.newFixedThreadPool(clients.size())) {
            List<CompletableFuture<LongStream>> runs = clients.stream()
                    .map(client -> CompletableFuture.supplyAsync(
                            () -> {
                                LongStream.Builder nanos = LongStream.builder();
                                for (long sent; (sent = System.nanoTime()) - start < seconds * 1e9; ) {
                                    int query = next.getAndIncrement() % workload.size();
                                    client.search(workload.query(query), workload.group(query), window);
                                    nanos.add(System.nanoTime() - sent);
                                }
                                return nanos.build();
                            },
                            threads))
                    .toList();
            Latencies all = Latencies.ofNanos(runs.stream().flatMapToLong(CompletableFuture::join));
            return Table.text(all.count() * 1e9 / (System.nanoTime() - start)) + " ("
                    + Table.text(all.meanMicros() / 1000) + ", " + Table.text(all.p99Micros() / 1000) + ")";
        }
    }
}
