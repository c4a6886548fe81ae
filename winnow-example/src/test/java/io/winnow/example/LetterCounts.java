package io.winnow.example;

import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.model.output.Response;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;

/** Stands in for the reader's own embedding model in the manual's examples. It knows only a text's letters. */
public final class LetterCounts {
    private LetterCounts() {}

    private static float[] of(String text) {
        float[] counts = new float[384];
        text.chars().forEach(letter -> counts[letter]++);
        return counts;
    }

    public static final class ForLangChain4j implements EmbeddingModel {
        @Override
        public Response<List<Embedding>> embedAll(List<TextSegment> segments) {
            return Response.from(segments.stream()
                    .map(segment -> Embedding.from(of(segment.text())))
                    .toList());
        }
    }

    public static final class ForSpringAi implements org.springframework.ai.embedding.EmbeddingModel {
        @Override
        public EmbeddingResponse call(EmbeddingRequest request) {
            List<String> texts = request.getInstructions();
            return new EmbeddingResponse(IntStream.range(0, texts.size())
                    .mapToObj(i -> new org.springframework.ai.embedding.Embedding(of(texts.get(i)), i))
                    .toList());
        }

        @Override
        public float[] embed(Document document) {
            return of(document.getText());
        }
    }
}
