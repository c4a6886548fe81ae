package io.winnow.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.exceptions.JedisDataException;

/** The module as a citizen of the server: its memory, its queues and its settings. */
class ValkeyLimitsIT extends OneValkey {
    private static final String WIDE =
            "FT.CREATE w PREFIX 1 w: SCHEMA v VECTOR FLAT 6 DIM 256 TYPE FLOAT32 DISTANCE_METRIC L2";

    private void putWide(int from, int to) {
        var random = new Random(from);
        try (Pipeline pipeline = jedis.pipelined()) {
            for (int n = from; n < to; n++) {
                float[] vector = new float[256];
                IntStream.range(0, vector.length).forEach(i -> vector[i] = random.nextFloat());
                pipeline.hset(("w:" + n).getBytes(UTF_8), "v".getBytes(UTF_8), Valkey.blob(vector));
            }
        }
    }

    @Test
    void anIndexCountsInUsedMemoryAndItsBackfillPausesAtTheLimit() {
        putWide(0, 5000);
        long keysAlone = server.info("used_memory");
        call("MULTI");
        call(WIDE);
        call("CONFIG SET maxmemory 1");
        call("EXEC");
        Valkey.await(() -> call("FT.INFO w").toString().contains("backfill_paused_by_oom"));
        assertError("OOM", "HSET w:more v 1");
        call("CONFIG SET maxmemory 0");
        assertThat(count("w", "*")).isEqualTo(5000);
        assertThat(server.info("search_used_memory_bytes")).isGreaterThan(500_000);
        Valkey.await(() -> server.info("used_memory") - keysAlone > 0.5 * server.info("search_used_memory_bytes"));
        long withIndex = server.info("used_memory");
        call("FT.DROPINDEX w");
        Valkey.await(() -> server.info("used_memory") < withIndex - 250_000);
    }

    @Test
    void evictionKeepsKeysAndIndexWithinTheLimit() {
        call(WIDE);
        call("CONFIG SET maxmemory-policy allkeys-random maxmemory 8mb");
        for (int from = 0; from < 8000; from += 500) {
            putWide(from, from + 500);
        }
        Valkey.await(() -> count("w", "*") == jedis.dbSize() && server.info("used_memory") <= 9 << 20);
        assertThat(server.info("evicted_keys")).isPositive();
        assertThat(jedis.dbSize()).isGreaterThan(300);
    }

    @Test
    void writersAreSlowedWhileTheIndexIsBehind() {
        count("i", "*");
        putMany(0, 100);
        assertThat(server.info("search_slowed_writes_count")).isZero();
        call("CONFIG SET search.max-mutation-queue-size 1");
        putMany(100, 300);
        assertThat(server.info("search_slowed_writes_count")).isEqualTo(200);
        assertThat(count("i", "*")).isEqualTo(300);
    }

