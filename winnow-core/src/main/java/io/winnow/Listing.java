package io.winnow;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which page of documents to {@linkplain VectorCollection#list list}. Immutable: each option returns a changed copy.
 * Documents come in the order of their ids, unless an attribute orders them.
 *
 * {@snippet :
 * Listing listing = Listing.of(50).where(Filter.eq("brand", "acme")).orderBy("price");
 * ListPage first = index.list(listing);
 * ListPage second = index.list(listing.after(first.nextToken()));
 * }
 */
public final class Listing {
    private final int pageSize;
    private Filter filter = Filter.all();
    private @Nullable String orderAttribute;
    private boolean isDescending;
    private @Nullable String token;
    private int skipped;
    private boolean wantsDocuments;

    private Listing(int pageSize) {
        this.pageSize = pageSize;
    }

    /** Asks for a page of at most this many documents. */
    public static Listing of(int pageSize) {
        return new Listing(IndexSettings.requireRange("a page's size", pageSize, 1, Limits.MAX_K));
    }

    /** Lists only documents that pass this filter, as well as any given before. */
    public Listing where(Filter filter) {
        Listing copy = copy();
        copy.filter = this.filter.and(filter);
        return copy;
    }

    /**
     * Orders by an attribute, least first, and ties by id. A list counts as its least element. Documents that lack the
     * attribute come last. Where it holds several types, booleans come before numbers, then timestamps, then text.
     */
    public Listing orderBy(String attribute) {
        return ordered(attribute, false);
    }

    /** Like {@link #orderBy}, but greatest first, and a list counts as its greatest element. Missing is still last. */
    public Listing orderByDescending(String attribute) {
        return ordered(attribute, true);
    }

    private Listing ordered(String attribute, boolean descending) {
        Listing copy = copy();
        copy.orderAttribute = Attributes.requireName(Objects.requireNonNull(attribute, "attribute"));
        copy.isDescending = descending;
        return copy;
    }

    /**
     * Resumes after the page that gave this {@linkplain ListPage#nextToken() token}, or with null starts at the top.
     * A token is only a place in the order. It holds no memory in the index, and outlasts writes and restarts.
     */
    public Listing after(@Nullable String token) {
        Listing copy = copy();
        copy.token = token;
        return copy;
    }

    /** Passes over this many documents before the page. Unlike a token, this costs as much as listing them. */
    public Listing skip(int documents) {
        Listing copy = copy();
        copy.skipped = IndexSettings.requireRange("the number of documents to skip", documents, 0, Limits.MAX_VECTORS);
        return copy;
    }

    /** Fills in {@link ListPage.Item#document()}, with its vector, texts and payload. */
    public Listing withDocuments() {
        Listing copy = copy();
        copy.wantsDocuments = true;
        return copy;
    }

    /** Returns the most documents in the page. */
    public int pageSize() {
        return pageSize;
    }

    /** Returns the filter. */
    public Filter filter() {
        return filter;
    }

    /** Returns the attribute that gives the order, or null if the ids do. */
    public @Nullable String orderAttribute() {
        return orderAttribute;
    }

    /** Returns whether the greatest value comes first. */
    public boolean isDescending() {
        return isDescending;
    }

    /** Returns the token to resume after, or null. */
    public @Nullable String token() {
        return token;
    }

    /** Returns how many documents to pass over. */
    public int skipped() {
        return skipped;
    }

    /** Returns whether items carry their whole documents. */
    public boolean wantsDocuments() {
        return wantsDocuments;
    }

    private Listing copy() {
        var copy = new Listing(pageSize);
        copy.filter = filter;
        copy.orderAttribute = orderAttribute;
        copy.isDescending = isDescending;
        copy.token = token;
        copy.skipped = skipped;
        copy.wantsDocuments = wantsDocuments;
        return copy;
    }
}
