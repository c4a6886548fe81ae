package io.winnow.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Terms;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.TextPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A {@link Sequence} in one field of one segment. It tests a document by reading its tokens. For one thread. */
final class SegmentFilter {
    private final Sequence sequence;
    private final int documents;
    private final ForwardIndex.Reader reader;

    /** For each place the terms that fill it, and their numbers, ascending. */
    private final Term[][] terms;

    private final int[][] numbers;

    /** For each place, how many postings its terms have. */
    private final long[] counts;

    /** A bit for the remainder of each of those numbers, which rules out most of a document's tokens at once. */
    private final long[] remainders = new long[16];

    private final IntList[] positions;

    SegmentFilter(Sequence sequence, SegmentField field, int documents) {
        this.sequence = sequence;
        this.documents = documents;
        this.reader = field.reader();
        this.terms = new Term[sequence.places().size()][];
        this.numbers = new int[terms.length][];
        this.counts = new long[terms.length];
        this.positions = new IntList[terms.length];
        for (int place = 0; place < terms.length; place++) {
            terms[place] = resolve(sequence.places().get(place), field).toArray(Term[]::new);
            numbers[place] = new int[terms[place].length];
            positions[place] = new IntList();
            for (int i = 0; i < terms[place].length; i++) {
                int number = terms[place][i].number();
                numbers[place][i] = number;
                counts[place] += terms[place][i].count();
                remainders[number >>> 6 & 15] |= 1L << number;
            }
            Arrays.sort(numbers[place]);
        }
    }

    private static List<Term> resolve(Terms place, SegmentField field) {
        List<Term> found = new ArrayList<>();
        switch (place) {
            case TextPattern.AnyOf(List<String> words) -> findAll(words, field, found);
            case TextPattern.StartingWith(String prefix, List<String> stems) -> {
                field.vocabulary().forEachStartingWith(prefix.getBytes(UTF_8), term -> found.add(field.term(term)));
                findAll(stems, field, found);
            }
            case TextPattern.Passing passing -> {
                Vocabulary vocabulary = field.vocabulary();
                for (int term = 0; term < vocabulary.size(); term++) {
                    if (field.count(term) > 0 && passing.test().test(vocabulary.text(term))) {
                        found.add(field.term(term));
                    }
                }
            }
        }
        return found;
    }

    private static void findAll(List<String> words, SegmentField field, List<Term> found) {
        for (String word : words) {
            Term term = field.find(word.getBytes(UTF_8));
            if (term != null) {
                found.add(term);
            }
        }
    }

    /** Estimates how many documents fill every place: between chance and the rarest place, as words go together. */
    double candidates() {
        double byChance = documents;
        double rarest = documents;
        for (long count : counts) {
            byChance *= Math.min(1, (double) count / documents);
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
                    if (Arrays.binarySearch(numbers[place], reader.term) >= 0) {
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
        all.set(0, candidates() == 0 ? 0 : documents);
        for (int place = 0; place < terms.length && !all.isEmpty(); place++) {
            long[] filling = new long[Math.ceilDiv(documents, Long.SIZE)];
            for (Term term : terms[place]) {
                char[] having = term.postings().documents;
                for (int i = term.start(), end = term.end(); i < end; i++) {
                    filling[having[i] >>> 6] |= 1L << having[i];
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
