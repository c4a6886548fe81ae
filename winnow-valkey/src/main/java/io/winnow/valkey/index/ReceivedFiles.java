package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;

import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files of an index that a primary has sent inside an RDB file. Closing removes them, unless they have been moved. */
public final class ReceivedFiles implements AutoCloseable {
    /** Makes an empty directory. */
    public interface DirectoryMaker {
        Path create() throws IOException;
    }

    private final DirectoryMaker maker;
    private @Nullable Path directory;

    public ReceivedFiles(DirectoryMaker maker) {
        this.maker = maker;
    }

    /**
     * Writes the files to a new directory and returns it, or null if there are none. If they cannot be written it
     * still reads past them, so that the load can go on.
     */
    public @Nullable Path read(RdbInput in) throws IOException {
        try {
            for (byte[] name; (name = in.item()) != null; ) {
                Path file = create(new String(name, ISO_8859_1));
                for (byte[] piece; (piece = in.item()) != null; ) {
                    Files.write(file, piece, APPEND);
                }
            }
            return directory;
        } catch (IOException failure) {
            skipPieces(in);
            skip(in);
            throw failure;
        }
    }

    private Path create(String name) throws IOException {
        if (!name.matches("\\w[\\w.-]*")) {
            throw new IOException("it holds a file with a strange name");
        }
        directory = directory == null ? maker.create() : directory;
        return Files.createFile(directory.resolve(name));
    }

    /** Reads past a list of files. */
    static void skip(RdbInput in) {
        in.forEachItem(_ -> skipPieces(in));
    }

    private static void skipPieces(RdbInput in) {
        in.forEachItem(_ -> {});
    }

    @Override
    public void close() {
        if (directory != null && Files.exists(directory)) {
            Workspace.remove(directory);
        }
    }
}
