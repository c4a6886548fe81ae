package io.winnow.valkey.index;

import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.TextAnalyzer;
import io.winnow.VectorIndex;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Workspace;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.TextField;
import io.winnow.valkey.syntax.VectorField;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The library's index for a schema, and where it lives. The keys hold the vectors already, so wide ones go to mapped
 * files, and only their small codes take memory.
 *
 * @param directory null if the index is all in memory
 */
record BackingIndex(VectorIndex index, @Nullable Path directory) implements AutoCloseable {
    /** Narrower vectors take little more room than their edges. */
    private static final int WIDE = 128;

    private static IndexSettings plain(int dimension, Metric metric) {
        return VectorIndex.builder(dimension, metric).degree(2).settings();
    }

    /** The first vector field is the index's main one. */
    private static IndexBuilder builder(Schema schema, UnaryOperator<IndexSettings> adjusted) {
        List<VectorField> fields = schema.all(VectorField.class);
        // With an executor of ours, not even a small index does its upkeep inside a write.
        return VectorIndex.builder(
                        fields.isEmpty()
                                ? plain(1, Metric.EUCLIDEAN)
                                : adjusted.apply(fields.getFirst().settings()))
                .deferLinking()
                .upkeep(Writer.THREADS);
    }

    private static VectorIndex create(
            Schema schema, UnaryOperator<IndexSettings> adjusted, Function<IndexBuilder, VectorIndex> opener) {
        VectorIndex index = opener.apply(builder(schema, adjusted));
        schema.all(VectorField.class).stream()
                .skip(1)
                .forEach(field -> index.addVectorField(field.alias(), adjusted.apply(field.settings())));
        for (TextField field : schema.all(TextField.class)) {
            field.names().forEach(name -> index.addTextField(name, TextAnalyzer.WHITESPACE));
        }
        return index;
    }

    /** Returns an index that is cheap to make, and only good for exact searches. */
    static BackingIndex forFewKeys(Schema schema) {
        return new BackingIndex(
                create(schema, settings -> plain(settings.dimension(), settings.metric()), IndexBuilder::inMemory),
                null);
    }

    private static boolean wantsFiles(Schema schema) {
        return Setting.MAP_VECTORS.isOn()
                && schema.all(VectorField.class).stream()
                        .anyMatch(field -> field.settings().dimension() >= WIDE);
    }

    /** Returns an empty index. It may wait for the disk, so this is not for the main thread. */
    static BackingIndex empty(Schema schema) {
        if (wantsFiles(schema)) {
            try {
                Path directory = Workspace.create();
                return new BackingIndex(
                        create(
                                schema,
                                same -> same,
                                builder -> builder.withoutLog().open(directory)),
                        directory);
            } catch (IOException | UncheckedIOException failure) {
                Server.warn("Index " + schema.name() + " keeps its vectors in memory, for want of files: " + failure);
            }
        }
        return new BackingIndex(create(schema, same -> same, IndexBuilder::inMemory), null);
    }

    /** Opens a saved index, and takes over its directory unless it throws. */
    static BackingIndex open(Schema schema, Path directory) {
        IndexBuilder builder = builder(schema, same -> same);
        if (wantsFiles(schema)) {
            return new BackingIndex(builder.withoutLog().open(directory), directory);
        }
        var backing = new BackingIndex(builder.load(directory), null);
        Workspace.remove(directory);
        return backing;
    }

    /** Returns a new directory of the workspace that holds the index as it is now. */
    Path copy() throws IOException {
        Path copy = Workspace.create();
        try {
            index.save(Objects.requireNonNullElse(directory, copy));
            if (directory != null) {
                CopyFolder.share(directory, copy);
            }
            return copy;
        } catch (IOException | RuntimeException | Error failure) {
            Workspace.remove(copy);
            throw failure;
        }
    }

    @Override
    public void close() {
        try {
            index.close();
        } finally {
            if (directory != null) {
                Workspace.remove(directory);
            }
        }
    }
}
