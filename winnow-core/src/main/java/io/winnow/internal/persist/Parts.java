package io.winnow.internal.persist;

import java.nio.ByteBuffer;

/**
 * The frame that announces a list whose items lie apart from the fields around them, in parts that can each be read
 * alone. After it come a table of where each part ends, and then the parts.
 *
 * @param shift each part but the last has {@code 1 << shift} items
 * @param tableBytes the length of the table's frames
 * @param bytes the length of the parts' frames
 */
record Parts(int shift, long tableBytes, long bytes) {
    static final int BYTES = Integer.BYTES + 2 * Long.BYTES;

    /** What a frame adds to its payload. */
    static final int FRAME_BYTES = Format.FRAME_HEAD + Integer.BYTES;

    private static final int MAX_SHIFT = 16;

    static Parts readFrom(ByteBuffer payload) {
        return new Parts(payload.getInt(), payload.getLong(), payload.getLong());
    }

    void writeTo(ByteBuffer payload) {
        payload.putInt(shift).putLong(tableBytes).putLong(bytes);
    }

    /** Returns the number of parts that hold this many items. */
    int count(int items) {
        return Math.ceilDiv(items, 1 << shift);
    }

    /** Returns whether this many items could lie in the parts, and those in what is left of the file. */
    boolean fit(int items, long left) {
        return shift >= 0
                && shift <= MAX_SHIFT
                && tableBytes > 0
                && bytes >= (long) Integer.BYTES * items
                && bytes <= left - tableBytes;
    }
}
