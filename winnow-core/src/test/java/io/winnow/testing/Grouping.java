package io.winnow.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Ways in which rows come in groups, as the chunks of documents do. Queries are drawn like the groups' centres. */
public enum Grouping {
    NEAR_COPIES,
    CHUNKS,
    LONG_DOCUMENTS,
    UNEVEN_DOCUMENTS,
    DRIFTING_SEQUENCES;

    /** A row, and the number of its group. */
    public record Row(float[] vector, int group) {}

    /** Returns a source of points that vary in this many directions. */
    public static final class Topics {
        private final List<float[]> axes = new ArrayList<>();
        private final Random random;

        public Topics(int dimension, int directions, long seed) {
            this.random = new Random(seed);
            for (int i = 0; i < directions; i++) {
                axes.add(Data.near(new float[dimension], 1 / Math.sqrt(directions), random));
            }
        }

        public float[] next() {
            float[] point = Data.near(new float[axes.getFirst().length], 0.05, random);
            for (float[] axis : axes) {
                float weight = (float) random.nextGaussian();
                for (int i = 0; i < point.length; i++) {
                    point[i] += weight * axis[i];
                }
            }
            return point;
        }

        public List<float[]> next(int count) {
            List<float[]> points = new ArrayList<>();
            while (points.size() < count) {
                points.add(next());
            }
            return points;
        }
    }

    /** Returns rows, each group's together. */
    public List<Row> rows(int count, Topics topics) {
        var random = new Random(count);
        List<Row> rows = new ArrayList<>();
        for (int group = 0; rows.size() < count; group++) {
            int size = switch (this) {
                case NEAR_COPIES -> 12;
                case CHUNKS -> 20;
                case LONG_DOCUMENTS -> 150;
                case UNEVEN_DOCUMENTS -> (int) Math.clamp(Math.exp(random.nextGaussian(2.3, 1.2)), 1, 300);
                case DRIFTING_SEQUENCES -> 50;
            };
            double spread = switch (this) {
                case NEAR_COPIES -> 0.02;
                case CHUNKS, LONG_DOCUMENTS -> 0.3;
                case UNEVEN_DOCUMENTS -> random.nextDouble(0.1, 0.6);
                case DRIFTING_SEQUENCES -> 0.1;
            };
            float[] centre = topics.next();
            for (int i = 0; i < size && rows.size() < count; i++) {
                rows.add(new Row(Data.near(centre, spread, random), group));
                centre = this == DRIFTING_SEQUENCES ? rows.getLast().vector() : centre;
            }
        }
        return rows;
    }
}
