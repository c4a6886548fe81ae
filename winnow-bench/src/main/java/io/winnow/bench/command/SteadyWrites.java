package io.winnow.bench.command;

import io.winnow.Document;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Source;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.measure.Latencies;
import io.winnow.bench.measure.PeakMemory;
import io.winnow.bench.measure.Resident;
import io.winnow.bench.measure.SteadyWriter;
import io.winnow.bench.measure.Traffic;
import io.winnow.bench.peer.DurableLucene;
import io.winnow.bench.report.Table;
import io.winnow.bench.subject.DurableIndex;
import io.winnow.bench.subject.Growth;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What a directory costs in memory, waiting and bytes written while its documents are replaced. */
@Command(name = "writes", description = "Memory, stalls, throughput and bytes written while a fifth is replaced.")
public final class SteadyWrites extends Benchmark {
    private static final int BATCH = 20;
    private static final int ROUNDS = 9;

    /** A second kind of index has the JVM compile the searches again, which took up to some dozens of rounds. */
    private static final int COMPARED_ROUNDS = 40;

    private enum Engine {
        WINNOW,
        LUCENE
    }

    @Option(names = "--engines", split = ",", description = "Of ${COMPLETION-CANDIDATES} (default: both).")
    private List<Engine> engines = List.of(Engine.values());

    @Option(names = "--rate", description = "The steady writer's puts a second (default: ${DEFAULT-VALUE}).")
    private int rate = 1000;

    @Option(names = "--seconds", description = "How long the steady writer writes (default: ${DEFAULT-VALUE}).")
    private int seconds = 20;

    @Option(names = "--sustain", description = "Seconds of replacing at full speed (default: ${DEFAULT-VALUE}).")
    private int sustainedSeconds = 30;

    @Override
    List<Source> defaultSources() {
        return List.of(Source.WIDE);
    }

    @Override
    void run(Dataset data) throws IOException {
        for (Engine engine : engines) {
            Path folder = cache().scratch();
            try {
                new Run(engine, data, folder).measure().print();
            } finally {
                PathUtils.deleteDirectory(folder);
            }
        }
    }

    /** One engine's turn. Each gets the same writes. */
    private final class Run {
        private final Engine engine;
        private final Dataset data;
        private final Path folder;
        private final Table table;
        private final SplittableRandom random = new SplittableRandom(1);
        private final double rawBytes;

        Run(Engine engine, Dataset data, Path folder) {
            this.engine = engine;
            this.data = data;
            this.folder = folder;
            this.table = new Table(data.title() + ", in a directory", "", List.of(engine));
            this.rawBytes = (double) Float.BYTES * data.dimension() * data.size();
        }

        private DurableIndex open() throws IOException {
            return engine == Engine.LUCENE
                    ? new DurableLucene(folder, data.metric())
                    : DurableIndex.of(
                            VectorIndex.builder(data.dimension(), data.metric()).open(folder));
        }

        private void add(String name, double value) {
            table.add(name, List.of(value));
        }

        Table measure() throws IOException {
            long resting = load();
            deleteOne();
            if (engine == Engine.WINNOW) {
                compareWithMemory();
            }
            replaceAFifth(resting);
            keepReplacing();
            readBesideAWriter();
            return table;
        }

        /** Returns the memory of the loaded index. */
        private long load() throws IOException {
            long held;
            try (DurableIndex index = open()) {
                Elapsed loading =
                        Elapsed.of(() -> index.load(data.size(), id -> Growth.document(data, List.of(), id, id)));
                add("seconds to load", loading.wallSeconds());
                searchAll(index);
                held = Resident.atRest();
            }
            long resting = held - Resident.atRest();
            add("memory that cannot be paged out, bytes a vector", (double) resting / data.size());
            return resting;
        }

        private void deleteOne() throws IOException {
            long before = Traffic.bytesWritten();
            try (DurableIndex index = open()) {
                index.delete(0);
            }
            add("bytes written to open, delete one document and close", (double) (Traffic.bytesWritten() - before));
            add("megabytes of files", PathUtils.sizeOfDirectory(folder) / 1e6);
        }

