package io.winnow.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Terms as UTF-8, numbered as they are first met, which gives common terms small numbers. One thread adds them all
 * before any other reads.
 */
final class Vocabulary {
    static final int NONE = -1;

    /** Unknown to users, so that no text can be made to collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private byte[] bytes = new byte[64];
    private int[] starts = new int[16];
    private int size;

    /** A hash table by linear probing. Each entry is a term's number plus one, or 0 if free. */
    private int[] table = new int[16];

    /** The numbers in the order of their terms, once a prefix has been looked for. */
    private volatile int @Nullable [] sorted;

    int size() {
        return size;
    }

    /** Returns the number of a term, or {@link #NONE}. */
    int find(byte[] term) {
        return table[place(term, 0, term.length)] - 1;
    }

    /** Returns the number of a term, having added it if it is new. */
    int add(byte[] source, int from, int to) {
        int place = place(source, from, to);
        if (table[place] != 0) {
            return table[place] - 1;
        }
        int end = Math.addExact(starts[size], to - from);
        if (end > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(end, end + end / 2));
        }
        if (size + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
        }
        System.arraycopy(source, from, bytes, starts[size], to - from);
        starts[++size] = end;
        table[place] = size;
        if (3L * size > 2L * table.length) {
            fillTable();
        }
        return size - 1;
    }

    /** Makes the least table that is at most two thirds full. */
    private void fillTable() {
        table = new int[2 * Integer.highestOneBit(size + size / 2 + 1)];
        for (int term = 0; term < size; term++) {
            int place = place(bytes, starts[term], starts[term + 1]);
            Integrity.require(table[place] == 0, "a term is listed twice");
            table[place] = term + 1;
        }
    }

    int add(Vocabulary other, int term) {
        return add(other.bytes, other.starts[term], other.starts[term + 1]);
    }

    /** Returns where the table has a term, or would have it. */
    private int place(byte[] source, int from, int to) {
        long hash = SEED;
        for (int i = from; i < to; i++) {
            hash = (hash ^ hash >>> 29 ^ source[i]) * 0x9E37_79B9_7F4A_7C15L;
        }
        int mask = table.length - 1;
        int place = (int) (hash >>> 32) & mask;
        while (table[place] != 0
                && !Arrays.equals(bytes, starts[table[place] - 1], starts[table[place]], source, from, to)) {
            place = (place + 1) & mask;
        }
        return place;
    }

    String text(int term) {
        return new String(bytes, starts[term], starts[term + 1] - starts[term], UTF_8);
    }

    byte[] bytesOf(int term) {
        return Arrays.copyOfRange(bytes, starts[term], starts[term + 1]);
    }

    void forEachStartingWith(byte[] prefix, IntConsumer action) {
        int[] order = sorted();
        int low = 0;
        for (int high = size; low < high; ) {
            int middle = (low + high) >>> 1;
            if (compareStart(order[middle], prefix) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        while (low < size && compareStart(order[low], prefix) == 0) {
            action.accept(order[low++]);
        }
    }

    private int compareStart(int term, byte[] prefix) {
        int end = Math.min(starts[term + 1], starts[term] + prefix.length);
        return Arrays.compareUnsigned(bytes, starts[term], end, prefix, 0, prefix.length);
    }

    private int[] sorted() {
        int[] order = sorted;
        if (order == null) {
            order = IntStream.range(0, size)
                    .boxed()
                    .sorted((a, b) ->
                            Arrays.compareUnsigned(bytes, starts[a], starts[a + 1], bytes, starts[b], starts[b + 1]))
                    .mapToInt(Integer::intValue)
                    .toArray();
            sorted = order;
        }
        return order;
    }

    /** Gives back the room that was kept for more terms. */
    Vocabulary trim() {
        bytes = Arrays.copyOf(bytes, starts[size]);
        starts = Arrays.copyOf(starts, size + 1);
        return this;
    }

    long bytes() {
        return bytes.length + (long) Integer.BYTES * (starts.length + table.length + (sorted == null ? 0 : size));
    }

    /** Writes a trimmed vocabulary. */
    void writeTo(Sink sink) {
        sink.putBytes(bytes);
        sink.putInts(starts);
    }

    /** Writes a vocabulary of some of the terms, which are numbered there in this order. */
    void writeSome(int[] terms, Sink sink) {
        int[] newStarts = Lists.startsOf(terms, starts);
        sink.putBytes(Lists.gather(terms, starts, bytes, new byte[newStarts[terms.length]]));
        sink.putInts(newStarts);
    }

    static Vocabulary readFrom(Source source) {
        byte[] bytes = source.getBytes();
        int[] starts = source.getInts();
        Lists.requireStarts(starts, bytes.length);
        var vocabulary = new Vocabulary();
        vocabulary.bytes = bytes;
        vocabulary.starts = starts;
        vocabulary.size = starts.length - 1;
        vocabulary.fillTable();
        return vocabulary;
    }
}
