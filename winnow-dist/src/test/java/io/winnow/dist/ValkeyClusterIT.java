package io.winnow.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.search.Document;
import redis.clients.jedis.search.FTSearchParams;

/** Three shards with a replica each. Key {@code doc:n} has the vector (n, 0), and the index is exact. */
class ValkeyClusterIT {
    private static final String SCHEMA = " SCHEMA v VECTOR FLAT 6 DIM 2 TYPE FLOAT32 DISTANCE_METRIC L2 n NUMERIC";
    private static final int FIRST_KEYS = 600;

    /** No node ever suspects another, however slow the machine. The tests bring about each failover themselves. */
    private static final int NEVER = 3_600_000;

    @TempDir
    static Path folder;

    private static final List<Valkey> nodes = new ArrayList<>();
    private static RedisClusterClient client;

    /** Keys below this have been written, and acknowledged by their primary. */
    private static final AtomicInteger written = new AtomicInteger();

    @BeforeAll
    static void start() throws Exception {
        for (int i = 0; i < 6; i++) {
            nodes.add(new Valkey(
                    folder.resolve("node" + i), "--cluster-enabled", "yes", "--cluster-node-timeout", NEVER));
        }
        List<Object> create = new ArrayList<>(List.of(Valkey.bin().resolve("valkey-cli"), "--cluster", "create"));
        nodes.forEach(node -> create.add(node.address()));
        create.addAll(List.of("--cluster-replicas", 1, "--cluster-yes"));
        Programs.run(create.toArray());
        awaitHealth();
        client = RedisClusterClient.builder()
                .nodes(Set.of(nodes.getFirst().address(), nodes.get(1).address()))
                .clientConfig(Valkey.config().build())
                .maxAttempts(300)
                .maxTotalRetriesDuration(Duration.ofMinutes(5))
                .build();
        nodes.getFirst().call("FT.CREATE i PREFIX 1 doc:" + SCHEMA);
        while (written.get() < FIRST_KEYS) {
            writeNext();
        }
    }

    @AfterAll
    static void stop() {
        nodes.forEach(Valkey::kill);
        nodes.forEach(Valkey::close);
    }

    private static void awaitHealth() {
        Valkey.await(() -> nodes.stream().allMatch(node -> {
            String view = node.call("CLUSTER NODES").toString();
            return node.call("CLUSTER INFO").toString().contains("cluster_state:ok")
                    && !view.contains("fail")
                    && view.lines().filter(line -> line.contains("slave")).count() == 3
                    && !node.call("INFO replication").toString().contains("master_link_status:down");
        }));
    }

    private static List<Valkey> primaries() {
        return nodes.stream()
                .filter(node -> node.call("ROLE").toString().startsWith("[master"))
                .toList();
    }

    private static Valkey replicaOf(Valkey primary) {
        return nodes.stream()
                .filter(node -> node.call("ROLE").toString().startsWith("[slave, 127.0.0.1, " + primary.port))
                .findAny()
                .orElseThrow();
    }

    private static void writeNext() {
        int n = written.get();
        client.hset(
                ("doc:" + n).getBytes(UTF_8),
                Map.of(
                        "v".getBytes(UTF_8),
                        Valkey.blob((float) n, 0),
                        "n".getBytes(UTF_8),
                        String.valueOf(n).getBytes(UTF_8)));
        written.incrementAndGet();
    }

    /** Asserts that a search of all keys so far finds each of them once, in order. */
    private static void assertAllFound(Jedis jedis, int timeoutMillis) {
        int count = written.get();
        Object reply = Valkey.call(
                jedis,
                "FT.SEARCH i",
                "@n:[0 (" + count + "]=>[KNN 10000 @v $q]",
                "NOCONTENT",
                "LIMIT",
                0,
                10_000,
                "TIMEOUT",
                timeoutMillis,
                "PARAMS",
                2,
                "q",
                new float[2]);
        assertThat(reply)
                .isEqualTo(Stream.concat(
                                Stream.of((long) count),
                                IntStream.range(0, count).mapToObj(n -> "doc:" + n))
                        .toList());
    }

    private interface Upheaval {
        void run() throws Exception;
    }

    /** Writes and searches all through an upheaval. A search may fail, but none may miss a write that came before it. */
    private static void during(Valkey coordinator, Upheaval upheaval) throws Exception {
        var isOver = new AtomicBoolean();
        try (ExecutorService threads = Executors.newCachedThreadPool();
                Jedis jedis = coordinator.connect()) {
            Future<?> writing = threads.submit(() -> {
                for (int i = 0; i < 1000 && !isOver.get(); i++) {
                    writeNext();
                    LockSupport.parkNanos(10_000_000);
                }
            });
            Future<Integer> searching = threads.submit(() -> {
                int searches = 0;
                for (; searches == 0 || (searches < 100_000 && !isOver.get()); searches++) {
                    Valkey.await(() -> {
                        assertAllFound(jedis, 50_000);
                        return true;
                    });
                }
                return searches;
            });
            try {
                upheaval.run();
            } finally {
                isOver.set(true);
            }
            writing.get();
            assertThat(searching.get()).isPositive();
        }
        awaitHealth();
        nodes.forEach(node -> assertAllFound(node.connect(), 60_000));
    }

