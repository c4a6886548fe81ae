package io.winnow.cli.table;

import dev.hardwood.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;

/** A Parquet file's bytes. Where a page claims to run past its column chunk, Hardwood 1.0.1 reads nothing for ever. */
final class ParquetInput implements InputFile {
    /** Far more than the empty column chunks that a sound file has in a row, and still a matter of milliseconds. */
    private static final int MAX_EMPTY_READS = 100_000;

    private final InputFile file;
    private final AtomicInteger emptyReads = new AtomicInteger();

    ParquetInput(Path path) {
        this.file = InputFile.of(path);
    }

    @Override
    public ByteBuffer readRange(long offset, int length) throws IOException {
        if (length > 0) {
            emptyReads.set(0);
        } else if (emptyReads.incrementAndGet() > MAX_EMPTY_READS) {
            throw new IOException("a page runs past the end of its column");
        }
        return file.readRange(offset, length);
    }

    @Override
    public void open() throws IOException {
        file.open();
    }

    @Override
    public long length() throws IOException {
        return file.length();
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
