package io.winnow.adapters;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Terms;
import io.winnow.TextAnalyzer;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.util.List;
import java.util.stream.LongStream;

/** Brings the documents of an index up to what a store expects, when the store opens it. Each step is atomic. */
final class Upgrades {
    private Upgrades() {}

    /**
     * Gives the documents of format 1 the attributes that they would get today, so that filters see the types. Their
     * payloads and vectors stay. Such documents are at version 1 until this has run, so later it reads just one.
     */
    static void retypeFirstFormat(VectorIndex index, Layout layout) {
        Document first = Layout.first(index.scopedTo(Filter.version(1))).orElse(null);
        if (first == null || !layout.isInFirstFormat(first)) {
            return;
        }
        Batch writable;
        try {
            writable = index.batch();
        } catch (IllegalStateException _) {
            // The index is open only to read, and its writer will do this.
            return;
        }
        try (Batch batch = writable) {
            index.forEach(Filter.all(), document -> {
                if (layout.isInFirstFormat(document)) {
                    Attributes today = layout.read(document).attributes();
                    batch.patchIf(document.id(), Filter.version(document.version()), today);
                }
            });
            batch.commit();
        }
    }

    /** Moves text from payloads to the text field, in the index and its namespaces, so that hybrid search sees all. */
    static void moveTextToField(VectorIndex index, Layout layout, String field) {
        if (!index.textFields().contains(field)) {
            // This marks the index, so that a store without hybrid search writes to the field too.
            index.addTextField(field, TextAnalyzer.STANDARD);
        }
        if (index.textStats(field).documents() < index.size()) {
            moveText(index, layout, field);
        }
        // Statistics for each of thousands of namespaces would take too long, and the oldest document nearly always
        // tells.
        index.namespaces().stream()
                .map(index::namespace)
                .filter(namespace -> Layout.first(namespace)
                        .filter(first -> first.text(field) == null)
                        .isPresent())
                .forEach(namespace -> moveText(namespace, layout, field));
    }

    private static void moveText(VectorCollection collection, Layout layout, String field) {
        LongStream.Builder found = LongStream.builder();
        // One document without words brings a store here at each start, so the others are not read.
        Filter hasWords = Filter.near(field, List.of(Terms.matching(_ -> true)), 0, false);
        collection.forEach(Filter.not(hasWords), document -> {
            if (document.text(field) == null && layout.read(document).text() != null) {
                found.add(document.id());
            }
        });
        long[] ids = found.build().toArray();
        if (ids.length > 0) {
            try (Batch batch = collection.batch()) {
                collection.forEach(
                        Filter.ids(ids),
                        document -> batch.putIf(
                                layout.write(layout.read(document), document), Filter.version(document.version())));
                batch.commit();
            }
        }
    }
}
