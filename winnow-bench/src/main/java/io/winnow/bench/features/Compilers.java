package io.winnow.bench.features;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The compilers of a JVM. A job's time means little while they are at work. */
public interface Compilers {
    Compilers OWN = () -> ManagementFactory.getCompilationMXBean().getTotalCompilationTime() * 1_000_000;

    /** Returns how long they have worked, or have waited for a processor. */
    long busyNanos() throws IOException;

    /** Returns those of the JVM in another process, as Linux's scheduler counts their time. */
    static Compilers in(long pid) {
        return () -> {
            try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
                return threads.mapToLong(Compilers::busyNanos).sum();
            }
        };
    }

    private static long busyNanos(Path thread) {
        try {
            if (!Files.readString(thread.resolve("comm")).contains("Compiler")) {
                return 0;
            }
            // The first two numbers are the time on a processor and the time in its queue.
            return Stream.of(Files.readString(thread.resolve("schedstat")).split(" ", -1))
                    .limit(2)
                    .mapToLong(Long::parseLong)
                    .sum();
        } catch (IOException ended) {
            return 0;
        }
    }
}
