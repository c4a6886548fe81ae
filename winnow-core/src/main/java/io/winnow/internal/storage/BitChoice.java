package io.winnow.internal.storage;

import io.winnow.Metric;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how many bits an index searches on, by trying them on a sample. It counts how many rows the codes' error
 * would make a search rerank for each true neighbour, since each of those must be expanded too.
 */
final class BitChoice {
    /** With fewer points, the axes are poorly known and 8-bit codes fit in the processor's cache anyway. */
    static final int MIN_POINTS = 1024;

    private static final int MAX_POINTS_FOR_AXES = 1024;
    private static final int QUERIES = 48;
    private static final int NEIGHBOURS = 10;

    /** A row must be reranked if this many standard errors would bring it among the nearest. */
    private static final float ERROR_BOUND = 2;

    /**
     * Smaller rows make each hop cheaper, but more of them must be reranked. This many more reranks for each neighbour
     * are allowed for each time that a row fits into one of 8-bit codes. MiniLM's embeddings need 2.1 at a third of the
     * size, and are faster on 1-bit codes. GloVe's need 4 at half the size, and are slower.
     */
    private static final double RERANKS_PER_SAVING = 0.6;

    /** A basis is kept until a new one would cut the reranks by this factor. */
    private static final double WORTH_REFITTING = 1.25;

    private final List<float[]> points;
    private final Metric measure;

    private BitChoice(List<float[]> points, Metric metric) {
        this.points = points;
        this.measure = metric == Metric.DOT ? metric : Metric.EUCLIDEAN;
    }

    /** Returns the basis that suits points like these, or null if searches should run on 8-bit codes. */
    static @Nullable BitBasis choose(List<float[]> points, Metric metric, @Nullable BitBasis current) {
        if (points.size() < MIN_POINTS) {
            return null;
        }
        var choice = new BitChoice(points, metric);
        BitBasis fresh = choice.smallestThatSuits();
        boolean keeps = current != null
                && fresh != null
                && current.format.equals(fresh.format)
                && choice.reranksPerNeighbour(current) < WORTH_REFITTING * choice.reranksPerNeighbour(fresh);
        return keeps ? current : fresh;
    }

    /** Returns whether rows of this format are at most half the size of 8-bit codes. */
    static boolean isWorthTrying(BitFormat format) {
        return 2 * format.stride() <= ScalarCodes.stride(format.dimension());
    }

    private @Nullable BitBasis smallestThatSuits() {
        int dimension = points.getFirst().length;
        BitFormat format = BitFormat.smallest(dimension);
        if (!isWorthTrying(format)) {
            return null;
        }
        // The axes are fitted to other points than the queries, which they would suit too well.
        int step = Math.ceilDiv(points.size(), MAX_POINTS_FOR_AXES);
        List<float[]> fitted = IntStream.range(0, points.size())
                .filter(i -> i % step == step - 1 && i % (points.size() / QUERIES) != 0)
                .mapToObj(points::get)
                .toList();
        BitBasis basis = BitBasis.fit(fitted, Centre.of(fitted, dimension), format, measure == Metric.DOT);
        while (reranksPerNeighbour(basis)
                > 1 + RERANKS_PER_SAVING * ScalarCodes.stride(dimension) / basis.format.stride()) {
            if (!isWorthTrying(basis.format.larger())) {
                return null;
            }
            basis = basis.larger();
        }
        return basis;
    }

    /** Returns the mean number of rows to rerank for each neighbour. */
    private double reranksPerNeighbour(BitBasis basis) {
        try (Arena arena = Arena.ofConfined()) {
            BitCodes codes = BitCodes.allocate(basis, points.size(), arena);
            int[] slots = IntStream.range(0, points.size()).toArray();
            Arrays.stream(slots).forEach(slot -> codes.write(slot, points.get(slot)));
            CodeScorer scorer = codes.pointScorer(measure);
            float[] distances = new float[slots.length];
            long toRerank = 0;
            for (int query = 0; query < QUERIES; query++) {
                scorer.setQuery(points.get(query * (points.size() / QUERIES)));
                scorer.scoreCached(slots, slots.length, distances);
                float[] ascending = distances.clone();
                Arrays.sort(ascending);
                for (int slot : slots) {
                    float least = distances[slot] - ERROR_BOUND * scorer.errorAt(slot, distances[slot]);
                    toRerank += least <= ascending[NEIGHBOURS] ? 1 : 0;
                }
            }
            return (double) toRerank / QUERIES / NEIGHBOURS;
        }
    }
}
