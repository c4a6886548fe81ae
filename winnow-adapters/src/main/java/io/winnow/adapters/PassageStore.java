package io.winnow.adapters;

import io.winnow.AttributeType;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Fields;
import io.winnow.Filter;
import io.winnow.Fusion;
import io.winnow.Hit;
import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.Storage;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Passages in an index or in a view of one, named by text as the frameworks name them. The name is a document's key,
 * or for one that has no key its id in decimal.
 */
public final class PassageStore {
    /** A passage to store. */
    public record Entry(String name, float[] vector, Passage passage) {}

    /**
     * A passage that was found.
     *
     * @param similarity 1 at best. For one vector it is the cosine, the dot product or 1 / (1 + the squared Euclidean
     *     distance), by the index's metric. For a fused query it is the share of the highest possible score.
     * @param isSigned whether the similarity can go down to -1, and not just to 0
     */
    public record Match(String name, float[] vector, Passage passage, double similarity, boolean isSigned) {}

    private static final Pattern DECIMAL = Pattern.compile("0|-?[1-9]\\d{0,18}");

    /** A float's cosine of a vector with itself is often this far from 1. */
    private static final float ROUNDING = 1e-6f;

    /** Reciprocal rank fusion divides the weight of a first result by this. */
    private static final int FIRST_RANK_DIVISOR = 61;

    private final VectorIndex index;
    private final VectorCollection collection;
    private final StoreOptions options;
    private final Layout layout;

    private PassageStore(VectorIndex index, VectorCollection collection, StoreOptions options, Layout layout) {
        this.index = index;
        this.collection = collection;
        this.options = options;
        this.layout = layout;
    }

    /** Opens the index in a directory, whatever its metric, or creates one for the cosine. */
    public static VectorIndex openIndex(@Nullable Path directory, int dimension, @Nullable Storage storage) {
        Metric metric = Metric.COSINE;
        if (directory != null && VectorIndex.existsIn(directory)) {
            VectorIndex index = VectorIndex.open(directory);
            IndexSettings settings = index.settings();
            if (settings.dimension() == dimension && (storage == null || settings.storage() == storage)) {
                return index;
            }
            // The builder will refuse it, and say what differs.
            index.close();
            metric = settings.metric();
        }
        IndexBuilder builder = VectorIndex.builder(dimension, metric);
        Optional.ofNullable(storage).ifPresent(builder::storage);
        return directory == null ? builder.inMemory() : builder.open(directory);
    }

    /** Opens a store on an index, and does not close the index if that fails. */
    public static PassageStore of(VectorIndex index, StoreOptions given, Layout.FirstFormat firstFormat) {
        StoreOptions options = Layout.withEvidentTextField(index, given);
        String vectorField = options.vectorField();
        if (vectorField != null && !index.vectorFields().containsKey(vectorField)) {
            throw new IllegalArgumentException("the index has no vector field '" + vectorField + "'; it has "
                    + index.vectorFields().keySet());
        }
        var layout = new Layout(index, options, firstFormat);
        if (layout.textPlace() == Layout.TextPlace.TEXT_FIELD && options.fusion() != null) {
            if (!index.textFields().contains(options.field())) {
                requireTextToMove(index, layout);
            }
            Upgrades.moveTextToField(index, layout, options.field());
        }
        return new PassageStore(index, index, options, layout);
    }

    /**
     * Refuses an index whose first document has attributes and no text that the store can find. No store wrote such a
     * document, so its text lies where hybrid search would not look.
     */
    private static void requireTextToMove(VectorIndex index, Layout layout) {
        if (Layout.first(index)
                .map(layout::read)
                .filter(first ->
                        first.text() == null && !first.attributes().asMap().isEmpty())
                .isPresent()) {
            throw new IllegalArgumentException("hybrid search needs a text field: set textField to one, or add the"
                    + " documents with --text-column or Document.withText; the index has " + Layout.namesIn(index));
        }
    }

    /** Gives the documents of format 1 the attributes that they would get today. */
    public void retypeFirstFormat() {
        Upgrades.retypeFirstFormat(index, layout);
    }

    /** Refuses an index whose documents have no text that the store could find. */
    public void requireText() {
        Set<String> names = Layout.namesIn(index);
        if (options.textField() == null
                && Layout.first(index)
                        .filter(first -> layout.read(first).text() == null)
                        .isPresent()) {
            throw new IllegalArgumentException(
                    "set textField to the field that holds the text; the index has " + names);
        }
    }

    public VectorIndex index() {
        return index;
    }

    /** Returns the settings of the store's vectors. */
    public IndexSettings settings() {
        return options.vectorField() == null
                ? index.settings()
                : index.vectorFields().getOrDefault(options.vectorField(), index.settings());
    }

    public VectorCollection collection() {
        return collection;
    }