        private void compareWithMemory() throws IOException {
            VectorIndex opened = VectorIndex.open(folder);
            add(
                    "memory by `stats()`, bytes a vector",
                    (double) opened.stats().memory().total() / data.size());
            try (DurableIndex mapped = DurableIndex.of(opened);
                    DurableIndex inMemory = DurableIndex.of(VectorIndex.load(folder))) {
                double mappedMicros = Double.MAX_VALUE;
                double memoryMicros = Double.MAX_VALUE;
                for (int round = 0; round < COMPARED_ROUNDS; round++) {
                    mappedMicros = Math.min(mappedMicros, meanMicros(searchAll(mapped)));
                    memoryMicros = Math.min(memoryMicros, meanMicros(searchAll(inMemory)));
                }
                add("microseconds a search, with the files in the page cache", mappedMicros);
                add("the same, over an index in memory", mappedMicros / memoryMicros);
            }
        }

        private List<Document> nextBatch() {
            return random.ints(BATCH, 0, data.size())
                    .mapToObj(id -> Growth.document(data, List.of(), id, id).withVector(data.edited(id, random)))
                    .toList();
        }

        /** The time includes the close, so that no upkeep is left out of it. */
        private void replaceAFifth(long resting) throws IOException {
            int batches = data.size() / 5 / BATCH;
            long[] nanos = new long[batches];
            DurableIndex index = open();
            long before = Traffic.bytesWritten();
            try (var memory = new PeakMemory()) {
                Elapsed elapsed = Elapsed.of(() -> {
                    try (index) {
                        for (int i = 0; i < batches; i++) {
                            List<Document> batch = nextBatch();
                            long start = System.nanoTime();
                            index.replace(batch);
                            nanos[i] = System.nanoTime() - start;
                        }
                    }
                });
                Arrays.sort(nanos);
                add("peak memory under writes, over the raw vectors", (resting + memory.rise()) / rawBytes);
                add("median write of 20 documents, ms", nanos[batches / 2] / 1e6);
                add("worst write of 20 documents, ms", nanos[batches - 1] / 1e6);
                add("durable replacements a second", batches * BATCH / elapsed.wallSeconds());
                add("microseconds of processor time a replacement", 1e6 * elapsed.cpuSeconds() / batches / BATCH);
            }
            add("bytes written for each byte put", (Traffic.bytesWritten() - before) / (rawBytes / 5));
        }

        /** A fifth is over before the JVM has compiled the writes, and before all kinds of upkeep have come round. */
        private void keepReplacing() throws IOException {
            long start = System.nanoTime();
            long replaced = 0;
            try (DurableIndex index = open()) {
                for (; System.nanoTime() - start < sustainedSeconds * 1e9; replaced += BATCH) {
                    index.replace(nextBatch());
                }
            }
            add(
                    "durable replacements a second, for " + sustainedSeconds + " s more",
                    replaced * 1e9 / (System.nanoTime() - start));
        }

        private void readBesideAWriter() throws IOException {
            try (DurableIndex index = open()) {
                LongStream.Builder alone = LongStream.builder();
                for (int round = 0; round < 2 * ROUNDS; round++) {
                    long[] nanos = searchAll(index);
                    Arrays.stream(round < ROUNDS ? new long[0] : nanos).forEach(alone);
                }
                LongStream.Builder beside = LongStream.builder();
                try (var writer = new SteadyWriter(
                        seconds * rate / BATCH, (double) rate / BATCH, () -> index.replace(nextBatch()))) {
                    do {
                        Arrays.stream(searchAll(index)).forEach(beside);
                    } while (!writer.isDone());
                }
                double quiet = Latencies.ofNanos(alone.build()).p99Micros();
                add("a reader's p99 alone, microseconds", quiet);
                add(
                        "its p99 beside " + rate + " puts a second, over that",
                        Latencies.ofNanos(beside.build()).p99Micros() / quiet);
            }
        }

        /** Returns the nanoseconds of each search. */
        private long[] searchAll(DurableIndex index) throws IOException {
            long[] nanos = new long[data.queries().size()];
            for (int i = 0; i < nanos.length; i++) {
                long start = System.nanoTime();
                index.search(data.queries().get(i));
                nanos[i] = System.nanoTime() - start;
            }
            return nanos;
        }
    }

    private static double meanMicros(long[] nanos) {
        return Latencies.ofNanos(Arrays.stream(nanos)).meanMicros();
    }
}
