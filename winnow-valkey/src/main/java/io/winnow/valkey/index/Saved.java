package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.server.KeySet;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Workspace;
import io.winnow.valkey.syntax.Schema;
import java.io.IOException;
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
    public static final Saved NOTHING = new Saved(Definition.encode(List.of()), List.of());

    /** What there is of one index besides its definition. */
    public static final class Index {
        final int db;
        final Schema schema;
        final @Nullable KeySet members;
        final @Nullable SavedCopy copy;

        private Index(Definition definition, RdbInput in) {
            this.db = definition.db();
            this.schema = Schema.parse(definition.words());
            this.members = in.number() == 0 ? null : new KeySet();
            try {
                if (members != null) {
                    in.forEachItem(key -> members.add(new String(key, ISO_8859_1)));
                }
                receiveCopy(in, schema, definition.copyName());
            } catch (RuntimeException cutShort) {
                Optional.ofNullable(members).ifPresent(KeySet::close);
                throw cutShort;
            }
            this.copy = SavedCopy.find(definition.copyName(), schema);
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
            for (Definition definition : Definition.decode(definitions)) {
                if (encoding > 1 && !definition.isDropped()) {
                    indexes.add(new Index(definition, in));
                }
            }
            return new Saved(definitions, indexes);
        } catch (RuntimeException cutShort) {
            indexes.forEach(Index::close);
            throw cutShort;
        }
    }

    /** Puts the copy that a primary has sent on the disk. One that cannot be is passed over, and does not stop the load. */
    private static void receiveCopy(RdbInput in, Schema schema, String copyName) {
        if (Setting.SKIP_RDB_LOAD.isOn()) {
            ReceivedFiles.skip(in);
            return;
        }
        try (var files = new ReceivedFiles(Workspace::create)) {
            Path directory = files.read(in);
            if (directory != null) {
                CopyFolder.take(directory, copyName);
            }
        } catch (IOException failure) {
            SavedCopy.warn(schema, failure);
        }
    }
}
