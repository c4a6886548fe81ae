package io.winnow.internal.persist;

import io.winnow.CorruptIndexException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Reads and verifies what a {@link FrameWriter} wrote, and takes no byte more from the stream. */
final class FrameReader {
    private final InputStream in;
    private final Stamp stamp;
    private final String name;
    private final ByteBuffer frame;
    private final ByteBuffer payload;
    private long position;

    FrameReader(InputStream in, Stamp stamp, long position, String name) {
        this(in, stamp, position, name, Format.MAX_PAYLOAD);
    }

    private FrameReader(InputStream in, Stamp stamp, long position, String name, int maxPayload) {
        this.frame = Format.buffer(Format.FRAME_HEAD + maxPayload + Integer.BYTES);
        this.payload =
                frame.slice(Format.FRAME_HEAD, maxPayload).order(frame.order()).limit(0);
        this.in = in;
        this.stamp = stamp;
        this.position = position;
        this.name = name;
    }

    /** Returns a reader of the frames from one place to another in a mapping of this file. Any thread may call it. */
    FrameReader between(long start, long end, MemorySegment mapping) {
        var part = new MappedInput(mapping.asSlice(start, end - start));
        return new FrameReader(part, stamp, start, name, (int) Math.min(Format.MAX_PAYLOAD, end - start));
    }

    /** Reads a frame, and returns its kind. */
    int next() {
        long start = position;
        payload.limit(0);
        readRaw(frame.array(), 0, Format.FRAME_HEAD);
        int head = frame.getInt(0);
        int length = head & 0xffffff;
        // The length is verified first, so that a damaged one cannot wait for bytes that a stream will never send.
        if (frame.getInt(Integer.BYTES) != ~head || length > payload.capacity()) {
            throw damaged("no frame starts at byte " + start);
        }
        int covered = Format.FRAME_HEAD + length;
        readRaw(frame.array(), Format.FRAME_HEAD, length + Integer.BYTES);
        if (frame.getInt(covered) != stamp.checksum(start, frame.array(), covered)) {
            throw damaged("the frame at byte " + start + " fails its checksum");
        }
        payload.limit(length);
        return head >>> 24;
    }

    /** Returns the buffer that holds what is unread of the latest frame. */
    ByteBuffer payload() {
        return payload;
    }

    /** Reads bytes outside any frame, for the caller to verify. */
    void readRaw(byte[] bytes, int from, int length) {
        try {
            if (in.readNBytes(bytes, from, length) < length) {
                throw Format.cutShort(name);
            }
        } catch (IOException failure) {
            throw Format.failed("read " + name, failure);
        }
        position += length;
    }

    /** Passes over bytes that are known to be there. */
    void skip(long bytes) {
        try {
            in.skipNBytes(bytes);
        } catch (IOException failure) {
            throw Format.failed("read " + name, failure);
        }
        position += bytes;
    }

    Stamp stamp() {
        return stamp;
    }

    long position() {
        return position;
    }

    String name() {
        return name;
    }

    CorruptIndexException damaged(String fault) {
        return Format.damaged(name, fault);
    }
}
