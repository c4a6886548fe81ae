package io.winnow.internal.text;

import io.winnow.internal.collections.Lazy;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * For all or some of the terms of one field of a segment, the documents that have it and how often. Immutable.
 *
 * <p>A segment is small enough for a document's number to take two bytes, so nothing is packed and nothing needs
 * decoding. The terms' lists lie end to end, and are cut into blocks without regard to where each list starts. A block
 * at the border of two lists then has a looser bound, but no term pays for a table of its own.
 */
final class Postings {
    static final int BLOCK_SHIFT = 5;

    /** Further repeats of a term would add under half a percent to its score. */
    private static final int MAX_REPEATS = 255;

    /** A block's least penalty is kept in 16 bits, rounded down to a multiple of one over this. */
    private static final float PENALTY_STEPS = 8192;

    /** A term gets a table if one document in this many has it. The table is then at most 8 bytes for each posting. */
    private static final int COMMON = 32;

    /** Shorter lists are searched fast enough. */
    private static final int MIN_FOR_TABLE = 256;

    /** Where each term's list starts, and then where the last one ends. */
    final int[] starts;

    final char[] documents;
    final byte[] repeats;

    /** The words of each document. */
    final char[] lengths;

    /** For each block its last document, in the high half, and its least penalty if this segment were all the text. */
    private final int[] blocks;

    private final float perWord;

    /** The common terms, ascending, and the table of each. */
    private final int[] common;

    private final long[][] tables;

    private Postings(int[] starts, char[] documents, byte[] repeats, char[] lengths, float perWord) {
        this.starts = starts;
        this.documents = documents;
        this.repeats = repeats;
        this.lengths = lengths;
        this.perWord = perWord;
        this.blocks = new int[Math.ceilDiv(documents.length, 1 << BLOCK_SHIFT)];
        Arrays.setAll(blocks, this::describeBlock);
        this.common =
                IntStream.range(0, starts.length - 1).filter(this::isCommon).toArray();
        this.tables = Arrays.stream(common).mapToObj(this::makeTable).toArray(long[][]::new);
    }

    static Postings of(ForwardIndex texts, char[] lengths, float perWord) {
        int[] starts = countTerms(texts);
        char[] documents = new char[starts[starts.length - 1]];
        byte[] repeats = new byte[documents.length];
        invert(texts, starts, documents, repeats);
        return new Postings(starts, documents, repeats, lengths, perWord);
    }

    /** Returns where each term's list starts. */
    private static int[] countTerms(ForwardIndex texts) {
        int[] starts = new int[texts.vocabulary().size() + 1];
        int[] seenIn = new int[starts.length];
        var reader = new ForwardIndex.Reader(texts);
        for (int document = 0; document < texts.documents(); document++) {
            for (reader.start(document); reader.next(); ) {
                starts[reader.term + 1] += seenIn[reader.term] == document + 1 ? 0 : 1;
                seenIn[reader.term] = document + 1;
            }
        }
        for (int term = 1; term < starts.length; term++) {
            starts[term] += starts[term - 1];
        }
        return starts;
    }

    private static void invert(ForwardIndex texts, int[] starts, char[] documents, byte[] repeats) {
        // For each term, the last document that had it plus one, in the high half, and the end of its list so far.
        long[] tails = new long[starts.length];
        Arrays.setAll(tails, term -> starts[term]);
        var reader = new ForwardIndex.Reader(texts);
        for (int document = 0; document < texts.documents(); document++) {
            for (reader.start(document); reader.next(); ) {
                int end = (int) tails[reader.term];
                if (tails[reader.term] >>> 32 != document + 1) {
                    documents[end] = (char) document;
                    repeats[end] = 1;
                    tails[reader.term] = (document + 1L) << 32 | (end + 1);
                } else if (Byte.toUnsignedInt(repeats[end - 1]) < MAX_REPEATS) {
                    repeats[end - 1]++;
                }
            }
        }
    }

    private int describeBlock(int block) {
        int end = Math.min((block + 1) << BLOCK_SHIFT, documents.length);
        float least = Float.MAX_VALUE;
        for (int i = block << BLOCK_SHIFT; i < end; i++) {
            least = Math.min(least, Bm25.penalty(lengths[documents[i]], perWord) / repeatsAt(i));
        }
        return documents[end - 1] << 16 | Math.min((int) (least * PENALTY_STEPS), Character.MAX_VALUE);
    }

