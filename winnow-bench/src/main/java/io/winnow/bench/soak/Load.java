package io.winnow.bench.soak;

import java.util.List;
import picocli.CommandLine.Option;

/** The options that both processes need. */
final class Load {
    @Option(names = "--minutes", description = "How long it runs (default: ${DEFAULT-VALUE}).")
    double minutes = 60;

    @Option(names = "--size", description = "The ids of the main collection (default: ${DEFAULT-VALUE}).")
    int size = 10_000;

    @Option(names = "--pace", description = "Multiplies the rate of reads and writes (default: ${DEFAULT-VALUE}).")
    double pace = 1;

    @Option(names = "--seed", description = "Gives the writes (default: ${DEFAULT-VALUE}).")
    int seed = 1;

    List<Lane> lanes() {
        return Lane.all(seed, size, pace);
    }

    double secondsPerPeriod() {
        return 60 * minutes / Periods.COUNT;
    }

    /** A sample takes a full garbage collection, so they are few. */
    double secondsBetweenSamples() {
        return Math.max(2, secondsPerPeriod() / 20);
    }

    List<String> asArguments() {
        return List.of("--minutes=" + minutes, "--size=" + size, "--pace=" + pace, "--seed=" + seed);
    }
}
