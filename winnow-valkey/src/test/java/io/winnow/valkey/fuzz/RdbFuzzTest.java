package io.winnow.valkey.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.winnow.valkey.index.Saved;
import io.winnow.valkey.index.ValkeySearchRdb;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.syntax.Schema;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The definitions in an RDB file. The first byte tells this module's form from valkey-search's. Then a number is a byte,
 * and a string has a byte for its length. The saved indexes that follow the definitions are the library's own files.
 */
public class RdbFuzzTest {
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
                ByteBuffer.allocate(2 + own.length)
                        .put((byte) 0)
                        .put((byte) own.length)
                        .put(own)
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

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            names(input);
        } catch (CommandError refusal) {
            assertThat(refusal).message().isNotEmpty();
        }
    }

    private static List<String> names(byte[] input) {
        var in = new Input(ByteBuffer.wrap(input));
        Saved saved = in.number() == 0 ? Saved.read(in, 1) : ValkeySearchRdb.read(in);
        return Wire.decode(saved.definitions()).tuples().stream()
                .map(entry -> Schema.parse(entry.tuple(3).as(String.class)).name())
                .toList();
    }
}
