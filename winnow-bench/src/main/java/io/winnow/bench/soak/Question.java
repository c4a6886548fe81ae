package io.winnow.bench.soak;

import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.Query;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A query, and what the model needs to judge its answer.
 *
 * @param matches which documents it may find
 * @param distance how far each is from it, or null if hits are not ordered by that
 */
record Question(
        Query query, Predicate<Entry> matches, @Nullable ToDoubleFunction<Entry> distance) {
    static final int K = 10;

    /** Floats are summed in another order there than here. */
    static final double ROUNDING = 1e-4;

    /** A filter, as the index and as the model take it. */
    record Condition(Filter filter, Predicate<Entry> passes) {
        static Condition random(RandomGenerator random) {
            int bucket = random.nextInt(Entry.BUCKETS);
            int shade = random.nextInt(Entry.SHADES);
            int topic = random.nextInt(Entry.TOPICS);
            return switch (random.nextInt(5)) {
                case 0 -> new Condition(Filter.eq("serial", "any"), _ -> true);
                case 1 -> new Condition(Filter.eq("bucket", bucket), entry -> entry.bucket() == bucket);
                case 2 -> new Condition(Filter.le("bucket", bucket), entry -> entry.bucket() <= bucket);
                case 3 -> new Condition(Filter.words(Entry.BODY, "topic" + topic), entry -> entry.topic() == topic);
                default ->
                    new Condition(
                            Filter.parse("bucket >= ? AND shade != ?", bucket, "shade " + shade),
                            entry -> entry.bucket() >= bucket && entry.shade() != shade);
            };
        }
    }

    static Question nearest(RandomGenerator random) {
        float[] vector = Entry.VECTORS.query(random.nextInt(1 << 30));
        return new Question(
                Query.nearest(vector, K), Entry::hasVector, entry -> cosineDistance(vector, entry.vector()));
    }

    static Question image(RandomGenerator random) {
        float[] vector = Entry.imageVector(random.nextInt());
        return new Question(
                Query.nearest(vector, K).on(Entry.IMAGE),
                Entry::hasImage,
                entry -> cosineDistance(vector, Entry.imageVector(entry.image())));
    }

    static Question text(RandomGenerator random) {
        int topic = random.nextInt(Entry.TOPICS);
        return new Question(Query.text(Entry.BODY, "topic" + topic, K), entry -> entry.topic() == topic, null);
    }

    static Question hybrid(RandomGenerator random) {
        int topic = random.nextInt(Entry.TOPICS);
        return new Question(
                nearest(random)
                        .query
                        .withText(Entry.BODY, "topic" + topic)
                        .withVector(Entry.IMAGE, Entry.imageVector(random.nextInt())),
                entry -> entry.hasVector() || entry.hasImage() || entry.topic() == topic,
                null);
    }

    Question where(Condition condition) {
        return new Question(query.where(condition.filter), matches.and(condition.passes), distance);
    }

    /** Returns whether hits are as many as they must be, distinct, in order, and true to the model. */
    boolean isAnsweredBy(List<Hit> hits, Lane.Model model) {
        if (hits.size() != model.entries().filter(matches).limit(K).count()
                || hits.stream().mapToLong(Hit::id).distinct().count() != hits.size()) {
            return false;
        }
        float last = Float.POSITIVE_INFINITY;
        for (Hit hit : hits) {
            Entry entry = model.get(hit.id());
            if (entry == null || !matches.test(entry) || !(hit.score() <= last) || !isTrue(hit, entry)) {
                return false;
            }
            last = hit.score();
        }
        return true;
    }

    private boolean isTrue(Hit hit, Entry entry) {
        return (!query.wantsDocuments() || entry.describes(Objects.requireNonNull(hit.document())))
                && (distance == null || Math.abs(distance.applyAsDouble(entry) - hit.distance()) < ROUNDING);
    }

    Question withDocuments() {
        return new Question(query.withDocuments(), matches, distance);
    }

    private static double cosineDistance(float[] a, float[] b) {
        double product = 0;
        double squaresOfA = 0;
        double squaresOfB = 0;
        for (int i = 0; i < a.length; i++) {
            product += (double) a[i] * b[i];
            squaresOfA += (double) a[i] * a[i];
            squaresOfB += (double) b[i] * b[i];
        }
        return 1 - product / Math.sqrt(squaresOfA * squaresOfB);
    }
}
