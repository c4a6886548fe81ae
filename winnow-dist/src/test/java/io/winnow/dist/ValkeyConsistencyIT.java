package io.winnow.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** Searches beside writes and expiry: they return as many rows as there are, and each row is of one write. */
class ValkeyConsistencyIT extends OneValkey {
    private static final int SEARCHES = 150;

    /** Runs searches while another client writes without a pause. */
    private void beside(Consumer<Pipeline> write, Runnable search) {
        var isOver = new AtomicBoolean();
        CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> {
            try (Jedis other = server.connect()) {
                for (int i = 0; i < 1_000_000 && !isOver.get(); i++) {
                    try (Pipeline pipeline = other.pipelined()) {
                        write.accept(pipeline);
                    }
                }
            }
        });
        try {
            IntStream.range(0, SEARCHES).forEach(_ -> search.run());
        } finally {
            isOver.set(true);
            writing.join();
        }
    }

    @Test
    void expiredKeysAndFieldsAreGoneBeforeTheServerReapsThem() {
        call("DEBUG SET-ACTIVE-EXPIRE 0");
        putMany(0, 3000);
        long soon = server.now() + 200;
        IntStream.range(0, 200).forEach(n -> call("PEXPIREAT doc:" + n, soon));
        call("HPEXPIREAT doc:200", soon, "FIELDS", 1, "v");
        call("HPEXPIREAT doc:201", soon, "FIELDS", 1, "n");
        call("PEXPIREAT doc:202", soon + 1_000_000_000);
        count("i", "*");
        server.awaitTime(soon);
        assertThat(nearest("*")).isEqualTo("201 202 203 204 205");
        assertThat(count("i", "*")).isEqualTo(2800);
        assertThat(keys("i", "-@n:[0 inf]")).containsExactly("doc:201");
    }

    /** Of so many fields, some expire in the middle of being read. The answer is the same whichever do. */
    @Test
    void aFieldThatExpiresWhileItsKeyIsReadIsGone() {
        call("DEBUG SET-ACTIVE-EXPIRE 0");
        putMany(0, 3000);
        try (Jedis other = server.connect()) {
            for (int from = 0; from < 3000; from += 100) {
                try (Pipeline pipeline = other.pipelined()) {
                    IntStream.range(from, from + 100).forEach(n -> pipeline.hpexpire("doc:" + n, 1 + n % 3, "n"));
                }
                count("i", "*");
            }
        }
        server.awaitTime(server.now() + 3);
        assertThat(keys("i", "@n:[0 inf]")).isEmpty();
        assertThat(count("i", "*")).isEqualTo(3000);
    }

    @Test
    void everyNeighbourPassesTheFilterAndNoneIsMissingWhileTagsChange() {
        IntStream.range(0, 100).forEach(n -> put(n, "a"));
        var random = new Random(1);
        beside(
                pipeline -> random.ints(5, 0, 40)
                        .forEach(n -> pipeline.hset(
                                "doc:" + n,
                                n % 10 == 0 ? "n" : "t",
                                n % 10 == 0 ? "" + random.nextInt() : random.nextBoolean() ? "a" : "b")),
                () -> {
                    List<?> reply = (List<?>)
                            call("FT.SEARCH i", "@t:{a}=>[KNN 10 @v $q]", "PARAMS", 2, "q", ORIGIN, "RETURN", 1, "t");
                    assertThat(reply)
                            .hasSize(21)
                            .filteredOn(List.class::isInstance)
                            .allMatch(List.of("t", "a")::equals);
                    assertThat(reply.get(1)).isEqualTo("doc:0");
                });
    }

    @Test
    void aScoreBelongsToTheVectorThatComesWithIt() {
        IntStream.range(1, 50).forEach(n -> put(n, "a"));
        var random = new Random(1);
        beside(
                pipeline -> {
                    int x = random.nextBoolean() ? 0 : 1000;
                    pipeline.hset(
                            "doc:0".getBytes(UTF_8),
                            Map.of(
                                    "v".getBytes(UTF_8),
                                    Valkey.blob((float) x, 0),
                                    "n".getBytes(UTF_8),
                                    ("" + x).getBytes(UTF_8)));
                },
                () -> assertThat(call(
                                "FT.SEARCH i",
                                "*=>[KNN 1 @v $q AS d]",
                                "PARAMS",
                                2,
                                "q",
                                ORIGIN,
                                "RETURN",
                                2,
                                "d",
                                "n"))
                        .isIn(
                                List.of(1L, "doc:0", List.of("d", "0", "n", "0")),
                                List.of(1L, "doc:1", List.of("d", "1", "n", "1"))));
    }

    @Test
    void aKeyThatGainsAndLosesItsVectorIsFoundOnce() {
        IntStream.range(0, 30).forEach(n -> put(n, "a"));
        List<String> all = keys("i", "@t:{a}");
        var random = new Random(1);
        beside(
                pipeline -> {
                    pipeline.hdel("doc:" + random.nextInt(30), "v");
                    pipeline.hset("doc:" + random.nextInt(30), "v", "abcAabcA");
                },
                () -> assertThat(keys("i", "@t:{a}")).hasSize(30).isEqualTo(all));
    }
}
