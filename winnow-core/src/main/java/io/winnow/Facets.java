package io.winnow;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Exact counts over the documents that passed a filter at one moment. The filter has run once, and later writes change
 * nothing here. Immutable, and there is nothing to close.
 *
 * {@snippet :
 * Facets facets = index.facets(Filter.eq("inStock", true));
 * List<Facets.Count> brands = facets.values("brand", 10);
 * int[] prices = facets.ranges("price", 25, 50, 100);
 * }
 */
public interface Facets {
    /**
     * How many documents have a value.
     *
     * @param value a single value, as {@link Attributes} returns it
     * @param count the documents that have it, alone or in a list
     */
    record Count(Object value, int count) {}

    /** Returns the number of documents. */
    int count();

    /** Returns how many of the documents have no value of an attribute. */
    int missing(String name);

    /**
     * Returns the commonest values of an attribute, at most this many. Ties come in the {@linkplain Listing#orderBy order}
     * of their values. Values that a filter finds equal, such as 2 and 2.0, count as one.
     */
    List<Count> values(String name, int most);

    /**
     * Counts the documents in the ranges that ascending edges divide an attribute into: below the first edge, from each
     * edge to just below the next, and from the last on. A list counts once in each range that it has an element in.
     *
     * @param edges values as a {@link Filter} takes them. One that is mistyped for these documents is refused.
     * @return one more count than there are edges
     */
    int[] ranges(String name, Object... edges);

    /** Returns an attribute's least value, in the {@linkplain Listing#orderBy order} of listings, or null if none. */
    @Nullable
    Object min(String name);

    /** Returns an attribute's greatest value, or null if no document has one. Points have no order, and never count. */
    @Nullable
    Object max(String name);
}
