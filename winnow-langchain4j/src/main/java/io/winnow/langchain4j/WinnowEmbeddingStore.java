package io.winnow.langchain4j;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingSearchResult;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.RelevanceScore;
import dev.langchain4j.store.embedding.filter.Filter;
import io.winnow.Fusion;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.adapters.Passage;
import io.winnow.adapters.PassageStore;
import io.winnow.adapters.StoreOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An embedding store on a Winnow index, whose attributes are the metadata. Scores are LangChain4j's relevance: from 0
 * for opposite directions to 1 for the same. Each call that adds or removes is one atomic write, and any number of
 * threads may use the store.
 */
public final class WinnowEmbeddingStore implements EmbeddingStore<TextSegment>, AutoCloseable {
    private final PassageStore passages;
    private final boolean isView;

    /** Takes over an index, for settings of your own. */
    public WinnowEmbeddingStore(VectorIndex index) {
        this(PassageStore.of(index, StoreOptions.DEFAULT, Segments::readFirstFormat), false);
    }

    private WinnowEmbeddingStore(PassageStore passages, boolean isView) {
        this.passages = passages;
        this.isView = isView;
    }

    /** Starts to describe a store that takes over an index, which the command line or the library may have made. */
    public static Builder builder(VectorIndex index) {
        return new Builder(index);
    }

    /** Creates a store that lives in memory only. */
    public static WinnowEmbeddingStore inMemory(int dimension) {
        return new WinnowEmbeddingStore(
                VectorIndex.builder(dimension, Metric.COSINE).inMemory());
    }

    /** Opens or creates a store in a directory. A write that has returned survives a crash. */
    public static WinnowEmbeddingStore open(Path directory, int dimension) {
        return new WinnowEmbeddingStore(PassageStore.openIndex(directory, dimension, null));
    }

    /** Returns the store of one tenant, who has ids of its own. Closing it does nothing. */
    public WinnowEmbeddingStore namespace(String name) {
        return new WinnowEmbeddingStore(passages.namespace(name), true);
    }

    /**
     * Returns a {@linkplain VectorCollection#scopedTo view} of the segments that pass one of Winnow's own filters, which
     * can also test places and words. Closing it does nothing.
     */
    public WinnowEmbeddingStore scopedTo(io.winnow.Filter scope) {
        return new WinnowEmbeddingStore(passages.scopedTo(scope), true);
    }

    /** Returns the documents behind the store, to patch, list or count. An id of the store is a key there. */
    public VectorCollection collection() {
        return passages.collection();
    }

    @Override
    public String add(Embedding embedding) {
        return addAll(List.of(embedding)).getFirst();
    }

    @Override
    public void add(String id, Embedding embedding) {
        addAll(List.of(id), List.of(embedding), null);
    }

    @Override
    public String add(Embedding embedding, @Nullable TextSegment segment) {
        List<String> ids = generateIds(1);
        addAll(ids, List.of(embedding), segment == null ? null : List.of(segment));
        return ids.getFirst();
    }

    @Override
    public List<String> addAll(List<Embedding> embeddings) {
        List<String> ids = generateIds(embeddings.size());
        addAll(ids, embeddings, null);
        return ids;
    }

    @Override
    public void addAll(List<String> ids, List<Embedding> embeddings, @Nullable List<TextSegment> segments) {
        write(null, ids, embeddings, segments);
    }

    /** Removes what passes a filter and adds these segments, as one write: a file's new chunks for its old, say. */
    public List<String> replaceAll(Filter filter, List<Embedding> embeddings, List<TextSegment> segments) {
        List<String> ids = generateIds(embeddings.size());
        write(translate(filter), ids, embeddings, segments);
        return ids;
    }

