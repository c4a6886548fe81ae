package io.winnow.internal.text;

import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The postings of one field of a segment, as a directory's checkpoint has them for its readers. The terms are hashed into
 * <em>buckets</em>, so a search loads one bucket for each of its terms, and neither the vocabulary nor the tokens.
 *
 * @param documentCount the documents that have any term
 * @param words the sum of their lengths
 */
record SavedTerms(int documentCount, long words, Lazy<char[]> lengths, LazyList<Bucket> buckets) {
    private static final int TERMS_PER_BUCKET = 64;

    /** A field of fewer words is inverted in less time than the rest of a search takes. */
    private static final int MIN_WORDS = 1 << 12;

    /**
     * Some terms, and their lists in the same order.
     *
     * @param numbers each term's number in the field
     * @param postings their bounds are worked out at their first use
     */
    record Bucket(Vocabulary terms, int[] numbers, Lazy<Postings> postings) {}

    @Nullable
    Term find(byte[] term) {
        Bucket bucket = buckets.get(bucketOf(term, buckets.size()));
        int list = bucket.terms.find(term);
        return list == Vocabulary.NONE ? null : new Term(bucket.numbers[list], bucket.postings.get(), list);
    }

    private static int bucketOf(byte[] term, int buckets) {
        var hash = new CRC32C();
        hash.update(term);
        return (int) ((hash.getValue() * buckets) >>> Integer.SIZE);
    }

    /** Returns the memory of what has been loaded. */
    long bytes() {
        char[] loaded = lengths.ifLoaded();
        return (loaded == null ? 0 : (long) Character.BYTES * loaded.length)
                + buckets.loaded()
                        .mapToLong(bucket -> bucket.terms.bytes()
                                + (long) Integer.BYTES * bucket.numbers.length
                                + bucket.postings.get().bytes())
                        .sum();
    }

    /** Verifies that it says what the field's tokens do. */
    void check(Inverter whole) {
        Vocabulary vocabulary = whole.texts.vocabulary();
        Integrity.require(
                documentCount == whole.documentCount
                        && words == whole.words
                        && Arrays.equals(lengths.get(), whole.lengths)
                        && buckets.stream()
                                        .mapToLong(bucket -> bucket.numbers.length)
                                        .sum()
                                == vocabulary.size(),
                "a text field's statistics differ from its texts");
        for (int number = 0; number < vocabulary.size(); number++) {
            Term term = find(vocabulary.bytesOf(number));
            Integrity.require(
                    term != null
                            && term.number() == number
                            && term.postings().hasSameList(term.list(), whole.postings(), number),
                    "a term's postings differ from its texts");
        }
    }

    /** Writes the postings of a field if they are worth saving, which they never are in a stream. */
    static void write(Inverter whole, Sink sink) {
        if (sink.coldSpace() == null || whole.words < MIN_WORDS) {
            sink.putInt(0);
            return;
        }
        Vocabulary vocabulary = whole.texts.vocabulary();
        int[][] buckets = intoBuckets(vocabulary);
        sink.putInt(buckets.length);
        sink.putInt(whole.documentCount);
        sink.putLong(whole.words);
        sink.putPart(part -> part.putChars(whole.lengths));
        sink.putParts(buckets.length, 1, (part, bucket) -> {
            vocabulary.writeSome(buckets[bucket], part);
            part.putInts(buckets[bucket]);
            whole.postings().writeSome(buckets[bucket], part);
        });
    }

    /** Returns the numbers of each bucket's terms. */
    private static int[][] intoBuckets(Vocabulary vocabulary) {
        int[] sizes = new int[Math.ceilDiv(vocabulary.size(), TERMS_PER_BUCKET)];
        int[] homes = new int[vocabulary.size()];
        for (int term = 0; term < homes.length; term++) {
            homes[term] = bucketOf(vocabulary.bytesOf(term), sizes.length);
            sizes[homes[term]]++;
        }
        int[][] buckets = Arrays.stream(sizes).mapToObj(int[]::new).toArray(int[][]::new);
        for (int term = homes.length - 1; term >= 0; term--) {
            buckets[homes[term]][--sizes[homes[term]]] = term;
        }
        return buckets;
    }

    /** Returns null if none are saved. */
    static @Nullable SavedTerms readFrom(Source source, int documents) {
        int buckets = source.getInt("the number of a text field's buckets", 0, Integer.MAX_VALUE);
        if (buckets == 0) {
            return null;
        }
        int documentCount = source.getInt("the number of a text field's documents", 1, documents);
        long words = source.getLong();
        Lazy<char[]> lengths = source.getPart(part -> {
            char[] read = part.getChars();
            Integrity.require(read.length == documents, "a text field has the wrong number of documents");
            return read;
        });
        float perWord = Bm25.perWord(words, documentCount);
        return new SavedTerms(documentCount, words, lengths, source.getParts(buckets, part -> {
            Vocabulary terms = Vocabulary.readFrom(part);
            int[] numbers = part.getInts();
            Integrity.require(
                    numbers.length == terms.size() && Source.areWithin(numbers, Integer.MAX_VALUE),
                    "a text field's terms are misnumbered");
            return new Bucket(terms, numbers, Postings.readFrom(part, terms.size(), lengths, perWord));
        }));
    }
}
