package io.winnow.internal.write;

import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.internal.state.NamedVectors;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import java.util.HashMap;
import java.util.Map;

/** Applies a batch to the named vector fields of a state. A field is added before any write to it, and dropped by a batch of its own. */
final class NamedVectorsEditor {
    private final Snapshot base;
    private final Changes changes;
    private final Staging staging;
    private final Map<String, FieldEditor> editors = new HashMap<>();
    private NamedVectors named;

    NamedVectorsEditor(Snapshot base, Changes changes, Staging staging) {
        this.base = base;
        this.named = base.namedVectors();
        this.changes = changes;
        this.staging = staging;
        named.fields().forEach((name, field) -> editors.put(name, new FieldEditor(name, field, changes, staging)));
    }

    /** Gives a document the named vectors of the write with this number. */
    void set(int document, int write) {
        editors.values().forEach(editor -> editor.set(document, write));
    }

    void remove(int document) {
        editors.values().forEach(editor -> editor.remove(document));
    }

    void add(String name, IndexSettings settings) {
        VectorField existing = named.fields().get(name);
        if (existing != null) {
            if (!existing.settings().equals(settings)) {
                throw new IllegalArgumentException(
                        "the vector field '" + name + "' has " + existing.settings() + ", not " + settings);
            }
        } else if (named.fields().size() >= Limits.MAX_VECTOR_FIELDS) {
            throw new IllegalArgumentException("an index may have " + Limits.MAX_VECTOR_FIELDS + " vector fields");
        } else {
            VectorField field = VectorField.of(Snapshot.emptyField(base.generation().region, settings), new int[0]);
            named = named.with(name, field);
            editors.put(name, new FieldEditor(name, field, changes, staging));
        }
    }

    /** Returns whether the field was there. */
    boolean drop(String name) {
        named = named.with(name, null);
        return editors.remove(name) != null;
    }

    /** Returns the state after the rest of the batch with the fields' changes too, and passes the hold on to it. */
    Snapshot finish(Snapshot staged) {
        changes.vectorFields().forEach(named::require);
        editors.forEach((name, editor) -> named = named.with(name, editor.finish(staged)));
        return named.equals(staged.namedVectors())
                ? staged
                : staged.with(staged.optionalParts().with(named));
    }

    /** Writes the vectors, once nothing can refuse the batch. */
    void write() {
        editors.values().forEach(FieldEditor::write);
    }
}
