package io.winnow.internal.text;

/**
 * Okapi BM25 (Robertson et al., TREC-3, 1994), in the form and with the constants that Lucene uses. A term's score is
 * {@code weight / (1 + penalty)}. The <em>penalty</em> falls as the term is repeated, and rises with the document's
 * length.
 */
final class Bm25 {
    private static final float K1 = 1.2f;
    private static final float B = 0.75f;

    private Bm25() {}

    /** Returns the weight of a term that this many of all the documents have. */
    static double weight(long having, long all) {
        return Math.log(1 + (all - having + 0.5) / (having + 0.5));
    }

    /** Returns what each word of a document adds to the penalty of a term that it has once. */
    static float perWord(long words, long documents) {
        return (float) (K1 * B * (double) documents / Math.max(1, words));
    }

    /** Returns the penalty of a term that a document of this length has once. */
    static float penalty(int length, float perWord) {
        return K1 * (1 - B) + perWord * length;
    }
}
