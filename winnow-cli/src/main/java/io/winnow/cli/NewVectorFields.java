package io.winnow.cli;

import io.winnow.IndexSettings;
import io.winnow.VectorIndex;
import io.winnow.cli.read.Origin;
import io.winnow.cli.read.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The fields of named vectors that one command adds. Closing it drops them again, unless the command went through. */
final class NewVectorFields implements AutoCloseable {
    private final VectorIndex index;
    private final List<String> added = new ArrayList<>();

    NewVectorFields(VectorIndex index) {
        this.index = index;
    }

    /** Adds the fields that rows need. One that is new takes the index's metric and storage, and its first vector's dimension. */
    void addFor(Source source, List<String> columns) {
        source.origin().map(Origin::vectorFields).orElse(Map.of()).forEach((name, settings) -> {
            if (!index.vectorFields().containsKey(name)) {
                add(name, settings);
            }
        });
        for (String name : columns) {
            if (!index.vectorFields().containsKey(name)) {
                source.first(entry -> entry.vectors().containsKey(name))
                        .map(entry -> Objects.requireNonNull(entry.vectors().get(name)))
                        .ifPresent(vector -> add(
                                name,
                                VectorIndex.builder(
                                                vector.length, index.settings().metric())
                                        .storage(index.settings().storage())
                                        .settings()));
            }
        }
    }

    private void add(String name, IndexSettings settings) {
        index.addVectorField(name, settings);
        added.add(name);
    }

    void keep() {
        added.clear();
    }

    @Override
    public void close() {
        added.forEach(index::dropVectorField);
    }
}
