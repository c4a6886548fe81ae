package io.winnow.valkey.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.winnow.valkey.index.Definition;
import io.winnow.valkey.index.ReceivedFiles;
import io.winnow.valkey.index.Saved;
import io.winnow.valkey.index.ValkeySearchRdb;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.syntax.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The module's part of an RDB file. The first byte tells this module's form from valkey-search's. Then a number is a
 * byte, and a string has a byte for its length. In this module's form, the keys and files of one index follow the
 * definitions. What is in those files is for the library's own fuzz targets.
 */
public class RdbFuzzTest {
    /** The keys k and l, a file a.b of two pieces, and an empty file c. */
    private static final byte[] KEYS_AND_FILES = {
        1, 1, 'k', 1, 1, 'l', 0, 1, 3, 'a', '.', 'b', 1, 1, 'x', 1, 1, 'y', 0, 1, 1, 'c', 0, 0
    };

    private static final Path PARENT = parent();

    private static Path parent() {
        try {
            Path parent = Files.createTempDirectory("rdb-fuzz");
            parent.toFile().deleteOnExit();
            return parent;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private record Input(ByteBuffer in) implements RdbInput {
        @Override
        public long number() {
            CommandError.require(in.hasRemaining(), "it ends early");
            return Byte.toUnsignedInt(in.get());
        }

        @Override
        public byte[] bytes() {
            byte[] bytes = new byte[(int) number()];
            CommandError.require(in.remaining() >= bytes.length, "it ends early");
            in.get(bytes);
            return bytes;
        }
    }

    public static List<byte[]> seeds() {
        byte[] own = Wire.encode(List.of(List.of(0, "index", 1, List.of("index", "SCHEMA", "n", "NUMERIC"))));
        ByteString vector = message(1, "v", 2, "v", 3, message(1, message(1, 4, 3, 1)));
        ByteString tag = message(1, "g", 2, "g", 3, message(3, message(1, ",", 2, 1)));
        ByteString text = message(1, "t", 2, "t", 3, message(4, message(1, 1)));
        byte[] foreign = message(1, 1, 2, 1, 3, message(1, "index", 2, "p:", 6, vector, 6, tag, 6, text, 9, ",."))
                .toByteArray();
        return List.of(
                ByteBuffer.allocate(2 + own.length + KEYS_AND_FILES.length)
                        .put((byte) 0)
                        .put((byte) own.length)
                        .put(own)
                        .put(KEYS_AND_FILES)
                        .array(),
                // Its one supplement is an empty header and an empty chunk.
                ByteBuffer.allocate(6 + foreign.length)
                        .put(new byte[] {1, 1, 1, (byte) foreign.length})
                        .put(foreign)
                        .array());
    }

    /** Takes the number and the value of each field in turn. */
    private static ByteString message(Object... fields) {
        UnknownFieldSet.Builder message = UnknownFieldSet.newBuilder();
        for (int i = 0; i < fields.length; i += 2) {
            switch (fields[i + 1]) {
                case Integer number -> message.mergeVarintField((int) fields[i], number);
                case String text ->
                    message.mergeLengthDelimitedField((int) fields[i], ByteString.copyFrom(text, ISO_8859_1));
                case Object inner -> message.mergeLengthDelimitedField((int) fields[i], (ByteString) inner);
            }
        }
        return message.build().toByteString();
    }

    @Test
    void eachSeedDefinesAnIndex() {
        assertThat(seeds()).map(RdbFuzzTest::names).containsOnly(List.of("index"));
    }

    @Test
    void aWrongByteAnywhereIsRefusedOrHarmless() {
        for (byte[] seed : seeds()) {
            for (int at = 0; at < seed.length; at++) {
                for (int bits : new int[] {1, 2, 0x40}) {
                    byte[] changed = seed.clone();
                    changed[at] ^= (byte) bits;
                    fuzzerTestOneInput(changed);
                }
            }
        }
    }

    @Test
    void filesArriveWholeAndATransferThatBreaksOffLeavesNothing(@TempDir Path folder) throws IOException {
        byte[] list = Arrays.copyOfRange(KEYS_AND_FILES, 7, KEYS_AND_FILES.length);
        for (int length = 0; length <= list.length; length++) {
            var in = new Input(ByteBuffer.wrap(list, 0, length));
            try (var files = new ReceivedFiles(() -> Files.createDirectory(folder.resolve("copy")))) {
                if (length < list.length) {
                    assertThatThrownBy(() -> files.read(in)).hasMessage("it ends early");
                } else {
                    assertThat(files.read(in).resolve("a.b")).hasContent("xy");
                }
            }
            assertThat(folder).isEmptyDirectory();
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            names(input);
        } catch (CommandError refusal) {
            assertThat(refusal).message().isNotEmpty();
        }
    }

    private static List<String> names(byte[] input) {
        var in = new Input(ByteBuffer.wrap(input));
        boolean isOwn = in.number() == 0;
        // Encoding 2 is encoding 1 and then the lists, whose keys would go into a server's memory.
        Saved saved = isOwn ? Saved.read(in, 1) : ValkeySearchRdb.read(in);
        if (isOwn) {
            in.forEachItem(_ -> {});
            receiveFiles(in);
        }
        return Definition.decode(saved.definitions()).stream()
                .map(definition -> Schema.parse(definition.words()).name())
                .toList();
    }

    /** Whether or not the files can be written, all of their list is read, and none lands outside of their directory. */
    private static void receiveFiles(Input in) {
        var skipping = new Input(in.in.duplicate());
        try (var files = new ReceivedFiles(() -> Files.createDirectory(PARENT.resolve("copy")))) {
            files.read(in);
        } catch (IOException passedOver) {
            assertThat(passedOver).message().isNotEmpty();
        } finally {
            assertThat(PARENT).isEmptyDirectory();
        }
        skipping.forEachItem(_ -> skipping.forEachItem(_ -> {}));
        assertThat(in.in.position()).isEqualTo(skipping.in.position());
    }
}
