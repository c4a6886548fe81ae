package io.winnow.internal.text;

import io.winnow.internal.memory.Integrity;
import org.jspecify.annotations.Nullable;

/** One field's texts with their lengths, and their {@link Postings} once those are asked for. */
final class Inverter {
    final ForwardIndex texts;

    /** The words of each document. */
    final char[] lengths;

    /** The documents that have any term, and the sum of their lengths. */
    final int documentCount;

    final long words;

    private volatile @Nullable Postings postings;

    Inverter(ForwardIndex texts) {
        this.texts = texts;
        this.lengths = new char[texts.documents()];
        var reader = new ForwardIndex.Reader(texts);
        int count = 0;
        long sum = 0;
        for (int document = 0; document < lengths.length; document++) {
            lengths[document] = lengthOf(document, reader, texts.vocabulary().size());
            count += Integer.signum(lengths[document]);
            sum += lengths[document];
        }
        this.documentCount = count;
        this.words = sum;
    }

    private static char lengthOf(int document, ForwardIndex.Reader reader, int terms) {
        int length = 0;
        for (reader.start(document); reader.next(); ) {
            Integrity.require(
                    reader.term < terms && reader.step >= 0 && reader.step <= ForwardIndex.MAX_STEP,
                    "a text has a token out of range");
            length += reader.step > 0 || length == 0 ? 1 : 0;
        }
        return (char) Math.min(length, Character.MAX_VALUE);
    }

    Postings postings() {
        Postings made = postings;
        return made == null ? invert() : made;
    }

    private synchronized Postings invert() {
        Postings made = postings;
        if (made == null) {
            made = Postings.of(texts, lengths, Bm25.perWord(words, documentCount));
            postings = made;
        }
        return made;
    }

    long bytes() {
        Postings made = postings;
        return texts.bytes() + (long) Character.BYTES * lengths.length + (made == null ? 0 : made.bytes());
    }
}
