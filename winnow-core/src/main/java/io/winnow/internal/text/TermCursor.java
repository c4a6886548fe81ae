package io.winnow.internal.text;

import org.jspecify.annotations.Nullable;

/** One term of a query, at a window of its postings in one segment. It scores them as integers. */
final class TermCursor {
    /** Covers the rounding of floats, which differs between a score and its bound. */
    private static final float MARGIN = 1.00001f;

    Postings postings;

    /** The term's {@linkplain Postings#table table}, if it is common enough to have one. */
    long @Nullable [] table;

    /** The postings in the window. */
    int from;

    int to;

    private final float weight;
    private final float perWord;
    private int end;

    TermCursor(float weight, float perWord, Postings postings) {
        this.weight = weight;
        this.perWord = perWord;
        this.postings = postings;
    }

    /** Goes to the start of a segment, given the term there. Without one, no window has a posting. */
    void start(@Nullable Term term) {
        postings = term == null ? postings : term.postings();
        to = term == null ? 0 : term.start();
        end = term == null ? 0 : term.end();
        table = term == null ? null : postings.table(term.list());
    }

    /** Moves on to the window that ends before a document, and returns whether the term is in it. */
    boolean nextWindow(int endDocument) {
        from = to;
        if (endDocument == postings.lengths.length) {
            to = end;
        } else if (table != null) {
            to = Postings.place(table[endDocument >>> 5], endDocument);
        } else if (from < end) {
            to = postings.advance(from, end, endDocument);
        }
        return from < to;
    }

    /** Returns a score that no posting of a range exceeds. */
    int bound(int start, int stop) {
        return 1 + (int) (MARGIN * weight / (1 + postings.leastPenalty(start, stop, perWord)));
    }

    /** Returns what a posting gives its document. It is never 0, which is left to mean no match. */
    int score(int posting, int document) {
        float repeats = postings.repeatsAt(posting);
        return 1 + (int) (weight * repeats / (repeats + Bm25.penalty(postings.lengths[document], perWord)));
    }
}
