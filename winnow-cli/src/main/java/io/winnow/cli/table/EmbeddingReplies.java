package io.winnow.cli.table;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes the id, the embedding and the embedded text out of what an embedding service wrote. */
final class EmbeddingReplies {
    /** The rows of one reply, and which of their columns holds the caller's own id. */
    record Reply(String idName, List<Map<String, @Nullable Object>> rows) {}

    /**
     * Where one service puts things, as paths of names joined by points.
     *
     * @param signs members that only this service's lines have together
     * @param result the reply for one input, or a list of them
     * @param embedding the vector within a result
     * @param request the members of the request that are echoed, which become columns
     * @param error what a failed request says
     */
    private record Layout(
            List<String> signs, String id, String result, String embedding, String request, String error) {}

    private static final List<Layout> LAYOUTS = List.of(
            // OpenAI's batches, and those of the services that follow it, such as Azure, Mistral and Voyage.
            new Layout(List.of("custom_id", "response"), "custom_id", "response.body.data", "embedding", "", "error"),
            // One reply of the same services, outside a batch.
            new Layout(List.of("object", "model", "data"), "id", "data", "embedding", "", "error"),
            // Amazon Bedrock.
            new Layout(
                    List.of("recordId", "modelInput"), "recordId", "modelOutput", "embedding", "modelInput", "error"),
            // Google's Vertex AI, and Gemini.
            new Layout(
                    List.of("instance", "predictions"), "id", "predictions", "embeddings.values", "instance", "status"),
            new Layout(List.of("key", "response"), "key", "response", "embedding.values", "", "error"),
            new Layout(List.of("key", "error"), "key", "response", "embedding.values", "", "error"));

    private EmbeddingReplies() {}

    /** Returns null if the object is no service's reply. A failed request is an error, or its document would be missed. */
    static @Nullable Reply unwrap(Map<String, @Nullable Object> line, Location place) {

        for (Layout layout : LAYOUTS) {
            if (line.keySet().containsAll(layout.signs) && !isTableRow(line, layout)) {
                return new Reply(layout.id, rows(line, layout, place));
            }
        }
        return null;
    }

    /** A table of prompts and responses may use the same names, but for text, or beside a vector of its own. */
    private static boolean isTableRow(Map<String, @Nullable Object> line, Layout layout) {
        return line.get(layout.signs.getLast()) instanceof String
                || line.containsKey("embedding")
                || line.containsKey(Table.VECTOR)
                || line.values().stream()
                        .anyMatch(value ->
                                value instanceof List<?> list && !list.isEmpty() && list.getFirst() instanceof Number);
    }

    private static List<Map<String, @Nullable Object>> rows(
            Map<String, @Nullable Object> line, Layout layout, Location place) {
        Object found = at(line, layout.result);
        List<?> results = found instanceof List<?> list ? list : Collections.singletonList(found);
        Object id = line.get(layout.id);
        if (results.isEmpty() || results.stream().anyMatch(result -> at(result, layout.embedding) == null)) {
            Object cause = Stream.of(layout.error, "response.body.error", "response.body", "response")
                    .flatMap(path -> Stream.of(path + ".message", path))
                    .flatMap(path -> Stream.ofNullable(at(line, path)))
                    .findFirst()
                    .orElse("no reason is given");
            throw new InputException(
                    place,
                    "the request" + (id == null ? "" : " " + InputException.quote(id)) + " has no embedding ("
                            + InputException.quote(cause) + "); run it again, or take its line out");
        }
        List<Map<String, @Nullable Object>> rows = new ArrayList<>();
        for (Object result : results) {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            if (line.get(layout.request) instanceof Map<?, ?> request) {
                request.forEach((name, value) -> row.put(name.toString(), value));
            }
            if (id != null) {
                Object position = Objects.requireNonNullElse(at(result, "index"), rows.size());
                row.put(layout.id, results.size() == 1 ? id : id + "#" + position);
            }
            row.put("embedding", at(result, layout.embedding));
            rows.add(row);
        }
        return rows;
    }

    private static @Nullable Object at(@Nullable Object value, String path) {
        Object found = value;
        for (String name : path.split("\\.", -1)) {
            found = found instanceof Map<?, ?> object ? object.get(name) : null;
        }
        return found;
    }
}
