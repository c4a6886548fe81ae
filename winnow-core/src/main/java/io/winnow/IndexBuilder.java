package io.winnow;

import io.winnow.internal.engine.Options;
import io.winnow.internal.index.Indexes;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Describes an index, then creates or opens it. The defaults suit most data. */
public final class IndexBuilder {
    private static final int DEFAULT_DEGREE = 32;
    private static final int DEFAULT_BUILD_WINDOW = 64;
    private static final float DEFAULT_ALPHA = 1.2f;

    private final int dimension;
    private final Metric metric;
    private @Nullable Storage storage;
    private @Nullable Integer reducedDimension;
    private @Nullable Integer degree;
    private @Nullable Integer buildWindow;
    private @Nullable Float alpha;
    private Options options = Options.DEFAULT;

    IndexBuilder(int dimension, Metric metric) {
        this.dimension = IndexSettings.requireRange("dimension", dimension, 1, Limits.MAX_DIMENSION);
        this.metric = Objects.requireNonNull(metric, "metric");
    }

    /** Sets how vectors are stored. The default is {@link Storage#FLOAT32}. */
    public IndexBuilder storage(Storage storage) {
        this.storage = Objects.requireNonNull(storage, "storage");
        return this;
    }

    /** Sets the dimension that a LeanVec kind searches in. The default is a quarter of the dimension. */
    public IndexBuilder reducedDimension(int reducedDimension) {
        this.reducedDimension = reducedDimension;
        return this;
    }

    /**
     * Gives a new index of a LeanVec kind its axes, and with them its reduced dimension. They are saved with it, and
     * kept however the data changes.
     */
    public IndexBuilder projection(LeanVecProjection projection) {
        requireSame("dimension", projection.mean().length, dimension);
        options = options.withProjection(projection);
        return reducedDimension(projection.axes().size());
    }

    /** Sets the most edges of a graph node, each of four bytes. The default is 32. */
    public IndexBuilder degree(int degree) {
        this.degree = degree;
        return this;
    }

    /** Sets the effort with which a new vector looks for its neighbours. The default is 64. */
    public IndexBuilder buildWindow(int buildWindow) {
        this.buildWindow = buildWindow;
        return this;
    }

    /**
     * Sets how readily long edges are kept: at least 1, and by default 1.2. It is a ratio of squared Euclidean
     * distances under every metric.
     */
    public IndexBuilder alpha(float alpha) {
        this.alpha = alpha;
        return this;
    }

    /**
     * Makes writes return before their vectors are linked into the graph, which is most of their cost. Searches are
     * complete at once, but slower until the caller has run {@link VectorIndex#linkAll()}, {@link VectorIndex#linkSome()} or {@link
     * VectorIndex#consolidate()}. The choice is not saved.
     */
    public IndexBuilder deferLinking() {
        options = options.deferringLinks();
        return this;
    }

    /**
     * Sets what runs the upkeep: linking, relayouts, calibration and checkpoints. It gets one task at a time, which
     * ends when nothing more is due. By default the index has a daemon thread of its own, which ends when idle. With
     * {@code Runnable::run}, each write does its upkeep before it returns. The choice is not saved.
     */
    public IndexBuilder upkeep(Executor executor) {
        options = options.withUpkeep(Objects.requireNonNull(executor, "executor"));
        return this;
    }

