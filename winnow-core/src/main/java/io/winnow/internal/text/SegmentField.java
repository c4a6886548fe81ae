package io.winnow.internal.text;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.SharedInts;

/**
 * One field of a segment, with its statistics. These leave out deleted documents at once, so that a score never depends
 * on when segments were merged.
 *
 * @param deleted for each term, how many of the documents that have it are deleted
 * @param documentCount the live documents that have any term
 * @param words the sum of their lengths
 */
record SegmentField(Inverter inverter, SharedInts deleted, int documentCount, long words) {
    static SegmentField of(ForwardIndex texts) {
        var inverter = new Inverter(texts);
        return new SegmentField(inverter, SharedInts.EMPTY, inverter.documentCount, inverter.words);
    }

    ForwardIndex texts() {
        return inverter.texts;
    }

    Postings postings() {
        return inverter.postings();
    }

    Vocabulary vocabulary() {
        return texts().vocabulary();
    }

    /** Returns the number of live documents that have a term. */
    int count(int term) {
        return postings().count(term) - deleted.get(term);
    }

    /** Returns the field once these live documents are deleted. */
    SegmentField without(IntList documents) {
        SharedInts.Editor counts = deleted.edit();
        var reader = new ForwardIndex.Reader(texts());
        var terms = new IntList();
        int documentsLeft = documentCount;
        long wordsLeft = words;
        for (int i = 0; i < documents.size(); i++) {
            terms.clear();
            for (reader.start(documents.get(i)); reader.next(); ) {
                terms.add(reader.term);
            }
            terms.removeRepeats(0);
            for (int j = 0; j < terms.size(); j++) {
                counts.set(terms.get(j), counts.get(terms.get(j)) + 1);
            }
            documentsLeft -= Integer.signum(terms.size());
            wordsLeft -= inverter.lengths[documents.get(i)];
        }
        return new SegmentField(inverter, counts.finish(), documentsLeft, wordsLeft);
    }

    long bytes() {
        return inverter.bytes() + deleted.bytes();
    }
}
