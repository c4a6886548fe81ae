package io.winnow.bench.soak;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.util.stream.Collectors.toSet;

import io.winnow.VectorIndex;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Starts and kills the {@link Writer}, follows it, backs it up, and judges the samples of both processes. */
@Command(name = "soak", description = "An hour of writes, reads, backups and kills, checked against a model.")
public final class Soak implements Callable<Integer> {
    private static final double REFRESHES_PER_SECOND = 2;
    private static final int READS_PER_REFRESH = 4;
    private static final int BACKUPS_PER_PERIOD = 2;

    @Mixin
    private Load load = new Load();

    @Option(names = "--kills", description = "How often the writer is killed (default: ${DEFAULT-VALUE}).")
    private int kills = 16;

    @Option(names = "--scratch", description = "Where its files go. They stay if it fails (default: ${DEFAULT-VALUE}).")
    private Path scratch = Path.of(System.getProperty("java.io.tmpdir"));

    @Override
    public Integer call() throws IOException, InterruptedException {
        Fault.haltOnAny();
        Path folder = Files.createTempDirectory(scratch, "winnow-soak");
        System.err.println("working in " + folder);
        var periods = new Periods();
        try {
            new Run(folder, periods).toEnd();
        } finally {
            periods.table("Soak " + String.join(" ", load.asArguments())).print();
        }
        List<String> faults = periods.faults();
        if (!faults.isEmpty()) {
            faults.forEach(fault -> System.out.println("Not level: " + fault));
            return 1;
        }
        System.out.println("Nothing was lost, every answer was right, and all stayed level.");
        PathUtils.deleteDirectory(folder);
        return 0;
    }

    private final class Run {
        private final Path directory;
        private final Path backup;
        private final Periods periods;
        private final List<Lane> lanes = load.lanes();
        private final SplittableRandom random = new SplittableRandom(load.seed);
        private final AtomicIntegerArray acknowledged = new AtomicIntegerArray(
                lanes.stream().mapToInt(_ -> Lane.NOT_BEGUN).toArray());
        private WriterProcess writer;
        private Duration timeOfKilledWriters = Duration.ZERO;
        private Set<String> lastFiles = Set.of();

        Run(Path folder, Periods periods) throws IOException {
            this.directory = folder.resolve("index");
            this.backup = folder.resolve("backup");
            this.periods = periods;
            this.writer = new WriterProcess(load, directory, acknowledged, kills > 0, periods);
        }

        void toEnd() throws IOException, InterruptedException {
            try {
                while (acknowledged.get(0) == Lane.NOT_BEGUN) {
                    waitASecond();
                }
                try (VectorIndex follower = VectorIndex.openReadOnly(directory)) {
                    var reader = new Reader(follower, lanes, random.split(), this::sampleOfFollower);
                    var following = new Paced("follower", REFRESHES_PER_SECOND, () -> follow(follower, reader));
                    try {
                        for (int period = 0; period < Periods.COUNT; period++) {
                            runPeriod(period);
                        }
                        writer.stop();
                    } finally {
                        following.stop();
                    }
                    follower.refresh();
                    Audit.run(follower, lanes, WriterProcess.copy(acknowledged));
                }
            } finally {
                writer.kill();
            }
            try (VectorIndex index = VectorIndex.open(directory)) {
                Audit.run(index, lanes, WriterProcess.copy(acknowledged));
            }
        }

        private void follow(VectorIndex follower, Reader reader) {
            int[] least = WriterProcess.copy(acknowledged);
            double micros = Usage.threadMicros();
            if (follower.refresh()) {
                periods.add(Gauge.REFRESH_CPU, Usage.threadMicros() - micros);
            }
            for (int i = 0; i < least.length; i++) {
                Lane lane = lanes.get(i);
                Fault.unless(lane.clock(follower) >= least[i], () -> "a refresh missed a step of " + lane.name());
            }
            for (int i = 0; i < READS_PER_REFRESH; i++) {
                reader.readOnce();
            }
        }

        private void sampleOfFollower(Gauge gauge, double value) {
            if (gauge == Gauge.READS || gauge == Gauge.RECALL) {
                periods.add(gauge == Gauge.RECALL ? Gauge.FOLLOWER_RECALL : gauge, value);
            }
        }

