package io.winnow.internal.persist;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/**
 * The length of a log that is known to be on the disk. A bad record before it is damage, and one after it is a torn
 * write. The log's header holds it in two slots. They are written in turn, each after a sync, so a crash can tear only
 * one.
 *
 * @param durable a length that the log has had on the disk
 * @param spare the slot to write next
 * @param intact whether both slots were valid
 */
record DurableLength(long durable, int spare, boolean intact) {
    private static final int SLOT_BYTES = Long.BYTES + Integer.BYTES;

    /** The length of an empty log. */
    static final int HEADER_BYTES = Stamp.BYTES + 2 * SLOT_BYTES;

    static final DurableLength EMPTY = new DurableLength(HEADER_BYTES, 0, true);

    static byte[] header(Stamp stamp) {
        return Format.buffer(HEADER_BYTES)
                .put(stamp.header(Format.LOG_MAGIC))
                .put(slot(stamp, 0, HEADER_BYTES))
                .put(slot(stamp, 1, HEADER_BYTES))
                .array();
    }

    static DurableLength read(InputStream in, Stamp stamp, String name) throws IOException {
        long[] lengths = new long[2];
        for (int slot = 0; slot < lengths.length; slot++) {
            ByteBuffer bytes = Format.buffer(SLOT_BYTES);
            if (in.readNBytes(bytes.array(), 0, SLOT_BYTES) < SLOT_BYTES) {
                throw Format.cutShort(name);
            }
            boolean valid = bytes.getInt(Long.BYTES) == stamp.checksum(position(slot), bytes.array(), Long.BYTES);
            lengths[slot] = valid ? bytes.getLong(0) : -1;
        }
        int latest = lengths[0] > lengths[1] ? 0 : 1;
        if (lengths[latest] < HEADER_BYTES) {
            throw Format.damaged(name, "its header fails its checksum");
        }
        return new DurableLength(lengths[latest], 1 - latest, lengths[1 - latest] >= HEADER_BYTES);
    }

    /** Records a length that has just been synced. The record itself becomes durable with the next sync. */
    DurableLength advance(Disk.Output log, Stamp stamp, long length) throws IOException {
        log.write(position(spare), slot(stamp, spare, length), 0, SLOT_BYTES);
        return new DurableLength(length, 1 - spare, true);
    }

    private static byte[] slot(Stamp stamp, int slot, long length) {
        ByteBuffer bytes = Format.buffer(SLOT_BYTES).putLong(length);
        return bytes.putInt(stamp.checksum(position(slot), bytes.array(), Long.BYTES))
                .array();
    }

    private static int position(int slot) {
        return Stamp.BYTES + slot * SLOT_BYTES;
    }
}
