package io.winnow.valkey.index;

import io.winnow.VectorIndex;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Workspace;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The folder beside the RDB file in which copies of the indexes outlast the process. Each is a directory of the
 * library's, named for its index's definition and then numbered. Any copy of a definition will do, however old, since
 * it is compared with the keys.
 */
public final class CopyFolder {
    private CopyFolder() {}

    private static Path rdbFile() throws IOException {
        return Server.directory()
                .toRealPath()
                .resolve(Server.config("dbfilename").orElse("dump.rdb"));
    }

    private static Path path() throws IOException {
        return Path.of(rdbFile() + ".search");
    }

    private static List<Path> list(String glob) throws IOException {
        List<Path> copies = new ArrayList<>();
        if (Files.isDirectory(path())) {
            try (DirectoryStream<Path> found = Files.newDirectoryStream(path(), glob)) {
                found.forEach(copies::add);
            }
        }
        return copies;
    }

    private static long numberOf(Path copy) {
        String name = copy.getFileName().toString();
        return Long.parseLong(name.substring(name.indexOf('-') + 1));
    }

    /** Returns the latest copy of a definition. */
    static Optional<Path> find(String name) throws IOException {
        return list(name + "-*").stream()
                .filter(copy -> copy.getFileName().toString().matches("\\w+-\\d{1,18}"))
                .max(Comparator.comparingLong(CopyFolder::numberOf));
    }

    /** Moves a finished copy in from the workspace, and returns where it is. */
    static Path take(Path finished, String name) throws IOException {
        long number = find(name).map(CopyFolder::numberOf).orElse(0L) + 1;
        return Files.move(finished, Files.createDirectories(path()).resolve(name + "-" + number));
    }

    /** Removes all other copies, in the background. No forked child may be reading them. */
    static void keepOnly(Set<Path> kept) {
        try {
            for (Path copy : list("*")) {
                if (!kept.contains(copy)) {
                    Path bin = Workspace.create();
                    Files.move(copy, bin.resolve(copy.getFileName()));
                    Writer.THREADS.execute(() -> Workspace.remove(bin));
                }
            }
            if (kept.isEmpty()) {
                Files.deleteIfExists(path());
            }
        } catch (IOException failure) {
            Server.notice("Could not remove old copies of indexes: " + failure);
        }
    }

    /** A server that keeps no keys on the disk must leave no copy of them either. */
    public static void onShutdown() {
        try {
            if (!Server.is(Server.AOF) && Files.notExists(rdbFile()) && Files.exists(path())) {
                Workspace.remove(path());
            }
        } catch (IOException failure) {
            Server.notice("Could not remove the copies of indexes: " + failure);
        }
    }

    /**
     * Copies an index's directory to an empty one. Its large files are written once, so the two share them by hard links,
     * and a backup then brings only what is missing.
     */
    static void share(Path from, Path to) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(from, "*.{cold,checkpoint}")) {
            for (Path file : files) {
                try {
                    Files.createLink(to.resolve(file.getFileName()), file);
                } catch (IOException _) {
                    // The file has just been replaced, or the file system has no links.
                }
            }
        }
        VectorIndex.backUp(from, to);
    }
}
