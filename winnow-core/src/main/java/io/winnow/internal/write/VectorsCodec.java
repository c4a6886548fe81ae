package io.winnow.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.internal.attributes.AttributeCodec;
import io.winnow.internal.memory.Integrity;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.Map;
import java.util.function.BiConsumer;

/** The named vectors in a write's record: their number, and then each one's name, dimension and components. */
final class VectorsCodec {
    private VectorsCodec() {}

    static int maxBytes(Map<String, float[]> vectors) {
        int bytes = Integer.BYTES;
        for (Map.Entry<String, float[]> vector : vectors.entrySet()) {
            bytes += AttributeCodec.maxBytes(vector.getKey()) + Integer.BYTES + Float.BYTES * vector.getValue().length;
        }
        return bytes;
    }

    static void encode(Map<String, float[]> vectors, ByteBuffer out) {
        out.putInt(vectors.size());
        vectors.forEach((name, vector) -> {
            AttributeCodec.putBytes(name.getBytes(UTF_8), out);
            out.putInt(vector.length).asFloatBuffer().put(vector);
            out.position(out.position() + Float.BYTES * vector.length);
        });
    }

    /** Gives the action each name with a view of its vector, and leaves the buffer after them. */
    static void forEach(ByteBuffer in, BiConsumer<String, FloatBuffer> action) {
        for (int left = in.getInt(); left > 0; left--) {
            String name = AttributeCodec.getText(in);
            int dimension = in.getInt();
            Integrity.require(
                    dimension >= 0 && dimension <= in.remaining() / Float.BYTES, "a logged vector is cut short");
            action.accept(name, in.asFloatBuffer().limit(dimension));
            in.position(in.position() + Float.BYTES * dimension);
        }
    }
}
