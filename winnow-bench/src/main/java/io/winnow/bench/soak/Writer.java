package io.winnow.bench.soak;

import io.winnow.Batch;
import io.winnow.ConflictException;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.bench.data.WideStream;
import io.winnow.bench.soak.Lane.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * The process that writes, and is killed. It audits what it finds, and then writes and reads until its input ends. Each
 * line of its output is a name and a number: a lane's step that has returned, or a sample of a {@link Gauge}.
 */
@Command(name = "writer")
public final class Writer implements Callable<Integer> {
    private static final int READERS = 2;
    private static final double READS_PER_SECOND = 12;

    @Mixin
    private Load load = new Load();

    @Parameters
    private Path directory = Path.of("");

    @Option(names = "--acknowledged", split = ",")
    private int[] acknowledged = {};

    @Option(names = "--compacting", arity = "1")
    private boolean isCompacting;

    public static void main(String[] arguments) {
        Fault.haltOnAny();
        System.exit(new CommandLine(new Writer()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (VectorIndex index =
                VectorIndex.builder(WideStream.DIMENSION, Metric.COSINE).open(directory)) {
            index.addVectorField(
                    Entry.IMAGE,
                    VectorIndex.builder(Entry.IMAGE_DIMENSION, Metric.COSINE).settings());
            Audit.run(index, load.lanes(), acknowledged);
            List<Paced> threads = new ArrayList<>();
            for (Lane lane : load.lanes()) {
                var model = new Model(lane);
                model.advanceTo(lane.clock(index));
                threads.add(new Paced(lane.name(), lane.stepsPerSecond(), () -> write(index, model)));
            }
            for (int i = 0; i < READERS; i++) {
                var reader = new Reader(index, load.lanes(), new SplittableRandom(), Writer::report);
                threads.add(new Paced("reader " + i, READS_PER_SECOND * load.pace, reader::readOnce));
            }
            threads.add(new Paced("sampler", 1 / load.secondsBetweenSamples(), () -> sample(index)));
            System.in.readAllBytes();
            for (Paced thread : threads) {
                thread.stop();
            }
        }
        return 0;
    }

    private void write(VectorIndex index, Model model) {
        Lane lane = model.lane();
        Step step = model.advance();
        int number = model.step();
        try (Batch batch = lane.collection(index, number).batch()) {
            if (number % 40 == 7) {
                refuse(step, batch);
            }
            step.addTo(batch);
            double micros = Usage.threadMicros();
            long start = System.nanoTime();
            int effects = batch.commit();
            report(Gauge.WRITE_CPU, Usage.threadMicros() - micros);
            report(Gauge.WRITE_WALL, (System.nanoTime() - start) / 1e6);
            Fault.unless(
                    effects == step.effects(),
                    () -> "step " + number + " of " + lane.name() + " had " + effects + " effects for "
                            + step.effects());
        }
        lane.dropAllBefore(index, number);
        System.out.println(lane.name() + " " + number);
        if (isCompacting && !lane.isTenant() && number % 500 == 499) {
            index.compact();
        } else if (!lane.isTenant() && number % 150 == 0) {
            // A small index would seldom write a delta by itself, as its next relayout comes first.
            index.save(directory);
        }
    }

    /** Tries the step with a last condition that fails. Had it any effect, the step itself would then have others. */
    private static void refuse(Step step, Batch batch) {
        step.addTo(batch);
        try {
            batch.require(Filter.eq("bucket", Entry.BUCKETS)).commit();
        } catch (ConflictException expected) {
            return;
        }
        throw new Fault("a batch was taken although its condition failed");
    }

    private void sample(VectorIndex index) throws IOException {
        Usage usage = Usage.now(directory);
        report(Gauge.WRITER_STATS, index.stats().memory().total() / 1e6);
        report(Gauge.WRITER_MEMORY, usage.residentMegabytes());
        report(Gauge.WRITER_HEAP, usage.heapMegabytes());
        report(Gauge.WRITER_DESCRIPTORS, (double) usage.descriptors());
        report(Gauge.WRITER_MAPPINGS, (double) usage.mappings());
        report(Gauge.WRITER_THREADS, usage.threads());
    }

    private static void report(Gauge gauge, double value) {
        System.out.println(gauge + " " + value);
    }
}
