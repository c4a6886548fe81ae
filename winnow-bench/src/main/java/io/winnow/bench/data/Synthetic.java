package io.winnow.bench.data;

import io.winnow.Metric;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Data of the same distribution as {@code synth}, made in memory at any size, and able to drift. */
public final class Synthetic {
    private static final int CLUSTERS = 256;
    private static final int LATENT = 16;
    private static final int DIMENSION = 128;
    private static final int QUERIES = 1000;
    private static final double SPREAD = 0.7;
    private static final double NOISE = 0.05;

    private final float[][] projection = new float[LATENT][];
    private final float[][] centres = new float[CLUSTERS][];
    private final int epoch;

    private Synthetic(int epoch) {
        this.epoch = epoch;
        Random random = new Random(1);
        for (int i = 0; i < LATENT; i++) {
            projection[i] = gaussian(random, DIMENSION, 0.25);
        }
        float[] commonStep = gaussian(random, LATENT, SPREAD / 2);
        for (int cluster = 0; cluster < CLUSTERS; cluster++) {
            centres[cluster] = gaussian(random, LATENT, 1);
            float[] ownStep = gaussian(random, LATENT, SPREAD / 2);
            for (int i = 0; i < LATENT; i++) {
                centres[cluster][i] += epoch * (commonStep[i] + ownStep[i]);
            }
        }
    }

    /** Makes a data set. From one epoch to the next all vectors are new, and each cluster moves most of its radius. */
    public static Dataset make(int size, int epoch) {
        Synthetic source = new Synthetic(epoch);
        Vectors vectors = new Vectors(size, DIMENSION);
        int[] buckets = new int[size];
        int[] clusters = new int[size];
        IntStream.range(0, size).parallel().forEach(row -> {
            RandomGenerator random = source.randomFor(row);
            buckets[row] = random.nextInt(Dataset.BUCKETS);
            clusters[row] = random.nextInt(CLUSTERS);
            vectors.set(row, source.draw(random, clusters[row]));
        });
        RandomGenerator random = source.randomFor(-1);
        List<float[]> queries = IntStream.range(0, QUERIES)
                .mapToObj(_ -> source.draw(random, random.nextInt(CLUSTERS)))
                .toList();
        return new Dataset(
                "generated",
                "generated-" + size + "-" + epoch,
                Metric.EUCLIDEAN,
                vectors,
                queries,
                new Column("bucket", buckets, Dataset.BUCKETS),
                new Column("cluster", clusters, CLUSTERS));
    }

    private RandomGenerator randomFor(int row) {
        return new SplittableRandom(((long) epoch << 32) + row).split();
    }

    private float[] draw(RandomGenerator random, int cluster) {
        float[] latent = gaussian(random, LATENT, SPREAD);
        float[] vector = gaussian(random, DIMENSION, NOISE);
        for (int i = 0; i < LATENT; i++) {
            float weight = centres[cluster][i] + latent[i];
            for (int j = 0; j < DIMENSION; j++) {
                vector[j] += weight * projection[i][j];
            }
        }
        return vector;
    }

    public static float[] gaussian(RandomGenerator random, int dimension, double deviation) {
        float[] vector = new float[dimension];
        for (int i = 0; i < dimension; i++) {
            vector[i] = (float) (deviation * random.nextGaussian());
        }
        return vector;
    }
}
