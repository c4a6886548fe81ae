package io.winnow.bench.data;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Vectors like those of {@code wide}, made from their row numbers so that no more than a slice is ever in memory: topics
 * and subtopics in 48 dimensions, bent into 768, with noise and a common offset. Queries lie to one side.
 */
public final class WideStream {
    public static final int DIMENSION = 768;
    public static final int BUCKETS = Dataset.BUCKETS;

    private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_PREFERRED;
    private static final int LATENT = 48;
    private static final int TOPICS = 256;
    private static final int SUBTOPICS = 16_384;

    private final float[][] lift = new float[LATENT][];
    private final float[][] subtopics = new float[SUBTOPICS][];
    private final float[] phases = new float[DIMENSION];
    private final float[] offsets = new float[DIMENSION];
    private final float[] mean;
    private final float[] aside;

    public WideStream() {
        var random = new SplittableRandom(1);
        double squares = IntStream.rangeClosed(1, LATENT)
                .mapToDouble(i -> Math.pow(i, -0.8))
                .sum();
        Arrays.setAll(
                lift, i -> Synthetic.gaussian(random, DIMENSION, 0.7 * Math.pow(i + 1, -0.4) / Math.sqrt(squares)));
        float[][] topics = new float[TOPICS][];
        Arrays.setAll(topics, _ -> Synthetic.gaussian(random, LATENT, 1));
        Arrays.setAll(subtopics, i -> add(Synthetic.gaussian(random, LATENT, 0.7), 1, topics[i % TOPICS]));
        for (int i = 0; i < DIMENSION; i++) {
            phases[i] = random.nextFloat((float) (2 * Math.PI));
            offsets[i] = (float) (0.6 * Math.cos(phases[i]));
        }
        mean = Vectors.scaleTo(0.6, Synthetic.gaussian(random, DIMENSION, 1));
        aside = Vectors.scaleTo(0.35, Synthetic.gaussian(random, DIMENSION, 1));
    }

    private static float[] add(float[] sum, float weight, float[] term) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] += weight * term[i];
        }
        return sum;
    }

    private float[] draw(RandomGenerator random, double noise) {
        float[] latent = add(Synthetic.gaussian(random, LATENT, 0.7), 1, subtopics[random.nextInt(SUBTOPICS)]);
        float[] signal = phases.clone();
        for (int i = 0; i < LATENT; i++) {
            add(signal, latent[i], lift[i]);
        }
        // Making the vectors is a good part of a large run, so the cosines are SIMD and the noise is uniform.
        for (int i = 0; i < DIMENSION; i += FLOATS.length()) {
            FloatVector.fromArray(FLOATS, signal, i)
                    .lanewise(VectorOperators.COS)
                    .sub(FloatVector.fromArray(FLOATS, offsets, i))
                    .intoArray(signal, i);
        }
        Vectors.scaleTo(1, signal);
        float width = (float) (noise * Math.sqrt(12.0 / DIMENSION));
        for (int i = 0; i < DIMENSION; i++) {
            signal[i] += mean[i] + width * (random.nextFloat() - 0.5f);
        }
        return signal;
    }

    public float[] vector(int row) {
        return Vectors.scaleTo(1, draw(new SplittableRandom(row).split(), 0.35));
    }

    public float[] query(int number) {
        return Vectors.scaleTo(1, add(draw(new SplittableRandom(-1 - number).split(), 0.5), 1, aside));
    }

    /** Returns a number below {@link #BUCKETS} that has nothing to do with the row's vector. */
    public static int bucket(int row) {
        return new SplittableRandom(row).nextInt(BUCKETS);
    }

    /** Returns some rows, which the caller must close. */
    public Vectors slice(int from, int to) {
        var vectors = new Vectors(to - from, DIMENSION);
        IntStream.range(from, to).parallel().forEach(row -> vectors.set(row - from, vector(row)));
        return vectors;
    }
}
