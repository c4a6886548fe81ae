package io.winnow;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Documents that can be searched and changed: a whole {@link VectorIndex}, or a {@linkplain #scopedTo scoped} part.
 *
 * <p>Any number of threads may call any method. Each call sees one state of the index, and reads never wait for
 * writes. When a write returns, every later call sees it, and on a directory it survives a crash. Bad input gets an
 * {@link IllegalArgumentException} and a failed disk an {@link java.io.UncheckedIOException}; neither changes anything.
 * Once the index is closed, calls get an {@link IllegalStateException}, as do writes to a read-only index.
 */
public interface VectorCollection {
    /** Adds a document, in place of any with the same id or key. */
    default void put(Document document) {
        putAll(List.of(document));
    }

    /** Adds a vector, in place of any with the same id. */
    default void put(long id, float[] vector) {
        put(Document.of(id, vector));
    }

    /** Adds a vector with attributes, in place of any with the same id. */
    default void put(long id, float[] vector, Attributes attributes) {
        put(Document.of(id, vector).withAttributes(attributes));
    }

    /** Adds documents as one {@link Batch}. */
    default void putAll(Iterable<Document> documents) {
        try (Batch batch = batch()) {
            documents.forEach(batch::put);
            batch.commit();
        }
    }

    /** Adds a document, unless one with its id or its key is there. Returns whether it was added. */
    default boolean putIfAbsent(Document document) {
        return commit(batch -> batch.putIfAbsent(document)) > 0;
    }

    /** Replaces the document with this id or key, if it is there and passes the condition. Returns whether it did. */
    default boolean putIf(Document document, Filter condition) {
        return commit(batch -> batch.putIf(document, condition)) > 0;
    }

    /** Replaces all the attributes of an id and leaves its vector alone. Returns whether the id was there. */
    default boolean setAttributes(long id, Attributes attributes) {
        return commit(batch -> batch.setAttributes(id, attributes)) > 0;
    }

    /** Replaces all the attributes of a key and leaves its vector alone. Returns whether the key was there. */
    default boolean setAttributes(String key, Attributes attributes) {
        return commit(batch -> batch.setAttributes(key, attributes)) > 0;
    }

    /** Sets one named vector of an id and leaves the rest of the document alone. Returns whether the id was there. */
    default boolean setVector(long id, String field, float[] vector) {
        return commit(batch -> batch.setVector(id, field, vector)) > 0;
    }

    /** Sets one named vector of a key and leaves the rest of the document alone. Returns whether the key was there. */
    default boolean setVector(String key, String field, float[] vector) {
        return commit(batch -> batch.setVector(key, field, vector)) > 0;
    }

    /** Sets some attributes of an id, removes others and leaves the rest. Returns whether the id was there. */
    default boolean patch(long id, Attributes set, String... remove) {
        return commit(batch -> batch.patch(id, set, remove)) > 0;
    }

    /** Sets some attributes of a key, removes others and leaves the rest. Returns whether the key was there. */
    default boolean patch(String key, Attributes set, String... remove) {
        return commit(batch -> batch.patch(key, set, remove)) > 0;
    }

    /** Patches all that passes a filter, as one write. Returns how many that was. */
    default int patch(Filter filter, Attributes set, String... remove) {
        return commit(batch -> batch.patch(filter, set, remove));
    }

    /** Patches an id, if it is there and passes the condition. Returns whether it did. */
    default boolean patchIf(long id, Filter condition, Attributes set, String... remove) {
        return commit(batch -> batch.patchIf(id, condition, set, remove)) > 0;
    }

    /** Patches a key, if it is there and passes the condition. Returns whether it did. */
    default boolean patchIf(String key, Filter condition, Attributes set, String... remove) {
        return commit(batch -> batch.patchIf(key, condition, set, remove)) > 0;
    }

    /** Deletes an id. Returns whether it was there. */
    default boolean delete(long id) {
        return commit(batch -> batch.delete(id)) > 0;
    }

    /** Deletes a key. Returns whether it was there. */
    default boolean delete(String key) {
        return commit(batch -> batch.delete(key)) > 0;
    }

    /** Deletes an id, if it is there and passes the condition. Returns whether it did. */
    default boolean deleteIf(long id, Filter condition) {
        return commit(batch -> batch.deleteIf(id, condition)) > 0;
    }

    /** Deletes a key, if it is there and passes the condition. Returns whether it did. */
    default boolean deleteIf(String key, Filter condition) {
        return commit(batch -> batch.deleteIf(key, condition)) > 0;
    }

    private int commit(UnaryOperator<Batch> write) {
        try (Batch batch = batch()) {
            return write.apply(batch).commit();
        }
    }

    /** Deletes all that passes a filter, as one write. Returns how many that was. */
    int delete(Filter filter);

    /** Starts writes that take effect together. */
    Batch batch();

    /** Returns the document with an id. */
    Optional<Document> get(long id);

    /** Returns the document with a key. */
    Optional<Document> get(String key);

    /** Returns whether an id is there. */
    boolean contains(long id);

    /** Returns the number of documents. */
    default int size() {
        return count(Filter.all());
    }

    /** Returns the number of documents that pass a filter. */
    int count(Filter filter);

    /** Gives each document that passes a filter to the action, in the order of their ids. */
    void forEach(Filter filter, Consumer<Document> action);

    /** Returns one page of the documents that pass a filter, in an order. Nothing is held between pages. */
    ListPage list(Listing listing);

    /** Runs a filter, and returns an object that counts the attributes' values among its matches. */
    Facets facets(Filter filter);

    /** Runs a search on the calling thread. An exception from the filter's predicate reaches the caller. */
    SearchResult search(Query query);

    /**
     * Runs searches on the index's {@link Workers}, and returns their results in the order of the queries. If the view
     * or a query has a {@linkplain Filter#matching predicate}, they run on the calling thread.
     */
    List<SearchResult> searchAll(List<Query> queries);

    /** Starts paging through the matches of a query. The query's k is ignored, and its timeout is for each page. */
    Cursor cursor(Query query);

    /**
     * Returns a view of the documents that pass a filter, such as those that one user may see. Through it, other
     * documents cannot be read, changed or deleted. A write is refused if its attributes fail the filter, or if it
     * would replace a document outside the view. A view shares ids, keys and text statistics with the other documents,
     * but a {@link Namespace} does not.
     *
     * <p>The types in the filter are checked here, against the present documents. If a document later gets a value of
     * another type, it passes neither the comparison nor its negation, and so stays hidden.
     */
    VectorCollection scopedTo(Filter scope);
}
