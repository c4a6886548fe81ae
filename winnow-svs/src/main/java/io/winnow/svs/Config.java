package io.winnow.svs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.CorruptIndexException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlTable;

/** One table of an {@code svs_config.toml}. A key that is missing or out of range is reported with the file's name. */
record Config(Path file, TomlTable table) {
    static final String FILE_NAME = "svs_config.toml";
    static final int MAX_BYTES = 1 << 20;

    /** Reads the table that describes the object saved in a directory. */
    static Config in(Path directory) throws IOException {
        Path file = directory.resolve(FILE_NAME);
        if (Files.size(file) > MAX_BYTES) {
            throw new CorruptIndexException(file + " is longer than " + MAX_BYTES + " bytes");
        }
        return of(file, Toml.parse(new String(Files.readAllBytes(file), UTF_8)));
    }

    /** Takes the name that messages call the text by. */
    static Config of(Path file, TomlParseResult parsed) {
        if (parsed.hasErrors()) {
            throw new CorruptIndexException(
                    file + " is not TOML: " + parsed.errors().getFirst());
        }
        return new Config(file, parsed).child("object");
    }

    Config child(String key) {
        return new Config(file, get(key, TomlTable.class));
    }

    String schema() {
        return text("__schema__");
    }

    String text(String key) {
        return get(key, String.class);
    }

    float number(String key) {
        float value = get(key, Number.class).floatValue();
        if (!Float.isFinite(value)) {
            throw fault("gives " + key + " as " + value);
        }
        return value;
    }

    int count(String key, int least, int most) {
        long value = get(key, Long.class);
        if (value < least || value > most) {
            throw fault("gives " + key + " as " + value + ", which must be from " + least + " to " + most);
        }
        return (int) value;
    }

    /** Returns the file that a key names, which must lie beside this one and have this length. */
    Path sibling(String key, long bytes) throws IOException {
        String name = text(key);
        if (!name.matches("[\\w.-]+")) {
            throw fault("gives " + key + " as '" + name + "', which is not a file beside it");
        }
        Path sibling = file.resolveSibling(name);
        if (Files.size(sibling) != bytes) {
            throw new CorruptIndexException(sibling + " has " + Files.size(sibling) + " bytes, not " + bytes);
        }
        return sibling;
    }

    CorruptIndexException fault(String what) {
        return new CorruptIndexException(file + " " + what);
    }

    private <T> T get(String key, Class<T> type) {
        Object value = table.get(key);
        if (!type.isInstance(value)) {
            throw fault("has no valid '" + key + "'");
        }
        return type.cast(value);
    }
}
