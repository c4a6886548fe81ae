package io.winnow.internal.text;

import org.jspecify.annotations.Nullable;

/**
 * The documents of a window that may still be among the best, in order, with their scores so far. Each step takes the
 * least score that is worth keeping. Whether one is kept is a toss-up, so the loops add 0 or 1 and do not branch on it.
 */
final class Candidates {
    /** Searching a list for a document costs about as much as noting where this many of its postings are. */
    private static final int SEARCH_COST = 12;

    private int first;
    private int end;
    private int[] documents = new int[0];
    private int[] scores = new int[0];
    private int count;

    /** A number for each document of the window, which is 0 between steps. */
    private int[] cells = new int[0];

    /** A bit for each document that has a sum in its cell. */
    private long[] summed = new long[0];

    private long scored;

    /** Starts a window with no candidates. Its first document must be a multiple of 64. */
    void start(int firstDocument, int endDocument) {
        first = firstDocument;
        end = endDocument;
        count = 0;
    }

    private void reserve(int most) {
        if (documents.length <= most) {
            documents = new int[2 * most + 1];
            scores = new int[documents.length];
        }
    }

    private void reserveCells() {
        if (cells.length < end - first) {
            cells = new int[end - first];
            summed = new long[Math.ceilDiv(cells.length, Long.SIZE)];
        }
    }

    private static int isAtLeast(int score, int least) {
        return (least - 1 - score) >>> 31;
    }

    static boolean isAllowed(long @Nullable [] allowed, int document) {
        return allowed == null || (allowed[document >>> 6] >>> document & 1) != 0;
    }

    /** Returns how many documents of the window have their bit set. */
    int countOf(long[] allowed) {
        int bits = 0;
        for (int word = first >>> 6; word <= (end - 1) >>> 6; word++) {
            bits += Long.bitCount(allowed[word]);
        }
        return bits;
    }

    /** Takes the documents whose bit is set, with no score yet. */
    void take(long[] allowed) {
        reserve(countOf(allowed));
        for (int word = first >>> 6; word <= (end - 1) >>> 6; word++) {
            for (long bits = allowed[word]; bits != 0; bits &= bits - 1) {
                documents[count] = word << 6 | Long.numberOfTrailingZeros(bits);
                scores[count++] = 0;
            }
        }
    }

    /** Takes a term's documents, and skips the blocks that have none worth keeping. */
    void take(TermCursor term, long @Nullable [] allowed, int least) {
        reserve(term.to - term.from);
        char[] having = term.postings.documents;
        int taken = 0;
        for (int start = term.from, stop; start < term.to; start = stop) {
            stop = Math.min(term.to, ((start >>> Postings.BLOCK_SHIFT) + 1) << Postings.BLOCK_SHIFT);
            if (term.bound(start, stop) >= least) {
                for (int i = start; i < stop; i++) {
                    if (isAllowed(allowed, having[i])) {
                        int score = term.score(i, having[i]);
                        documents[taken] = having[i];
                        scores[taken] = score;
                        taken += isAtLeast(score, least);
                    }
                }
                scored += stop - start;
            }
        }
        count = taken;
    }

    /** Adds a term to the sums that {@link #takeSums} takes. */
    void sum(TermCursor term, long @Nullable [] allowed) {
        reserveCells();
        char[] having = term.postings.documents;
        for (int i = term.from, stop = term.to; i < stop; i++) {
            int document = having[i];
            if (isAllowed(allowed, document)) {
                cells[document - first] += term.score(i, document);
                summed[(document - first) >>> 6] |= 1L << document;
            }
        }
        scored += term.to - term.from;
    }

    /** Takes the documents that were summed, of which there are at most this many. */
    void takeSums(int most, int least) {
        reserve(Math.min(most, end - first));
        int taken = 0;
        for (int word = 0; word <= (end - 1 - first) >>> 6; word++) {
            for (long bits = summed[word]; bits != 0; bits &= bits - 1) {
                int cell = word << 6 | Long.numberOfTrailingZeros(bits);
                documents[taken] = first + cell;
                scores[taken] = cells[cell];
                taken += isAtLeast(cells[cell], least);
                cells[cell] = 0;
            }
            summed[word] = 0;
        }
        count = taken;
    }

    /** Adds a term's score to the candidates that have it. */
    void lookUp(TermCursor term, int least) {
        scored += count;
        if (term.table != null) {
            lookUpInTable(term, term.table);
        } else if (term.to - term.from < SEARCH_COST * count) {
            lookUpInCells(term);
        } else {
            lookUpInList(term);
        }
        int kept = 0;
        for (int i = 0; i < count; i++) {
            documents[kept] = documents[i];
            scores[kept] = scores[i];
            kept += isAtLeast(scores[i], least);
        }
        count = kept;
    }

    /** Scores the term's first posting in place of one that is missing, and then drops that score. */
    private void lookUpInTable(TermCursor term, long[] table) {
        for (int i = 0; i < count; i++) {
            int document = documents[i];
            long entry = table[document >>> 5];
            int ifPresent = -((int) entry >>> document & 1);
            int posting = term.from + ((Postings.place(entry, document) - term.from) & ifPresent);
            scores[i] += term.score(posting, document) & ifPresent;
        }
    }

    private void lookUpInCells(TermCursor term) {
        reserveCells();
        for (int i = 0; i < count; i++) {
            cells[documents[i] - first] = i + 1;
        }
        char[] having = term.postings.documents;
        for (int i = term.from, stop = term.to; i < stop; i++) {
            int candidate = cells[having[i] - first];
            if (candidate != 0) {
                scores[candidate - 1] += term.score(i, having[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            cells[documents[i] - first] = 0;
        }
    }

    private void lookUpInList(TermCursor term) {
        for (int i = 0, at = term.from; i < count; i++) {
            at = term.postings.advance(at, term.to, documents[i]);
            if (at < term.to && term.postings.documents[at] == documents[i]) {
                scores[i] += term.score(at, documents[i]);
            }
        }
    }

    int count() {
        return count;
    }

    int document(int candidate) {
        return documents[candidate];
    }

    int score(int candidate) {
        return scores[candidate];
    }

    long scored() {
        return scored;
    }
}