        private void runPeriod(int period) throws IOException, InterruptedException {
            long start = System.nanoTime();
            Duration timeAtStart = processorTime();
            double seconds = load.secondsPerPeriod();
            int killsDue = Periods.hasKills(period) ? Math.ceilDiv(kills, 4) : 0;
            int killed = 0;
            int backups = 0;
            double nextSample = 0;
            for (double now = 0; now < seconds || killed < killsDue; now = (System.nanoTime() - start) / 1e9) {
                if (killed < killsDue && now >= (killed + 0.5) * seconds / killsDue) {
                    killed++;
                    // The writer that lives long never compacts, as that would hide files that are not reclaimed.
                    replaceWriter(killed < killsDue || Periods.hasKills(period + 1));
                } else if (now >= (backups + 0.25) * seconds / BACKUPS_PER_PERIOD) {
                    checkBackup(backups++ == 0);
                } else if (now >= nextSample) {
                    nextSample = now + load.secondsBetweenSamples();
                    sample();
                }
                waitASecond();
                sampleFiles();
            }
            periods.add(
                    Gauge.CORES, 100.0 * processorTime().minus(timeAtStart).toNanos() / (System.nanoTime() - start));
            periods.endPeriod();
            System.err.println("period " + (period + 1) + " of " + Periods.COUNT + " ended at steps " + acknowledged);
            Files.writeString(
                    directory.resolveSibling("so-far.md"), periods.table("Soak").toString());
        }

        private void waitASecond() throws InterruptedException {
            Thread.sleep(Duration.ofSeconds(1));
            writer.requireHealthy();
        }

        private Duration processorTime() {
            Duration own = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
            return own.plus(timeOfKilledWriters).plus(writer.processorTime());
        }

        /** Most kills wait for a new file, so that they fall into a checkpoint or a relayout. Some fall into recovery. */
        private void replaceWriter(boolean isCompacting) throws IOException, InterruptedException {
            if (random.nextInt(4) != 0) {
                try (WatchService watcher = directory.getFileSystem().newWatchService()) {
                    directory.register(watcher, ENTRY_CREATE);
                    watcher.poll((long) (1000 * load.secondsPerPeriod() / 8), TimeUnit.MILLISECONDS);
                }
                Thread.sleep(random.nextInt(50));
            }
            killAndRestart(isCompacting);
            if (random.nextInt(3) == 0) {
                Thread.sleep(random.nextInt(500, 3000));
                killAndRestart(isCompacting);
            }
            while (!writer.hasWritten()) {
                waitASecond();
            }
        }

        private void killAndRestart(boolean isCompacting) throws IOException, InterruptedException {
            writer.requireHealthy();
            timeOfKilledWriters = timeOfKilledWriters.plus(writer.processorTime());
            writer.kill();
            periods.add(Gauge.KILLS, 1);
            writer = new WriterProcess(load, directory, acknowledged, isCompacting, periods);
        }

        /** Every backup goes over the last one, which is only read so that it stays a copy of the directory. */
        private void checkBackup(boolean isLoaded) {
            int[] least = WriterProcess.copy(acknowledged);
            VectorIndex.backUp(directory, backup);
            try (VectorIndex copy = isLoaded ? VectorIndex.load(backup) : VectorIndex.openReadOnly(backup)) {
                Audit.run(copy, lanes, least);
            }
            periods.add(Gauge.BACKUPS, 1);
            periods.add(Gauge.BACKUP_DISK, megabytes(filesIn(backup)));
        }

        private void sample() throws IOException {
            Usage usage = Usage.now(Objects.requireNonNull(directory.getParent()));
            periods.add(Gauge.FOLLOWER_MEMORY, usage.residentMegabytes());
            periods.add(Gauge.FOLLOWER_HEAP, usage.heapMegabytes());
            periods.add(Gauge.FOLLOWER_DESCRIPTORS, (double) usage.descriptors());
            periods.add(Gauge.FOLLOWER_MAPPINGS, (double) usage.mappings());
            periods.add(Gauge.FOLLOWER_THREADS, usage.threads());
        }

        private void sampleFiles() {
            File[] files = filesIn(directory);
            periods.add(Gauge.FILES, files.length);
            periods.add(Gauge.DISK, megabytes(files));
            Set<String> names = Arrays.stream(files).map(File::getName).collect(toSet());
            for (String name : lastFiles) {
                if (!names.contains(name) && !name.endsWith(".new")) {
                    periods.add(
                            name.endsWith(".wal")
                                    ? Gauge.CHECKPOINTS
                                    : name.endsWith(".delta") ? Gauge.DELTAS : Gauge.RECLAIMED,
                            1);
                }
            }
            lastFiles = names;
        }
    }

    private static File[] filesIn(Path directory) {
        return Objects.requireNonNull(directory.toFile().listFiles());
    }

    /** A file that the writer has just removed counts as empty. */
    private static double megabytes(File[] files) {
        return Arrays.stream(files).mapToLong(File::length).sum() / 1e6;
    }
}
