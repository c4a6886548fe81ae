package io.winnow.internal.text;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best documents of a segment without scoring every posting: MaxScore (Turtle and Flood, 1995). In
 * place of one bound for each term, it takes those of blocks (Ding and Suel, SIGIR 2011), a window of documents at a time.
 *
 * <p>In each window the terms with the lowest bounds, as many as cannot reach the k-th best together, are
 * <em>optional</em>: a document that has only those cannot win. So the other terms name the candidates. Each optional
 * term is then looked up for the candidates that can still win. If a filter passes fewer documents than those terms
 * have, it names the candidates, and every term is looked up.
 */
final class MaxScore {
    /** Windows start small, while the k-th best still rises fast, and then double. */
    private static final int FIRST_WINDOW = 1024;

    private static final int LAST_WINDOW = 16_384;

    /** Looking a document up in a list costs about as much as passing over this many postings. */
    private static final int LOOK_UP_COST = 3;

    /** So few documents of a window are scored in full, which takes less time than reading the bounds of its blocks. */
    private static final int FEW_ALLOWED = 8;

    private final TermCursor[] terms;
    private final TopScores top;
    private final Candidates candidates = new Candidates();

    /** The terms that the window has, in ascending order. Each is its bound, in the high half, and its number. */
    private final long[] byBound;

    private int window = FIRST_WINDOW;

    MaxScore(TermCursor[] terms, TopScores top) {
        this.terms = terms;
        this.top = top;
        this.byBound = new long[terms.length];
    }

    /**
     * Offers the documents that may be among the best, of the segment at whose start the cursors are.
     *
     * @param allowed if not null, a bit for each document that may be offered
     * @param isWanted tests a slot just before it is offered
     */
    void rank(int[] slots, long @Nullable [] allowed, IntPredicate isWanted, BooleanSupplier isTimeUp) {
        for (int first = 0, end; first < slots.length && !isTimeUp.getAsBoolean(); first = end) {
            end = Math.min(first + window, slots.length);
            window = Math.min(2 * window, LAST_WINDOW);
            candidates.start(first, end);
            if (allowed != null && candidates.countOf(allowed) <= FEW_ALLOWED) {
                scoreEach(end, allowed);
            } else {
                scoreWindow(end, allowed);
            }
            for (int i = 0; i < candidates.count(); i++) {
                if (candidates.score(i) >= top.threshold() && isWanted.test(slots[candidates.document(i)])) {
                    top.offer(candidates.score(i), slots[candidates.document(i)]);
                }
            }
        }
    }

    private void scoreEach(int end, long[] allowed) {
        candidates.take(allowed);
        for (TermCursor term : terms) {
            if (term.nextWindow(end) && candidates.count() > 0) {
                candidates.lookUp(term, 0);
            }
        }
    }

    private void scoreWindow(int end, long @Nullable [] allowed) {
        int present = 0;
        for (int term = 0; term < terms.length; term++) {
            if (terms[term].nextWindow(end)) {
                byBound[present++] = (long) terms[term].bound(terms[term].from, terms[term].to) << 32 | term;
            }
        }
        Arrays.sort(byBound, 0, present);
        int threshold = top.threshold();
        int optional = 0;
        int rest = 0;
        while (optional < present && rest + boundAt(optional) < threshold) {
            rest += boundAt(optional++);
        }
        int postings = 0;
        for (int i = optional; i < present; i++) {
            postings += termAt(i).to - termAt(i).from;
        }
        if (postings == 0) {
            return;
        }
        if (allowed != null && LOOK_UP_COST * candidates.countOf(allowed) < postings) {
            candidates.take(allowed);
            while (optional < present) {
                rest += boundAt(optional++);
            }
        } else if (optional == present - 1) {
            candidates.take(termAt(optional), allowed, threshold - rest);
        } else {
            for (int i = optional; i < present; i++) {
                candidates.sum(termAt(i), allowed);
            }
            candidates.takeSums(postings, threshold - rest);
        }
        for (int i = optional - 1; i >= 0 && candidates.count() > 0; i--) {
            rest -= boundAt(i);
            candidates.lookUp(termAt(i), threshold - rest);
        }
    }

    private int boundAt(int place) {
        return (int) (byBound[place] >>> 32);
    }

    private TermCursor termAt(int place) {
        return terms[(int) byBound[place]];
    }

    /** Returns the postings that were scored or looked for. */
    long scored() {
        return candidates.scored();
    }
}
