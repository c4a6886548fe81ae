package io.winnow.bench.features;

import io.winnow.Namespace;
import io.winnow.Query;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.bench.features.Feature.Reference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;

/** Makes the jobs that call the Java library, both features and their references, on a copy of the corpus's index. */
final class Jobs implements AutoCloseable {
    private final Corpus corpus;
    private final Path directory;
    private final Path scratch;
    private final Calls calls;
    private final VectorIndex index;
    private final JavaCalls java;
    private final List<VectorIndex> opened = new ArrayList<>();

    Jobs(Corpus corpus, Path directory, Path scratch) {
        this.corpus = corpus;
        this.directory = directory;
        this.scratch = scratch;
        calls = new Calls(corpus);
        VectorIndex.backUp(directory, scratch.resolve("index"));
        index = keep(VectorIndex.open(scratch.resolve("index")));
        java = new JavaCalls(index, directory);
    }

    VectorIndex index() {
        return index;
    }

    Job of(List<Call> inputs) {
        return java.job(inputs);
    }

    Reference beside(String name, IntFunction<Call> call) {
        return new Reference(name, lazily(() -> of(Calls.forEachInput(call))));
    }

    Reference plainSearch() {
        return beside("a search", i -> calls.search(i, 10));
    }

    Reference besideSmallIndex() {
        return new Reference(
                "an index of 100",
                lazily(() -> searchOf(filled(keep(corpus.builder().inMemory())))));
    }

    /** A new vector must search for its neighbours, with the build's window. */
    Reference linking(int vectors) {
        return times("a search for each", vectors, beside("a search", i -> calls.search(i, 64)));
    }

    static Reference times(String name, int count, Reference each) {
        return new Reference(name, turn -> (int) each.job().run(turn * count, count));
    }

    Job searchOf(VectorCollection collection) {
        return turn -> hits(collection, calls.nearest(turn));
    }

    static int hits(VectorCollection collection, Query query) {
        return collection.search(query).hits().size();
    }

    Job reopening() {
        VectorIndex.backUp(directory, scratch.resolve("reopened"));
        return _ -> sizeOf(VectorIndex.open(scratch.resolve("reopened")));
    }

    Job into(Consumer<Path> writer) {
        return _ -> {
            writer.accept(scratch.resolve("copy"));
            PathUtils.deleteDirectory(scratch.resolve("copy"));
            return 1;
        };
    }

    Namespace tenant() {
        return filled(index.namespace("tenant"));
    }

    private <T extends VectorCollection> T filled(T collection) {
        collection.putAll(Calls.many(100, i -> corpus.items().get(i).document()));
        return collection;
    }

    static Job doing(Runnable action) {
        return _ -> {
            action.run();
            return 1;
        };
    }

    private static Job lazily(Supplier<Job> maker) {
        List<Job> made = new ArrayList<>();
        return turn -> {
            if (made.isEmpty()) {
                made.add(maker.get());
            }
            return made.getFirst().run(turn);
        };
    }

    static int sizeOf(VectorIndex index) {
        try (index) {
            return index.size();
        }
    }

    private VectorIndex keep(VectorIndex other) {
        opened.add(other);
        return other;
    }

    @Override
    public void close() {
        opened.forEach(VectorIndex::close);
    }
}
