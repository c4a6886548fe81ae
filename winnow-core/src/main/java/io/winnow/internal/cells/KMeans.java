package io.winnow.internal.cells;

import io.winnow.Workers;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.storage.Vectors;
import io.winnow.internal.threads.Parallel;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * K-means by Lloyd's algorithm (1982), on a sample. Unlike there, each early round drops the smallest clusters and
 * splits the largest, which keeps them near one size.
 */
final class KMeans {
    private static final int SAMPLE_PER_CLUSTER = 64;

    /** Against three rounds, seven save the cells plan up to 6 % of its distances. Fifteen make a build a fifth slower. */
    private static final int ITERATIONS = 7;

    private KMeans() {}

    /** Returns from 1 to {@code clusters} centres for at least one point. */
    static List<float[]> centres(Points points, int clusters, Workers workers) {
        Points sample = points.sample(clusters * SAMPLE_PER_CLUSTER);
        List<float[]> centres = sample.sample(clusters).toList();
        for (int left = clusters == 1 ? 1 : ITERATIONS; left > 0; left--) {
            Centroids centroids = Centroids.of(centres, points.dimension(), Arena.ofAuto(), workers);
            List<int[]> members =
                    Arrays.asList(Assignment.of(sample, centroids, workers).members(centroids.count()));
            List<int[]> groups = left > 2 ? balanced(members, sample, clusters) : members;
            float[][] means = new float[groups.size()][];
            Parallel.forEach(workers, means.length, 16, () -> i -> means[i] = mean(sample, groups.get(i)));
            centres = IntStream.range(0, means.length)
                    .filter(i -> groups.get(i).length > 0)
                    .mapToObj(i -> means[i])
                    .toList();
        }
        return centres;
    }

    /** Drops the smallest clusters, and splits the largest to take their places. */
    private static List<int[]> balanced(List<int[]> members, Points sample, int clusters) {
        var bySize = new PriorityQueue<int[]>(Comparator.comparingInt(group -> -group.length));
        members.stream()
                .filter(group -> 4L * group.length * clusters >= sample.count())
                .forEach(bySize::add);
        while (bySize.size() < clusters && bySize.element().length > 1) {
            int[] largest = bySize.remove();
            int[] ordered = alongAnAxis(largest, sample);
            bySize.add(Arrays.copyOf(ordered, ordered.length / 2));
            bySize.add(Arrays.copyOfRange(ordered, ordered.length / 2, ordered.length));
        }
        return List.copyOf(bySize);
    }

    private static int[] alongAnAxis(int[] group, Points sample) {
        float[] from = sample.get(group[group.length / 2]);
        float[] to = sample.get(group[group.length - 1]);
        return Arrays.stream(group)
                .mapToLong(i -> {
                    float[] point = sample.get(i);
                    return Packed.of(
                            (float) (Vectors.squaredDistance(point, from) - Vectors.squaredDistance(point, to)), i);
                })
                .sorted()
                .mapToInt(Packed::slot)
                .toArray();
    }

    private static float[] mean(Points sample, int[] group) {
        float[] point = new float[sample.dimension()];
        float[] mean = new float[point.length];
        float weight = 1f / group.length;
        for (int member : group) {
            sample.reader().read(member, point);
            for (int i = 0; i < point.length; i++) {
                mean[i] += weight * point[i];
            }
        }
        return mean;
    }
}
