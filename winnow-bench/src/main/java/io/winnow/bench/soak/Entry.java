package io.winnow.bench.soak;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.bench.data.Synthetic;
import io.winnow.bench.data.WideStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The model of one document: the few numbers from which all of it can be made again.
 *
 * @param serial differs for each put, and gives the vector, the text, the payload and most attributes
 * @param bucket the attribute that patches change
 * @param image gives the named vector, or is {@link #NO_IMAGE}
 */
record Entry(int id, int serial, int bucket, int image) {
    static final WideStream VECTORS = new WideStream();
    static final String IMAGE = "image";
    static final String BODY = "body";
    static final int IMAGE_DIMENSION = 96;
    static final int NO_IMAGE = -1;
    static final int BUCKETS = 100;
    static final int SHADES = 7;
    static final int TOPICS = 41;

    static float[] imageVector(int image) {
        return Synthetic.gaussian(new SplittableRandom(image), IMAGE_DIMENSION, 1);
    }

    Entry withBucket(int newBucket) {
        return new Entry(id, serial, newBucket, image);
    }

    Entry withImage(int newImage) {
        return new Entry(id, serial, bucket, newImage);
    }

    boolean hasVector() {
        return serial % 53 != 0;
    }

    boolean hasImage() {
        return image != NO_IMAGE;
    }

    int shade() {
        return serial % SHADES;
    }

    int topic() {
        return serial % TOPICS;
    }

    float[] vector() {
        return VECTORS.vector(serial);
    }

    /** Names, tags and words keep changing, so an index that never forgets the old ones grows. */
    Attributes attributes() {
        return Attributes.of("bucket", bucket, "shade", "shade " + shade(), "serial", List.of("any", "s" + serial))
                .with("note" + serial / 50_000, serial);
    }

    Document document() {
        byte[] payload = new byte[serial % 300];
        new SplittableRandom(serial).nextBytes(payload);
        Document document = (hasVector() ? Document.of(id, vector()) : Document.of(id))
                .withAttributes(attributes())
                .withPayload(payload)
                .withText(BODY, "topic" + topic() + " and word" + serial + " again".repeat(serial % 5));
        document = id % 2 == 0 ? document : document.withKey("key " + id);
        return hasImage() ? document.withVector(IMAGE, imageVector(image)) : document;
    }

    /** Returns whether a document that was read is this one, in every part. */
    boolean describes(Document found) {
        Document expected = document();
        return found.id() == id
                && Objects.equals(found.key(), expected.key())
                && found.attributes().equals(expected.attributes())
                && found.texts().equals(expected.texts())
                && Arrays.equals(found.payload(), expected.payload())
                && areAlike(found.vector(), expected.vector())
                && Arrays.equals(found.vector(IMAGE), expected.vector(IMAGE));
    }

    /** The SIMD cosines in a main vector round otherwise once the JIT has compiled them. */
    private static boolean areAlike(float[] found, float[] expected) {
        return found.length == expected.length
                && IntStream.range(0, found.length).allMatch(i -> Math.abs(found[i] - expected[i]) < 1e-6);
    }
}
