package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * A log as it was when it was scanned.
 *
 * @param start where the scan began
 * @param end where its seal or its last whole batch ends
 * @param sealed whether the next log continues it
 */
record LogReader(InputFile file, Stamp stamp, DurableLength durableLength, long start, long end, boolean sealed) {
    /** Verifies a log and finds its end. A writer may be appending to it. */
    static LogReader scan(InputFile file, Stamp expected) throws IOException {
        return scan(file, expected, DurableLength.HEADER_BYTES);
    }

    /** Scans from the end of a batch on. */
    static LogReader scan(InputFile file, Stamp expected, long start) throws IOException {
        InputStream header = file.streamFrom(0);
        Stamp stamp = Stamp.read(header, Format.LOG_MAGIC, file.name());
        if (stamp.index() != expected.index() || stamp.log() != expected.log()) {
            throw Format.foreign(file.name());
        }
        // The durable length is read first, so that all it vouches for is within the length.
        DurableLength durableLength = DurableLength.read(header, stamp, file.name());
        long length = file.length();
        if (length < durableLength.durable()) {
            throw Format.cutShort(file.name());
        }
        if (length == DurableLength.HEADER_BYTES && !durableLength.intact()) {
            throw Format.damaged(file.name(), "its header fails its checksum");
        }
        FrameReader frames = frames(file, stamp, start);
        long end = start;
        try {
            while (end < length) {
                int kind = frames.next();
                if (kind == Format.NEXT_LOG) {
                    return new LogReader(file, stamp, durableLength, start, frames.position(), true);
                }
                new BatchStream(frames, kind).drain();
                end = frames.position();
            }
        } catch (CorruptIndexException fault) {
            if (end < durableLength.durable()) {
                throw fault;
            }
        }
        return new LogReader(file, stamp, durableLength, start, end, false);
    }

    /** Gives each batch to a changelog, and returns false if that refuses one or the writer has taken one back. */
    boolean replay(ChangeListener changelog) {
        FrameReader frames = frames(file, stamp, start);
        while (frames.position() < batchesEnd()) {
            long batchStart = frames.position();
            var batch = new BatchStream(frames, Format.BATCH_PART);
            try {
                if (!changelog.applyBatch(batch, stamp.version())) {
                    return false;
                }
                batch.drain();
            } catch (CorruptIndexException fault) {
                // Since the scan, a live writer may have taken back a batch that it could not sync.
                if (batch.broken && batchStart >= durableLength.durable()) {
                    return false;
                }
                throw fault;
            }
        }
        return true;
    }

    /** Returns where its last batch ends. */
    long batchesEnd() {
        return sealed ? end - Format.FRAME_HEAD - Integer.BYTES : end;
    }

    private static FrameReader frames(InputFile file, Stamp stamp, long start) {
        var in = new BufferedInputStream(file.streamFrom(start), Format.MAX_PAYLOAD);
        return new FrameReader(in, stamp, start, file.name());
    }

    /** The verified bytes of one batch. */
    private static final class BatchStream extends InputStream {
        private final FrameReader frames;
        private final ByteBuffer payload;
        private int kind;
        private boolean broken;

        BatchStream(FrameReader frames, int kind) {
            this.frames = frames;
            this.payload = frames.payload();
            this.kind = kind;
        }

        @Override
        public int read() {
            return fill() ? Byte.toUnsignedInt(payload.get()) : -1;
        }

        @Override
        public int read(byte[] bytes, int from, int length) {
            if (length > 0 && !fill()) {
                return -1;
            }
            int count = Math.min(length, payload.remaining());
            payload.get(bytes, from, count);
            return count;
        }

        void drain() {
            while (fill()) {
                payload.position(payload.limit());
            }
        }

        private boolean fill() {
            while (!payload.hasRemaining() && kind != Format.BATCH_END) {
                broken = true;
                if (kind != Format.BATCH_PART) {
                    throw frames.damaged("a frame is of an unknown kind");
                }
                kind = frames.next();
                broken = false;
            }
            return payload.hasRemaining();
        }
    }
}
