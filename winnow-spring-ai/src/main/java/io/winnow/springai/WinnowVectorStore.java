package io.winnow.springai;

import io.winnow.Filter;
import io.winnow.Fusion;
import io.winnow.IndexSettings;
import io.winnow.Query;
import io.winnow.Storage;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.adapters.Passage;
import io.winnow.adapters.PassageStore;
import io.winnow.adapters.StoreOptions;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.document.Document;
import org.springframework.ai.document.DocumentMetadata;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingOptions;
import org.springframework.ai.vectorstore.AbstractVectorStoreBuilder;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.filter.Filter.Expression;
import org.springframework.ai.vectorstore.observation.AbstractObservationVectorStore;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationContext;

/**
 * A vector store on a Winnow index, whose attributes are the metadata. A score is the cosine similarity, and the {@code
 * distance} metadata one minus that. Each call that adds or deletes is one atomic write, and any number of threads may
 * use the store.
 */
public final class WinnowVectorStore extends AbstractObservationVectorStore implements AutoCloseable {
    private final PassageStore passages;
    private final boolean isView;

    /** What the superclass was made from, for the views of this store. */
    private final Builder description;

    private WinnowVectorStore(Builder description, PassageStore passages, boolean isView) {
        super(description);
        this.description = description;
        this.passages = passages;
        this.isView = isView;
    }

    /** Starts to describe a store. Unless it is given a directory, it lives in memory only. */
    public static Builder builder(EmbeddingModel embeddingModel) {
        return new Builder(embeddingModel);
    }

    /** Returns the store of one tenant, who has ids of its own. Closing it does nothing. */
    public WinnowVectorStore namespace(String name) {
        return new WinnowVectorStore(description, passages.namespace(name), true);
    }

    /**
     * Returns a {@linkplain VectorCollection#scopedTo view} of the documents that pass one of Winnow's own filters, which
     * can also test places and words. Closing it does nothing.
     */
    public WinnowVectorStore scopedTo(Filter scope) {
        return new WinnowVectorStore(description, passages.scopedTo(scope), true);
    }

    @Override
    public void doAdd(List<Document> documents) {
        passages.write(null, entriesOf(documents));
    }

    /** Deletes what passes a filter and adds these documents, as one write: a file's new chunks for its old, say. */
    public void replace(Expression filter, List<Document> documents) {
        passages.write(Expressions.translate(filter, passages), entriesOf(documents));
    }

    /** Turns the metadata first, so that no embeddings are paid for if it is refused. */
    private List<PassageStore.Entry> entriesOf(List<Document> documents) {
        if (documents.isEmpty()) {
            return List.of();
        }
        List<Passage> all = documents.stream().map(WinnowVectorStore::toPassage).toList();
        List<float[]> vectors =
                embeddingModel.embed(documents, EmbeddingOptions.builder().build(), batchingStrategy);
        return IntStream.range(0, documents.size())
                .mapToObj(i -> new PassageStore.Entry(documents.get(i).getId(), vectors.get(i), all.get(i)))
                .toList();
    }

    private static Passage toPassage(Document document) {
        if (!document.isText()) {
            throw new IllegalArgumentException("the document '" + document.getId() + "' has media, and no text");
        }
        Map<String, Object> metadata = new HashMap<>(document.getMetadata());
        if (document.getScore() != null) {
            // It is a result of a search, whose distance says nothing of the document.
            metadata.remove(DocumentMetadata.DISTANCE.value());
        }
        return Metadata.toPassage(document.getText(), metadata);
    }

    @Override
    public void doDelete(List<String> ids) {
        passages.delete(ids);
    }

    @Override
    protected void doDelete(Expression expression) {
        passages.collection().delete(Expressions.translate(expression, passages));
    }

    @Override
    public List<Document> doSimilaritySearch(SearchRequest request) {
        if (request.getTopK() == 0) {
            return List.of();
        }
        Expression expression = request.getFilterExpression();
        Filter filter = expression == null ? Filter.all() : Expressions.translate(expression, passages);
        double threshold = request.getSimilarityThreshold();
        return passages
                .search(
                        embeddingModel.embed(request.getQuery()),
                        request.getQuery(),
                        request.getTopK(),
                        filter,
                        /* withVectors= */ false)
                .stream()
                .filter(match ->
                        threshold == SearchRequest.SIMILARITY_THRESHOLD_ACCEPT_ALL || match.similarity() >= threshold)
                .map(WinnowVectorStore::toDocument)
                .toList();
    }

    private static Document toDocument(PassageStore.Match match) {
        Map<String, Object> metadata = new HashMap<>();
        Metadata.of(match.passage()).forEach((name, value) -> {
            if (value != null) {
                metadata.put(name, value);
            }
        });
        metadata.put(DocumentMetadata.DISTANCE.value(), (float) (1 - match.similarity()));
        return Document.builder()
                .id(match.name())
                .text(Objects.requireNonNullElse(match.passage().text(), ""))
                .metadata(metadata)
                .score(match.similarity())
                .build();
    }

