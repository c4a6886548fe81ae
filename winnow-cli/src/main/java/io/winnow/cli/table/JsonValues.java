package io.winnow.cli.table;

import io.winnow.Limits;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads the JSON values of a file one after another, and names the line of any fault. */
public final class JsonValues implements AutoCloseable {
    /** Python writes NaN and single quotes, and people leave comments and commas. None of them is ambiguous. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER, StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            // Room for the largest payload in Base64.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(2 * Limits.MAX_PAYLOAD_BYTES)
                    .build())
            .build();

    private static final Pattern PARSER_ADVICE =
            Pattern.compile(" \\((?:start marker|for \\w+ starting) at .*|: enable `.*|, from `[^`]*`");

    private final Input file;
    private final Charset encoding;
    private final JsonParser parser;

    public JsonValues(Input file, Charset encoding) {
        this.file = file;
        this.encoding = encoding;
        try {
            parser = JSON.createParser(ObjectReadContext.empty(), TextFiles.open(file, encoding));
        } catch (IOException e) {
            throw TextFiles.failure(file, encoding, e);
        }
    }

    /** Reads one value, whose first token is the parser's current one. */
    public interface ValueReader<T> {
        @Nullable
        T read(JsonParser parser, Location place);
    }

    /** Returns what the reader makes of the next value that it does not pass over, or null at the end. */
    public <T> @Nullable T next(ValueReader<T> reader) {
        Location start = null;
        try {
            while (parser.nextToken() != null) {
                start = Location.line(file.name(), parser.currentTokenLocation().getLineNr());
                T value = reader.read(parser, start);
                if (value != null) {
                    return value;
                }
                start = null;
            }
            return null;
        } catch (JacksonIOException e) {
            throw TextFiles.failure(file, encoding, Objects.requireNonNull(e.getCause()));
        } catch (JacksonException e) {
            throw new InputException(
                    start != null
                            ? start
                            : Location.line(
                                    file.name(), parser.currentLocation().getLineNr()),
                    "this is not valid JSON: "
                            + PARSER_ADVICE.matcher(e.getOriginalMessage()).replaceAll(""));
        }
    }

    /** Returns the cell for the value at the current token, or a map for an object. */
    public static @Nullable Object cell(JsonParser parser) {
        return switch (parser.currentToken()) {
            case VALUE_STRING -> parser.getString();
            // Past 64 bits only text keeps every digit.
            case VALUE_NUMBER_INT ->
                parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                        ? parser.getString()
                        : (Object) parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> parser.getDoubleValue();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> null;
            case START_ARRAY -> {
                parser.nextToken();
                yield restOfList(parser);
            }
            default -> object(parser);
        };
    }

    /** Returns the members of the object that starts at the current token. */
    static Map<String, @Nullable Object> object(JsonParser parser) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name; (name = parser.nextName()) != null; ) {
            parser.nextToken();
            members.put(name, cell(parser));
        }
        return members;
    }

    /** Returns the members of an object that a binary file holds as text. */
    public static Map<String, @Nullable Object> parse(String object, String file) {
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), object)) {
            parser.nextToken();
            return object(parser);
        } catch (JacksonException e) {
            throw new InputException(file, "the JSON in it is damaged");
        }
    }

    /** Returns the cells of a list, from the current token to its end. */
    static List<@Nullable Object> restOfList(JsonParser parser) {
        List<@Nullable Object> list = new ArrayList<>();
        for (; parser.currentToken() != JsonToken.END_ARRAY; parser.nextToken()) {
            list.add(cell(parser));
        }
        return list;
    }

    @Override
    public void close() {
        parser.close();
    }
}
