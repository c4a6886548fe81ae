package io.winnow.cli;

import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that are fixed when an index, or a field of vectors, is created. */
final class SettingsOptions {
    @Option(
            names = "--dimension",
            paramLabel = "N",
            description = "The vectors' dimension, where no vector shows it yet.")
    @Nullable
    Integer dimension;

    @Option(names = "--metric", paramLabel = "METRIC", description = "euclidean (the default), cosine or dot.")
    @Nullable
    Metric metric;

    @Option(
            names = "--storage",
            paramLabel = "KIND",
            description =
                    "float32 (the default), float16, sq8, lvq4, lvq8, lvq4x4, lvq4x8, leanvec4x4, leanvec4x8 or leanvec8x8.")
    private @Nullable Storage storage;

    @Option(
            names = "--reduce",
            paramLabel = "N",
            description = "The dimension that LeanVec searches in (default: a quarter).")
    private @Nullable Integer reduce;

    @Option(names = "--degree", paramLabel = "N", description = "The most edges of a graph node (default: 32).")
    private @Nullable Integer degree;

    @Option(names = "--build-window", paramLabel = "N", description = "The effort of linking a vector (default: 64).")
    private @Nullable Integer buildWindow;

    @Option(names = "--alpha", paramLabel = "A", description = "How readily long edges are kept (default: 1.2).")
    private @Nullable Float alpha;

    /** Takes each setting from the options, or else from the index that the vectors come from. */
    IndexBuilder builder(int foundDimension, Optional<IndexSettings> origin) {
        IndexBuilder builder = VectorIndex.builder(
                Objects.requireNonNullElse(dimension, foundDimension),
                setting(metric, origin, IndexSettings::metric).orElse(Metric.EUCLIDEAN));
        setting(storage, origin, IndexSettings::storage).ifPresent(builder::storage);
        setting(
                        reduce,
                        origin.filter(old -> (storage == null || old.storage() == storage)
                                && (dimension == null || old.dimension() == dimension)),
                        IndexSettings::reducedDimension)
                .ifPresent(builder::reducedDimension);
        setting(degree, origin, IndexSettings::degree).ifPresent(builder::degree);
        setting(buildWindow, origin, IndexSettings::buildWindow).ifPresent(builder::buildWindow);
        setting(alpha, origin, IndexSettings::alpha).ifPresent(builder::alpha);
        return builder;
    }

    private static <T> Optional<T> setting(
            @Nullable T given, Optional<IndexSettings> origin, Function<IndexSettings, T> getter) {
        return Optional.ofNullable(given).or(() -> origin.map(getter));
    }

    /** Refuses an option that contradicts an index. */
    void requireAgreement(IndexSettings stored) {
        builder(stored.dimension(), Optional.of(stored)).requireAgreement(stored);
    }
}
