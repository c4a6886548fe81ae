package io.winnow.bench.features;

import io.winnow.VectorIndex;
import io.winnow.springai.WinnowVectorStore;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.filter.Filter;

/** Calls through Spring AI's vector store. Its model only hands over the vectors of the call. */
public final class SpringAiCaller implements Caller {
    private List<float[]> vectors = List.of();
    private List<WinnowVectorStore> plainAndHybrid = List.of();

    private final class Model implements EmbeddingModel {
        @Override
        public EmbeddingResponse call(EmbeddingRequest request) {
            return new EmbeddingResponse(IntStream.range(0, vectors.size())
                    .mapToObj(i -> new Embedding(vectors.get(i), i))
                    .toList());
        }

        @Override
        public float[] embed(Document document) {
            return vectors.getFirst();
        }
    }

    @Override
    public void open(Corpus corpus, Path directory) {
        close();
        VectorIndex index = VectorIndex.open(directory);
        // The default strategy counts each text's tokens, which is the model's business.
        Supplier<WinnowVectorStore.Builder> builder = () -> WinnowVectorStore.builder(new Model())
                .batchingStrategy(List::of)
                .index(index);
        plainAndHybrid = List.of(builder.get().build(), builder.get().hybrid().build());
    }

    @Override
    public @Nullable Job prepare(List<Call> calls) {
        return LangChain4jCaller.isOfStores(calls.getFirst()) ? turn -> run(calls.get(turn % calls.size())) : null;
    }

    private int run(Call call) {
        WinnowVectorStore store = plainAndHybrid.get(call.has("text") ? 1 : 0);
        Filter.Expression filter = call.where() == null ? null : filter(call.where());
        if (call.verb() == Call.Verb.QUERY) {
            vectors = List.of(call.vector());
            var request = SearchRequest.builder()
                    .query(call.has("text") ? call.string("text") : "question")
                    .topK(call.integer("k"))
                    .filterExpression(filter);
            return store.similaritySearch(request.build()).size();
        }
        vectors = call.list("vectors");
        List<Document> documents = IntStream.range(0, vectors.size())
                .mapToObj(i -> new Document(
                        call.<String>list("keys").get(i),
                        call.<String>list("texts").get(i),
                        call.record("attributes")))
                .toList();
        if (filter == null) {
            store.add(documents);
        } else {
            store.replace(filter, documents);
        }
        return documents.size();
    }

    private static Filter.Expression filter(Call.Where where) {
        Filter.ExpressionType type = switch (where.operator()) {
            case "=" -> Filter.ExpressionType.EQ;
            case "!=" -> Filter.ExpressionType.NE;
            case "<" -> Filter.ExpressionType.LT;
            case "IN" -> Filter.ExpressionType.IN;
            default -> throw new IllegalArgumentException(where.text());
        };
        return new Filter.Expression(type, new Filter.Key(where.name()), new Filter.Value(where.value()));
    }

    @Override
    public void close() {
        plainAndHybrid.forEach(WinnowVectorStore::close);
    }
}
