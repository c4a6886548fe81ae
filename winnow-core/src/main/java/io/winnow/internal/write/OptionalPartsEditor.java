package io.winnow.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.state.IdCounters;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.state.OptionalParts;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.text.StoredTexts;
import io.winnow.internal.text.TextEditor;
import io.winnow.internal.text.TextIndex;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Applies a batch to the {@link OptionalParts} of a state, as the batch's namespace sees it. */
final class OptionalPartsEditor {
    private final Snapshot base;
    private final Staging staging;
    private final SlotSet.@Nullable Editor documents;
    private final NamespaceEditor namespace;
    private final NamedVectorsEditor vectors;
    private TextEditor text;

    OptionalPartsEditor(Snapshot base, Changes changes, Staging staging) {
        this.base = base;
        this.staging = staging;
        this.documents = base.optionalParts().documents() != null || changes.vectors() < changes.puts()
                ? base.live().edit()
                : null;
        this.namespace = new NamespaceEditor(base, staging.enforcesLimits());
        this.vectors = new NamedVectorsEditor(base, changes, staging);
        this.text = edit(base.text());
    }

    private TextEditor edit(TextIndex index) {
        return new TextEditor(index, base.namespace(), staging.workers(), staging.enforcesLimits());
    }

    void put(int slot, Change change) {
        if (documents != null) {
            documents.set(slot, true);
        }
        namespace.put(slot);
        if (change.hasTexts()) {
            text.add(slot, StoredTexts.decode(change.payload()).texts());
        }
    }

    void remove(int slot) {
        if (documents != null) {
            documents.set(slot, false);
        }
        namespace.remove();
        text.remove(slot);
        vectors.remove(slot);
    }

    /** Gives a document the named vectors of the write with this number. */
    void setVectors(int slot, int write) {
        vectors.set(slot, write);
    }

    /** Adds the named vectors' changes to the state after the batch, and passes the hold on. */
    Snapshot finishVectors(Snapshot staged) {
        return vectors.finish(staged);
    }

    void writeVectors() {
        vectors.write();
    }

    /** Applies one of the {@link Definitions}, and returns how many writes that counts as: 1, and each document it deletes. */
    int define(Change change, IntConsumer remover) {
        Attributes how = change.attributes();
        switch (new String(Objects.requireNonNull(change.key()), UTF_8)) {
            case Definitions.TEXT_FIELD -> {
                String field = Definitions.value(how, Definitions.NAME, String.class);
                String analyzer = Definitions.value(how, Definitions.VALUE, String.class);
                text = edit(text.finish().withAnalyzer(field, analyzer));
            }
            case Definitions.VECTOR_FIELD ->
                vectors.add(Definitions.value(how, Definitions.NAME, String.class), Definitions.settings(how));
            case Definitions.DROP_VECTOR_FIELD -> {
                return vectors.drop(Definitions.value(how, Definitions.NAME, String.class)) ? 1 : 0;
            }
            case Definitions.QUOTA ->
                namespace.setQuota(
                        Definitions.value(how, Definitions.VALUE, Long.class).intValue());
            case Definitions.DROP -> {
                int[] slots = namespace.drop().toArray();
                Arrays.stream(slots).forEach(remover);
                return 1 + slots.length;
            }
            default -> throw Definitions.damaged();
        }
        return 1;
    }

    /** Returns the slots of all documents after the batch, given those that have a main vector. */
    SlotSet documents(SlotSet main) {
        return documents == null ? main : documents.finish();
    }

    /** Returns whether namespaces share the attribute columns. {@link #finish} then limits the names of each. */
    boolean sharesAttributes() {
        return namespace.sharesAttributes();
    }

    /** Returns the id counters of the index itself, given those of the batch's namespace. */
    IdCounters countersOfRoot(IdCounters counters) {
        return base.namespace().isEmpty() ? counters : base.history().ids();
    }

    /** Returns the outcome, as the index itself sees it. The written slots are those that were given attributes. */
    OptionalParts finish(SlotSet main, IdCounters counters, AttributeStore attributes, IntList written) {
        SlotSet all = documents(main);
        return new OptionalParts(
                all.size() == main.size() ? null : all,
                text.finish(),
                namespace.finish(counters, attributes, all, written),
                base.namedVectors(),
                Namespaces.ROOT);
    }
}
