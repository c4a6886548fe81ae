package io.winnow.internal.text;

/**
 * A term of one field of a segment.
 *
 * @param number its number in the field's vocabulary and tokens
 * @param postings those of all the field's terms, or of some
 * @param list the place of its list among those
 */
record Term(int number, Postings postings, int list) {
    /** Returns its first posting. */
    int start() {
        return postings.starts[list];
    }

    int end() {
        return postings.starts[list + 1];
    }

    /** Returns the number of documents that have it, deleted ones included. */
    int count() {
        return postings.count(list);
    }
}
