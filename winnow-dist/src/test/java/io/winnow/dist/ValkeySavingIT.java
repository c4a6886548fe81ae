package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an RDB file holds of the indexes, and what a restart or a full sync makes of it. */
class ValkeySavingIT extends OneValkey {
    private static final int KEYS = 5000;

    private static final String WIDE =
            "FT.CREATE wide PREFIX 1 doc: SCHEMA w VECTOR FLAT 6 DIM 128 TYPE FLOAT32 DISTANCE_METRIC L2";

    /** A test adds to an RDB file. */
    @Override
    Object[] options() {
        return new Object[] {"--rdbchecksum", "no"};
    }

    /** Leaves the saved copy three writes behind the keys. */
    private void fillAndChange() {
        putMany(0, KEYS);
        call("FT.CREATE two PREFIX 1 doc: SCHEMA t TEXT v VECTOR HNSW 6 DIM 2 TYPE FLOAT32 DISTANCE_METRIC L2"
                + " u VECTOR FLAT 6 DIM 2 TYPE FLOAT32 DISTANCE_METRIC L2");
        call(WIDE);
        IntStream.range(1, 4).forEach(n -> call("HSET doc:" + n, "w", wide(n)));
        assertThat(count("i", "*") + count("two", "*") + count("wide", "*")).isEqualTo(3 * KEYS);
        Valkey.await(() -> server.info("search_unsaved_documents") <= KEYS / 5);
        call("DEL doc:0");
        call("HSET doc:1 t changed v", new float[] {9999, 0}, "u", ORIGIN);
        put(-1, "new");
        call("HSET doc:2 w", wide(9));
    }

    private static float[] wide(int first) {
        float[] vector = new float[128];
        vector[0] = (float) first;
        return vector;
    }

