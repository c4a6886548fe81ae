package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.util.zip.CRC32C;

/** The numbers of the file format, and what its readers and writers share. */
final class Format {
    static final int VERSION = Source.LATEST_VERSION;

    /** The first eight bytes of a file, read as a little-endian number: WINNOWCP and WINNOWLG. */
    static final long CHECKPOINT_MAGIC = 0x5043574f4e4e4957L;

    static final long LOG_MAGIC = 0x474c574f4e4e4957L;

    /** The kinds of frame in a checkpoint. */
    static final int FIELDS = 1;

    static final int ROWS = 2;
    static final int END = 3;

    /** The kinds of frame in a log. */
    static final int BATCH_PART = 4;

    static final int BATCH_END = 5;
    static final int NEXT_LOG = 6;

    /** The kind of frame in which a checkpoint names a cold file. */
    static final int COLD_FILE = 7;

    /** The kind of frame that announces {@link Parts}. */
    static final int PARTS = 8;

    static final int FRAME_HEAD = 2 * Integer.BYTES;
    static final int MAX_PAYLOAD = 1 << 16;

    /** Rows have a checksum for each block of a memory page's size, so a search verifies little more than it reads. */
    static final int BLOCK_SHIFT = 12;

    static final int BLOCK = 1 << BLOCK_SHIFT;

    private static final int ROWS_ALIGNMENT = 2 * Rows.CACHE_LINE;

    private Format() {}

    static ByteBuffer buffer(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static int checksum(byte[] bytes, int from, int length) {
        var crc = new CRC32C();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }

    static int paddingBeforeRows(long position) {
        return Math.floorMod(-position, ROWS_ALIGNMENT);
    }

    static long rowsBytes(int stride, int capacity) {
        return (long) stride * capacity + Rows.OVERHANG;
    }

    static long blocks(long bytes) {
        return Math.ceilDiv(bytes, BLOCK);
    }

    static CorruptIndexException damaged(String name, String fault) {
        return new CorruptIndexException(name + " is damaged: " + fault);
    }

    static CorruptIndexException damagedBlock(String name, long position) {
        return damaged(name, "the block at byte " + position + " fails its checksum");
    }

    static CorruptIndexException foreign(String name) {
        return new CorruptIndexException(name + " does not belong with the checkpoint beside it");
    }

    static CorruptIndexException cutShort(String name) {
        return damaged(name, "it is cut short");
    }

    static UncheckedIOException failed(String action, IOException cause) {
        // This exception's message is only the path.
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new UncheckedIOException("cannot " + action + ": " + reason, cause);
    }

    static UncheckedIOException refused(String message) {
        return new UncheckedIOException(message, new IOException(message));
    }
}
