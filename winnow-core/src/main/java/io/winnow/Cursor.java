package io.winnow;

/**
 * Pages through the matches of a query, nearest first. Run to its end it yields every match once. Each page is in
 * order, but as the search is approximate a later page may hold a document that an earlier one missed.
 *
 * <p>A cursor sees the index as it was when the cursor was opened, and holds that memory until it is closed or is
 * garbage-collected. In a directory it holds the files too, so documents that are deleted meanwhile stay on the disk,
 * even past {@link VectorIndex#compact}. It is for one thread at a time.
 */
public interface Cursor extends AutoCloseable {
    /** Returns the next {@code count} matches and the work for them. A page that is short but not cut short is the last. */
    SearchResult next(int count);

    @Override
    void close();
}