    /** Each command blocks its client, while the rest of one that was half read comes in. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aPipelineThatIsLongerThanOneReadIsAnswered(int ioThreads) throws Exception {
        call("CONFIG SET search.max-mutation-queue-size 1 io-threads-always-active yes io-threads", ioThreads);
        String padding = "x".repeat(3000);
        assertPipeline(
                "*1\r\n:0\r\n", "FT.SEARCH", "i", "*=>[KNN 1 @v $q]", "PARAMS", "4", "q", "abcAabcA", "x", padding);
        assertPipeline("*1\r\n:0\r\n", "FT.AGGREGATE", "i", "*", "PARAMS", "2", "x", padding);
        assertPipeline("+OK\r\n", "HMSET", "doc:1", "t", padding);
        assertThat(server.info("search_slowed_writes_count")).isEqualTo(10);
    }

    private void assertPipeline(String reply, String... words) throws IOException {
        String bytes = Stream.of(words)
                .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                .collect(Collectors.joining("", "*" + words.length + "\r\n", ""));
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.port)) {
            socket.setSoTimeout(300_000);
            socket.getOutputStream().write(bytes.repeat(10).getBytes(UTF_8));
            assertThat(socket.getInputStream().readNBytes(10 * reply.length()))
                    .asString()
                    .isEqualTo(reply.repeat(10));
        }
    }

    @Test
    void wideVectorsGoToFilesThatAreRemovedWithTheIndex() throws Exception {
        call(WIDE);
        putWide(0, 3000);
        assertThat(count("w", "*")).isEqualTo(3000);
        assertThat(server.info("search_mapped_bytes")).isGreaterThan(3000 * 1024);
        Valkey.await(() -> server.info("search_unsaved_documents") <= 300);
        jedis.save();
        assertThat(Files.size(folder.resolve("primary/dump.rdb"))).isLessThan(3000 * 1100);
        server.kill();
        server.start();
        assertThat(server.call("FT.SEARCH w * LIMIT 0 0")).isEqualTo(List.of(3000L));
        assertThat(server.info("search_indexed_writes_count")).isLessThanOrEqualTo(300);
        assertThat(server.info("search_mapped_bytes")).isGreaterThan(2700 * 1024);
        server.call("FT.DROPINDEX w");
        Valkey.await(() -> folder.resolve("primary").toFile().list((_, name) -> name.contains("search")).length == 0);
    }

    /** The one reader is given minutes of work, behind which other searches wait. */
    @Test
    void aQueuedSearchTimesOutAndAnAbandonedOneStops() throws Exception {
        putMany(0, 20_000);
        count("i", "*");
        call("CONFIG SET search.reader-threads 1");
        String[] endless = ("FT.AGGREGATE i *"
                        + (" APPLY timefmt(@n)" + "+timefmt(@n)".repeat(40) + " AS x").repeat(100))
                .split(" ", -1);
        try (Jedis leaving = server.connect()) {
            leaving.getConnection()
                    .sendCommand(() -> endless[0].getBytes(UTF_8), Arrays.copyOfRange(endless, 1, endless.length));
            leaving.getConnection().getMany(0);
            // The reader is free while the rows are read, so a search may still get through, or time out as it runs.
            // One that leaves the queue longer than the long work alone could make it has timed out while waiting.
            var refusal = new AtomicReference<Throwable>();
            Valkey.await(() -> {
                refusal.set(catchThrowable(() -> call("FT.SEARCH i * TIMEOUT 20")));
                return refusal.get() != null && server.info("search_query_queue_size") > 1;
            });
            assertThat(refusal.get())
                    .isInstanceOf(JedisDataException.class)
                    .hasMessageStartingWith("Search operation cancelled due to timeout");
            assertThat(server.info("blocked_clients")).isEqualTo(1);
        }
        assertThat(call("FT.SEARCH i * LIMIT 0 0 TIMEOUT 30000")).isEqualTo(List.of(20_000L));
    }

    @Test
    void aDeepPageIsRight() {
        putMany(0, 20_000);
        List<?> page = (List<?>) call("FT.SEARCH i * SORTBY n DESC LIMIT 1000 15000 RETURN 1 n");
        assertThat(page).hasSize(30_001);
        assertThat(List.of(page.get(0), page.get(1), page.getLast()))
                .isEqualTo(List.of(20_000L, "doc:18999", List.of("n", "4000")));
    }

    @Test
    void settingsBoundNewIndexesAndQueries() {
        IntStream.range(0, 5).forEach(n -> put(n, "tag"));
        Map.of(
                        "max-indexes 1", List.of("Maximum number of indexes", "FT.CREATE j SCHEMA t TAG"),
                        "max-prefixes 1", List.of("The number of prefixes", "FT.CREATE j PREFIX 2 a b SCHEMA t TAG"),
                        "max-attributes 1", List.of("The number of attributes", "FT.CREATE j SCHEMA t TAG n NUMERIC"),
                        "max-vector-dimensions 8", List.of("The number of dimensions", WIDE),
                        "query-string-bytes 5", List.of("Query string is too long", "FT.SEARCH i @t:{tag}"),
                        "query-string-depth 1", List.of("Invalid filter", "FT.SEARCH i ((@t:{tag}))"),
                        "query-string-terms-count 1", List.of("Invalid filter", "FT.SEARCH i @t:{a}|@t:{b}"),
                        "tag-min-prefix-length 3", List.of("Invalid filter", "FT.SEARCH i @t:{ta*}"),
                        "max-nonvector-search-results-fetched 4",
                                List.of("An aggregation may have 4", "FT.AGGREGATE i *"))
                .forEach((setting, refusal) -> {
                    String name = "search." + setting.split(" ", -1)[0];
                    Object before = ((List<?>) call("CONFIG GET " + name)).getLast();
                    call("CONFIG SET search." + setting);
                    assertError(refusal.getFirst(), refusal.getLast());
                    call("CONFIG SET " + name, before);
                });
        assertError("ERR CONFIG SET failed", "CONFIG SET search.reader-threads 0");
        assertThat(server.info("search_failure_requests_count")).isEqualTo(5);
    }

    @Test
    void fromRelease13AnInvalidValueKeepsTheWholeKeyOut() {
        call("HSET doc:1 t a n none");
        assertThat(keys("i", "@t:{a}")).containsExactly("doc:1");
        call("CONFIG SET search.emulate-release 1.3.0");
        call("HSET doc:1 t a n nothing");
        assertThat(keys("i", "*")).isEmpty();
    }
}
