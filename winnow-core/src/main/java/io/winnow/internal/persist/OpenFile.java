package io.winnow.internal.persist;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file that is read and written by position, and that ignores interrupts. An interrupt closes a {@code FileChannel},
 * and a {@code RandomAccessFile} cannot name a path that is not valid text. An asynchronous channel has neither fault,
 * and blocks like any other if its executor is the calling thread.
 */
record OpenFile(AsynchronousFileChannel channel) implements Disk.Output {
    static final boolean IS_WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

    /** A channel copies each write to a buffer that its thread then keeps. */
    private static final int MAX_BYTES_AT_ONCE = 256 << 10;

    static OpenFile open(Path path, OpenOption... options) throws IOException {
        // Windows parks the executor's threads on a completion port, so there it must have threads of its own.
        return new OpenFile(
                AsynchronousFileChannel.open(path, Set.of(options), IS_WINDOWS ? null : new CallingThread()));
    }

    /** Returns how many bytes were read, or -1 at the end. */
    int read(long position, byte[] bytes, int from, int length) throws IOException {
        return await(channel.read(ByteBuffer.wrap(bytes, from, Math.min(length, MAX_BYTES_AT_ONCE)), position));
    }

    @Override
    public void write(long position, byte[] bytes, int from, int length) throws IOException {
        for (int done = 0; done < length; ) {
            ByteBuffer part = ByteBuffer.wrap(bytes, from + done, Math.min(length - done, MAX_BYTES_AT_ONCE));
            done += await(channel.write(part, position + done));
        }
    }

    @Override
    public void truncate(long length) throws IOException {
        if (length > channel.size()) {
            write(length - 1, new byte[1], 0, 1);
        } else {
            channel.truncate(length);
        }
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static int await(Future<Integer> transfer) throws IOException {
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return transfer.get();
                } catch (InterruptedException _) {
                    wasInterrupted = true;
                } catch (ExecutionException failure) {
                    throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
                }
            }
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
