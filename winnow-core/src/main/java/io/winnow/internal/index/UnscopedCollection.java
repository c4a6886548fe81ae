package io.winnow.internal.index;

import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.TextStats;
import io.winnow.VectorCollection;
import io.winnow.internal.engine.Engine;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.write.Change;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Definitions;
import java.util.Map;
import java.util.SortedSet;

/**
 * All the documents of one namespace, or of the index itself. Unlike a view, it may report on all of them, as with
 * their attribute names.
 */
abstract sealed class UnscopedCollection extends ScopedCollection permits WholeIndex, NamespaceCollection {
    UnscopedCollection(Engine engine, String namespace) {
        super(engine, namespace, Filter.all());
    }

    /** Commits one of the {@link Definitions}. */
    final int define(Change definition) {
        try (Changes changes = engine.newChanges(namespace)) {
            changes.add(definition);
            return engine.write(changes, Filter.all());
        }
    }

    public SortedSet<String> attributeNames() {
        return read(Snapshot::attributeNames);
    }

    public SortedSet<String> textFields() {
        return read(state -> state.text().fieldNames(namespace));
    }

    public TextStats textStats(String field) {
        return read(state -> state.text().stats(namespace, field));
    }

    public long nextId() {
        return read(state -> state.idCounters().next(id -> state.slotOf(id) != Slots.NONE));
    }

    /** The fields are defined in the batch of the documents, so that a refusal leaves neither. */
    public void putAll(VectorCollection source) {
        engine.requireWritable();
        try (Changes changes = engine.newChanges(namespace)) {
            if (source instanceof ScopedCollection other) {
                other.read(state -> state.text().analyzers())
                        .forEach((field, analyzer) -> changes.add(Definitions.textField(field, analyzer)));
                // A field that is here already keeps its settings, so that its vectors are converted.
                Map<String, IndexSettings> missing =
                        other.read(state -> state.namedVectors().settings());
                missing.keySet()
                        .removeAll(read(state -> state.namedVectors().fields().keySet()));
                missing.forEach((field, settings) -> changes.add(Definitions.vectorField(field, settings)));
            }
            source.forEach(Filter.all(), document -> changes.add(Change.put(document)));
            engine.write(changes, Filter.all());
        }
    }
}