    private boolean isCommon(int term) {
        return count(term) >= Math.max(MIN_FOR_TABLE, lengths.length / COMMON);
    }

    private long[] makeTable(int term) {
        long[] table = new long[Math.ceilDiv(lengths.length, Integer.SIZE)];
        for (int word = 0, posting = starts[term]; word < table.length; word++) {
            table[word] = (long) posting << 32;
            for (; posting < starts[term + 1] && documents[posting] >>> 5 == word; posting++) {
                table[word] |= 1L << (documents[posting] & 31);
            }
        }
        return table;
    }

    /**
     * Returns a common term's table, or null. For each 32 documents it has a bit for those with the term, in the low
     * half, and the first of their postings. So any document's posting is found in one read.
     */
    long @Nullable [] table(int term) {
        return isCommon(term) ? tables[Arrays.binarySearch(common, term)] : null;
    }

    /** Returns the first posting that is not before a document, given its entry in a table. */
    static int place(long entry, int document) {
        return (int) (entry >>> 32) + Integer.bitCount((int) entry & ~(-1 << document));
    }

    int repeatsAt(int posting) {
        return repeats[posting] & 0xFF;
    }

    /** Returns the number of documents that have a term, deleted ones included. */
    int count(int term) {
        return starts[term + 1] - starts[term];
    }

    /** Returns a penalty that no posting of a range is below, when words count as given. */
    float leastPenalty(int from, int to, float actualPerWord) {
        int least = Character.MAX_VALUE;
        for (int block = from >>> BLOCK_SHIFT; block <= (to - 1) >>> BLOCK_SHIFT; block++) {
            least = Math.min(least, blocks[block] & 0xFFFF);
        }
        return least / PENALTY_STEPS * Math.min(1, actualPerWord / perWord);
    }

    /** Returns the first posting in a range of one term's list whose document is not before the given one. */
    int advance(int from, int to, int document) {
        int block = from >>> BLOCK_SHIFT;
        for (int last = (to - 1) >> BLOCK_SHIFT; block < last && blocks[block] >>> 16 < document; ) {
            block++;
        }
        int low = Math.max(from, block << BLOCK_SHIFT);
        int length = Math.min(to, (block + 1) << BLOCK_SHIFT) - low;
        if (length <= 0) {
            return to;
        }
        // A binary search with no branch on the data, which would be mispredicted half the time.
        for (int half; length > 1; length -= half) {
            half = length >>> 1;
            low += half & (documents[low + half - 1] - document) >> 31;
        }
        return low + ((documents[low] - document) >>> 31);
    }

    /** Returns whether a list here is the same as one of other postings. */
    boolean hasSameList(int list, Postings others, int theirs) {
        int from = others.starts[theirs];
        int to = others.starts[theirs + 1];
        return Arrays.equals(documents, starts[list], starts[list + 1], others.documents, from, to)
                && Arrays.equals(repeats, starts[list], starts[list + 1], others.repeats, from, to);
    }

    /** Writes the lists of some terms. */
    void writeSome(int[] terms, Sink sink) {
        int[] newStarts = Lists.startsOf(terms, starts);
        sink.putInts(newStarts);
        sink.putChars(Lists.gather(terms, starts, documents, new char[newStarts[terms.length]]));
        sink.putBytes(Lists.gather(terms, starts, repeats, new byte[newStarts[terms.length]]));
    }

    /** Reads the lists of this many terms. They are checked, and their bounds worked out, at their first use. */
    static Lazy<Postings> readFrom(Source source, int terms, Lazy<char[]> lengths, float perWord) {
        int[] starts = source.getInts();
        char[] documents = source.getChars();
        byte[] repeats = source.getBytes();
        return new Lazy<>(() -> {
            Lists.requireStarts(starts, documents.length);
            Integrity.require(
                    starts.length == terms + 1 && repeats.length == documents.length, "postings have the wrong shape");
            return Source.requireSuccess(
                    "a posting is of no document",
                    () -> new Postings(starts, documents, repeats, lengths.get(), perWord));
        });
    }

    long bytes() {
        return (long) Integer.BYTES * (starts.length + blocks.length)
                + (long) tables.length * lengths.length / 4
                + 3L * documents.length;
    }
}
