package io.winnow.internal.read;

import io.winnow.Document;
import io.winnow.Fields;
import io.winnow.internal.state.Snapshot;
import java.util.Map;

/** Reads the chosen parts of a document. */
final class PartialDocument {
    private PartialDocument() {}

    static Document of(Snapshot state, int slot, Fields fields) {
        if (fields.equals(Fields.all())) {
            return state.document(slot);
        }

        Document document = Document.of(state.idOf(slot))
                .withAttributes(state.attributes().get(slot, fields::hasAttribute))
                .withVersion(state.attributes().version(slot));
        String key = state.keyOf(slot);
        document = key == null ? document : document.withKey(key);
        float[] vector = fields.hasVector() ? state.vector(slot) : null;
        document = vector == null ? document : document.withVector(vector);
        document = state.namedVectors().addTo(document, slot, fields::hasField);
        // Texts are stored with the payload.
        if (fields.hasPayload() || state.text().has(slot)) {
            Document stored = state.withStored(Document.of(0), slot);
            document = fields.hasPayload() ? document.withPayload(stored.payload()) : document;
            for (Map.Entry<String, String> text : stored.texts().entrySet()) {
                document = fields.hasText(text.getKey()) ? document.withText(text.getKey(), text.getValue()) : document;
            }
        }
        return document;
    }
}
