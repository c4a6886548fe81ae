package io.winnow.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.internal.attributes.AttributeCodec;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.text.StoredTexts;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One write of a batch. It names its document by id, by key or, for a put, by both.
 *
 * @param key the key as UTF-8, or null
 * @param vector empty unless it is a put
 * @param payload if a put has texts, the {@link StoredTexts}
 * @param named the named vectors, which a decoded write lacks as it does the main one
 * @param contents the flags that tell what a put lacks or has
 */
public record Change(
        Operation operation,
        boolean hasId,
        long id,
        byte @Nullable [] key,
        float[] vector,
        Attributes attributes,
        byte[] payload,
        int contents,
        Map<String, float[]> named) {
    /** The order of these is part of the file format. */
    public enum Operation {
        /** A write that a scope kept from taking effect, and that a replay must pass over too. */
        NONE,
        PUT,
        DELETE,
        SET_ATTRIBUTES,
        /** One of the {@link Definitions}. */
        DEFINE,
        /** If a batch starts with this, its key names the namespace of all the batch's writes. */
        NAMESPACE,
        /** Sets named vectors of a document. */
        SET_VECTORS;

        public static final List<Operation> ALL = List.of(values());

        byte code() {
            return (byte) ALL.indexOf(this);
        }
    }

    // A record starts with its length (an int), the operation (a byte), the flags (a byte) and the id (a long).
    static final int OPERATION_OFFSET = Integer.BYTES;
    static final int FLAGS_OFFSET = OPERATION_OFFSET + 1;
    public static final int VECTOR_OFFSET = FLAGS_OFFSET + 1 + Long.BYTES;

    private static final int HAS_ID = 1;
    private static final int HAS_KEY = 2;
    private static final int NO_VECTOR = 4;
    private static final int HAS_TEXTS = 8;
    private static final int HAS_NAMED = 16;

    public static Change put(Document document) {
        String key = document.key();
        return new Change(
                Operation.PUT,
                document.hasId(),
                document.hasId() ? document.id() : 0,
                key == null ? null : key.getBytes(UTF_8),
                document.vector(),
                document.attributes(),
                document.texts().isEmpty()
                        ? document.payload()
                        : new StoredTexts(document.texts(), document.payload()).encode(),
                (document.hasVector() ? 0 : NO_VECTOR)
                        | (document.texts().isEmpty() ? 0 : HAS_TEXTS)
                        | (document.vectors().isEmpty() ? 0 : HAS_NAMED),
                document.vectors());
    }

    public static Change of(Operation operation, long id, Attributes attributes) {
        return new Change(operation, true, id, null, new float[0], attributes, new byte[0], 0, Map.of());
    }

    public static Change of(Operation operation, String key, Attributes attributes) {
        return new Change(operation, false, 0, key.getBytes(UTF_8), new float[0], attributes, new byte[0], 0, Map.of());
    }

    /** Returns this write with one named vector. */
    public Change with(String field, float[] namedVector) {
        return new Change(
                operation,
                hasId,
                id,
                key,
                vector,
                attributes,
                payload,
                contents | HAS_NAMED,
                Map.of(field, namedVector));
    }

    /** Returns a decoded write with these named vectors, and with its payload only if texts are indexed from it. */
    Change outline(Map<String, float[]> fields) {
        return new Change(
                operation, hasId, id, key, vector, attributes, hasTexts() ? payload : new byte[0], contents, fields);
    }

    public boolean hasVector() {
        return hasVector(operation.code(), contents);
    }

    /** Returns whether a record with this operation and these flags holds a vector. */
    static boolean hasVector(byte operation, int flags) {
        return operation == Operation.PUT.code() && (flags & NO_VECTOR) == 0;
    }

    boolean hasTexts() {
        return (contents & HAS_TEXTS) != 0;
    }

    /** Returns a size that the record cannot exceed. */
    public int maxBytes() {
        return VECTOR_OFFSET
                + Float.BYTES * vector.length
                + 2 * Integer.BYTES
                + (key == null ? 0 : key.length)
                + payload.length
                + (named.isEmpty() ? 0 : VectorsCodec.maxBytes(named))
                + AttributeCodec.maxBytes(attributes);
    }

    public void encode(ByteBuffer out) {
        int start = out.position();
        out.putInt(0).put(operation.code());
        out.put((byte) ((hasId ? HAS_ID : 0) | (key == null ? 0 : HAS_KEY) | contents))
                .putLong(id);
        out.asFloatBuffer().put(vector);
        out.position(out.position() + Float.BYTES * vector.length);
        if (!named.isEmpty()) {
            VectorsCodec.encode(named, out);
        }
        if (key != null) {
            AttributeCodec.putBytes(key, out);
        }
        AttributeCodec.encode(attributes, out);
        AttributeCodec.putBytes(payload, out);
        out.putInt(start, out.position() - start);
    }

    /** Gives the action each named vector of a record, and leaves the buffer after them. */
    static void skipVectors(ByteBuffer in, int dimension, BiConsumer<String, FloatBuffer> action) {
        int flags = in.get(FLAGS_OFFSET);
        in.position(VECTOR_OFFSET + (hasVector(in.get(OPERATION_OFFSET), flags) ? Float.BYTES * dimension : 0));
        if ((flags & HAS_NAMED) != 0) {
            VectorsCodec.forEach(in, action);
        }
    }

    /** Returns whether a record gives its document named vectors. */
    static boolean setsNamed(ByteBuffer chunk, int start) {
        return chunk.get(start + OPERATION_OFFSET) != Operation.NONE.code()
                && (chunk.get(start + FLAGS_OFFSET) & HAS_NAMED) != 0;
    }

    /** Reads all of a record but the vectors. */
    public static Change decode(ByteBuffer in, int version, int dimension) {
        Operation operation = Operation.ALL.get(in.position(OPERATION_OFFSET).get());
        int flags = in.get();
        long id = in.getLong();
        skipVectors(in, dimension, (_, _) -> {});
        byte[] key = (flags & HAS_KEY) == 0 ? null : AttributeCodec.getBytes(in);
        Integrity.require(key != null || (flags & HAS_ID) != 0, "a logged write names no document");
        Attributes attributes = AttributeCodec.decode(in);
        return new Change(
                operation,
                (flags & HAS_ID) != 0,
                id,
                key,
                new float[0],
                attributes,
                AttributeCodec.getBytes(in),
                flags & ~(HAS_ID | HAS_KEY),
                Map.of());
    }

    public String name() {
        return key == null ? "id " + id : "key '" + new String(key, UTF_8) + "'";
    }
}