    @Test
    void anyNodeAnswersForTheWholeCluster() {
        var near = FTSearchParams.searchParams()
                .addParam("q", Valkey.blob(100.1f, 0))
                .limit(1, 3)
                .returnFields("n")
                .dialect(2);
        assertThat(client.ftSearch("i", "*=>[KNN 8 @v $q]", near).getDocuments())
                .extracting((Document row) -> row.getString("n"))
                .containsExactly("101", "99", "102");
        Valkey replica = replicaOf(primaries().getFirst());
        assertThat(replica.call("FT.SEARCH i", "@n:[0 99]", "SORTBY", "n", "DESC", "LIMIT", 2, 2, "NOCONTENT"))
                .isEqualTo(List.of(100L, "doc:97", "doc:96"));
        assertThat((Long) ((List<?>) replica.call("FT.SEARCH i * LIMIT 0 0 LOCALONLY")).getFirst())
                .isBetween(1L, written.get() / 2L);
        assertThat(replica.call("FT.INFO i PRIMARY").toString()).contains("num_docs, " + written.get());
        // After another test's failover, a replica may still be building its index.
        Valkey.await(() -> replica.call("FT.INFO i CLUSTER").toString().contains("state, ready"));
        try (Jedis jedis = replica.connect()) {
            Valkey.call(jedis, "ACL SETUSER other on >pw ~other:* +@all");
            jedis.auth("other", "pw");
            assertThatThrownBy(() -> assertAllFound(jedis, 1000)).hasMessageStartingWith("NOPERM");
        }
    }

    @Test
    void textAggregatesAndSortsAreThoseOfOneServerAndDdReachesEveryShard() throws Exception {
        String create =
                "FT.CREATE t PREFIX 1 t: SCHEMA body TEXT g TAG n NUMERIC v VECTOR FLAT 6 DIM 2 TYPE FLOAT32 DISTANCE_METRIC L2";
        Valkey coordinator = primaries().getFirst();
        try (var single = new Valkey(folder.resolve("single"));
                Jedis jedis = single.connect()) {
            coordinator.call(create);
            single.call(create);
            for (int n = 0; n < 90; n++) {
                Map<byte[], byte[]> fields = Map.of(
                        "body".getBytes(UTF_8), ((n % 2 == 0 ? "red running fox " : "fox runs ") + n).getBytes(UTF_8),
                        "g".getBytes(UTF_8), ("g" + n % 7).getBytes(UTF_8),
                        "n".getBytes(UTF_8), String.valueOf(n).getBytes(UTF_8),
                        "v".getBytes(UTF_8), Valkey.blob((float) n, 0));
                client.hset(("t:" + n).getBytes(UTF_8), fields);
                jedis.hset(("t:" + n).getBytes(UTF_8), fields);
            }
            float[] q = {40.25f, 0};
            for (Object[] query : new Object[][] {
                {"FT.SEARCH t", "\"running fox\"", "SORTBY", "n", "DESC", "LIMIT", 3, 5, "RETURN", 1, "body"},
                {"FT.SEARCH t", "run -red", "SORTBY", "body", "LIMIT", 2, 4, "NOCONTENT"},
                {"FT.SEARCH t", "red=>[KNN 4 @v $q AS d]", "PARAMS", 2, "q", q, "RETURN", 1, "d"},
                {
                    "FT.SEARCH t",
                    "@v:[VECTOR_RANGE 9 $q]=>{$YIELD_DISTANCE_AS: d}",
                    "PARAMS",
                    2,
                    "q",
                    q,
                    "SORTBY",
                    "d",
                    "RETURN",
                    1,
                    "d"
                },
                {"FT.AGGREGATE t fox GROUPBY 1 @g REDUCE COUNT 0 AS c REDUCE AVG 1 @n AS mean SORTBY 1 @g"}
            }) {
                assertThat((List<?>) coordinator.call(query))
                        .hasSizeGreaterThan(4)
                        .isEqualTo(single.call(query));
            }
        }
        coordinator.call("FT.DROPINDEX t DD");
        assertThat(primaries()).allMatch(node -> node.call("KEYS t:*").equals(List.of()));
    }

