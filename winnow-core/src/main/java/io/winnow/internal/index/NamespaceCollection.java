package io.winnow.internal.index;

import io.winnow.Namespace;
import io.winnow.VectorIndex;
import io.winnow.internal.engine.Engine;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.write.Definitions;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.function.Consumer;

/** The public face of one namespace. */
final class NamespaceCollection extends UnscopedCollection implements Namespace {
    NamespaceCollection(Engine engine, String name) {
        super(engine, name);
    }

    @Override
    public String name() {
        return namespace;
    }

    @Override
    public OptionalInt quota() {
        int quota = read(state -> state.namespaces().tenant(namespace).quota());
        return quota == Namespaces.NO_QUOTA ? OptionalInt.empty() : OptionalInt.of(quota);
    }

    @Override
    public void setQuota(int mostDocuments) {
        if (mostDocuments < 0) {
            throw new IllegalArgumentException("a quota may not be negative: " + mostDocuments);
        }
        define(Definitions.quota(mostDocuments));
    }

    @Override
    public void removeQuota() {
        define(Definitions.quota(Namespaces.NO_QUOTA));
    }

    @Override
    public int drop() {
        return define(Definitions.drop()) - 1;
    }

    @Override
    public void save(Path directory) {
        export(copy -> copy.save(directory));
    }

    @Override
    public void save(OutputStream out) {
        export(copy -> copy.save(out));
    }

    private void export(Consumer<VectorIndex> saver) {
        try (VectorIndex copy = VectorIndex.builder(engine.settings).inMemory()) {
            copy.useWorkers(engine.workers());
            copy.putAll(this);
            saver.accept(copy);
        }
    }

    @Override
    public String toString() {
        return "Namespace[" + namespace + "]";
    }
}
