package io.winnow.cli.read;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Location;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row as it was read, before it is given its place in an index. A user's table gives an id, a key or neither; only an
 * index and its export give both.
 *
 * @param namespace empty, except in a copy of an index that has namespaces
 * @param vectors the named vectors
 * @param texts the text fields
 */
public record Entry(
        String namespace,
        @Nullable Long id,
        @Nullable String key,
        float @Nullable [] vector,
        Map<String, float[]> vectors,
        Map<String, String> texts,
        Attributes attributes,
        byte[] payload,
        Location place) {

    static Entry of(float[] vector, Location place) {
        return new Entry("", null, null, vector, Map.of(), Map.of(), Attributes.none(), new byte[0], place);
    }

    static Entry of(String namespace, Document document, Path index) {
        return new Entry(
                namespace,
                document.id(),
                document.key(),
                document.hasVector() ? document.vector() : null,
                document.vectors(),
                document.texts(),
                document.attributes(),
                document.payload(),
                new Location(index.toString(), "id", document.id()));
    }

    /** Returns a document that has only a name, with all else that the row holds. */
    public Document fill(Document named) {
        Document document = (vector == null ? named : named.withVector(vector))
                .withAttributes(attributes)
                .withPayload(payload);
        for (Map.Entry<String, String> text : texts.entrySet()) {
            document = document.withText(text.getKey(), text.getValue());
        }
        for (Map.Entry<String, float[]> field : vectors.entrySet()) {
            document = document.withVector(field.getKey(), field.getValue());
        }
        return document;
    }

    /** Returns the name that the user knows the row by, or null if it has none. */
    public @Nullable String name() {
        return key != null || id == null ? key : id.toString();
    }

    /** Returns the main vector, of a row that must have one. */
    public float[] requireVector() {
        if (vector == null) {
            throw new InputException(place, "this row has no vector");
        }
        return vector;
    }

    /** Adds what a row of the attribute file says. Its values win, but the ids must agree. */
    Entry with(Entry more) {
        String name = name();
        String other = more.name();
        if (name != null && other != null && !name.equals(other)) {
            throw new InputException(
                    more.place,
                    "the id is " + InputException.quote(other) + ", but " + place + " has " + InputException.quote(name)
                            + "; attribute rows pair with vectors by position");
        }
        Entry named = name == null && other != null ? more : this;
        return new Entry(
                namespace,
                named.id,
                named.key,
                vector,
                union(vectors, more.vectors),
                union(texts, more.texts),
                more.place.blame(() -> Attributes.from(union(attributes.asMap(), more.attributes.asMap()))),
                more.payload.length > 0 ? more.payload : payload,
                place);
    }

    private static <T> Map<String, T> union(Map<String, T> first, Map<String, T> second) {
        Map<String, T> both = new LinkedHashMap<>(first);
        both.putAll(second);
        return both;
    }
}
