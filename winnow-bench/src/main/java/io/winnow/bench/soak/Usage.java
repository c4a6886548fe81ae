package io.winnow.bench.soak;

import io.winnow.bench.measure.Resident;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What this process holds, as Linux and the JVM count it.
 *
 * @param mappings those of files under a directory, removed files included
 */
record Usage(double residentMegabytes, double heapMegabytes, long descriptors, long mappings, int threads) {
    static Usage now(Path directory) throws IOException {
        long resident = Resident.bytes();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        String prefix = directory.toRealPath().toString();
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"));
                Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"))) {
            return new Usage(
                    resident / 1e6,
                    heap / 1e6,
                    descriptors.count(),
                    mappings.filter(line -> line.contains(prefix)).count(),
                    ManagementFactory.getThreadMXBean().getThreadCount());
        }
    }

    /** Returns the processor time of this thread so far. */
    static double threadMicros() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e3;
    }
}
