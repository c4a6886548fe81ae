package io.winnow.cli.export;

import io.winnow.cli.read.Entry;
import io.winnow.cli.read.Origin;
import io.winnow.cli.read.Source;
import io.winnow.cli.table.Input;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.JsonValues;
import io.winnow.cli.table.Location;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** An export as JSON Lines: a line of settings, then a line for each document. */
public final class JsonExport implements Source {
    private final Input file;
    private final Charset encoding;
    private final Header header;

    private JsonExport(Input file, Charset encoding, Header header) {
        this.file = file;
        this.encoding = encoding;
        this.header = header;
    }

    public static void write(Source source, PrintWriter out) {
        Json.writeLine(out, new Header(source.origin().orElseThrow(), source.size()).toJson());
        source.forEach(entry -> Json.writeLine(out, DocumentJson.toJson(entry)));
    }

    /** Opens a file if it is such an export. */
    public static Optional<Source> open(Input file, Charset encoding) {
        if (!file.format().equals("jsonl")) {
            return Optional.empty();
        }
        try (var values = new JsonValues(file, encoding)) {
            // Only the first member is read of a user's file, which may be one huge object.
            if (!Boolean.TRUE.equals(values.next(
                    (json, _) -> json.isExpectedStartObjectToken() && Header.MARKER.equals(json.nextName())))) {
                return Optional.empty();
            }
        }
        try (var values = new JsonValues(file, encoding)) {
            return Optional.ofNullable(values.next(JsonExport::members))
                    .map(line -> new JsonExport(file, encoding, Header.of(line)));
        }
    }

    private static JsonObject members(JsonParser json, Location place) {
        if (!json.isExpectedStartObjectToken()) {
            throw new InputException(place, "each line of an export must be an object");
        }
        return new JsonObject(object(json, false), place);
    }

    private static Map<String, @Nullable Object> object(JsonParser json, boolean holdsVectors) {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        for (String name; (name = json.nextName()) != null; ) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.START_ARRAY && (holdsVectors || name.equals("vector"))) {
                members.put(name, vector(json));
            } else {
                members.put(
                        name,
                        token == JsonToken.START_OBJECT && name.equals("vectors")
                                ? object(json, true)
                                : JsonValues.cell(json));
            }
        }
        return members;
    }

    /** Reads floats as floats. By way of a double, a few would be rounded twice and come back as their neighbours. */
    private static float[] vector(JsonParser json) {
        float[] vector = new float[64];
        int length = 0;
        while (json.nextToken() != JsonToken.END_ARRAY) {
            if (length == vector.length) {
                vector = Arrays.copyOf(vector, 2 * length);
            }
            vector[length++] = json.getFloatValue();
        }
        return Arrays.copyOf(vector, length);
    }

    @Override
    public long size() {
        return header.size();
    }

    @Override
    public Optional<Origin> origin() {
        return Optional.of(header.origin());
    }

    @Override
    public void forEach(Consumer<Entry> action) {
        long read = 0;
        try (var values = new JsonValues(file, encoding)) {
            values.next(JsonExport::members);
            for (JsonObject line; (line = values.next(JsonExport::members)) != null; read++) {
                action.accept(DocumentJson.of(line));
            }
        }
        if (read != size()) {
            throw new InputException(
                    file.name(),
                    "it has " + read + " documents, but its first line gives the size as " + size()
                            + "; it was cut short, or edited without changing that");
        }
    }
}
