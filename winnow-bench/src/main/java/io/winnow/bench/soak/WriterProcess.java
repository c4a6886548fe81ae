package io.winnow.bench.soak;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/** A running {@link Writer}, as the process that started it sees it. */
final class WriterProcess {
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

    private final List<String> lanes;
    private final AtomicIntegerArray acknowledged;
    private final Gauge.Sink samples;
    private final Process process;
    private final Thread listener;
    private volatile long lastWrite = System.nanoTime();
    private volatile boolean hasWritten;

    /**
     * Starts one.
     *
     * @param acknowledged each lane's last step that has returned, which this keeps up to date
     */
    WriterProcess(Load load, Path directory, AtomicIntegerArray acknowledged, boolean isCompacting, Gauge.Sink samples)
            throws IOException {
        this.lanes = load.lanes().stream().map(Lane::name).toList();
        this.acknowledged = acknowledged;
        this.samples = samples;
        int heapMegabytes = 128 + load.size / 100;
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--add-modules=jdk.incubator.vector",
                "-XX:+UseSerialGC",
                "-XX:+AlwaysPreTouch",
                "-Xms" + heapMegabytes + "m",
                "-Xmx" + heapMegabytes + "m",
                "-cp",
                System.getProperty("java.class.path"),
                Writer.class.getName(),
                directory.toString(),
                "--compacting=" + isCompacting,
                "--acknowledged="
                        + Arrays.stream(copy(acknowledged))
                                .mapToObj(String::valueOf)
                                .collect(joining(","))));
        command.addAll(load.asArguments());
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        listener = Thread.ofPlatform()
                .daemon()
                .start(() -> process.inputReader().lines().forEach(this::hear));
    }

    static int[] copy(AtomicIntegerArray steps) {
        return IntStream.range(0, steps.length()).map(steps::get).toArray();
    }

    private void hear(String line) {
        String name = line.substring(0, line.indexOf(' '));
        String number = line.substring(name.length() + 1);
        if (lanes.contains(name)) {
            acknowledged.set(lanes.indexOf(name), Integer.parseInt(number));
            samples.add(Gauge.BATCHES, 1);
            lastWrite = System.nanoTime();
            hasWritten = true;
        } else {
            samples.add(Gauge.valueOf(name), Double.parseDouble(number));
        }
    }

    boolean hasWritten() {
        return hasWritten;
    }

    void requireHealthy() {
        Fault.unless(process.isAlive(), () -> "the writer ended with status " + process.exitValue());
        Fault.unless(System.nanoTime() - lastWrite < LONGEST_SILENCE.toNanos(), () -> "the writer hangs");
    }

    Duration processorTime() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    /** Sends SIGKILL. Unlike the process's own method, its handle's leaves the last lines of output to be read. */
    void kill() throws InterruptedException {
        process.toHandle().destroyForcibly();
        process.waitFor();
        listener.join();
    }

    /** Lets it close the index. */
    void stop() throws IOException, InterruptedException {
        process.getOutputStream().close();
        Fault.unless(process.waitFor(LONGEST_SILENCE) && process.exitValue() == 0, () -> "the writer did not close");
        listener.join();
    }
}
