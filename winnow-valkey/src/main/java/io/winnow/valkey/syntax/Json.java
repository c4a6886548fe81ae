package io.winnow.valkey.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** Reads the text that valkey-json gives for a path. Like every string of the module, it has one char for each byte. */
public final class Json {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();

    private Json() {}

    private static JsonParser parser(String text) {
        return FACTORY.createParser(ObjectReadContext.empty(), text.getBytes(ISO_8859_1));
    }

    /** Returns whether a path selected nothing, or only a null. */
    public static boolean isMissing(String matches) {
        return matches.equals("[]") || matches.equals("[null]") || matches.equals("null") || matches.equals("[[]]");
    }

    /** Returns what a reply shows for a path: a string without its quotes, and anything else as JSON. */
    public static @Nullable String shown(String path, String matches) {
        String value = path.startsWith("$") ? matches.substring(1, matches.length() - 1) : matches;
        if (value.startsWith("\"")) {
            List<String> strings = scalars(matches);
            return strings.size() == 1 ? strings.getFirst() : matches;
        }
        return value.isEmpty() ? null : value;
    }

    /** Returns the text of each string, number and boolean, however deep in arrays. With an object there is none. */
    static List<String> scalars(String matches) {
        List<String> values = new ArrayList<>();
        try (JsonParser parser = parser(matches)) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                if (token == JsonToken.START_OBJECT) {
                    return List.of();
                }
                if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
                    values.add(new String(parser.getString().getBytes(UTF_8), ISO_8859_1));
                }
            }
            return values;
        } catch (JacksonException notUtf8) {
            return List.of();
        }
    }

    /** Returns exactly this many numbers, or null. */
    static float @Nullable [] floats(String matches, int count) {
        float[] numbers = new float[count];
        int found = 0;
        try (JsonParser parser = parser(matches)) {
            for (JsonToken token; (token = parser.nextToken()) != null; ) {
                if (token == JsonToken.VALUE_STRING && found == 0) {
                    return floats(parser.getString(), count);
                } else if (token.isNumeric() && found < count) {
                    numbers[found++] = parser.getFloatValue();
                } else if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    return null;
                }
            }
            return found == count ? numbers : null;
        } catch (JacksonException notJson) {
            return null;
        }
    }
}
