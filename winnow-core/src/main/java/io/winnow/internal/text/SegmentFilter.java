package io.winnow.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Terms;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.TextPattern;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A {@link Sequence} in one field of one segment. It tests a document by reading its tokens. For one thread. */
final class SegmentFilter {
    private final Sequence sequence;
    private final Postings postings;
    private final ForwardIndex.Reader reader;

    /** For each place the numbers of the terms that fill it, ascending. */
    private final int[][] terms;

    /** For each place, how many postings its terms have. */
    private final long[] counts;

    /** A bit for the remainder of each of those numbers, which rules out most of a document's tokens at once. */
    private final long[] remainders = new long[16];

    private final IntList[] positions;

    SegmentFilter(Sequence sequence, SegmentField field) {
        this.sequence = sequence;
        this.postings = field.postings();
        this.reader = new ForwardIndex.Reader(postings.texts);
        this.terms = new int[sequence.places().size()][];
        this.counts = new long[terms.length];
        this.positions = new IntList[terms.length];
        for (int place = 0; place < terms.length; place++) {
            terms[place] = resolve(sequence.places().get(place), field);
            positions[place] = new IntList();
            for (int term : terms[place]) {
                counts[place] += postings.count(term);
                remainders[term >>> 6 & 15] |= 1L << term;
            }
        }
    }

    private static int[] resolve(Terms place, SegmentField field) {
        Vocabulary vocabulary = field.vocabulary();
        var found = new IntList();
        switch (place) {
            case TextPattern.AnyOf(List<String> words) -> findAll(words, vocabulary, found);
            case TextPattern.StartingWith(String prefix, List<String> stems) -> {
                vocabulary.forEachStartingWith(prefix.getBytes(UTF_8), found::add);
                findAll(stems, vocabulary, found);
            }
            case TextPattern.Passing passing -> {
                for (int term = 0; term < vocabulary.size(); term++) {
                    if (field.count(term) > 0 && passing.test().test(vocabulary.text(term))) {
                        found.add(term);
                    }
                }
            }
        }
        found.retain(0, term -> term != Vocabulary.NONE);
        int[] numbers = found.toArray();
        Arrays.sort(numbers);
        return numbers;
    }

    private static void findAll(List<String> words, Vocabulary vocabulary, IntList found) {
        words.forEach(word -> found.add(vocabulary.find(word.getBytes(UTF_8))));
    }

    /** Estimates how many documents fill every place: between chance and the rarest place, as words go together. */
    double candidates() {
        double documents = postings.lengths.length;
        double byChance = documents;
        double rarest = documents;
        for (long count : counts) {
            byChance *= Math.min(1, count / documents);
            rarest = Math.min(rarest, (double) count);
        }
        return Math.sqrt(byChance * rarest);
    }

    /** Returns how many postings {@link #matches()} reads. */
    long postings() {
        return candidates() == 0 ? 0 : Arrays.stream(counts).sum();
    }

    boolean matches(int document) {
        for (IntList list : positions) {
            list.clear();
        }
        int position = 0;
        for (reader.start(document); reader.next(); ) {
            position += reader.step;
            if ((remainders[reader.term >>> 6 & 15] >>> reader.term & 1) != 0) {
                for (int place = 0; place < terms.length; place++) {
                    if (Arrays.binarySearch(terms[place], reader.term) >= 0) {
                        positions[place].add(position);
                    }
                }
            }
        }
        for (IntList list : positions) {
            if (list.size() == 0) {
                return false;
            }
        }
        return sequence.isArranged(positions);
    }

    /** Returns the documents that match, deleted ones included. */
    BitSet matches() {
        var all = new BitSet();
        all.set(0, candidates() == 0 ? 0 : postings.lengths.length);
        for (int place = 0; place < terms.length && !all.isEmpty(); place++) {
            long[] filling = new long[Math.ceilDiv(postings.lengths.length, Long.SIZE)];
            for (int term : terms[place]) {
                for (int i = postings.starts[term]; i < postings.starts[term + 1]; i++) {
                    filling[postings.documents[i] >>> 6] |= 1L << postings.documents[i];
                }
            }
            all.and(BitSet.valueOf(filling));
        }
        if (!sequence.ignoresPositions()) {
            for (int document = all.nextSetBit(0); document >= 0; document = all.nextSetBit(document + 1)) {
                all.set(document, matches(document));
            }
        }
        return all;
    }
}
