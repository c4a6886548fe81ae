package io.winnow.internal.plan;

import io.winnow.Metric;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes up queries for a calibration. Stored vectors alone will not do: where rows come in groups, as the chunks of a
 * document do, a row's neighbours are its siblings and cost nothing to find, while a real query lies in no group.
 */
final class TrialQueries {
    /** With this many rows, a blend is no nearer to any of them than to other rows. */
    private static final int ROWS_OF_BLEND = 16;

    /** The hardest rows are chosen from this many times as many. */
    private static final int ROWS_PER_HARD_ROW = 32;

    private final Layout layout;
    private final int[] slots;
    private final SplittableRandom random;

    /** Takes the live slots, in order. */
    TrialQueries(Layout layout, int[] slots) {
        this.layout = layout;
        this.slots = slots;
        this.random = new SplittableRandom(slots.length);
    }

    /** Returns stored vectors, each to be left out of its own search. */
    List<Trial> storedRows(int count) {
        return sample(count).mapToObj(this::leftOut).toList();
    }

    /**
     * Returns the stored vectors whose neighbours in the graph are most nearly equally far. There the data has the most
     * dimensions, and is hardest to search.
     */
    List<Trial> hardestRows(int count) {
        Graph graph = layout.graph();
        CodeScorer scorer = layout.store().codes().pointScorer(Metric.EUCLIDEAN);
        int[] neighbours = new int[graph.degree()];
        float[] distances = new float[graph.degree()];
        return sample(count * ROWS_PER_HARD_ROW)
                .mapToLong(slot -> {
                    int degree = graph.neighbours(slot, neighbours);
                    scorer.setQuery(slot);
                    scorer.score(neighbours, degree, distances);
                    Arrays.sort(distances, 0, degree);
                    boolean isKnown = degree >= 4 && distances[0] > 0;
                    return Packed.of(isKnown ? distances[degree / 2] / distances[0] : Float.MAX_VALUE, slot);
                })
                .sorted()
                .limit(count)
                .mapToObj(entry -> leftOut(Packed.slot(entry)))
                .toList();
    }

    /**
     * Returns points beside the data. Each has the mean and the covariance of a stretch of slots, which lie near each
     * other in space, but belongs to no group there.
     */
    List<Trial> blends(int count, int stretch) {
        return Stream.generate(() -> new Trial(blend(random.nextInt(slots.length - stretch + 1), stretch), Graph.NONE))
                .limit(count)
                .toList();
    }

    private float[] blend(int from, int stretch) {
        float[] blend = new float[layout.settings().dimension()];
        float[] point = new float[blend.length];
        for (int row = 0; row < ROWS_OF_BLEND; row++) {
            layout.store().read(slots[from + random.nextInt(stretch)], point);
            Vectors.toPoint(point, layout.settings().metric(), point);
            // The weights add up to 1, and their squares to about 1.
            float weight = (float) (1.0 / ROWS_OF_BLEND + (row % 2 == 0 ? 1 : -1) / Math.sqrt(ROWS_OF_BLEND));
            for (int i = 0; i < blend.length; i++) {
                blend[i] += weight * point[i];
            }
        }
        // Rows that cancel out leave no direction, which the cosine needs.
        return Vectors.length(blend) > 0 ? blend : point;
    }

    private IntStream sample(int count) {
        return random.ints(0, slots.length)
                .distinct()
                .limit(Math.min(count, slots.length / 2))
                .map(i -> slots[i]);
    }

    private Trial leftOut(int slot) {
        float[] query = new float[layout.settings().dimension()];
        layout.store().read(slot, query);
        return new Trial(query, slot);
    }
}
