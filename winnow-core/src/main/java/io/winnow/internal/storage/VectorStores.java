package io.winnow.internal.storage;

import io.winnow.IndexSettings;
import io.winnow.LeanVecProjection;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the store for each storage kind. */
public final class VectorStores {
    /** Where the parts of a store come from. Each store asks for them in the order in which it writes them. */
    private interface Parts {
        ScalarCodes codes(ScalarFormat format, boolean isCold);

        ColdRows coldRows(int stride);

        Rows rows(int stride);

        @Nullable
        BitCodes bits(int dimension);

        Projection projection(int dimension, int reduced);
    }

    private VectorStores() {}

    /** Returns a store with no slots, fitted to nothing. Its successors hold the data. */
    public static VectorStore empty(IndexSettings settings, Arena arena) {
        return assemble(settings, new Empty(arena, false, false));
    }

    /** The same for a new index, whose axes the user may have trained. */
    public static VectorStore empty(IndexSettings settings, @Nullable LeanVecProjection trained, Arena arena) {
        VectorStore store = empty(settings, arena);
        return trained == null ? store : ((ProjectedStore) store).along(Projection.given(trained, arena));
    }

    public static VectorStore readFrom(Source source, IndexSettings settings, int capacity) {
        return assemble(settings, new Saved(source, capacity));
    }

    /** Returns the memory that a store of this many vectors takes, in this many slots. */
    public static long estimateBytes(IndexSettings settings, int vectors, int capacity, boolean isInDirectory) {
        try (Arena arena = Arena.ofConfined()) {
            var parts = new Empty(arena, vectors >= BitChoice.MIN_POINTS, isInDirectory);
            return assemble(settings, parts).bytes() + parts.fixedBytes + parts.bytesPerSlot * capacity;
        }
    }

    private static VectorStore assemble(IndexSettings settings, Parts parts) {
        int dimension = settings.dimension();
        return switch (settings.storage()) {
            case FLOAT32 -> floats(settings, parts, Precision.SINGLE);
            case FLOAT16 -> floats(settings, parts, Precision.HALF);
            case SQ8 -> quantized(settings, parts, new ScalarFormat(dimension, 8, true, true), 0);
            case LVQ4 -> quantized(settings, parts, ScalarFormat.searched(dimension, 4), 0);
            case LVQ8 -> quantized(settings, parts, ScalarFormat.searched(dimension, 8), 0);
            case LVQ4X4 -> quantized(settings, parts, ScalarFormat.searched(dimension, 4), 4);
            case LVQ4X8 -> quantized(settings, parts, ScalarFormat.searched(dimension, 4), 8);
            case LEANVEC4X4 -> projected(settings, parts, 4, 4);
            case LEANVEC4X8 -> projected(settings, parts, 4, 8);
            case LEANVEC8X8 -> projected(settings, parts, 8, 8);
        };
    }

    private static VectorStore floats(IndexSettings settings, Parts parts, Precision precision) {
        BitCodes bits = parts.bits(settings.dimension());
        return new FloatStore(
                settings.metric(),
                precision,
                parts.codes(ScalarFormat.searched(settings.dimension(), 8), bits != null),
                parts.coldRows(precision.stride(settings.dimension())),
                bits);
    }

    private static VectorStore quantized(IndexSettings settings, Parts parts, ScalarFormat first, int residualBits) {
        return new QuantizedStore(
                settings.metric(),
                parts.codes(first, false),
                residualBits == 0 ? null : parts.codes(ScalarFormat.decoded(settings.dimension(), residualBits), true),
                new Lengths(parts.rows(Lengths.stride(settings.metric()))));
    }

    private static VectorStore projected(IndexSettings settings, Parts parts, int searchedBits, int storedBits) {
        return new ProjectedStore(
                settings.metric(),
                parts.projection(settings.dimension(), settings.reducedDimension()),
                parts.codes(ScalarFormat.searched(settings.reducedDimension() + 1, searchedBits), false),
                parts.codes(ScalarFormat.decoded(settings.dimension(), storedBits), true),
                new Lengths(parts.rows(Lengths.stride(settings.metric()))));
    }

    private static final class Empty implements Parts {
        private final Arena arena;
        private final boolean expectsBits;
        private final boolean isInDirectory;
        private boolean hasBits;
        private long fixedBytes;
        private long bytesPerSlot;

        Empty(Arena arena, boolean expectsBits, boolean isInDirectory) {
            this.arena = arena;
            this.expectsBits = expectsBits;
            this.isInDirectory = isInDirectory;
        }

        @Override
        public ScalarCodes codes(ScalarFormat format, boolean isCold) {
            bytesPerSlot += ColdRows.estimateBytes(format.stride(), isInDirectory && (isCold || hasBits));
            return ScalarCodes.fit(List.of(), format, isCold, 0, arena);
        }

        @Override
        public ColdRows coldRows(int stride) {
            bytesPerSlot += ColdRows.estimateBytes(stride, isInDirectory);
            return ColdRows.allocate(arena, stride, 0);
        }

        @Override
        public Rows rows(int stride) {
            bytesPerSlot += stride;
            return Rows.allocate(arena, stride, 0);
        }

        /** An empty store has none, but most data that is wide enough gets the smallest. */
        @Override
        public @Nullable BitCodes bits(int dimension) {
            BitFormat format = BitFormat.smallest(dimension);
            hasBits = expectsBits && BitChoice.isWorthTrying(format);
            bytesPerSlot += hasBits ? format.stride() : 0;
            fixedBytes += hasBits ? (format.axes() + 1L) * dimension * Float.BYTES : 0;
            return null;
        }

        @Override
        public Projection projection(int dimension, int reduced) {
            return Projection.empty(dimension, reduced, arena);
        }
    }

    private record Saved(Source source, int capacity) implements Parts {
        @Override
        public ScalarCodes codes(ScalarFormat format, boolean isCold) {
            return ScalarCodes.readFrom(source, format, isCold, capacity);
        }

        @Override
        public ColdRows coldRows(int stride) {
            return ColdRows.readFrom(source, stride, capacity);
        }

        @Override
        public Rows rows(int stride) {
            return source.getRows(stride, capacity);
        }

        @Override
        public @Nullable BitCodes bits(int dimension) {
            return BitCodes.readFrom(source, dimension, capacity);
        }

        @Override
        public Projection projection(int dimension, int reduced) {
            return Projection.readFrom(source, dimension, reduced);
        }
    }
}
