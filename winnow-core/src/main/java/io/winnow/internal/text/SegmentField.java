package io.winnow.internal.text;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import org.jspecify.annotations.Nullable;

/**
 * One field of a segment, with its statistics. These leave out deleted documents at once, so that a score never depends
 * on when segments were merged.
 *
 * @param whole all its terms and tokens
 * @param saved what a reader of a directory uses instead, until something needs the whole
 * @param deleted for each term, how many of the documents that have it are deleted
 * @param documentCount the live documents that have any term
 * @param words the sum of their lengths
 */
record SegmentField(Lazy<Inverter> whole, @Nullable Saved saved, SharedInts deleted, int documentCount, long words) {
    /** The field in a mapped checkpoint. */
    record Saved(SavedTerms terms, LazyList<ForwardIndex> pages) {}

    static SegmentField of(ForwardIndex texts) {
        var inverter = new Inverter(texts);
        return new SegmentField(Lazy.of(inverter), null, SharedInts.EMPTY, inverter.documentCount, inverter.words);
    }

    ForwardIndex texts() {
        return whole.get().texts;
    }

    Postings postings() {
        return whole.get().postings();
    }

    Vocabulary vocabulary() {
        return texts().vocabulary();
    }

    /** Returns a term, or null if no document ever had it. */
    @Nullable
    Term find(byte[] term) {
        if (saved != null) {
            return saved.terms.find(term);
        }
        int number = vocabulary().find(term);
        return number == Vocabulary.NONE ? null : term(number);
    }

    Term term(int number) {
        return new Term(number, postings(), number);
    }

    /** Returns the number of live documents that have a term. */
    int count(Term term) {
        return term.count() - deleted.get(term.number());
    }

    int count(int term) {
        return postings().count(term) - deleted.get(term);
    }

    ForwardIndex.Reader reader() {
        return saved == null || whole.ifLoaded() != null
                ? new ForwardIndex.Reader(texts())
                : new ForwardIndex.Reader(saved.pages);
    }

    /** Returns the field once these live documents are deleted. */
    SegmentField without(IntList documents) {
        SharedInts.Editor counts = deleted.edit();
        ForwardIndex.Reader reader = reader();
        char[] lengths =
                saved == null ? whole.get().lengths : saved.terms.lengths().get();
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
            wordsLeft -= lengths[documents.get(i)];
        }
        return new SegmentField(whole, saved, counts.finish(), documentsLeft, wordsLeft);
    }

    /** Returns an equal field that needs no mapped file. */
    SegmentField inMemory() {
        return saved == null ? this : new SegmentField(Lazy.of(whole.get()), null, deleted, documentCount, words);
    }

    long bytes() {
        Inverter loaded = whole.ifLoaded();
        long ofSaved = saved == null
                ? 0
                : saved.terms.bytes()
                        + saved.pages.loaded().mapToLong(ForwardIndex::bytes).sum();
        return (loaded == null ? 0 : loaded.bytes()) + ofSaved + deleted.bytes();
    }

    /** Writes a field from which no document has been deleted. */
    void writeTo(Sink sink) {
        sink.putPart(vocabulary()::writeTo);
        texts().writePages(sink);
        SavedTerms.write(whole.get(), sink);
    }

    static SegmentField readFrom(Source source, int documents) {
        Lazy<Vocabulary> vocabulary = source.getPart(Vocabulary::readFrom);
        LazyList<ForwardIndex> pages = ForwardIndex.readPages(source, documents);
        SavedTerms terms = SavedTerms.readFrom(source, documents);
        if (terms == null || terms.buckets().isInMemory()) {
            return of(ForwardIndex.join(vocabulary.get(), pages, documents));
        }
        return new SegmentField(
                new Lazy<>(() -> new Inverter(ForwardIndex.join(vocabulary.get(), pages, documents))),
                new Saved(terms, pages),
                SharedInts.EMPTY,
                terms.documentCount(),
                terms.words());
    }
}