    @Test
    void aStalledShardIsAnErrorUnlessItIsNotNeeded() throws Exception {
        Valkey coordinator = primaries().getFirst();
        String tag = IntStream.range(0, 100)
                .mapToObj(i -> "{" + i + "}")
                .filter(key -> holds(coordinator, key))
                .findFirst()
                .orElseThrow();
        coordinator.call("FT.CREATE " + tag + " PREFIX 1 " + tag + SCHEMA);
        coordinator.call("HSET " + tag + "a n 1");
        Valkey stalled = primaries().getLast();
        Programs.run("sh", "-c", "kill -STOP " + stalled.pid());
        try {
            assertThatThrownBy(() -> assertAllFound(coordinator.connect(), 200))
                    .hasMessageStartingWith("Search operation cancelled due to timeout");
            // On a slow machine a round can end before any shard has answered.
            Valkey.await(() -> {
                long total = (Long)
                        ((List<?>) coordinator.call("FT.SEARCH i * LIMIT 0 0 TIMEOUT 500 SOMESHARDS")).getFirst();
                assertThat(total).isLessThan(written.get());
                return total > 0;
            });
            assertThat(coordinator.call("FT.SEARCH " + tag + " * NOCONTENT")).isEqualTo(List.of(1L, tag + "a"));
        } finally {
            Programs.run("sh", "-c", "kill -CONT " + stalled.pid());
        }
        awaitHealth();
        primaries().get(1).call("FT.DROPINDEX " + tag);
        assertThat(nodes).allMatch(node -> !node.call("FT._LIST").toString().contains(tag));
    }

    /** Valkey gives a manual failover up after some seconds, so it is asked for until it has happened. */
    private static void promote(Valkey replica, String how) {
        for (int tries = 0; !replica.call("ROLE").toString().startsWith("[master"); tries++) {
            assertThat(tries).isLessThan(10_000);
            if (tries % 100 == 0) {
                var _ = catchThrowable(() -> replica.call("CLUSTER FAILOVER" + how));
            }
            LockSupport.parkNanos(50_000_000);
        }
    }

    private static boolean holds(Valkey node, String key) {
        try {
            return node.call("EXISTS " + key) != null;
        } catch (JedisException moved) {
            return false;
        }
    }

    @Test
    void aFailoverLosesNothing() throws Exception {
        Valkey primary = primaries().getLast();
        Valkey replica = replicaOf(primary);
        during(primaries().getFirst(), () -> {
            promote(replica, "");
            Valkey.await(() -> !primaries().contains(primary));
        });
    }

    @Test
    void aNodeThatWasDownLearnsOfNewDefinitionsAndItsReplicaStandsIn() throws Exception {
        Valkey coordinator = primaries().getFirst();
        Valkey down = primaries().getLast();
        Valkey replica = replicaOf(down);
        coordinator.call("FT.CREATE old PREFIX 1 x" + SCHEMA);
        during(coordinator, () -> {
            // A clean stop waits for the replica, so that Valkey itself loses no acknowledged write.
            down.stop();
            promote(replica, " TAKEOVER");
            coordinator.call("FT.CREATE new PREFIX 1 x" + SCHEMA);
            coordinator.call("FT.DROPINDEX old");
            down.start();
            Valkey.await(() -> down.call("FT._LIST").equals(List.of("i", "new")));
        });
        coordinator.call("FT.DROPINDEX new");
    }

    @Test
    void reshardingGivesNoDuplicateAndNoMissingKey() throws Exception {
        List<Valkey> primaries = primaries();
        Object from = primaries.get(1).call("CLUSTER MYID");
        Object to = primaries.get(2).call("CLUSTER MYID");
        during(
                primaries.getFirst(),
                () -> Programs.run(
                        Valkey.bin().resolve("valkey-cli"),
                        "--cluster",
                        "reshard",
                        primaries.get(1).address(),
                        "--cluster-from",
                        from,
                        "--cluster-to",
                        to,
                        "--cluster-slots",
                        400,
                        "--cluster-yes"));
    }

    @Test
    void anAtomicSlotMigrationDoesNotEither() throws Exception {
        Valkey source = primaries().stream()
                .filter(node -> holds(node, "{a}"))
                .findAny()
                .orElseThrow();
        Valkey target = primaries().stream()
                .filter(node -> !node.equals(source))
                .findAny()
                .orElseThrow();
        long slot = (Long) source.call("CLUSTER KEYSLOT {a}");
        during(target, () -> {
            source.call("CLUSTER MIGRATESLOTS SLOTSRANGE", slot - 300, slot + 300, "NODE", target.call("CLUSTER MYID"));
            Valkey.await(() -> holds(target, "{a}") && !holds(source, "{a}"));
        });
        assertThat(source.call("FT.SEARCH i * LIMIT 0 0")).isEqualTo(List.of((long) written.get()));
    }

    @Test
    void largeRepliesDoNotStarveTheBus() throws Exception {
        List<Valkey> primaries = primaries();
        primaries.getFirst().call("FT.CREATE big PREFIX 1 big:" + SCHEMA);
        IntStream.range(0, 60).forEach(n -> client.hset("big:" + n, Map.of("n", "1", "text", "x".repeat(200_000))));
        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            Callable<Integer> search =
                    () -> ((List<?>) primaries.getFirst().call("FT.SEARCH big * LIMIT 0 100")).size();
            for (Future<Integer> size : threads.invokeAll(Collections.nCopies(24, search))) {
                assertThat(size.get()).isEqualTo(121);
            }
        }
        primaries.getFirst().call("FT.DROPINDEX big");
        assertThat(primaries()).isEqualTo(primaries);
    }
}
