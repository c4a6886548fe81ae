package io.winnow.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * At most one record for each slot of a generation, in {@link Chunk}s. Only the records' addresses are the
 * generation's own, so the next one takes a record over without copying it. A slot's record is written before any
 * reader learns of the slot. A heap without records takes no memory.
 */
public final class ColdHeap {
    /** The stride of records that differ in size. The size of each follows its address. */
    public static final int VARIABLE = 0;

    /** An address is its chunk's number plus one, and below that this many bits of offset. No record has address 0. */
    private static final int OFFSET_BITS = 40;

    private static final int PAGE = 4 << 10;
    private static final long MIN_CHUNK_BYTES = 4 << 10;
    private static final long MIN_FILE_BYTES = 256 << 10;

    /** Syncing a larger file would hold up the log's syncs. Only the limit on a process's mappings makes it more. */
    private static final long USUAL_MAX_CHUNK_BYTES = 64 << 20;

    private final Region region;
    private final int stride;
    private final int capacity;
    private final Map<Chunk, Integer> numbers = new HashMap<>();
    private volatile @Nullable Rows addresses;
    private volatile @Nullable Chunk[] chunks = new Chunk[0];
    private @Nullable Chunk open;
    private long recordBytes;
    private volatile long recordBytesAtCut;

    public ColdHeap(Region region, int stride, int capacity) {
        this.region = region;
        this.stride = stride;
        this.capacity = capacity;
        region.heaps().add(this);
    }

    /** Gives a slot a record, or with null none. Threads may write different slots. */
    public void write(int slot, byte @Nullable [] content) {
        if (content == null) {
            if (addresses != null) {
                place(slot, 0, 0);
            }
        } else {
            append(slot, content);
        }
    }

    private synchronized void append(int slot, byte[] record) {
        long offset = open == null ? Chunk.FULL : open.append(record);
        if (open == null || offset == Chunk.FULL) {
            finishOpenChunk();
            Chunk next = region.allocator().newChunk(Math.max(record.length, chunkCapacity()));
            numberOf(next);
            next.release();
            open = next;
            offset = next.append(record);
        }
        place(slot, addressIn(open, offset), record.length);
    }

    /** Returns the size of a new chunk: about an eighth of what the heap will hold. */
    long chunkCapacity() {
        boolean isFile = region.allocator().writesFiles();
        long expected = isFile ? Math.max(chunkBytes(), (long) stride * capacity) : chunkMemory();
        long least = isFile ? MIN_FILE_BYTES : MIN_CHUNK_BYTES;
        return Math.clamp(expected / 8, least, Math.max(USUAL_MAX_CHUNK_BYTES, expected / 2048));
    }

    /** Makes later records go to another chunk, so that a checkpoint can make those up to now durable. */
    public synchronized void cut() {
        finishOpenChunk();
        recordBytesAtCut = recordBytes;
    }

    synchronized void finishOpenChunk() {
        if (open != null) {
            open.finish();
            open = null;
        }
    }

    /** Returns a chunk's number in this heap, which holds it from now on. */
    private synchronized int numberOf(Chunk chunk) {
        return numbers.computeIfAbsent(chunk, _ -> {
            @Nullable Chunk[] more = Arrays.copyOf(chunks, chunks.length + 1);
            more[chunks.length] = chunk;
            chunk.retain();
            chunks = more;
            return more.length - 1;
        });
    }

    /** Lets go of a chunk in which no slot has its record. */
    synchronized void drop(Chunk chunk) {
        @Nullable Chunk[] fewer = chunks.clone();
        fewer[Objects.requireNonNull(numbers.remove(chunk))] = null;
        chunks = fewer;
        chunk.release();
    }

    private long addressIn(Chunk chunk, long offset) {
        return (numberOf(chunk) + 1L) << OFFSET_BITS | offset;
    }

    private synchronized void place(int slot, long address, int size) {
        Rows table = table();
        table.memory().set(Rows.LONG, table.offset(slot), address);
        if (stride == VARIABLE) {
            table.memory().set(Rows.INT, table.offset(slot) + Long.BYTES, size);
        }
        recordBytes += size;
    }

