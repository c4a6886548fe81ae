package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.server.KeySet;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.server.Workspace;
import io.winnow.valkey.syntax.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an RDB file holds of the module, as saving.c lays it out.
 *
 * @param definitions as the {@link Catalog} encodes them
 */
public record Saved(byte[] definitions, List<Index> indexes) {
    public static final Saved NOTHING = new Saved(Wire.encode(List.of()), List.of());

    /** What there is of one index besides its definition. */
    public static final class Index {
        final int db;
        final Schema schema;
        final @Nullable KeySet members;
        final @Nullable SavedCopy copy;

        private Index(int db, Schema schema, String copyName, RdbInput in) {
            this.db = db;
            this.schema = schema;
            this.members = in.number() == 0 ? null : readMembers(in);
            receiveCopy(in, schema, copyName);
            this.copy = SavedCopy.find(copyName, schema);
        }

        public void close() {
            Optional.ofNullable(members).ifPresent(KeySet::close);
            Optional.ofNullable(copy).ifPresent(SavedCopy::close);
        }
    }

    /** Encoding 1 has nothing but the definitions. */
    public static Saved read(RdbInput in, int encoding) {
        byte[] definitions = in.bytes();
        List<Index> indexes = new ArrayList<>();
        try {
            for (Wire.Tuple entry : Wire.decode(definitions).tuples()) {
                List<String> words = entry.tuple(3).as(String.class);
                if (encoding > 1 && !words.isEmpty()) {
                    indexes.add(new Index(
                            Math.toIntExact(entry.number(0)),
                            Schema.parse(words),
                            Catalog.copyName(entry.number(2), words),
                            in));
                }
            }
            return new Saved(definitions, indexes);
        } catch (RuntimeException cutShort) {
            indexes.forEach(Index::close);
            throw cutShort;
        }
    }

    private static KeySet readMembers(RdbInput in) {
        var members = new KeySet();
        for (byte[] key; (key = in.item()) != null; ) {
            members.add(new String(key, ISO_8859_1));
        }
        return members;
    }

    /** Puts the copy that a primary has sent on the disk. One that cannot be is passed over, and does not stop the load. */
    private static void receiveCopy(RdbInput in, Schema schema, String copyName) {
        Path directory = null;
        boolean isPassedOver = Setting.SKIP_RDB_LOAD.isOn();
        for (byte[] name; (name = in.item()) != null; ) {
            byte[] piece = in.item();
            try {
                if (!isPassedOver) {
                    directory = directory == null ? Workspace.create() : directory;
                    try (OutputStream out = Files.newOutputStream(fileIn(directory, name))) {
                        for (; piece != null; piece = in.item()) {
                            out.write(piece);
                        }
                    }
                }
            } catch (IOException failure) {
                SavedCopy.warn(schema, failure);
                isPassedOver = true;
            }
            while (piece != null) {
                piece = in.item();
            }
        }
        if (directory != null) {
            try {
                if (!isPassedOver) {
                    CopyFolder.take(directory, copyName);
                    return;
                }
            } catch (IOException failure) {
                SavedCopy.warn(schema, failure);
            }
            Workspace.remove(directory);
        }
    }

    private static Path fileIn(Path directory, byte[] name) throws IOException {
        String text = new String(name, ISO_8859_1);
        if (!text.matches("\\w[\\w.-]*")) {
            throw new IOException("it holds a file with a strange name");
        }
        return directory.resolve(text);
    }
}
