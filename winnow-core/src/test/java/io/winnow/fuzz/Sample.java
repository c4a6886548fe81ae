package io.winnow.fuzz;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.GeoPoint;
import io.winnow.Metric;
import io.winnow.TextAnalyzer;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.testing.Condition;
import io.winnow.testing.Data;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A small index that has some of everything. */
final class Sample {
    static final int DIMENSION = 3;

    private Sample() {}

    static VectorIndex inMemory() {
        VectorIndex index =
                VectorIndex.builder(DIMENSION, Metric.EUCLIDEAN).degree(3).inMemory();
        fill(index);
        return index;
    }

    static void fill(VectorIndex index) {
        index.addTextField("body", TextAnalyzer.WHITESPACE);
        index.addVectorField(
                "other", VectorIndex.builder(2, Metric.COSINE).degree(2).settings());
        index.namespace("tenant").setQuota(100);
        put(index, 0, 12);
        put(index.namespace("tenant"), 0, 3);
        index.compact();
        index.delete(3);
    }

    /** The attributes a, b and c have values of any type. Each of the others has one type. */
    static void put(VectorCollection collection, int from, int to) {
        var random = new Random(from);
        collection.putAll(IntStream.range(from, to)
                .mapToObj(id -> {
                    Attributes attributes = Condition.attributes(random)
                            .with("number", id % 5)
                            .with("place", new GeoPoint(id, -id))
                            .with("tags", List.of("all", "tag " + id % 3))
                            .with("time", Instant.EPOCH.plusSeconds(86_400L * id));
                    Document document =
                            id % 7 == 6 ? Document.of(id) : Document.of(id, Data.gaussian(random, DIMENSION));
                    return (id % 2 == 0 ? document : document.withKey("key " + id))
                            .withAttributes(attributes)
                            .withPayload(new byte[id % 3])
                            .withText("body", "all word" + id % 4)
                            .withVector("other", new float[] {1, id});
                })
                .toList());
    }
}
