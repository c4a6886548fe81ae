package io.winnow;

import io.winnow.internal.engine.Options;
import io.winnow.internal.index.Indexes;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Supplier;

/**
 * An index of vectors that finds the nearest among those that pass a filter. It starts empty, grows as needed and
 * looks after itself: no method here needs to be called to keep it fast.
 *
 * {@snippet :
 * try (var index = VectorIndex.builder(768, Metric.COSINE).open(Path.of("products"))) {
 *     index.put(42, embedding, Attributes.of("brand", "acme", "price", 19.9));
 *     var hits = index.search(Query.nearest(query, 10).where(Filter.parse("brand = 'acme' AND price < 50")));
 * }
 * }
 *
 * <p>Damaged files get a {@link CorruptIndexException}.
 */
public interface VectorIndex extends VectorCollection, AutoCloseable {
    /** Starts to describe an index for vectors of this dimension. */
    static IndexBuilder builder(int dimension, Metric metric) {
        return new IndexBuilder(dimension, metric);
    }

    /** Starts to describe an index with the same settings as another. */
    static IndexBuilder builder(IndexSettings settings) {
        return builder(settings.dimension(), settings.metric())
                .storage(settings.storage())
                .reducedDimension(settings.reducedDimension())
                .degree(settings.degree())
                .buildWindow(settings.buildWindow())
                .alpha(settings.alpha());
    }

    /** Returns whether a directory holds an index. */
    static boolean existsIn(Path directory) {
        return Indexes.existsIn(directory);
    }

    /** Opens the index in a directory to read and write. One process at a time may do so. */
    static VectorIndex open(Path directory) {
        return Indexes.open(directory);
    }

    /**
     * Opens the index in a directory as it is now, only to read. Its files are mapped and shared with other processes,
     * and each block is verified on first use. A writer may have the directory open, and {@link #refresh} follows it.
     */
    static VectorIndex openReadOnly(Path directory) {
        return Indexes.openReadOnly(directory);
    }

    /** Copies the index in a directory into memory. Writes to the copy do not reach the directory. */
    static VectorIndex load(Path directory) {
        return Indexes.load(directory, _ -> {}, Options.DEFAULT);
    }

    /** Reads into memory an index that {@link #save(OutputStream)} wrote. The stream is left open. */
    static VectorIndex load(InputStream in) {
        return Indexes.load(in, _ -> {}, Options.DEFAULT);
    }

    /** Like {@link #load(Path)}, with memory from the caller's {@linkplain IndexBuilder#arenas arenas}. */
    static VectorIndex load(Path directory, Supplier<Arena> arenas) {
        return Indexes.load(directory, _ -> {}, Options.DEFAULT.withArenas(arenas));
    }

    /** Like {@link #load(InputStream)}, with memory from the caller's {@linkplain IndexBuilder#arenas arenas}. */
    static VectorIndex load(InputStream in, Supplier<Arena> arenas) {
        return Indexes.load(in, _ -> {}, Options.DEFAULT.withArenas(arenas));
    }

    /**
     * Copies the index in a directory, which any process may be writing, to one that is new, empty or an earlier backup
     * of it. The files that an earlier backup has are not copied again, and it stays whole if this one fails. Unlike
     * {@link #save(Path)} it copies files as they are, with whatever deleted data they still hold.
     *
     * @return the bytes that were copied
     */
    static long backUp(Path directory, Path backup) {
        return Indexes.backUp(directory, backup);
    }

    /**
     * Verifies every checksum of the files in a directory, such as a backup, without opening the index. It is much quicker
     * than {@link #check()}, which also looks at what they hold.
     *
     * @throws CorruptIndexException if a file is damaged
     */
    static void verify(Path directory) {
        Indexes.verify(directory);
    }

    /** Returns what was fixed when the index was created. */
    IndexSettings settings();

    /** Returns counts and the memory held. */
    Stats stats();

    /** Returns the names of the attributes that at least one vector has. */
    SortedSet<String> attributeNames();

