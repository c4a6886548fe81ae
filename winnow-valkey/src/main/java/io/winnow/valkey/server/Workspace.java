package io.winnow.valkey.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Directories for indexes to map, inside the server's {@code dir}. Nothing in them is needed after the process ends. */
public final class Workspace {
    private static final String PREFIX = "temp-search-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "(?<pid>\\d{1,9})-\\d+");
    private static final long PID = ProcessHandle.current().pid();

    private static boolean isClosed;

    private Workspace() {}

    /** Returns a new directory that only the server's user can read. */
    public static synchronized Path create() throws IOException {
        if (isClosed) {
            throw new IOException("the server is shutting down");
        }

        return Files.createTempDirectory(Server.directory().toRealPath(), PREFIX + PID + "-");
    }

    /** Removes a directory. What cannot be removed now is at the next start. */
    public static void remove(Path directory) {
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException | UncheckedIOException failure) {
            Server.notice("Could not remove " + directory + ": " + failure);
        }
    }

    /** Renames a directory first, so that it gets no more files. */
    private static void removeAtOnce(Path directory) {
        try {
            remove(Files.move(directory, directory.resolveSibling(directory.getFileName() + "0")));
        } catch (IOException failure) {
            remove(directory);
        }
    }

    /** Removes all directories for good, even those that other threads are still writing to. */
    public static synchronized void close() {
        isClosed = true;
        clear();
    }

    /** Removes the directories of this process, and those that servers which are gone left behind. */
    public static void clear() {
        LongPredicate isUnused = pid -> pid == PID || ProcessHandle.of(pid).isEmpty();
        try (Stream<Path> all = Files.list(Server.directory())) {
            for (Path directory : all.toList()) {
                Matcher name = NAME.matcher(directory.getFileName().toString());
                if (name.matches() && isUnused.test(Long.parseLong(name.group("pid")))) {
                    removeAtOnce(directory);
                }
            }
        } catch (IOException failure) {
            Server.notice("Could not look for old index directories: " + failure);
        }
    }
}