    /** Returns the bytes of a row of the {@link #table}. */
    public int addressBytes() {
        return Long.BYTES + (stride == VARIABLE ? Integer.BYTES : 0);
    }

    /** Returns the address of each slot's record. */
    public synchronized Rows table() {
        Rows table = Objects.requireNonNullElseGet(addresses, () -> Rows.allocate(region, addressBytes(), capacity));
        addresses = table;
        return table;
    }

    /** Takes over a slot's record from the heap of an earlier generation, without reading it. */
    public void share(ColdHeap earlier, int from, int to) {
        long address = earlier.addressOf(from);
        if (address == 0) {
            write(to, null);
        } else {
            place(to, addressIn(earlier.chunkAt(address), offsetAt(address)), earlier.sizeOf(from));
        }
    }

    /** Gives a slot that has a record the address of an equal one in another heap. Readers get either. */
    public synchronized void redirect(ColdHeap other, int from, int to) {
        if (has(to) && other.has(from)) {
            Integrity.require(sizeOf(to) == other.sizeOf(from), "a record differs from the one that was logged");
            recordBytes -= sizeOf(to);
            share(other, from, to);
        }
    }

    /** Returns what lets go of the chunks in memory, but those in which some slots have their records. */
    public synchronized Runnable retireMemory(int[] keptSlots) {
        Set<Chunk> retired =
                chunks().filter(chunk -> !chunk.memory().isMapped()).collect(Collectors.toCollection(HashSet::new));
        Arrays.stream(keptSlots).filter(this::has).forEach(slot -> retired.remove(chunkAt(addressOf(slot))));
        if (retired.contains(open)) {
            finishOpenChunk();
        }
        return () -> {
            synchronized (this) {
                retired.stream().filter(numbers::containsKey).forEach(this::drop);
            }
        };
    }

    public long addressOf(int slot) {
        Rows table = addresses;
        return table == null ? 0 : table.memory().get(Rows.LONG, table.offset(slot));
    }

    public Chunk chunkAt(long address) {
        Chunk chunk = numbered(numberAt(address));
        return chunk != null ? chunk : requireChunkAt(address);
    }

    /** Looks under the lock, since a reader may see a redirected address before it sees that chunk. */
    private synchronized Chunk requireChunkAt(long address) {
        Chunk chunk = numbered(numberAt(address));
        Integrity.require(chunk != null, "a record is in no chunk");
        return Objects.requireNonNull(chunk);
    }

    private @Nullable Chunk numbered(int number) {
        @Nullable Chunk[] known = chunks;
        return number >= 0 && number < known.length ? known[number] : null;
    }

    public static long offsetAt(long address) {
        return address & (1L << OFFSET_BITS) - 1;
    }

    /** Returns slots that have records, ordered by chunk and then by page. */
    public int[] inChunkOrder(int[] slots) {
        @Nullable Chunk[] known = chunks;
        long[] pagesBefore = new long[known.length + 1];
        for (int number = 0; number < known.length; number++) {
            Chunk chunk = known[number];
            pagesBefore[number + 1] = pagesBefore[number] + (chunk == null ? 0 : chunk.length() / PAGE + 1);
        }
        return Arrays.stream(slots)
                .mapToLong(slot -> {
                    long address = addressOf(slot);
                    Integrity.require(
                            numberAt(address) >= 0 && numberAt(address) < known.length, "a record is in no chunk");
                    return (pagesBefore[numberAt(address)] + offsetAt(address) / PAGE) << Integer.SIZE | slot;
                })
                .sorted()
                .mapToInt(entry -> (int) entry)
                .toArray();
    }

    /** Returns the bytes of a slot's record, or 0 if it has none. */
    public int sizeOf(int slot) {
        Rows table = addresses;
        if (table == null || !has(slot)) {
            return 0;
        }
        return stride == VARIABLE ? table.memory().get(Rows.INT, table.offset(slot) + Long.BYTES) : stride;
    }

