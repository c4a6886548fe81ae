package io.winnow.bench.server;

import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Workload;
import io.winnow.bench.subject.FilterForm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;

/** Redis 8's vector sets. They know only the cosine. Their default quantization, Q8, may not reach a recall of 0.99. */
public final class RedisVectorSets extends RespServer implements PeerStore {
    private static final String RDB = "dump.rdb";

    private final String quantization;

    public RedisVectorSets(String quantization) throws IOException {
        super(Daemon.install("redis", "redis-server=8.8.0").resolve("redis-server"), List.of());
        this.quantization = quantization;
    }

    @Override
    public String name() {
        return "Redis vector sets, " + quantization;
    }

    /** With CAS the search for neighbours runs on other threads, one for each client. */
    @Override
    public void load(Dataset data, List<Partition> tagged) {
        int clients = 2 * Runtime.getRuntime().availableProcessors();
        try (ExecutorService threads = Executors.newFixedThreadPool(clients)) {
            IntStream.range(0, clients)
                    .mapToObj(client -> CompletableFuture.runAsync(() -> load(data, tagged, client, clients), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private void load(Dataset data, List<Partition> tagged, int client, int clients) {
        send(IntStream.range(0, data.size())
                .filter(id -> id % clients == client)
                .mapToObj(id -> {
                    String attributes = tagged.stream()
                            .map(partition -> ",\"t" + partition.groups() + "\":\"g"
                                    + partition.groupOf()[id] + "\"")
                            .collect(Collectors.joining(
                                    "", "{\"bucket\":" + data.bucket().values()[id], "}"));
                    return List.of(
                            "VADD",
                            "i",
                            "FP32",
                            data.vectors().get(id),
                            id,
                            "CAS",
                            quantization,
                            "SETATTR",
                            attributes);
                }));
    }

    @Override
    public void saveTo(Path folder) throws IOException {
        call("SAVE");
        Files.copy(daemon.folder.resolve(RDB), Files.createDirectory(folder).resolve(RDB));
    }

    @Override
    public void restoreFrom(Path folder) throws IOException {
        daemon.stop();
        Files.copy(folder.resolve(RDB), daemon.folder.resolve(RDB), StandardCopyOption.REPLACE_EXISTING);
        start();
    }

    @Override
    public List<Way> ways() {
        return List.of(new Way(name(), Workload.K, (partition, form) -> {
            Jedis jedis = connect();
            return (query, group, window) -> {
                if (partition.passesAll()) {
                    return ids(call(jedis, "VSIM", "i", "FP32", query, "COUNT", Workload.K, "EF", window));
                }
                String filter = form == FilterForm.TAG
                        ? ".t" + partition.groups() + " == \"g" + group + "\""
                        : ".bucket >= " + partition.lowest(group) + " and .bucket < " + partition.lowest(group + 1);
                // FILTER-EF caps the nodes that are tested. This one leaves the window to end the search.
                return ids(call(
                        jedis,
                        "VSIM",
                        "i",
                        "FP32",
                        query,
                        "COUNT",
                        Workload.K,
                        "EF",
                        window,
                        "FILTER",
                        filter,
                        "FILTER-EF",
                        1_000_000));
            };
        }));
    }
}
