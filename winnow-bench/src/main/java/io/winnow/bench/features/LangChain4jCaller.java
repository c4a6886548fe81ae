package io.winnow.bench.features;

import static dev.langchain4j.store.embedding.filter.MetadataFilterBuilder.metadataKey;

import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.filter.Filter;
import dev.langchain4j.store.embedding.filter.comparison.IsEqualTo;
import dev.langchain4j.store.embedding.filter.comparison.IsLessThan;
import dev.langchain4j.store.embedding.filter.comparison.IsNotEqualTo;
import io.winnow.VectorIndex;
import io.winnow.langchain4j.WinnowEmbeddingStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls through LangChain4j's embedding store. */
public final class LangChain4jCaller implements Caller {
    private @Nullable WinnowEmbeddingStore store;

    @Override
    public void open(Corpus corpus, Path directory) {
        close();
        store = WinnowEmbeddingStore.builder(VectorIndex.open(directory))
                .hybrid()
                .build();
    }

    @Override
    public @Nullable Job prepare(List<Call> calls) {
        return isOfStores(calls.getFirst())
                ? turn -> run(Objects.requireNonNull(store), calls.get(turn % calls.size()))
                : null;
    }

    /** Returns whether a framework's store has such a call. */
    static boolean isOfStores(Call call) {
        return call.verb() == Call.Verb.PUT
                || (call.verb() == Call.Verb.QUERY && call.has("vector") && call.hasOnly("vector", "k", "text"));
    }

    private static int run(WinnowEmbeddingStore store, Call call) {
        Filter filter = call.where() == null ? null : filter(call.where());
        if (call.verb() == Call.Verb.QUERY) {
            var request = EmbeddingSearchRequest.builder()
                    .queryEmbedding(Embedding.from(call.vector()))
                    .query(call.has("text") ? call.string("text") : null)
                    .maxResults(call.integer("k"))
                    .filter(filter);
            return store.search(request.build()).matches().size();
        }
        List<Embedding> embeddings =
                call.<float[]>list("vectors").stream().map(Embedding::from).toList();
        List<TextSegment> segments = call.<String>list("texts").stream()
                .map(text -> TextSegment.from(text, Metadata.from(call.record("attributes"))))
                .toList();
        if (filter == null) {
            store.addAll(call.list("keys"), embeddings, segments);
        } else {
            store.replaceAll(filter, embeddings, segments);
        }
        return segments.size();
    }

    private static Filter filter(Call.Where where) {
        return switch (where.operator()) {
            case "=" -> new IsEqualTo(where.name(), where.value());
            case "!=" -> new IsNotEqualTo(where.name(), where.value());
            case "<" -> new IsLessThan(where.name(), (Comparable<?>) where.value());
            case "IN" -> metadataKey(where.name()).isIn(where.values());
            default -> throw new IllegalArgumentException(where.text());
        };
    }

    @Override
    public void close() {
        if (store != null) {
            store.close();
        }
    }
}
