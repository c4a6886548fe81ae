package io.winnow.bench.features;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.GeoPoint;
import io.winnow.IndexBuilder;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Synthetic;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Generated documents that have a little of everything: a key, a vector of 128 dimensions, a text and attributes of each
 * type. One in ten also has a vector of 3,072 dimensions, and one of an uneven length for the dot product.
 */
public final class Corpus implements AutoCloseable {
    static final int WIDE = 3072;
    static final LocalDate FIRST_DAY = LocalDate.of(2024, 1, 1);
    private static final int VOCABULARY = 20_000;
    private static final int CHUNKS_OF_A_FILE = 20;

    /** A document as a program without an index would hold it. */
    public record Item(
            long id,
            float[] vector,
            String text,
            String sku,
            String brand,
            String file,
            List<String> tags,
            double price,
            long stock,
            long owner,
            LocalDate added,
            GeoPoint place) {
        public String key() {
            return keyOf(id);
        }

        public Attributes attributes() {
            return Attributes.of(
                    "sku", sku, "brand", brand, "file", file, "tags", tags, "price", price, "stock", stock, "owner",
                    owner, "added", added, "place", place);
        }

        Document document() {
            return Document.of(id, vector)
                    .withKey(key())
                    .withAttributes(attributes())
                    .withText("text", text);
        }
    }

    private final Dataset data;
    private final List<Item> items;
    private final float[][] lift = new float[128][WIDE / 128];

    public Corpus(int size) {
        data = Synthetic.make(size, 0);
        items = IntStream.range(0, size).mapToObj(this::makeItem).toList();
        var random = new SplittableRandom(1);
        for (float[] row : lift) {
            for (int i = 0; i < row.length; i++) {
                row[i] = (float) random.nextGaussian();
            }
        }
    }

    private Item makeItem(int id) {
        var random = new SplittableRandom(id).split();
        return new Item(
                id,
                data.vectors().get(id),
                words(random, 30),
                skuOf(id),
                "brand" + random.nextInt(100),
                "file" + id / CHUNKS_OF_A_FILE,
                random.ints(0, 200)
                        .distinct()
                        .limit(3)
                        .mapToObj(tag -> "tag" + tag)
                        .toList(),
                random.nextInt(100_000) / 100.0,
                random.nextInt(100),
                random.nextInt(10_000) * 7919L,
                FIRST_DAY.plusDays(random.nextInt(1000)),
                new GeoPoint(random.nextDouble(40, 50), random.nextDouble(0, 15)));
    }

    static String keyOf(long id) {
        return "doc-" + id;
    }

    static String skuOf(long id) {
        return "sku" + Long.toString(id * 0x9E37_79B1L & 0xFFFF_FFFFL, 36);
    }

    /** Returns words whose frequencies follow Zipf's law. */
    static String words(SplittableRandom random, int count) {
        return random.doubles(count)
                .mapToObj(share -> "w" + (int) Math.pow(VOCABULARY, share))
                .collect(Collectors.joining(" "));
    }

    public List<Item> items() {
        return items;
    }

    public int size() {
        return items.size();
    }

    public int dimension() {
        return data.dimension();
    }

    float[] query(int number) {
        return data.queries().get(number % data.queries().size());
    }

    /** Bends a vector into 3,072 dimensions. */
    float[] wide(float[] vector) {
        float[] wide = new float[WIDE];
        for (int i = 0; i < WIDE; i++) {
            int from = i % vector.length;
            int round = i / vector.length;
            wide[i] = (float)
                    Math.sin(0.3 * (lift[from][round] * vector[from] + vector[(from + round + 1) % vector.length]));
        }
        return wide;
    }

    /** Returns an item's vector, stretched to from 1 to 10 times its length. */
    static float[] uneven(Item item) {
        float[] vector = item.vector().clone();
        float stretch = (float) Math.pow(10, item.price() / 1000);
        for (int i = 0; i < vector.length; i++) {
            vector[i] *= stretch;
        }
        return vector;
    }

    IndexBuilder builder() {
        return VectorIndex.builder(dimension(), Metric.EUCLIDEAN);
    }

    /** Saves an index of the items, with every vector linked. */
    public void build(Path directory) {
        try (VectorIndex index = builder().inMemory()) {
            index.addVectorField(
                    "wide", VectorIndex.builder(WIDE, Metric.COSINE).settings());
            index.addVectorField(
                    "dot", VectorIndex.builder(dimension(), Metric.DOT).settings());
            index.putAll(items.stream()
                    .map(item -> item.id() % 10 != 0
                            ? item.document()
                            : item.document()
                                    .withVector("wide", wide(item.vector()))
                                    .withVector("dot", uneven(item)))
                    .toList());
            index.consolidate();
            index.save(directory);
        }
    }

    @Override
    public void close() {
        data.close();
    }
}