    /**
     * Returns a namespace, which comes to be with its first document or quota. The methods of the index itself see only
     * the documents that are in no namespace, except those that count, tidy, check or save it as a whole.
     *
     * @param name any text of 1 to {@link Limits#MAX_NAME_LENGTH} characters
     */
    Namespace namespace(String name);

    /** Returns the names of the namespaces that have a document or a quota. */
    SortedSet<String> namespaces();

    /**
     * Adds a field in which each document may have one more vector, with a dimension, a metric and storage of its own.
     * Adding it again with the same settings does nothing.
     *
     * {@snippet :
     * index.addVectorField("image", VectorIndex.builder(512, Metric.COSINE).settings());
     * }
     *
     * @throws IllegalArgumentException if the field is there with other settings
     */
    void addVectorField(String field, IndexSettings settings);

    /** Removes a named field with all its vectors, in every namespace. Returns whether it was there. */
    boolean dropVectorField(String field);

    /** Returns the settings of the named vector fields, in the order of their names. */
    Map<String, IndexSettings> vectorFields();

    /**
     * Names the {@link TextAnalyzer} of a text field, such as "english" for stemming. A field that is never added uses
     * {@link TextAnalyzer#STANDARD}. Naming the same one again does nothing.
     *
     * @throws IllegalArgumentException if there is no such analyzer, or the field holds text that another has split
     */
    void addTextField(String field, String analyzer);

    /** Returns the names of the text fields that were added, or in which a document has a word. */
    SortedSet<String> textFields();

    /** Returns what a text field holds. It takes time in proportion to the vocabulary. */
    TextStats textStats(String field);

    /**
     * Returns an unused id: one more than the highest that a document was ever given, and at least 0. Ids that the
     * index chose itself do not count, nor do isolated ones from 2<sup>62</sup> up, so no put can use the ids up.
     */
    long nextId();

    /**
     * Brings an index that was {@linkplain #openReadOnly opened to read} up to date with every write that has returned,
     * and returns whether it was behind. Searches go on meanwhile. Any other index is always up to date.
     */
    boolean refresh();

    /** Replaces the threads for parallel work. By default there is one for each processor. */
    void useWorkers(Workers workers);

    /**
     * Makes recall targets hold for queries like these too, if they lie very far from the stored vectors (text against
     * images, say). A few hundred are enough. They are saved with the index; an empty list removes them.
     */
    void calibrate(List<float[]> sampleQueries);

    /**
     * Adds every document of another index, as one batch, and then each of its namespaces as another. This converts
     * between kinds of {@link Storage}.
     */
    void putAll(VectorCollection source);

    /**
     * Links vectors into the graph whose linking was {@linkplain IndexBuilder#deferLinking() deferred}, a bounded
     * number in each call so that other writes can come between. Returns whether any are still waiting.
     */
    boolean linkSome();

    /**
     * Links all those vectors in one go, which is quicker. It gives way, and keeps what it has done, as soon as a write or
     * other upkeep would have to wait for it. Returns whether any are still waiting.
     */
    boolean linkAll();

    /** Links all vectors that wait, takes deleted ones out of the graph and frees their slots. */
    void consolidate();

    /**
     * Consolidates, clusters afresh and gives back all spare memory. On a directory it shrinks the files too. What an
     * open {@link Cursor} sees, deleted documents included, stays in memory and on the disk until that is closed.
     */
    void compact();

    /**
     * Writes the index as it is now to a directory, which must be new, empty or hold an index that nobody is writing.
     * That index is replaced atomically. The copy holds nothing that was deleted or overwritten. Reads and writes go on
     * meanwhile. Given the index's own directory, it writes a checkpoint.
     */
    void save(Path directory);

    /** Writes the index as it is now to a stream, which is left open. Reads and writes go on meanwhile. */
    void save(OutputStream out);

    /**
     * Verifies checksums and structure, including that the graph reaches every vector.
     *
     * @throws CorruptIndexException naming the first fault
     */
    void check();

    /** Closes the index and ends its threads. Searches under way finish, and the last to do so frees the memory. */
    @Override
    void close();
}
