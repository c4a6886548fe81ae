package io.winnow.bench.server;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.RedisProtocol;

/** What Valkey and Redis share: the process, and the protocol. */
abstract class RespServer implements Store {
    final Daemon daemon = new Daemon();
    private final List<Object> command;
    private final List<Jedis> connections = new ArrayList<>();

    RespServer(Path program, List<?> options) throws IOException {
        command = new ArrayList<>(List.of(program, "--bind", "127.0.0.1", "--port", daemon.port, "--save", ""));
        command.addAll(options);
        start();
    }

    /** Returns once the keys are loaded. */
    final void start() throws IOException {
        daemon.start(command);
        daemon.await(() -> call("DBSIZE") != null);
    }

    @Override
    public final double processorSeconds() throws IOException {
        return daemon.processorSeconds();
    }

    private Jedis open() {
        return new Jedis(
                new HostAndPort("127.0.0.1", daemon.port),
                DefaultJedisClientConfig.builder()
                        .protocol(RedisProtocol.RESP2)
                        .timeoutMillis(600_000)
                        .build());
    }

    final Jedis connect() {
        connections.add(open());
        return connections.getLast();
    }

    final Object call(Object... words) {
        try (Jedis jedis = open()) {
            return call(jedis, words);
        }
    }

    final String text(Object... words) {
        return new String((byte[]) call(words), UTF_8);
    }

    static Object call(Jedis jedis, Object... words) {
        return jedis.sendCommand(() -> bytes(words[0]), arguments(List.of(words)));
    }

    /** Sends commands in pipelines, and fails if any does. */
    final void send(Stream<List<Object>> commands) {
        try (Jedis jedis = open()) {
            commands.gather(Gatherers.windowFixed(1000)).forEachOrdered(some -> {
                try (Pipeline pipeline = jedis.pipelined()) {
                    var replies = some.stream()
                            .map(words -> pipeline.sendCommand(() -> bytes(words.getFirst()), arguments(words)))
                            .toList();
                    pipeline.sync();
                    replies.forEach(reply -> Objects.requireNonNull(reply.get()));
                }
            });
        }
    }

    private static byte[][] arguments(List<Object> words) {
        return words.stream().skip(1).map(RespServer::bytes).toArray(byte[][]::new);
    }

    private static byte[] bytes(Object word) {
        if (!(word instanceof float[] vector)) {
            return word.toString().getBytes(UTF_8);
        }
        ByteBuffer blob = ByteBuffer.allocate(Float.BYTES * vector.length).order(LITTLE_ENDIAN);
        blob.asFloatBuffer().put(vector);
        return blob.array();
    }

    /** Returns the keys in a reply, which are numbers. */
    static long[] ids(Object reply) {
        return ((List<?>) reply)
                .stream()
                        .filter(byte[].class::isInstance)
                        .mapToLong(key -> Long.parseLong(new String((byte[]) key, UTF_8)))
                        .toArray();
    }

    @Override
    public final void disconnect() {
        connections.forEach(Jedis::close);
        connections.clear();
    }

    @Override
    public final void close() throws IOException {
        disconnect();
        daemon.close();
    }
}