    /** Returns the store of a namespace. A view gives none, as that would lead out of it. */
    @SuppressWarnings("ReferenceEquality") // Only the index itself is no view.
    public PassageStore namespace(String name) {
        if (collection != index) {
            throw new IllegalStateException("a view of a store has no namespaces: choose the namespace first");
        }
        return new PassageStore(index, index.namespace(name), options, layout);
    }

    public PassageStore scopedTo(Filter scope) {
        return new PassageStore(index, collection.scopedTo(scope), options, layout);
    }

    /** Returns whether any document has a value of a type in an attribute. */
    public boolean holds(String name, AttributeType type) {
        return collection.count(Filter.isType(name, type)) > 0;
    }

    /** Returns the passage of a name, if it is there. */
    public Optional<Passage> get(String name) {
        return find(name).map(layout::read);
    }

    private Optional<Document> find(String name) {
        return collection.get(name).or(() -> withoutKey(name));
    }

    /** Returns the document that has no key, and whose id the name spells. */
    private Optional<Document> withoutKey(String name) {
        if (!DECIMAL.matcher(name).matches() || new BigInteger(name).bitLength() >= Long.SIZE) {
            return Optional.empty();
        }
        return collection.get(Long.parseLong(name)).filter(document -> document.key() == null);
    }

    /** Deletes what passes a filter, if one is given, and then adds the entries, all as one write. */
    public void write(@Nullable Filter replaced, List<Entry> entries) {
        try (Batch batch = collection.batch()) {
            if (replaced != null) {
                batch.delete(replaced);
            }
            for (Entry entry : entries) {
                batch.put(layout.write(entry.passage(), withVectors(entry)));
            }
            batch.commit();
        }
    }

    /** Returns a document with an entry's name and vector. Other models' vectors of the same text are still right. */
    private Document withVectors(Entry entry) {
        Document old = find(entry.name()).orElse(null);
        Document document = old != null && old.key() == null ? Document.of(old.id()) : Document.of(entry.name());
        if (old != null
                && Objects.equals(layout.read(old).text(), entry.passage().text())) {
            document = old.hasVector() ? document.withVector(old.vector()) : document;
            for (Map.Entry<String, float[]> other : old.vectors().entrySet()) {
                document = document.withVector(other.getKey(), other.getValue());
            }
        }
        String field = options.vectorField();
        return field == null ? document.withVector(entry.vector()) : document.withVector(field, entry.vector());
    }

    public void delete(Collection<String> names) {
        try (Batch batch = collection.batch()) {
            for (String name : names) {
                batch.delete(name);
                withoutKey(name).ifPresent(old -> batch.delete(old.id()));
            }
            batch.commit();
        }
    }

    /**
     * Finds the best matches for a vector and, if the store is hybrid and they are given, for words.
     *
     * @param withVectors whether the matches need their vectors, which may lie on a disk
     */
    public List<Match> search(float[] vector, @Nullable String words, int most, Filter filter, boolean withVectors) {
        Query main = Query.nearest(vector, Math.min(most, Limits.MAX_K));
        Query nearest = options.vectorField() == null ? main : main.on(options.vectorField());
        Fusion fusion = options.fusion();
        Query plain = fusion == null || words == null || words.isBlank()
                ? nearest
                : nearest.withText(options.field(), words).fusedBy(fusion);
        Fields passage = Fields.attributes().andTexts().andPayload();
        Fields fields = !withVectors ? passage : options.vectorField() == null ? passage.andVector() : Fields.all();
        Query query = options.adjustment().apply(plain).where(filter).withDocuments(fields);
        return collection.search(query).hits().stream()
                .map(hit -> match(hit, query))
                .toList();
    }

    private Match match(Hit hit, Query query) {
        Document document = Objects.requireNonNull(hit.document());
        String name = Objects.requireNonNullElse(hit.key(), String.valueOf(hit.id()));
        Passage passage = layout.read(document);
        float[] vector = options.vectorField() == null
                ? document.vector()
                : Objects.requireNonNullElse(document.vector(options.vectorField()), new float[0]);
        if (query.parts().size() > 1) {
            return new Match(name, vector, passage, rounded(hit.score() / bestScore(query)), false);
        }
        return switch (settings().metric()) {
            case COSINE -> new Match(name, vector, passage, rounded(1.0 - hit.distance()), true);
            case DOT -> new Match(name, vector, passage, rounded(-hit.distance()), true);
            case EUCLIDEAN -> new Match(name, vector, passage, rounded(1 / (1.0 + hit.distance())), false);
        };
    }

    private static double bestScore(Query query) {
        List<Double> weights = query.fusion().weights();
        double sum = weights.isEmpty()
                ? query.parts().size()
                : weights.stream().mapToDouble(Double::doubleValue).sum();
        return Math.max(Double.MIN_NORMAL, query.fusion().isByRank() ? sum / FIRST_RANK_DIVISOR : sum);
    }

    /** Lets a threshold of 1 find a text by itself. */
    private static double rounded(double similarity) {
        return Math.abs(similarity - 1) < ROUNDING ? 1 : similarity;
    }
}