    private void write(
            io.winnow.@Nullable Filter replaced,
            List<String> ids,
            List<Embedding> embeddings,
            @Nullable List<TextSegment> segments) {
        if (ids.size() != embeddings.size() || (segments != null && segments.size() != ids.size())) {
            throw new IllegalArgumentException("ids, embeddings and segments must have the same size");
        }
        List<PassageStore.Entry> entries = new ArrayList<>();
        for (int i = 0; i < ids.size(); i++) {
            Passage passage = toPassage(ids.get(i), segments == null ? null : segments.get(i));
            entries.add(new PassageStore.Entry(ids.get(i), embeddings.get(i).vector(), passage));
        }
        passages.write(replaced, entries);
    }

    private Passage toPassage(String id, @Nullable TextSegment segment) {
        return segment == null
                ? Passage.NONE
                : Segments.toPassage(
                        segment, passages.get(id).orElse(Passage.NONE).attributes());
    }

    @Override
    public void removeAll(@Nullable Collection<String> ids) {
        if (ids != null) {
            passages.delete(ids);
        }
    }

    @Override
    public void removeAll(@Nullable Filter filter) {
        collection().delete(translate(filter));
    }

    @Override
    public void removeAll() {
        collection().delete(io.winnow.Filter.all());
    }

    private io.winnow.Filter translate(@Nullable Filter filter) {
        if (filter == null) {
            throw new IllegalArgumentException("filter cannot be null");
        }
        return Filters.translate(filter, passages);
    }

    @Override
    public EmbeddingSearchResult<TextSegment> search(EmbeddingSearchRequest request) {
        io.winnow.Filter filter = request.filter() == null ? io.winnow.Filter.all() : translate(request.filter());
        List<PassageStore.Match> matches = passages.search(
                request.queryEmbedding().vector(),
                request.query(),
                request.maxResults(),
                filter,
                /* withVectors= */ true);
        return new EmbeddingSearchResult<>(matches.stream()
                .map(WinnowEmbeddingStore::toMatch)
                .filter(match -> match.score() >= request.minScore())
                .toList());
    }

    private static EmbeddingMatch<TextSegment> toMatch(PassageStore.Match match) {
        double score = match.isSigned() ? RelevanceScore.fromCosineSimilarity(match.similarity()) : match.similarity();
        return new EmbeddingMatch<>(
                Math.max(0, score),
                match.name(),
                match.vector().length == 0 ? null : Embedding.from(match.vector()),
                Segments.toSegment(match.passage()));
    }

    @Override
    public void close() {
        if (!isView) {
            passages.index().close();
        }
    }

    /** Describes a store. */
    public static final class Builder {
        private final VectorIndex index;
        private StoreOptions options = StoreOptions.DEFAULT;

        private Builder(VectorIndex index) {
            this.index = index;
        }

        /** Names the text field or the attribute that holds a segment's text. */
        public Builder textField(String name) {
            options = options.withTextField(name);
            return this;
        }

        /** Keeps the embeddings in a named field that the index has, and not as the main vectors. */
        public Builder vectorField(String name) {
            options = options.withVectorField(name);
            return this;
        }

        /** Says that the payloads which the command line or the library wrote are plain text, however they begin. */
        public Builder textInPayload() {
            options = options.withPayloadText(true);
            return this;
        }

        /** Searches by the words of a request's {@code query} too, and fuses the two rankings by reciprocal rank. */
        public Builder hybrid() {
            return hybrid(Fusion.reciprocalRank());
        }

        /** Like {@link #hybrid()}, with a fusion of your own, whose first weight is the vector's. */
        public Builder hybrid(Fusion fusion) {
            options = options.withFusion(fusion);
            return this;
        }

        /** Changes each query before it runs, as in {@code query -> query.recall(0.99).distinctBy("file")}. */
        public Builder queries(UnaryOperator<Query> adjustment) {
            options = options.withAdjustment(adjustment);
            return this;
        }

        /** Makes the store. The first hybrid one moves the text that the index holds already into a text field. */
        public WinnowEmbeddingStore build() {
            return new WinnowEmbeddingStore(PassageStore.of(index, options, Segments::readFirstFormat), false);
        }
    }
}
