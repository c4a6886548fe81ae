package io.winnow.bench.server;

import io.winnow.bench.data.Programs;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** A server's process, with a free port and a folder of its own. */
final class Daemon implements Closeable {
    private static final double TICKS_A_SECOND = 100;

    final int port;
    final Path folder = Files.createTempDirectory("winnow-bench");
    private @Nullable Process process;

    Daemon() throws IOException {
        this.port = freePort();
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    /** Installs conda-forge's packages, where any user can run them, and returns the folder of their programs. */
    static Path install(String name, String... packages) throws IOException {
        Path prefix =
                Path.of(System.getProperty("java.io.tmpdir"), "winnow-bench-" + System.getProperty("user.name"), name);
        if (!Files.exists(prefix.resolve("bin"))) {
            Stream<String> create =
                    Stream.of("micromamba", "create", "-y", "-q", "-p", prefix.toString(), "-c", "conda-forge");
            System.err.print(
                    Programs.output(Stream.concat(create, Stream.of(packages)).toList()));
        }
        return prefix.resolve("bin");
    }

    void start(List<?> command) throws IOException {
        process = new ProcessBuilder(command.stream().map(String::valueOf).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    /** Polls for at most ten minutes. A failure counts as not yet, as long as the server runs. */
    void await(Callable<Boolean> condition) throws IOException {
        for (long end = System.nanoTime() + 600_000_000_000L; ; LockSupport.parkNanos(10_000_000)) {
            Exception failure = null;
            try {
                if (condition.call()) {
                    return;
                }
            } catch (Exception notYet) {
                failure = notYet;
            }
            if (process == null || !process.isAlive() || System.nanoTime() - end > 0) {
                throw new IOException("the server is not ready: " + Files.readString(folder.resolve("log")), failure);
            }
        }
    }

    /** Returns the processor time of the server and its children, those that have ended too. */
    double processorSeconds() throws IOException {
        ProcessHandle server = Objects.requireNonNull(process).toHandle();
        long ticks = 0;
        for (ProcessHandle each :
                Stream.concat(Stream.of(server), server.descendants()).toList()) {
            try {
                String stat = Files.readString(Path.of("/proc/" + each.pid() + "/stat"));
                // After the name, proc(5) has eleven fields and then utime, stime, cutime and cstime.
                ticks += Stream.of(stat.substring(stat.lastIndexOf(") ") + 2).split(" ", -1))
                        .skip(11)
                        .limit(4)
                        .mapToLong(Long::parseLong)
                        .sum();
            } catch (NoSuchFileException _) {
                // It has just ended.
            }
        }
        return ticks / TICKS_A_SECOND;
    }

    void stop() {
        if (process != null) {
            process.destroy();
            process.onExit().join();
        }
    }

    @Override
    public void close() throws IOException {
        stop();
        PathUtils.deleteDirectory(folder);
    }
}