    private List<Path> copiedFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("primary/dump.rdb.search"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static void assertCurrent(Valkey loaded) {
        assertThat(nearest(loaded.connect(), "*")).isEqualTo("-1 2 3 4 5");
        assertThat(loaded.call("FT.SEARCH i * LIMIT 0 0")).isEqualTo(List.of((long) KEYS));
        assertThat(loaded.call("FT.SEARCH two", "changed=>[KNN 3 @u $q]", "NOCONTENT", "PARAMS", 2, "q", ORIGIN))
                .isEqualTo(List.of(1L, "doc:1"));
        assertThat(loaded.call("FT.SEARCH wide", "*=>[KNN 5 @w $q]", "NOCONTENT", "PARAMS", 2, "q", wide(0)))
                .isEqualTo(List.of(3L, "doc:1", "doc:3", "doc:2"));
    }

    @Test
    void aRestartAndAFullSyncLoadTheIndexAndRedoOnlyWhatChanged() throws Exception {
        fillAndChange();
        try (var replica = new Valkey(folder.resolve("replica"), "--replicaof", "127.0.0.1", server.port)) {
            Valkey.await(() -> replica.call("DBSIZE").equals((long) KEYS));
            assertCurrent(replica);
            assertThat(replica.info("search_indexed_writes_count")).isBetween(6L, KEYS / 4L);
        }
        restart();
        assertCurrent(server);
        assertThat(server.info("search_indexed_writes_count")).isBetween(6L, KEYS / 4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {".checkpoint", ".cold"})
    void aDamagedCopyIsBuiltAgainFromTheKeys(String suffix) throws Exception {
        fillAndChange();
        server.stop();
        for (Path file : copiedFiles()) {
            if (file.toString().endsWith(suffix)) {
                byte[] bytes = Files.readAllBytes(file);
                bytes[0] ^= 1;
                Files.write(file, bytes);
            }
        }
        server.start();
        assertCurrent(server);
        assertThat(server.log()).contains("The saved index i is of no use", "The saved index wide is of no use");
    }

    @Test
    void aCopyThatIsNewerThanTheKeysOrIsGoneDoesNoHarm() throws Exception {
        fillAndChange();
        jedis.save();
        putMany(-KEYS, 0);
        assertThat(count("i", "*")).isEqualTo(2 * KEYS - 1);
        Valkey.await(() -> server.info("search_unsaved_documents") < KEYS);
        server.kill();
        server.start();
        assertCurrent(server);
        server.kill();
        Files.move(folder.resolve("primary/dump.rdb.search"), folder.resolve("elsewhere"));
        server.start();
        assertCurrent(server);
    }

    @Test
    void aServerThatSavesNoKeysLeavesNoCopies() throws Exception {
        call("CONFIG SET save", "");
        fillAndChange();
        assertThat(copiedFiles()).isNotEmpty();
        server.stop();
        assertThat(folder.resolve("primary").toFile().list()).containsExactly("log");
    }

    @ParameterizedTest
    @ValueSource(strings = {"swapdb", "flush-before-load"})
    void aReplicaLoadsWithoutADisk(String mode) throws Exception {
        put(1, "x");
        try (var replica = new Valkey(folder.resolve("replica"), "--repl-diskless-load", mode)) {
            replica.call("FT.CREATE stale SCHEMA t TAG");
            replica.call("HSET doc:0 v", ORIGIN);
            replica.call("REPLICAOF 127.0.0.1", server.port);
            Valkey.await(() -> replica.call("FT._LIST").equals(List.of("i")));
            assertThat(nearest(replica.connect(), "*")).isEqualTo("1");
            assertThat(replica.log()).doesNotContain("Skipping diskless");
            assertThat(folder.resolve("replica/dump.rdb")).doesNotExist();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keysThatWereSkippedStayOut(boolean usesAof) throws Exception {
        if (usesAof) {
            server.close();
            server = new Valkey(folder.resolve("aof"), "--appendonly", "yes");
            jedis = server.connect();
        }
        put(1, "x");
        call("FT.CREATE late SKIPINITIALSCAN SCHEMA t TAG");
        put(2, "x");
        for (int i = 0; i < 2; i++) {
            restart();
            assertThat(keys("late", "*")).containsExactly("doc:2");
        }
        put(1, "y");
        restart();
        assertThat(keys("late", "*")).containsExactly("doc:1", "doc:2");
    }

    @Test
    void aClusterWithNoIndexLeftNeedsNoModule() throws Exception {
        Path directory = folder.resolve("node");
        try (var node = new Valkey(directory, "--cluster-enabled", "yes")) {
            node.call("CLUSTER ADDSLOTSRANGE 0 16383");
            Valkey.await(() -> node.call("SET k 1").equals("OK"));
            node.call(CREATE);
            node.call("FT.DROPINDEX i");
            node.stop();
        }
        try (var plain = Valkey.withoutModule(directory, "--cluster-enabled", "yes")) {
            assertThat(plain.call("DBSIZE")).isEqualTo(1L);
        }
    }

    /** A protobuf message, from a field's number, its value, the next number, and so on. */
    private static ByteString message(Object... fields) {
        var set = UnknownFieldSet.newBuilder();
        for (int i = 0; i < fields.length; i += 2) {
            var field = UnknownFieldSet.Field.newBuilder();
            switch (fields[i + 1]) {
                case Integer number -> field.addVarint(number);
                case String text -> field.addLengthDelimited(ByteString.copyFromUtf8(text));
                default -> field.addLengthDelimited((ByteString) fields[i + 1]);
            }
            set.mergeField((Integer) fields[i], field.build());
        }
        return set.build().toByteString();
    }

    /** Adds a module's data before the end mark of an RDB file. Each value has its type before it: 2, or 5 for bytes. */
    private static void addModuleData(Path file, String type, Object... values) throws IOException {
        byte[] old = Files.readAllBytes(file);
        long id = type.chars()
                .mapToLong("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"::indexOf)
                .reduce(0, (bits, letter) -> bits << 6 | letter);
        try (var out = new DataOutputStream(Files.newOutputStream(file))) {
            out.write(old, 0, old.length - 9);
            out.write(new byte[] {(byte) 247, (byte) 0x81});
            out.writeLong(id << 10 | 1);
            for (Object value : values) {
                out.write(new byte[] {(byte) (value instanceof Integer ? 2 : 5), (byte) 0x80});
                out.writeInt(value instanceof ByteString bytes ? bytes.size() : (Integer) value);
                out.write(value instanceof ByteString bytes ? bytes.toByteArray() : new byte[0]);
            }
            out.write(0);
            out.write(old, old.length - 9, 9);
        }
    }

    @Test
    void theIndexesInAFileOfValkeySearchAreBuiltFromItsKeys() throws Exception {
        call("FT.DROPINDEX i");
        IntStream.range(0, 4).forEach(n -> put(n, n % 2 == 0 ? "A;b" : "c"));
        server.stop();
        ByteString schema = message(
                1,
                "i",
                2,
                "doc:",
                3,
                1,
                9,
                ";",
                10,
                1,
                12,
                4,
                6,
                message(1, "v", 2, "v", 3, message(1, message(1, 2, 3, 1, 4, 1, 6, message(1, 16, 3, 10)))),
                6,
                message(1, "kind", 2, "t", 3, message(3, message(1, ";", 2, 1))),
                6,
                message(1, "words", 2, "w", 3, message(4, message(1, 1))),
                6,
                message(1, "n", 2, "n", 3, message(2, message())));
        int afterTheKeys = 2;
        addModuleData(
                folder.resolve("primary/dump.rdb"),
                "Vk-Search",
                afterTheKeys,
                0x010000,
                1,
                message(1, 1, 2, 1, 3, schema),
                message(1, 1),
                message(1, "a graph"),
                message());
        server.start();
        jedis = server.connect();
        assertThat(nearest("@kind:{A} @n:[1 9] -*ing")).isEqualTo("2");
    }
}
