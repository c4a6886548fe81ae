package io.winnow.internal.cells;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Numbered points that any thread can read. Under cosine they have unit length. */
public record Points(int count, int dimension, Reader reader) {
    /** Copies a point out. */
    public interface Reader {
        void read(int index, float[] point);
    }

    public static Points none(int dimension) {
        return new Points(0, dimension, (_, _) -> {});
    }

    static Points of(List<float[]> points, int dimension) {
        return new Points(
                points.size(), dimension, (i, point) -> System.arraycopy(points.get(i), 0, point, 0, dimension));
    }

    public float[] get(int index) {
        float[] point = new float[dimension];
        reader.read(index, point);
        return point;
    }

    /**
     * Returns at most this many points: one at random from each of equal stretches, so that a period in the data cannot
     * bias them.
     */
    public Points sample(int most) {
        if (most >= count) {
            return this;
        }
        var random = new SplittableRandom(count);
        int[] chosen = new int[most];
        Arrays.setAll(chosen, i -> (int) random.nextLong((long) i * count / most, (i + 1L) * count / most));
        return new Points(most, dimension, (i, point) -> reader.read(chosen[i], point));
    }

    public List<float[]> toList() {
        return IntStream.range(0, count).mapToObj(this::get).toList();
    }
}