    @Override
    public VectorStoreObservationContext.Builder createObservationContextBuilder(String operation) {
        IndexSettings settings = passages.settings();
        return VectorStoreObservationContext.builder("winnow", operation)
                .dimensions(settings.dimension())
                .similarityMetric(settings.metric().name().toLowerCase(Locale.ROOT));
    }

    /**
     * Returns the {@link VectorIndex}, or for a namespace or a view its {@link VectorCollection}, to patch, list or
     * count. An id of the store is a key there.
     */
    @Override
    @SuppressWarnings("unchecked") // The interface leaves the type to the caller.
    public <T> Optional<T> getNativeClient() {
        return Optional.of((T) passages.collection());
    }

    @Override
    public void close() {
        if (!isView) {
            passages.index().close();
        }
    }

    /** Describes a store. */
    public static final class Builder extends AbstractVectorStoreBuilder<Builder> {
        private @Nullable Path directory;
        private @Nullable VectorIndex index;
        private @Nullable Storage storage;
        private int dimension;
        private double recall = Query.DEFAULT_RECALL;
        private StoreOptions options = StoreOptions.DEFAULT;

        private Builder(EmbeddingModel embeddingModel) {
            super(embeddingModel);
        }

        /** Keeps the store in a directory, where a write that has returned survives a crash. */
        public Builder directory(@Nullable Path directory) {
            this.directory = directory;
            return this;
        }

        /** Sets how the vectors of a new store are kept. The default is {@link Storage#FLOAT32}. */
        public Builder storage(@Nullable Storage storage) {
            this.storage = storage;
            return this;
        }

        /** Sets the dimension. With the default of 0 the embedding model is asked, which may cost a call to it. */
        public Builder dimension(int dimension) {
            this.dimension = dimension;
            return this;
        }

        /** Sets the mean recall that searches meet. The default is {@value Query#DEFAULT_RECALL}. */
        public Builder recall(double recall) {
            this.recall = Query.nearest(new float[0], 1).recall(recall).targetRecall();
            return this;
        }

        /** Takes over an index that is open already, in place of a directory, a storage and a dimension. */
        public Builder index(VectorIndex index) {
            this.index = index;
            return this;
        }

        /** Names the text field or the attribute that holds the text, in an index that something else made. */
        public Builder textField(@Nullable String name) {
            options = options.withTextField(name);
            return this;
        }

        /** Keeps the embeddings in a named field that the index has, and not as the main vectors. */
        public Builder vectorField(@Nullable String name) {
            options = options.withVectorField(name);
            return this;
        }

        /** Says that the payloads which the command line or the library wrote are plain text, however they begin. */
        public Builder textInPayload() {
            options = options.withPayloadText(true);
            return this;
        }

        /** Searches by the words of the query too, and fuses the two rankings by reciprocal rank. */
        public Builder hybrid() {
            return hybrid(Fusion.reciprocalRank());
        }

        /** Like {@link #hybrid()}, with a fusion of your own, whose first weight is the vector's. */
        public Builder hybrid(Fusion fusion) {
            options = options.withFusion(fusion);
            return this;
        }

        /** Changes each query before it runs, as in {@code query -> query.distinctBy("file")}. */
        public Builder queries(UnaryOperator<Query> adjustment) {
            options = options.withAdjustment(adjustment);
            return this;
        }

        /** Makes the store. The first hybrid one moves the text that the index holds already into a text field. */
        @Override
        public WinnowVectorStore build() {
            if (index != null && directory != null) {
                throw new IllegalArgumentException("a store takes an index or a directory, not both");
            }
            VectorIndex opened = index != null ? index : open();
            try {
                return new WinnowVectorStore(this, passagesOf(opened), false);
            } catch (RuntimeException refusal) {
                if (index == null) {
                    opened.close();
                }
                throw refusal;
            }
        }

        private VectorIndex open() {
            // The dimension and the storage of a named field were set when it was added.
            return directory != null && options.vectorField() != null
                    ? VectorIndex.open(directory)
                    : PassageStore.openIndex(
                            directory, dimension > 0 ? dimension : embeddingModel.dimensions(), storage);
        }

        private PassageStore passagesOf(VectorIndex opened) {
            double target = recall;
            UnaryOperator<Query> adjustment = options.adjustment();
            PassageStore passages = PassageStore.of(
                    opened, options.withAdjustment(query -> adjustment.apply(query.recall(target))), FirstFormat::read);
            passages.requireText();
            passages.retypeFirstFormat();
            return passages;
        }
    }
}
