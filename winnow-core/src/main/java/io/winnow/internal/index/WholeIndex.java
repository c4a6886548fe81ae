package io.winnow.internal.index;

import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Namespace;
import io.winnow.Query;
import io.winnow.Stats;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.Workers;
import io.winnow.internal.engine.Engine;
import io.winnow.internal.persist.LocalDisk;
import io.winnow.internal.persist.LockedDirectory;
import io.winnow.internal.persist.SnapshotWriter;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.text.Analyzers;
import io.winnow.internal.write.Definitions;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;

/** The public face of an {@link Engine}. */
final class WholeIndex extends UnscopedCollection implements VectorIndex {
    WholeIndex(Engine engine) {
        super(engine, Namespaces.ROOT);
    }

    @Override
    public IndexSettings settings() {
        return engine.settings;
    }

    @Override
    public Stats stats() {
        return read(Snapshot::stats);
    }

    @Override
    public Namespace namespace(String name) {
        if (name.isEmpty() || name.length() > Limits.MAX_NAME_LENGTH || !Snapshot.couldBeKey(name)) {
            throw new IllegalArgumentException(
                    "a namespace's name must be from 1 to " + Limits.MAX_NAME_LENGTH + " whole characters");
        }
        return new NamespaceCollection(engine, name);
    }

    @Override
    public SortedSet<String> namespaces() {
        return read(state -> state.namespaces().names());
    }

    @Override
    public void addVectorField(String field, IndexSettings settings) {
        define(Definitions.vectorField(requireField(field), settings));
    }

    @Override
    public boolean dropVectorField(String field) {
        return define(Definitions.dropVectorField(requireField(field))) > 0;
    }

    @Override
    public Map<String, IndexSettings> vectorFields() {
        return read(state -> state.namedVectors().settings());
    }

    /** Holds a name to the rules that a query does. */
    private static String requireField(String field) {
        return new Query.Words(field, "").field();
    }

    @Override
    public void addTextField(String field, String analyzer) {
        Objects.requireNonNull(Analyzers.named(analyzer));
        define(Definitions.textField(requireField(field), analyzer));
    }

    @Override
    public void useWorkers(Workers workers) {
        engine.useWorkers(workers);
    }

    @Override
    public void calibrate(List<float[]> sampleQueries) {
        if (sampleQueries.size() > Limits.MAX_SAMPLE_QUERIES) {
            throw new IllegalArgumentException(
                    "there may be " + Limits.MAX_SAMPLE_QUERIES + " sample queries, not " + sampleQueries.size());
        }
        List<float[]> copies = sampleQueries.stream().map(float[]::clone).toList();
        copies.forEach(query -> Vectors.requireValid(query, engine.settings));
        engine.calibrate(copies);
    }

    @Override
    public void putAll(VectorCollection source) {
        super.putAll(source);
        if (source instanceof VectorIndex other) {
            for (String name : other.namespaces()) {
                namespace(name).putAll(other.namespace(name));
                other.namespace(name).quota().ifPresent(namespace(name)::setQuota);
            }
        }
    }

    @Override
    public boolean linkSome() {
        return engine.linkSome();
    }

    @Override
    public boolean linkAll() {
        return engine.linkAll();
    }

    @Override
    public void consolidate() {
        engine.consolidate();
    }

    @Override
    public void compact() {
        engine.compact();
    }

    @Override
    public void save(Path directory) {
        if (!engine.checkpointIfIn(directory)) {
            engine.copy(frozen -> {
                try (LockedDirectory target = LockedDirectory.lock(directory, new LocalDisk())) {
                    target.replace(frozen::writeTo);
                }
            });
        }
    }

    @Override
    public void save(OutputStream out) {
        engine.copy(frozen -> SnapshotWriter.write(out, frozen::writeTo));
    }

    @Override
    public boolean refresh() {
        return engine.refresh();
    }

    @Override
    public void check() {
        engine.check();
    }

    @Override
    public void close() {
        engine.close();
    }
}
