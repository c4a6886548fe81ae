package io.winnow.internal.persist;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of an index's files, and what can be told from them alone. */
public record IndexFiles(Path directory) {
    private static final Pattern LOG_NAME = Pattern.compile("winnow-([1-9][0-9]{0,17})\\.wal");
    private static final Pattern DELTA_NAME = Pattern.compile("winnow-([1-9][0-9]{0,17})\\.delta");
    private static final Pattern COLD_NAME = Pattern.compile("winnow-([0-7][0-9a-f]{15})\\.cold");

    /** What file systems, file managers and version control put in a directory that its user thinks of as empty. */
    private static final Set<String> SYSTEM_NAMES = Set.of(
            "lost+found",
            ".snapshot",
            ".DS_Store",
            "Thumbs.db",
            "desktop.ini",
            ".gitkeep",
            ".keep",
            ".gitignore",
            ".placeholder");

    /** Returns whether there is an index, even one that has lost its checkpoint. */
    public boolean holdIndex() {
        if (!Files.isDirectory(directory)) {
            return false;
        }
        try {
            // Creation writes a draft, then the first log, then renames the draft. So this order cannot miss both.
            List<Long> logs = logNumbers();
            boolean beingCreated = logs.isEmpty()
                    || (logs.equals(List.of(1L))
                            && Files.exists(draft())
                            && sizeOf(log(1)) <= DurableLength.HEADER_BYTES);
            return !beingCreated || Files.exists(checkpoint());
        } catch (IOException failure) {
            throw Format.failed("read " + directory, failure);
        }
    }

    /** Returns the size of the checkpoint, or 0 if there is none. */
    public long checkpointBytes() {
        return sizeOf(checkpoint());
    }

    /** Returns 0 for a file that is not there. */
    static long sizeOf(Path file) {
        try {
            return Files.size(file);
        } catch (IOException _) {
            return 0;
        }
    }

    void requireIndex() {
        if (!holdIndex()) {
            throw Format.refused("there is no index in " + directory);
        }
    }

    void requireNothingForeign() throws IOException {
        if (!holdIndex()) {
            List<Path> own = List.of(checkpoint(), draft(), log(1), lock(), jvmLock());
            for (String name : names()) {
                if (!own.contains(directory.resolve(name))
                        && !COLD_NAME.matcher(name).matches()
                        && !SYSTEM_NAMES.contains(name)) {
                    throw Format.refused(directory + " is not empty and is not an index: it holds " + name);
                }
            }
        }
    }

    Path checkpoint() {
        return directory.resolve("winnow.checkpoint");
    }

    Path draft() {
        return directory.resolve("winnow.checkpoint.new");
    }

    Path log(long number) {
        return directory.resolve("winnow-" + number + ".wal");
    }

    /** Returns the delta that takes the place of the logs from this one on. */
    Path delta(long firstLog) {
        return directory.resolve("winnow-" + firstLog + ".delta");
    }

    Path cold(long id) {
        return directory.resolve("winnow-" + HexFormat.of().toHexDigits(id) + ".cold");
    }

    /** Returns the ids of the cold files that are there. */
    List<Long> coldIds() throws IOException {
        return numbersOf(COLD_NAME).map(HexFormat::fromHexDigitsToLong).toList();
    }

    Path lock() {
        return directory.resolve("winnow.lock");
    }

    Path jvmLock() {
        return directory.resolve("winnow.jvm.lock");
    }

    /** Returns the numbers of the logs that are there, in ascending order. */
    List<Long> logNumbers() throws IOException {
        return numbersOf(LOG_NAME).map(Long::valueOf).sorted().toList();
    }

    /** Returns the numbers of the deltas that are there, in ascending order. */
    List<Long> deltaNumbers() throws IOException {
        return numbersOf(DELTA_NAME).map(Long::valueOf).sorted().toList();
    }

    private Stream<String> numbersOf(Pattern pattern) throws IOException {
        return names().stream().map(pattern::matcher).filter(Matcher::matches).map(name -> name.group(1));
    }

    private List<String> names() throws IOException {
        try (var entries = Files.list(directory)) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .sorted()
                    .toList();
        }
    }
}
