package io.winnow.c.library;

import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.Workers;
import io.winnow.c.Failure;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code winnow_open}. */
final class Opening {
    private enum Mode {
        WRITE,
        READ,
        COPY
    }

    private Opening() {}

    /** Opens the index in a directory, or with none creates one in memory. */
    static VectorIndex open(@Nullable Path directory, Options options) {
        Optional<Workers> workers = options.integer("threads").map(Workers::threads);
        Mode mode = options.choice("mode", Mode.class).orElse(Mode.WRITE);
        VectorIndex index;
        if (directory == null) {
            Failure.require(mode == Mode.WRITE, "to read or copy an index, give its directory");
            index = builder(options).inMemory();
        } else if (mode == Mode.WRITE && options.has("dimension") && !VectorIndex.existsIn(directory)) {
            index = builder(options).open(directory);
        } else {
            index = existing(directory, mode, options);
        }
        workers.ifPresent(index::useWorkers);
        return index;
    }

    static IndexBuilder builder(Options options) {
        return configured(
                VectorIndex.builder(
                        options.integer("dimension").orElseThrow(() -> Options.missing("dimension")),
                        options.choice("metric", Metric.class).orElseThrow(() -> Options.missing("metric"))),
                options);
    }

    /** Takes all the options that are left. */
    private static IndexBuilder configured(IndexBuilder builder, Options options) {
        options.choice("storage", Storage.class).ifPresent(builder::storage);
        options.integer("reduced_dimension").ifPresent(builder::reducedDimension);
        options.integer("degree").ifPresent(builder::degree);
        options.integer("build_window").ifPresent(builder::buildWindow);
        options.longInteger("memory_budget").ifPresent(builder::memoryBudget);
        options.real("alpha").ifPresent(alpha -> builder.alpha(alpha.floatValue()));
        options.finish();
        return builder;
    }

    /** Opens an index that is there. Any setting may be given, and must then be the index's own. */
    private static VectorIndex existing(Path directory, Mode mode, Options options) {
        if (!VectorIndex.existsIn(directory)) {
            throw new UncheckedIOException(
                    "there is no index in " + directory + ": to create one, give its dimension and its metric",
                    new NoSuchFileException(directory.toString()));
        }
        VectorIndex index = switch (mode) {
            case WRITE ->
                budgeted(directory, options)
                        .map(builder -> builder.open(directory))
                        .orElseGet(() -> VectorIndex.open(directory));
            case READ -> VectorIndex.openReadOnly(directory);
            case COPY ->
                budgeted(directory, options)
                        .map(builder -> builder.load(directory))
                        .orElseGet(() -> VectorIndex.load(directory));
        };
        try {
            IndexSettings stored = index.settings();
            IndexBuilder given = VectorIndex.builder(
                    options.integer("dimension").orElse(stored.dimension()),
                    options.choice("metric", Metric.class).orElse(stored.metric()));
            Failure.require(!options.has("memory_budget"), "an index that is opened to read takes no memory_budget");
            configured(given, options).requireAgreement(stored);
            return index;
        } catch (RuntimeException contradiction) {
            index.close();
            throw contradiction;
        }
    }

    /** Only a builder takes a budget, and it needs the settings of the index. */
    private static Optional<IndexBuilder> budgeted(Path directory, Options options) {
        return options.longInteger("memory_budget").map(bytes -> {
            try (VectorIndex stored = VectorIndex.openReadOnly(directory)) {
                return VectorIndex.builder(stored.settings()).memoryBudget(bytes);
            }
        });
    }
}