    public boolean has(int slot) {
        return addressOf(slot) != 0;
    }

    /** Returns what a slot was given. */
    public byte @Nullable [] read(int slot) {
        long address = region.allocator().isFollowing() ? wholeAddressOf(slot) : addressOf(slot);
        if (address == 0) {
            return null;
        }
        int size = sizeOf(slot);
        Chunk chunk = chunkAt(address);
        Integrity.require(size >= 0, "a record has a negative size");
        chunk.verify(offsetAt(address), size);
        return chunk.memory().asSlice(offsetAt(address), size).toArray(JAVA_BYTE);
    }

    /** An address that has a size after it may straddle two cache lines, so a {@link #redirect} could tear it. */
    private synchronized long wholeAddressOf(int slot) {
        return addressOf(slot);
    }

    /** Returns what takes back the records that are written from now on. */
    synchronized Runnable mark() {
        Chunk markedOpen = open;
        long markedLength = markedOpen == null ? 0 : markedOpen.length();
        int markedChunks = chunks.length;
        long markedBytes = recordBytes;
        return () -> {
            synchronized (this) {
                Arrays.stream(chunks)
                        .skip(markedChunks)
                        .filter(Objects::nonNull)
                        .forEach(this::drop);
                chunks = Arrays.copyOf(chunks, markedChunks);
                open = markedOpen;
                recordBytes = markedBytes;
                if (markedOpen != null) {
                    markedOpen.takeBack(markedLength);
                }
            }
        };
    }

    /** Writes a slot's record again, in the open chunk. */
    void rewrite(int slot) {
        long size = sizeOf(slot);
        write(slot, read(slot));
        synchronized (this) {
            recordBytes -= size;
        }
    }

    Stream<Chunk> chunks() {
        return Arrays.stream(chunks).filter(Objects::nonNull);
    }

    public int stride() {
        return stride;
    }

    public int capacity() {
        return capacity;
    }

    public boolean isVariable() {
        return stride == VARIABLE;
    }

    /** Returns the bytes in its chunks, live or not. */
    public long chunkBytes() {
        return chunks().mapToLong(Chunk::length).sum();
    }

    /** Returns the bytes of the records that its slots have, deleted slots too. */
    public synchronized long recordBytes() {
        return recordBytes;
    }

    /** Returns the bytes of those chunks that are files. */
    public long fileBytes() {
        return chunks().filter(chunk -> chunk.memory().isMapped())
                .mapToLong(Chunk::length)
                .sum();
    }

    long chunkMemory() {
        return chunks().map(Chunk::memory)
                .filter(memory -> !memory.isMapped())
                .mapToLong(MemorySegment::byteSize)
                .sum();
    }

    /** Returns the memory that it holds. */
    public long bytes() {
        Rows table = addresses;
        return chunkMemory() + (table == null ? 0 : table.bytes());
    }

    synchronized void release() {
        numbers.keySet().forEach(Chunk::release);
        numbers.clear();
    }

    /** Returns its chunks by number. A number that is no longer used has null. */
    public @Nullable Chunk[] numberedChunks() {
        return chunks;
    }

    public static int numberAt(long address) {
        return (int) (address >>> OFFSET_BITS) - 1;
    }

    /** Returns the bytes of the records that the last {@link #cut} finished. */
    public long recordBytesAtCut() {
        return recordBytesAtCut;
    }

    /** Gives the next number to a chunk, whose hold it takes over, or with null to none. */
    public synchronized void addSaved(@Nullable Chunk chunk) {
        if (chunk == null) {
            chunks = Arrays.copyOf(chunks, chunks.length + 1);
        } else {
            numberOf(chunk);
            chunk.release();
        }
    }

    /** Takes over a saved {@link #table}, whose records have this many bytes. */
    public synchronized void restore(Rows table, long bytes) {
        addresses = table;
        recordBytes = bytes;
    }
}
