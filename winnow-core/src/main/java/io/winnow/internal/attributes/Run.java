package io.winnow.internal.attributes;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * An immutable run of a column's inverted index. A long one is saved in <em>slices</em>, in the order of their keys. A
 * reader then loads those that it lists, and to count a range only the two at its ends.
 */
final class Run {
    /** The slots in each saved slice but the last. */
    private static final int SLICE = 1 << 14;

    /** A shorter run is read in less time than it takes to pass over it. */
    private static final int MIN_SLICED = 512;

    private final LazyList<Postings> slices;
    private final int size;

    /** The least and the greatest key of each slice. The slots of one key may lie in several. */
    private final long[] least;

    private final long[] greatest;

    private Run(LazyList<Postings> slices, int size, long[] least, long[] greatest) {
        this.slices = slices;
        this.size = size;
        this.least = least;
        this.greatest = greatest;
    }

    static Run of(Postings whole) {
        return new Run(LazyList.of(List.of(whole)), whole.size(), new long[] {whole.leastKey()}, new long[] {
            whole.greatestKey()
        });
    }

    long count(KeyRanges wanted) {
        long count = 0;
        for (int slice = 0, range = 0; slice < least.length; slice++) {
            range = wanted.firstReaching(least[slice], range);
            if (range < wanted.size() && wanted.lows[range] <= greatest[slice]) {
                boolean isCovered = wanted.lows[range] <= least[slice] && wanted.highs[range] >= greatest[slice];
                count += isCovered ? sizeOf(slice) : slices.get(slice).count(wanted, range);
            }
        }
        return count;
    }

    void list(KeyRanges wanted, IntList out) {
        for (int slice = 0, range = 0; slice < least.length; slice++) {
            range = wanted.firstReaching(least[slice], range);
            if (range < wanted.size() && wanted.lows[range] <= greatest[slice]) {
                slices.get(slice).list(wanted, range, out);
            }
        }
    }

    private int sizeOf(int slice) {
        return slice < least.length - 1 ? SLICE : size - slice * SLICE;
    }

    void countAll(int[] counts, long leastKey) {
        for (int slice = 0; slice < least.length; slice++) {
            slices.get(slice).countAll(counts, leastKey);
        }
    }

    boolean anyMatch(IntPredicate test) {
        return IntStream.range(0, least.length)
                .anyMatch(slice -> slices.get(slice).anyMatch(test));
    }

    void addTo(Entries out) {
        slices.stream().forEach(slice -> slice.addTo(out));
    }

    long leastKey() {
        return least[0];
    }

    long greatestKey() {
        return greatest[greatest.length - 1];
    }

    int size() {
        return size;
    }

    long bytes() {
        return slices.loaded().mapToLong(Postings::bytes).sum();
    }

    /** Verifies that the slices are in order, and are as the run says. */
    void check() {
        for (int slice = 0; slice < least.length; slice++) {
            Postings postings = slices.get(slice);
            Integrity.require(
                    postings.size() == sizeOf(slice)
                            && postings.leastKey() == least[slice]
                            && postings.greatestKey() == greatest[slice]
                            && (slice == 0 || greatest[slice - 1] <= least[slice]),
                    "an attribute's index is out of order");
        }
    }

    void writeTo(Sink sink) {
        if (size < MIN_SLICED) {
            slices.get(0).writeTo(sink);
            return;
        }
        int count = Math.ceilDiv(size, SLICE);
        long[] firstKeys = new long[count];
        long[] lastKeys = new long[count];
        // No postings are without keys, so this says that slices follow.
        sink.putLongs(new long[0]);
        sink.putInt(size);
        sink.putParts(count, 1, (part, number) -> {
            Postings slice =
                    least.length > 1 ? slices.get(number) : slices.get(0).slice(number * SLICE, SLICE);
            firstKeys[number] = slice.leastKey();
            lastKeys[number] = slice.greatestKey();
            slice.writeTo(part);
        });
        sink.putLongs(firstKeys);
        sink.putLongs(lastKeys);
    }

    static Run readFrom(Source source, int capacity) {
        long[] keys = source.getLongs();
        if (keys.length > 0) {
            return of(Postings.readFrom(source, keys, capacity));
        }
        int size = source.getInt("the size of an attribute's index", 1, Integer.MAX_VALUE);
        int count = Math.ceilDiv(size, SLICE);
        LazyList<Postings> slices = source.getParts(count, part -> Postings.readFrom(part, part.getLongs(), capacity));
        var run = new Run(slices, size, source.getLongs(), source.getLongs());
        Integrity.require(
                run.least.length == count && run.greatest.length == count, "an attribute's index has the wrong shape");
        return run;
    }
}
