package io.winnow.bench.command;

import io.winnow.Query;
import io.winnow.VectorIndex;
import io.winnow.Workers;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Source;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Latencies;
import io.winnow.bench.report.Table;
import io.winnow.bench.subject.Growth;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;

/** Readers beside each other, and beside a writer. */
@Command(
        name = "concurrency",
        description = "A reader's latency beside a writer on a directory, and two readers against one.")
public final class Concurrency extends Benchmark {
    private static final Duration SPELL = Duration.ofSeconds(4);
    private static final int BATCH = 64;

    @Override
    List<Source> defaultSources() {
        return List.of(Source.GENERATED);
    }

    @Override
    void run(Dataset data) throws IOException {
        Path folder = cache().scratch();
        var table = new Table(
                data.title() + ": unfiltered searches at the default target",
                "",
                List.of("searches a second", "mean us", "p99 us"));
        try (VectorIndex index =
                        VectorIndex.builder(data.dimension(), data.metric()).open(folder);
                ExecutorService threads = Executors.newCachedThreadPool()) {
            Growth.BULK.fill(index, data, List.of());
            index.compact();
            Supplier<long[]> spell = () -> {
                long end = System.nanoTime() + SPELL.toNanos();
                return read(index, data, () -> System.nanoTime() - end > 0);
            };
            add(table, "warming up", List.of(spell.get()));
            add(table, "one reader", List.of(spell.get()));
            CompletableFuture<long[]> second = CompletableFuture.supplyAsync(spell, threads);
            add(table, "two readers", List.of(spell.get(), second.join()));
            // The writer keeps to one processor, as the reader needs the other.
            index.useWorkers(Workers.threads(1));
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(index, data), threads);
            add(table, "one reader beside a writer", List.of(read(index, data, writer::isDone)));
            writer.join();
        } finally {
            PathUtils.deleteDirectory(folder);
        }
        table.print();
    }

    /** Replaces half of the vectors, which takes several relayouts and checkpoints, and then compacts. */
    private static void write(VectorIndex index, Dataset data) {
        for (int from = 0; from + BATCH <= data.size() / 2; from += BATCH) {
            index.putAll(IntStream.range(from, from + BATCH)
                    .mapToObj(id -> Growth.document(data, List.of(), id, id))
                    .toList());
        }
        index.compact();
    }

    private static long[] read(VectorIndex index, Dataset data, BooleanSupplier isOver) {
        LongStream.Builder nanos = LongStream.builder();
        for (int query = ThreadLocalRandom.current().nextInt(1000); !isOver.getAsBoolean(); query++) {
            long start = System.nanoTime();
            index.search(Query.nearest(data.queries().get(query % data.queries().size()), Workload.K));
            nanos.add(System.nanoTime() - start);
        }
        return nanos.build().toArray();
    }

    private static void add(Table table, String name, List<long[]> readers) {
        Latencies all = Latencies.ofNanos(readers.stream().flatMapToLong(Arrays::stream));
        table.add(name, List.of(readers.size() * 1e6 / all.meanMicros(), all.meanMicros(), all.p99Micros()));
    }
}
