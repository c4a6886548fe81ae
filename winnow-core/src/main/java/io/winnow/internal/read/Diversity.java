package io.winnow.internal.read;

import io.winnow.Query;
import io.winnow.internal.collections.Packed;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Maximal marginal relevance (Carbonell and Goldstein, 1998): each pick is the candidate that best weighs nearness to the
 * query against distance from the nearest earlier pick. The paper has one measure for both. A score of text or of a fusion
 * is in other units than the vectors' distances, so its range is stretched to theirs.
 */
final class Diversity {
    private final int[] slots;
    private final FieldVectors vectors;
    private final double lambda;

    /** How far each candidate is from the query, in the units of the vectors' distances. */
    private final double[] remoteness;

    /** What stands for the distance to a document without a vector: the farthest that any candidate is from the best. */
    private final double farthest;

    private long distances;

    /** The candidates are {@link Packed}, best first. */
    Diversity(long[] candidates, Query query, FieldVectors vectors) {
        this.slots = Arrays.stream(candidates).mapToInt(Packed::slot).toArray();
        this.vectors = vectors;
        this.lambda = query.relevanceWeight();
        this.remoteness =
                Arrays.stream(candidates).mapToDouble(Packed::distance).toArray();
        boolean isScored = query.parts().size() > 1 || query.parts().getFirst() instanceof Query.Words;
        OptionalInt best = Arrays.stream(slots).filter(vectors::has).findFirst();
        if (!isScored || best.isEmpty()) {
            farthest = 0;
            return;
        }
        float[] fromBest = distancesFrom(best.getAsInt());
        DoubleSummaryStatistics span = IntStream.range(0, slots.length)
                .mapToDouble(i -> fromBest[i])
                .filter(distance -> !Double.isNaN(distance))
                .summaryStatistics();
        farthest = span.getMax();
        double least = remoteness[0];
        double range = remoteness[slots.length - 1] - least;
        if (range > 0 && span.getMax() > span.getMin()) {
            Arrays.setAll(remoteness, i -> (remoteness[i] - least) / range * (span.getMax() - span.getMin()));
        }
    }

    /** Returns the positions of up to k candidates, in the order in which they are picked. */
    IntStream pick(int k, BooleanSupplier isTimeUp) {
        IntStream.Builder picks = IntStream.builder();
        boolean[] isPicked = new boolean[slots.length];
        double[] gap = new double[slots.length];
        Arrays.fill(gap, Double.POSITIVE_INFINITY);
        int next = 0;
        for (int left = Math.min(k, slots.length); left > 0; left--) {
            picks.add(next);
            isPicked[next] = true;
            if (left == 1 || isTimeUp.getAsBoolean()) {
                break;
            }
            float[] fromPick = distancesFrom(slots[next]);
            double best = Double.NEGATIVE_INFINITY;
            for (int i = 0; i < slots.length; i++) {
                gap[i] = Math.min(gap[i], Float.isNaN(fromPick[i]) ? farthest : fromPick[i]);
                double gain = (1 - lambda) * gap[i] - lambda * remoteness[i];
                if (!isPicked[i] && gain > best) {
                    best = gain;
                    next = i;
                }
            }
        }
        return picks.build();
    }

    /** Returns how many distances have been computed. */
    long distances() {
        return distances;
    }

    private float[] distancesFrom(int slot) {
        distances += slots.length;
        return vectors.distances(slot, slots);
    }
}