    /**
     * Refuses a write, with a {@link MemoryBudgetException}, if the index could then come to need more than this many
     * bytes of memory. That counts the second copy of {@link Stats#memory()} which a relayout holds, and no mapped
     * file. By default there is no budget. The choice is not saved.
     */
    public IndexBuilder memoryBudget(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("a memory budget must be positive, not " + bytes);
        }
        options = options.withMemoryBudget(bytes);
        return this;
    }

    /**
     * Keeps no log in a directory, for an index that can be made again from data that is safe elsewhere. After a crash
     * it opens as of its last checkpoint, which is at least as late as the last {@link VectorIndex#close()} or {@link
     * VectorIndex#save(Path)} to that directory. Followers too see only checkpoints. The choice is not saved.
     */
    public IndexBuilder withoutLog() {
        options = options.withoutLog();
        return this;
    }

    /**
     * Sets where the index takes its off-heap memory. Each arena must be new, be open to all threads and give zeroed
     * memory, and the index closes it. The choice is not saved.
     */
    public IndexBuilder arenas(Supplier<Arena> arenas) {
        options = options.withArenas(Objects.requireNonNull(arenas, "arenas"));
        return this;
    }

    /** Returns the settings that a new index would have. */
    public IndexSettings settings() {
        Storage kind = Objects.requireNonNullElse(storage, Storage.FLOAT32);
        LeanVecProjection projection = options.projection();
        if (projection != null
                && !(kind.isProjected()
                        && Objects.equals(reducedDimension, projection.axes().size()))) {
            throw new IllegalArgumentException("a projection needs a LeanVec kind, reduced to the number of its axes");
        }
        return new IndexSettings(
                dimension,
                metric,
                kind,
                Objects.requireNonNullElse(
                        reducedDimension, kind.isProjected() ? Math.ceilDiv(dimension, 4) : dimension),
                Objects.requireNonNullElse(degree, DEFAULT_DEGREE),
                Objects.requireNonNullElse(buildWindow, DEFAULT_BUILD_WINDOW),
                Objects.requireNonNullElse(alpha, DEFAULT_ALPHA));
    }

    /** Estimates the memory of an index loaded with this many vectors, before attributes, keys and payloads. */
    public Stats.Memory estimateMemory(int vectors) {
        return Indexes.estimateMemory(
                settings(), IndexSettings.requireRange("vectors", vectors, 0, Limits.MAX_VECTORS), false);
    }

    /** Likewise for an index in a directory, whose stored vectors are in mapped files. */
    public Stats.Memory estimateMemoryInDirectory(int vectors) {
        return Indexes.estimateMemory(
                settings(), IndexSettings.requireRange("vectors", vectors, 0, Limits.MAX_VECTORS), true);
    }

    /**
     * Estimates the bytes of Java heap that one running search of the graph needs, with a window or k of this size. Its
     * results take about 100 bytes each on top, and a filter that little passes lengthens the walk.
     */
    public long estimateSearchMemory(int vectors, int window) {
        return Indexes.estimateSearchMemory(
                settings(),
                IndexSettings.requireRange("vectors", vectors, 0, Limits.MAX_VECTORS),
                IndexSettings.requireRange("the window", window, 1, Limits.MAX_K));
    }

    /** Creates an empty index that lives in memory only. */
    public VectorIndex inMemory() {
        return Indexes.inMemory(settings(), options);
    }

    /**
     * Opens the index in a directory, or creates it if the directory is new or empty.
     *
     * @throws IllegalArgumentException if a setting given here contradicts the index that is there
     * @throws java.io.UncheckedIOException if the directory holds something else, or another writer has it open
     */
    public VectorIndex open(Path directory) {
        return Indexes.openOrCreate(directory, this::settings, this::requireAgreement, options);
    }

    /** Like {@link VectorIndex#load(Path)}, with this builder's choices, which its settings must agree with. */
    public VectorIndex load(Path directory) {
        return Indexes.load(directory, this::requireAgreement, options);
    }

    /** Like {@link VectorIndex#load(InputStream)}, with this builder's choices, which its settings must agree with. */
    public VectorIndex load(InputStream in) {
        return Indexes.load(in, this::requireAgreement, options);
    }

    /**
     * Checks the settings that were given here against those of an index, as {@link #open} does.
     *
     * @throws IllegalArgumentException naming the first setting that differs
     */
    public void requireAgreement(IndexSettings stored) {
        requireSame("dimension", dimension, stored.dimension());
        requireSame("metric", metric, stored.metric());
        requireSame("storage", storage, stored.storage());
        requireSame("reduced dimension", reducedDimension, stored.reducedDimension());
        requireSame("degree", degree, stored.degree());
        requireSame("build window", buildWindow, stored.buildWindow());
        requireSame("alpha", alpha, stored.alpha());
    }

    private static void requireSame(String setting, @Nullable Object given, Object stored) {
        if (given != null && !given.equals(stored)) {
            throw new IllegalArgumentException(
                    ("the index's " + setting + " is " + stored + ", not " + given).toLowerCase(Locale.ROOT));
        }
    }
}
