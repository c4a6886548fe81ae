package io.winnow.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** A chunk in a region of its own. */
final class MemoryChunk extends Chunk {
    private final Region region;
    private long capacity;
    private volatile long length;

    MemoryChunk(Region region, long capacity) {
        super(region.allocate(capacity + Rows.OVERHANG, Rows.CACHE_LINE));
        this.region = region;
        this.capacity = capacity;
    }

    @Override
    public long length() {
        return length;
    }

    @Override
    public synchronized long append(byte[] bytes) {
        long start = length;
        if (start + bytes.length > capacity) {
            return FULL;
        }
        MemorySegment.copy(bytes, 0, memory(), JAVA_BYTE, start, bytes.length);
        length = start + bytes.length;
        return start;
    }

    @Override
    public synchronized void takeBack(long kept) {
        memory().asSlice(kept, length - kept).fill((byte) 0);
        length = kept;
    }

    @Override
    public synchronized void finish() {
        capacity = length;
    }

    @Override
    public void verify(long offset, long bytes) {
        Integrity.require(offset + bytes <= length, "a record overruns its chunk");
    }

    @Override
    protected void free() {
        region.close();
    }
}
