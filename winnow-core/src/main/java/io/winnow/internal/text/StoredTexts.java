package io.winnow.internal.text;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.internal.attributes.AttributeCodec;
import io.winnow.internal.memory.Integrity;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A document's texts as they were given, with its payload. The log and the document store take the two as one run of
 * bytes: the number of texts, each one's field and content, and then the payload.
 */
public record StoredTexts(Map<String, String> texts, byte[] payload) {
    public byte[] encode() {
        List<byte[]> parts = texts.entrySet().stream()
                .flatMap(text -> Stream.of(text.getKey(), text.getValue()))
                .map(part -> part.getBytes(UTF_8))
                .toList();
        int size = parts.stream().mapToInt(part -> Integer.BYTES + part.length).sum();
        ByteBuffer out =
                ByteBuffer.allocate(Integer.BYTES + size + payload.length).order(LITTLE_ENDIAN);
        out.putInt(texts.size());
        parts.forEach(part -> AttributeCodec.putBytes(part, out));
        return out.put(payload).array();
    }

    public static StoredTexts decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
        Map<String, String> texts = new TreeMap<>();
        for (int left = requireInt(in).getInt(); left > 0; left--) {
            texts.put(AttributeCodec.getText(requireInt(in)), AttributeCodec.getText(requireInt(in)));
        }
        return new StoredTexts(texts, Arrays.copyOfRange(bytes, in.position(), bytes.length));
    }

    private static ByteBuffer requireInt(ByteBuffer in) {
        Integrity.require(in.remaining() >= Integer.BYTES, "a stored text is cut short");
        return in;
    }
}
