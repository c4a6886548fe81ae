package io.winnow.bench.server;

import io.winnow.Metric;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.subject.FilterForm;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.util.JedisClusterCRC16;

/** Valkey with the module of the distribution. */
public final class WinnowServer extends RespServer {
    private static final int SLOTS = 16_384;

    private final int busPort;
    private int firstSlot;
    private int endSlot = SLOTS;

    private WinnowServer(int busPort, boolean isShard) throws IOException {
        super(
                Daemon.install("valkey", "valkey-server=9.1.0").resolve("valkey-server"),
                List.of(
                        "--loadmodule",
                        module(),
                        "--cluster-enabled",
                        isShard ? "yes" : "no",
                        "--cluster-port",
                        busPort));
        this.busPort = busPort;
    }

    private static Path module() {
        return Path.of(
                        System.getProperty("winnow.home", "."),
                        "winnow-dist/target/winnow-0.1.0/lib/libwinnow_valkey.so")
                .toAbsolutePath();
    }

    public static WinnowServer alone() throws IOException {
        return new WinnowServer(0, false);
    }

    /** Starts a node that owns an equal share of the slots. */
    public static WinnowServer shard(int number, int shards) throws IOException {
        var server = new WinnowServer(Daemon.freePort(), true);
        server.firstSlot = SLOTS * number / shards;
        server.endSlot = SLOTS * (number + 1) / shards;
        server.call("CLUSTER", "ADDSLOTSRANGE", server.firstSlot, server.endSlot - 1);
        return server;
    }

    /** Joins shards into a cluster, and loads each with its keys. */
    public static void loadCluster(List<WinnowServer> shards, Dataset data, List<Partition> tagged) throws IOException {
        for (WinnowServer shard : shards) {
            shards.getFirst().call("CLUSTER", "MEET", "127.0.0.1", shard.daemon.port, shard.busPort);
        }
        for (WinnowServer shard : shards) {
            shard.daemon.await(() -> shard.text("CLUSTER", "INFO").contains("cluster_state:ok"));
        }
        shards.getFirst().create(data, tagged);
        shards.forEach(shard -> shard.write(data, tagged));
        for (WinnowServer shard : shards) {
            shard.awaitGraph();
        }
    }

    @Override
    public String name() {
        return "Winnow in Valkey";
    }

    public void create(Dataset data, List<Partition> tagged) {
        List<Object> words = new ArrayList<>(List.of(
                "FT.CREATE",
                "i",
                "SCHEMA",
                "bucket",
                "NUMERIC",
                "v",
                "VECTOR",
                "HNSW",
                6,
                "TYPE",
                "FLOAT32",
                "DIM",
                data.dimension(),
                "DISTANCE_METRIC",
                data.metric() == Metric.COSINE ? "COSINE" : "L2"));
        tagged.forEach(partition -> words.addAll(List.of("t" + partition.groups(), "TAG")));
        call(words.toArray());
    }

    public void write(Dataset data, List<Partition> tagged) {
        send(IntStream.range(0, data.size())
                .filter(id -> JedisClusterCRC16.getSlot(String.valueOf(id)) >= firstSlot
                        && JedisClusterCRC16.getSlot(String.valueOf(id)) < endSlot)
                .mapToObj(id -> {
                    List<Object> words = new ArrayList<>(List.of(
                            "HSET",
                            id,
                            "v",
                            data.vectors().get(id),
                            "bucket",
                            data.bucket().values()[id]));
                    tagged.forEach(partition -> words.addAll(
                            List.of("t" + partition.groups(), "g" + partition.groupOf()[id])));
                    return words;
                }));
    }

    /** Returns the number of keys, once a search sees them all. */
    public long awaitSearchable() {
        return (Long) ((List<?>) call("FT.SEARCH", "i", "*", "LIMIT", 0, 0, "TIMEOUT", 60_000)).getFirst();
    }

    public long info(String field) {
        return Long.parseLong(text("INFO", "everything")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .findAny()
                .orElseThrow()
                .substring(field.length() + 1));
    }

    /** Returns once every key is searchable at full speed. */
    public void awaitGraph() throws IOException {
        daemon.await(
                () -> awaitSearchable() > 0 && info("search_unlinked_vectors") + info("search_linking_indexes") == 0);
    }

    /** Returns once a save would hold nearly all of the index. */
    public void awaitCopy() throws IOException {
        daemon.await(() -> info("search_unsaved_documents") <= info("search_total_indexed_documents") / 200);
    }

    /** Returns a write that gives the next key another key's vector, on a connection of its own. */
    public Runnable replacer(Dataset data) {
        Jedis jedis = connect();
        var next = new AtomicInteger();
        return () -> {
            int id = next.getAndIncrement() % data.size();
            call(jedis, "HSET", id, "v", data.vectors().get(data.size() - 1 - id));
        };
    }

    @Override
    public void load(Dataset data, List<Partition> tagged) throws IOException {
        create(data, tagged);
        Elapsed searchable = Elapsed.of(() -> {
            write(data, tagged);
            awaitSearchable();
        });
        System.out.printf(
                Locale.ROOT,
                "Winnow's keys were searchable at %,.0f a second.%n%n",
                data.size() / searchable.wallSeconds());
        awaitGraph();
    }

    /** Saves and stops. Vectors do not compress, so trying would only slow the save. */
    public void stop() throws IOException {
        call("CONFIG", "SET", "rdbcompression", "no");
        call("SAVE");
        daemon.stop();
    }

    /** Starts again, and returns once the keys are loaded. */
    public void resume() throws IOException {
        start();
    }

    @Override
    public List<Way> ways() {
        return List.of(new Way(name(), 1, (partition, form) -> {
            Jedis jedis = connect();
            return (query, group, window) -> {
                String filter = partition.passesAll()
                        ? "*"
                        : form == FilterForm.TAG
                                ? "@t" + partition.groups() + ":{g" + group + "}"
                                : "@bucket:[" + partition.lowest(group) + " (" + partition.lowest(group + 1) + "]";
                String knn = "=>[KNN " + Workload.K + " @v $q" + (window == 0 ? "" : " EF_RUNTIME " + window) + "]";
                return ids(call(jedis, "FT.SEARCH", "i", filter + knn, "NOCONTENT", "PARAMS", 2, "q", query));
            };
        }));
    }
}
