package io.winnow.svs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.CorruptIndexException;
import io.winnow.Document;
import io.winnow.Limits;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;

/**
 * An index that Intel SVS saved to a stream.
 *
 * <p>Numbers are little-endian, and each text has a 64-bit length before it. After a magic number come three TOML
 * tables, for the index, the vectors and the graph, each followed by its bytes. An older form, with another magic
 * number, packs a saved directory: a count of files, then the name, length and bytes of each.
 */
public final class SvsStream extends SvsIndex {
    private static final long MAGIC = 0x5356535f5354524dL;
    private static final long PACKED_MAGIC = 0x5e2d58d9f3b4a6c1L;
    private static final Path NAME = Path.of("the SVS stream");
    private static final int MAX_FILES = 64;

    private final DataInputStream in;
    private final long @Nullable [] ids;
    private boolean wasRead;

    private SvsStream(DataInputStream in, Config index, long @Nullable [] ids, Config data) {
        super(index, data);
        this.in = in;
        this.ids = ids;
        if (ids != null && ids.length != size()) {
            throw index.fault("has " + ids.length + " ids for " + size() + " vectors");
        }
    }

    /** Returns whether these first bytes of a stream, eight or more, are those of one that SVS saved. */
    public static boolean beginsWith(byte[] head) {
        long magic = head.length < Long.BYTES
                ? 0
                : ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN).getLong();
        return magic == MAGIC || magic == PACKED_MAGIC;
    }

    /**
     * Gives the index in a stream to a function, which may go through its vectors once. The stream is then at the
     * index's end, and is left open. A packed directory passes through a temporary one.
     */
    public static <T> T read(InputStream stream, Function<SvsIndex, T> use) {
        var in = new DataInputStream(stream);
        try {
            long magic = Long.reverseBytes(in.readLong());
            if (magic == PACKED_MAGIC) {
                return readPacked(in, use);
            }
            if (magic != MAGIC) {
                throw new CorruptIndexException("the stream is not one that SVS saved");
            }
            Config index = readTable(in);
            long[] ids = describesDynamic(index)
                    ? readIds(in, index.child("translation").count("num_points", 0, Limits.MAX_VECTORS), NAME)
                    : null;
            return use.apply(new SvsStream(in, index, ids, readTable(in)));
        } catch (IOException e) {
            throw translate(e);
        }
    }

    @Override
    public void forEach(Consumer<Document> action) {
        if (wasRead) {
            throw new IllegalStateException("the vectors of a stream can be read only once");
        }
        wasRead = true;
        try {
            readVectors(in, ids, action);
            Config graph = readTable(in);
            long words = graph.count("num_vertices", 0, Limits.MAX_VECTORS)
                    * (1L + graph.count("max_degree", 0, Integer.MAX_VALUE));
            copy(in, words * Integer.BYTES, OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw translate(e);
        }
    }

    private static RuntimeException translate(IOException e) {
        return e instanceof EOFException
                ? new CorruptIndexException(NAME + " ends too soon")
                : new UncheckedIOException("cannot read " + NAME + ": " + e, e);
    }

    private static Config readTable(DataInputStream in) throws IOException {
        return Config.of(NAME, Toml.parse(readText(in)));
    }

    private static String readText(DataInputStream in) throws IOException {
        byte[] bytes = new byte[(int) readSize(in, Config.MAX_BYTES)];
        in.readFully(bytes);
        return new String(bytes, UTF_8);
    }

    private static long readSize(DataInputStream in, long most) throws IOException {
        long size = Long.reverseBytes(in.readLong());
        if (size < 0 || size > most) {
            throw new CorruptIndexException(
                    NAME + " gives a size of " + Long.toUnsignedString(size) + ", past " + most);
        }
        return size;
    }

    private static void copy(DataInputStream in, long bytes, OutputStream out) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (long left = bytes; left > 0; left -= buffer.length) {
            int part = (int) Math.min(left, buffer.length);
            in.readFully(buffer, 0, part);
            out.write(buffer, 0, part);
        }
    }

    private static SvsDirectory unpacked(Path directory) {
        try {
            return SvsDirectory.read(directory);
        } catch (UncheckedIOException failure) {
            if (failure.getCause() instanceof NoSuchFileException missing) {
                throw new CorruptIndexException(
                        NAME + " lacks the file " + directory.relativize(Path.of(missing.getFile())));
            }
            throw failure;
        }
    }

    private static <T> T readPacked(DataInputStream in, Function<SvsIndex, T> use) throws IOException {
        Path directory = Files.createTempDirectory("winnow-svs");
        try {
            for (long files = readSize(in, MAX_FILES); files > 0; files--) {
                String name = readText(in);
                if (!name.matches("\\w+/\\w[\\w.-]*")) {
                    throw new CorruptIndexException(NAME + " holds a file with a name that SVS does not give");
                }
                Path file = directory.resolve(name);
                Files.createDirectories(file.getParent());
                try (OutputStream out = Files.newOutputStream(file)) {
                    copy(in, readSize(in, Long.MAX_VALUE), out);
                }
            }
            return use.apply(unpacked(directory));
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.toList().reversed()) {
                    Files.delete(file);
                }
            }
        }
    }
}
