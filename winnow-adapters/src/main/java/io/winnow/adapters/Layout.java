package io.winnow.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Listing;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where a store keeps a passage's text in a document. It reads the text wherever it finds it. */
public final class Layout {
    /** Reads the payload that an adapter wrote in format 1. */
    public interface FirstFormat {
        /** Returns null if the payload is not such a one. */
        @Nullable
        Passage read(String payload, Document document);
    }

    /** Where new text is written. */
    enum TextPlace {
        PAYLOAD,
        TEXT_FIELD,
        ATTRIBUTE
    }

    private final StoreOptions options;
    private final FirstFormat firstFormat;
    private final TextPlace textPlace;

    /** Follows what the index holds already, and refuses options that do not fit that. */
    Layout(VectorIndex index, StoreOptions options, FirstFormat firstFormat) {
        this.options = options;
        this.firstFormat = firstFormat;
        String field = options.field();
        if (index.textFields().contains(field)) {
            textPlace = TextPlace.TEXT_FIELD;
        } else if (options.textField() == null) {
            textPlace = options.fusion() == null ? TextPlace.PAYLOAD : TextPlace.TEXT_FIELD;
        } else if (index.attributeNames().contains(field)) {
            textPlace = TextPlace.ATTRIBUTE;
        } else {
            textPlace = TextPlace.TEXT_FIELD;
            if (first(index).filter(document -> !hasAdaptersText(document)).isPresent()) {
                throw new IllegalArgumentException(
                        "the index has no text field or attribute '" + field + "'; it has " + namesIn(index));
            }
        }
        if (textPlace == TextPlace.ATTRIBUTE && options.fusion() != null) {
            throw new IllegalArgumentException("hybrid search needs a text field, but '" + field
                    + "' is an attribute: add the documents with --text-column, or with Document.withText");
        }
    }

    /** Names the text field, if the user did not and the oldest document has its text in the only one. */
    static StoreOptions withEvidentTextField(VectorIndex index, StoreOptions options) {
        if (options.textField() != null
                || options.isPayloadText()
                || index.textFields().size() != 1) {
            return options;
        }
        String field = index.textFields().getFirst();
        return first(index)
                .filter(first -> first.text(field) != null && !Payloads.holdsText(payloadOf(first)))
                .map(_ -> options.withTextField(field))
                .orElse(options);
    }

    static Set<String> namesIn(VectorIndex index) {
        Set<String> names = new TreeSet<>(index.attributeNames());
        names.addAll(index.textFields());
        return names;
    }

    /** Returns the document with the lowest id, which is nearly always the oldest. */
    static Optional<Document> first(VectorCollection collection) {
        return collection.list(Listing.of(1).withDocuments()).items().stream()
                .findFirst()
                .map(item -> item.document());
    }

    TextPlace textPlace() {
        return textPlace;
    }

    boolean isInFirstFormat(Document document) {
        return !options.isPayloadText() && firstFormat.read(payloadOf(document), document) != null;
    }

    private boolean hasAdaptersText(Document document) {
        return isInFirstFormat(document) || Payloads.read(payloadOf(document), document.attributes()) != null;
    }

    private static String payloadOf(Document document) {
        return new String(document.payload(), UTF_8);
    }

    /** Returns a document that holds a passage, given one that has its name and its vectors. */
    Document write(Passage passage, Document named) {
        String text = passage.text();
        String field = options.field();
        Document document = named.withAttributes(passage.attributes())
                .withPayload(Payloads.write(passage.hints(), textPlace == TextPlace.PAYLOAD ? text : null));
        if (textPlace == TextPlace.ATTRIBUTE && passage.attributes().get(field) != null) {
            throw new IllegalArgumentException("metadata may not be named '" + field + "', which holds the text");
        }
        return switch (textPlace) {
            case PAYLOAD -> document;
            case TEXT_FIELD -> text == null ? document : document.withText(field, text);
            case ATTRIBUTE -> document.withAttributes(passage.attributes().with(field, text));
        };
    }

    Passage read(Document document) {
        String payload = payloadOf(document);
        String field = options.field();
        Passage stored = Payloads.read(payload, document.attributes());
        if (stored == null && !options.isPayloadText()) {
            stored = firstFormat.read(payload, document);
        }
        Attributes attributes = stored == null ? document.attributes() : stored.attributes();
        Map<String, String> hints = stored == null ? Map.of() : stored.hints();
        if (document.text(field) != null) {
            return new Passage(document.text(field), attributes, hints);
        }
        Object attribute = options.textField() == null ? null : attributes.get(field);
        if (attribute != null) {
            return new Passage(attribute.toString(), attributes.with(field, null), hints);
        }
        if (stored != null) {
            return stored;
        }
        if (options.textField() == null
                && !options.isPayloadText()
                && document.texts().size() == 1) {
            return new Passage(document.texts().values().iterator().next(), attributes, hints);
        }
        return new Passage(payload.isEmpty() ? null : payload, attributes, hints);
    }
}
