package io.winnow;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Vectors, text and attributes, any of which may be missing. It is named by an id, a text key or both. Its arrays are
 * not copied until it is written to an index.
 */
public final class Document {
    private static final byte[] NO_PAYLOAD = {};

    private final boolean hasId;
    private final long id;
    private final @Nullable String key;
    private final float @Nullable [] vector;
    private Attributes attributes = Attributes.none();
    private byte[] payload = NO_PAYLOAD;
    private Map<String, String> texts = Map.of();
    private Map<String, float[]> vectors = Map.of();
    private long version;

    private Document(boolean hasId, long id, @Nullable String key, float @Nullable [] vector) {
        this.hasId = hasId;
        this.id = id;
        this.key = key;
        this.vector = vector;
    }

    /** Returns a document named by an id, which may be any 64-bit value. */
    public static Document of(long id, float[] vector) {
        return new Document(true, id, null, Objects.requireNonNull(vector, "vector"));
    }

    /** Returns a document named by a key. When written it keeps the id which that key has, or takes an unused one. */
    public static Document of(String key, float[] vector) {
        return new Document(false, 0, Attributes.requireText("a key", key), Objects.requireNonNull(vector, "vector"));
    }

    /** Returns a document with no vector, named by an id. It is counted, filtered and found by its text as others are. */
    public static Document of(long id) {
        return new Document(true, id, null, null);
    }

    /** Returns a document with no vector, named by a key. */
    public static Document of(String key) {
        return new Document(false, 0, Attributes.requireText("a key", key), null);
    }

    private Document copy(@Nullable String newKey, float @Nullable [] newVector) {
        var copy = new Document(hasId, id, newKey, newVector);
        copy.attributes = attributes;
        copy.payload = payload;
        copy.texts = texts;
        copy.vectors = vectors;
        copy.version = version;
        return copy;
    }

    /** Returns a copy with this key. Writing it replaces the document with its id, and the one with its key. */
    public Document withKey(String key) {
        return copy(Attributes.requireText("a key", key), vector);
    }

    /** Returns a copy with this as its main vector. */
    public Document withVector(float[] vector) {
        return copy(key, Objects.requireNonNull(vector, "vector"));
    }

    /** Returns a copy with a vector in a {@linkplain VectorIndex#addVectorField named field}. */
    public Document withVector(String field, float[] vector) {
        Map<String, float[]> all = new TreeMap<>(vectors);
        all.put(Attributes.requireField(field), Objects.requireNonNull(vector, "vector"));
        Document copy = copy(key, this.vector);
        copy.vectors = Collections.unmodifiableMap(all);
        return copy;
    }

    /** Returns a copy with these attributes, which filters can test. */
    public Document withAttributes(Attributes attributes) {
        Document copy = copy(key, vector);
        copy.attributes = Objects.requireNonNull(attributes, "attributes");
        return copy;
    }

    /** Returns a copy with this payload, which is stored and never searched. */
    public Document withPayload(byte[] payload) {
        IndexSettings.requireRange("a payload's bytes", payload.length, 0, Limits.MAX_PAYLOAD_BYTES);
        Document copy = copy(key, vector);
        copy.payload = payload;
        return copy;
    }

    /** Returns a copy with this text in a field. The text is stored as it is, and can be searched by its words. */
    public Document withText(String field, String text) {
        Map<String, String> all = new TreeMap<>(texts);
        all.put(Attributes.requireField(field), Attributes.requireText("a text", text));
        IndexSettings.requireRange("the number of text fields", all.size(), 1, Limits.MAX_TEXT_FIELDS);
        int length = 0;
        for (String each : all.values()) {
            length += each.length();
        }
        IndexSettings.requireRange("the length of all texts", length, 0, Limits.MAX_TEXTS_LENGTH);
        Document copy = copy(key, vector);
        copy.texts = Collections.unmodifiableMap(all);
        return copy;
    }

    /** Returns a copy that says it was read at this version. Writes ignore it: the index gives out versions. */
    public Document withVersion(long version) {
        Document copy = copy(key, vector);
        copy.version = version;
        return copy;
    }

    /**
     * Returns the version at which the document was read, for {@link Filter#version}, or 0 if it was not read from an
     * index. It rises with each write, and an id or a key never has the same one twice, even after a delete.
     */
    public long version() {
        return version;
    }

    /** Returns whether the document has an id. One that was read from an index always has. */
    public boolean hasId() {
        return hasId;
    }

    /**
     * Returns the id.
     *
     * @throws IllegalStateException if the document has only a key
     */
    public long id() {
        if (!hasId) {
            throw new IllegalStateException("the document '" + key + "' gets its id when it is written");
        }
        return id;
    }

    /** Returns the key, or null if there is none. */
    public @Nullable String key() {
        return key;
    }

    /** Returns whether the document has a main vector. */
    public boolean hasVector() {
        return vector != null;
    }

    /** Returns the main vector, which is empty if there is none. Read from an index, it is the stored one, decoded. */
    public float[] vector() {
        return vector == null ? new float[0] : vector;
    }

    /** Returns the vector in a named field, or null if there is none. */
    public float @Nullable [] vector(String field) {
        return vectors.get(field);
    }

    /** Returns the named vectors by field, in the order of the fields' names. */
    public Map<String, float[]> vectors() {
        return vectors;
    }

    /** Returns the text in a field, or null if there is none. */
    public @Nullable String text(String field) {
        return texts.get(field);
    }

    /** Returns the texts by field, in the order of the fields' names. */
    public Map<String, String> texts() {
        return texts;
    }

    /** Returns the attributes. */
    public Attributes attributes() {
        return attributes;
    }

    /** Returns the payload, which is empty if none was given. */
    public byte[] payload() {
        return payload;
    }

    @Override
    public String toString() {
        return "Document[" + (key != null ? key : id) + ", " + attributes + "]";
    }
}
