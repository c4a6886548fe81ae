package io.winnow.internal.persist;

import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Rows;
import java.nio.ByteBuffer;

/**
 * What a checkpoint says of a cold file.
 *
 * @param id a random number other than 0, which is also the file's name
 * @param length the bytes of its records
 * @param seal where the file repeats its id; the records' checksums follow that
 */
record ColdName(long id, long length, long seal) {
    private static final long MAX_BYTES = 1L << 40;

    static ColdName readFrom(ByteBuffer in) {
        Integrity.require(in.remaining() == 3 * Long.BYTES, "a cold file's name has the wrong length");
        var name = new ColdName(in.getLong(), in.getLong(), in.getLong());
        Integrity.require(
                name.id != 0
                        && name.length >= 0
                        && name.seal < MAX_BYTES
                        && name.seal - Rows.OVERHANG >= name.length
                        && name.seal > 0,
                "a cold file's size is out of range");
        return name;
    }

    void writeTo(ByteBuffer out) {
        out.putLong(id).putLong(length).putLong(seal);
    }

    long checksumsStart() {
        return seal + Long.BYTES;
    }

    long fileBytes() {
        return checksumsStart() + Format.blocks(length) * Integer.BYTES;
    }
}
