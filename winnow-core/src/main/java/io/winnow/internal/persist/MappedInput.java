package io.winnow.internal.persist;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;

/** Copies bytes out of a mapped file, which stays readable after its name is gone. */
final class MappedInput extends InputStream {
    private final MemorySegment bytes;
    private long position;

    MappedInput(MemorySegment bytes) {
        this.bytes = bytes;
    }

    @Override
    public int read() {
        return position == bytes.byteSize() ? -1 : Byte.toUnsignedInt(bytes.get(JAVA_BYTE, position++));
    }

    @Override
    public int read(byte[] target, int from, int length) {
        int count = (int) Math.min(length, bytes.byteSize() - position);
        MemorySegment.copy(bytes, JAVA_BYTE, position, target, from, count);
        position += count;
        return count == 0 && length > 0 ? -1 : count;
    }
}
