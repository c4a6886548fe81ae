package io.winnow.internal.state;

import io.winnow.Document;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.text.StoredTexts;
import io.winnow.internal.text.TextFormat;
import io.winnow.internal.text.TextIndex;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a snapshot that only some indexes use. Immutable, and they take no memory while unused.
 *
 * @param documents the slots of all documents, or null if every document has a main vector
 * @param namespace the one that is read and written through this snapshot. In a published one it is the root
 */
public record OptionalParts(
        @Nullable SlotSet documents, TextIndex text, Namespaces namespaces, NamedVectors vectors, String namespace) {
    public static final OptionalParts NONE =
            new OptionalParts(null, TextIndex.EMPTY, Namespaces.NONE, NamedVectors.NONE, Namespaces.ROOT);

    /** Returns the slots of all documents, given those that have a main vector. */
    public SlotSet documentsOr(SlotSet main) {
        return documents == null ? main : documents;
    }

    /** Returns the slots of the documents that have no vector, given those that have one. */
    public int[] withoutVector(SlotSet main) {
        return documents == null
                ? new int[0]
                : Arrays.stream(documents.toArray())
                        .filter(slot -> !main.contains(slot))
                        .toArray();
    }

    public OptionalParts with(TextIndex newText) {
        return new OptionalParts(documents, newText, namespaces, vectors, namespace);
    }

    public OptionalParts with(NamedVectors newVectors) {
        return new OptionalParts(documents, text, namespaces, newVectors, namespace);
    }

    OptionalParts in(String newNamespace) {
        return new OptionalParts(documents, text, namespaces, vectors, newNamespace);
    }

    /** Adds to a slot's document the bytes that were stored for it: its payload, and its texts if it has any. */
    public Document withStored(Document document, int slot, byte[] bytes) {
        if (!text.has(slot)) {
            return document.withPayload(bytes);
        }
        StoredTexts stored = StoredTexts.decode(bytes);
        Document whole = document.withPayload(stored.payload());
        for (Map.Entry<String, String> field : stored.texts().entrySet()) {
            whole = whole.withText(field.getKey(), field.getValue());
        }
        return whole;
    }

    /** Returns these parts with each live slot at its new place. */
    public OptionalParts moved(IntUnaryOperator newSlot, int capacity, NamedVectors movedVectors) {
        SlotSet.Editor moved = SlotSet.empty(capacity).edit();
        for (int slot : documents == null ? new int[0] : documents.toArray()) {
            moved.set(newSlot.applyAsInt(slot), true);
        }
        return new OptionalParts(
                documents == null ? null : moved.finish(),
                text.moved(newSlot),
                namespaces.moved(newSlot, capacity),
                movedVectors,
                namespace);
    }

    public void check(SlotSet main) {
        for (int block = 0; documents != null && block < main.blocks(); block++) {
            Integrity.require((main.word(block) & ~documents.word(block)) == 0, "a vector belongs to no document");
        }
        namespaces.check(documentsOr(main));
        text.check(documentsOr(main));
    }

    public void writeTo(Sink sink, SlotSet main, int capacity) {
        sink.putInt(documents == null ? 0 : 1);
        if (documents != null) {
            documents.writeTo(sink);
        }
        TextFormat.write(text, sink);
        namespaces.writeTo(sink, documentsOr(main), capacity);
    }

    /** Reads all but the named vectors, which are states of their own. */
    public static OptionalParts readFrom(Source source, SlotSet main, int capacity) {
        if (source.version() < 2) {
            return NONE;
        }
        SlotSet documents = source.getInt("the mark of documents without vectors", 0, 1) == 0
                ? null
                : SlotSet.readFrom(source, capacity);
        SlotSet live = documents == null ? main : documents;
        return new OptionalParts(
                documents,
                TextFormat.read(source, capacity),
                Namespaces.readFrom(source, live, capacity),
                NamedVectors.NONE,
                Namespaces.ROOT);
    }
}
