package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** A file open to read. It stays the same file when its name is given to another, and ignores interrupts. */
record InputFile(OpenFile file, Path path) implements Closeable {
    /** Opens a file that the index cannot do without. */
    static InputFile open(Path path) throws IOException {
        try {
            return new InputFile(OpenFile.open(path, StandardOpenOption.READ), path);
        } catch (NoSuchFileException _) {
            throw missing(path);
        }
    }

    private static CorruptIndexException missing(Path path) {
        return new CorruptIndexException("the index is damaged: " + path + " is missing");
    }

    String name() {
        return path.toString();
    }

    long length() throws IOException {
        return file.channel().size();
    }

    /** Returns an unbuffered stream. */
    InputStream streamFrom(long start) {
        return new InputStream() {
            private long position = start;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                int count = file.read(position, bytes, from, length);
                position += Math.max(0, count);
                return count;
            }

            @Override
            public long skip(long bytes) {
                position += bytes;
                return bytes;
            }
        };
    }

    /**
     * Maps the start of whatever file has a name now, in a shared arena. Only a {@code FileChannel} can, so a thread
     * that nobody can interrupt does it.
     */
    static MemorySegment map(Path path, long length, Mapping mode, Arena arena) {
        return UninterruptedThread.call(() -> mapHere(path, length, mode, arena));
    }

    private static MemorySegment mapHere(Path path, long length, Mapping mode, Arena arena) {
        // Java grants a private mapping only on a channel that could write, though nothing is ever written to it.
        var options = mode == Mapping.READ_ONLY
                ? Set.of(StandardOpenOption.READ)
                : Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE);
        FileChannel.MapMode access = switch (mode) {
            case NONE, READ_ONLY -> FileChannel.MapMode.READ_ONLY;
            case PRIVATE -> FileChannel.MapMode.PRIVATE;
            case SHARED -> FileChannel.MapMode.READ_WRITE;
        };
        try (FileChannel channel = FileChannel.open(path, options)) {
            // Mapping would extend a shorter file.
            if (channel.size() < length) {
                throw Format.cutShort(path.toString());
            }
            return channel.map(access, 0, length, arena);
        } catch (NoSuchFileException _) {
            throw missing(path);
        } catch (IOException failure) {
            throw Format.failed("map " + path, failure);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
