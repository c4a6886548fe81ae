package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.search.Document;
import redis.clients.jedis.search.FTCreateParams;
import redis.clients.jedis.search.FTSearchParams;
import redis.clients.jedis.search.SearchResult;
import redis.clients.jedis.search.schemafields.NumericField;
import redis.clients.jedis.search.schemafields.TagField;
import redis.clients.jedis.search.schemafields.VectorField;

/** The commands on one server, and on a replica of it. */
class ValkeyIT extends OneValkey {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void jedisCreatesSearchesAndDrops(boolean usesDefaultProtocol) {
        try (RedisClient client = server.client(usesDefaultProtocol)) {
            for (VectorField.VectorAlgorithm algorithm : VectorField.VectorAlgorithm.values()) {
                var attributes = Map.<String, Object>of("TYPE", "FLOAT32", "DIM", 2, "DISTANCE_METRIC", "IP");
                client.ftCreate(
                        "j",
                        FTCreateParams.createParams().prefix("doc:"),
                        TagField.of("t").as("kind"),
                        NumericField.of("n"),
                        new VectorField("v", algorithm, attributes));
                IntStream.range(0, 30).forEach(n -> put(n, n % 2 == 0 ? "even" : "odd"));
                SearchResult result = client.ftSearch(
                        "j",
                        "(@kind:{odd} @n:[0 20])=>[KNN 3 @v $q AS score]",
                        FTSearchParams.searchParams()
                                .addParam("q", Valkey.blob(0.5f, 0))
                                .dialect(2));
                assertThat(result.getTotalResults()).isEqualTo(3);
                assertThat(result.getDocuments())
                        .extracting(Document::getId)
                        .containsExactly("doc:19", "doc:17", "doc:15");
                assertThat(result.getDocuments().getFirst().getString("score")).isEqualTo("-8.5");
                assertThat(client.ftInfo("j")).containsEntry("num_docs", 30L).containsEntry("state", "ready");
                assertThat(client.ftList()).containsExactlyInAnyOrder("i", "j");
                client.ftDropIndex("j");
            }
        }
    }

    @Test
    void theFilterGrammar() {
        List<String> tags = List.of("Red", " red , blue green", "a|b}", "reddish", "漢字", "");
        IntStream.range(0, 6).forEach(n -> put(n, tags.get(n)));
        Map.ofEntries(
                        Map.entry("(*)", "0 1 2 3 4"),
                        Map.entry("@t:{RED}", "0 1"),
                        Map.entry("@t : { blue green | a\\|b\\} | 漢字 }", "1 2 4"),
                        Map.entry("@t:{red*}", "0 1 3"),
                        Map.entry("-@t:{red*}", "2 4 5"),
                        Map.entry("@n:[(1 3]", "2 3"),
                        Map.entry("@n:[-inf, (2e0]", "0 1"),
                        Map.entry("@n:[4]", "4"),
                        Map.entry("@n:[1 1] | @n:[ 3.0 ,, 3 ] | @n:[0.5 0.5] | @n:[inf inf]", "1 3"),
                        Map.entry("-(@n:[0 0] | @n:[-0 0] | @n:[2 2])", "1 3 4 5"),
                        Map.entry("@n:[ ( 1 ( 3 ]", "2"),
                        Map.entry("@t:{red} @n:[1 +inf] | @n:[5 5]", "1 5"),
                        Map.entry("-(@t:{red} | @n:[2 4])", "5"))
                .forEach((filter, expected) ->
                        assertThat(nearest(filter)).as(filter).isEqualTo(expected));
        for (String filter : List.of(
                "@t:{r*}",
                "@t:{red**}",
                "@n:[3 1]",
                "@n:[(1 1]",
                "@n:[+5 6]",
                "@n:[]",
                "@n:[1,]",
                "@n:[,1]",
                "@n:[1 2 3]",
                "@n:[1 2,]",
                "@n:[(]",
                "@x:{a}",
                "@n:{a}",
                "()",
                "@t:{a} |",
                "(@t:{a}",
                "word",
                "(".repeat(5000))) {
            assertError("Invalid filter expression: `", "FT.SEARCH i", filter);
        }
    }

    @Test
    void repliesAndErrorsAreThoseOfValkeySearch() {
        IntStream.range(1, 15).forEach(n -> put(n, "x"));
        call("HSET doc:bare t x");
        assertThat(call(
                        "FT.SEARCH i",
                        "*=>[KNN $k @v $q]",
                        "PARAMS",
                        4,
                        "k",
                        12,
                        "q",
                        new float[] {0, 0.8f},
                        "RETURN",
                        5,
                        "n",
                        "AS",
                        "m",
                        "absent",
                        "__v_score",
                        "LIMIT",
                        0,
                        1))
                .isEqualTo(List.of(12L, "doc:1", List.of("m", "1", "__v_score", "1.6400001049")));
        assertThat(call(
                        "FT.SEARCH i",
                        "*=>[KNN 3 @v $q]",
                        "PARAMS",
                        2,
                        "q",
                        ORIGIN,
                        "SORTBY",
                        "n",
                        "DESC",
                        "RETURN",
                        0))
                .isEqualTo(List.of(3L, "doc:3", "doc:2", "doc:1"));
        assertThat(call("FT.SEARCH i @t:{x} LIMIT 0 0")).isEqualTo(List.of(15L));
        assertThat(call("FT.SEARCH i * SORTBY n DESC WITHSORTKEYS LIMIT 13 5 RETURN 1 t"))
                .isEqualTo(List.of(15L, "doc:1", "#1", List.of("t", "x"), "doc:bare", "#", List.of("t", "x")));
        assertThat(IntStream.range(0, 15)
                        .mapToObj(offset -> ((List<?>) call("FT.SEARCH i * NOCONTENT LIMIT", offset, 1)).get(1))
                        .distinct())
                .hasSize(15);
        assertThat((List<?>) call("FT.INFO i")).hasSize(28);
        assertThat(jedis.info("search"))
                .contains("search_total_indexed_documents:15")
                .containsPattern("search_used_memory_bytes:\\d{5}");

        assertError("Index with name 'j' not found in database 0", "FT.SEARCH j *");
        assertError("Index i in database 0 already exists.", CREATE);
        assertError("Unexpected argument `HIGHLIGHT`", "FT.SEARCH i * HIGHLIGHT");
        assertError("Parameter q is already defined", "FT.SEARCH i * PARAMS 4 q 1 q 2");
        assertError(
                "Error parsing vector similarity parameters: ",
                "FT.SEARCH i",
                "*=>[KNN 3 @v $q]",
                "PARAMS",
                2,
                "q",
                new float[3]);
        assertError(
                "Error parsing vector similarity parameters: ",
                "FT.SEARCH i",
                "*=>[KNN 3 @v $q]",
                "PARAMS",
                2,
                "q",
                new float[] {Float.NaN, 0});
        assertError("Invalid field type for field `a`: GEO fields are not supported", "FT.CREATE j SCHEMA a GEO");
        assertError("JSON module is not loaded", "FT.CREATE j ON JSON SCHEMA a TAG");
        assertError("ERR wrong number of arguments", "FT.DROPINDEX i KEEP");
        assertError("ERR FT._SYNC is only", "FT._SYNC x");
        assertError("Index with name 'a  +OK'", "FT.INFO", "a\r\n+OK");
    }

    @Test
    void compressionAndZeroVectorsUnderTheCosine() {
        call("HSET c:zero v", ORIGIN);
        call("HSET c:same v", new float[] {2, 0});
        call("HSET c:opposite v", new float[] {-1, 0});
        call("HSET c:short v abc");
        for (String kind : List.of(
                "SVS 8 COMPRESSION FP16",
                "SVS_VAMANA 8 COMPRESSION LVQ4x8",
                "svs-vamana 10 REDUCE 1 COMPRESSION LeanVec8x8")) {
            call("FT.CREATE c PREFIX 1 c: SCHEMA v VECTOR " + kind + " DIM 2 TYPE FLOAT32 DISTANCE_METRIC COSINE");
            assertThat(call("FT.SEARCH c", "*=>[KNN 5 @v $q]", "NOCONTENT", "PARAMS", 2, "q", new float[] {1, 0}))
                    .isEqualTo(List.of(3L, "c:same", "c:zero", "c:opposite"));
            assertThat((List<?>) call("FT.SEARCH c", "*=>[KNN 5 @v $q]", "NOCONTENT", "PARAMS", 2, "q", ORIGIN))
                    .hasSize(4);
            assertThat(call("FT.INFO c").toString()).contains("num_docs, 4", "hash_indexing_failures, 1");
            call("FT.DROPINDEX c");
        }
    }

    @Test
    void anInvalidValueThatIsWrittenDuringTheBackfillCountsOnce() {
        call("MULTI");
        call("FT.CREATE j SCHEMA n NUMERIC");
        call("HSET bad n none");
        call("EXEC");
        assertThat(count("j", "*")).isEqualTo(1);
        assertThat(call("FT.INFO j").toString()).contains("hash_indexing_failures, 1,");
    }

    @Test
    void theIndexFollowsTheKeyspace() {
        IntStream.range(0, 8).forEach(n -> put(n, "x"));
        byte[] dump = jedis.dump("doc:0");
        call("DEL doc:0");
        call("HDEL doc:1 v");
        call("SET doc:2 text");
        call("RENAME doc:3 elsewhere");
        assertThat(nearest("*")).isEqualTo("4 5 6 7");
        call("RESTORE doc:0 0", dump);
        call("COPY elsewhere doc:3");
        call("MOVE doc:4 1");
        call("HSET doc:5 t y");
        assertThat(nearest("@t:{x}")).isEqualTo("0 3 6 7");
        call("DEBUG SET-ACTIVE-EXPIRE 0");
        call("PEXPIRE doc:0 30");
        call("HPEXPIRE doc:3 30 FIELDS 1 v");
        assertThat(nearest("*")).endsWith("5 6 7");
        server.awaitTime(server.now() + 30);
        assertThat(nearest("*")).isEqualTo("5 6 7");

        call("MULTI");
        put(1, "x");
        call("FT.SEARCH i @t:{x} SORTBY n NOCONTENT LIMIT 0 1");
        assertThat(((List<?>) call("EXEC")).getLast().toString()).endsWith(", doc:1]");
        assertThat(call(
                        "EVAL",
                        "redis.call('HSET', 'doc:7', 't', 'z') return redis.call('FT.SEARCH', 'i', '@t:{z}', 'NOCONTENT')",
                        0))
                .isEqualTo(List.of(1L, "doc:7"));

        call("SWAPDB 0 3");
        assertThat(call("FT._LIST")).isEqualTo(List.of());
        call("SELECT 3");
        put(0, "x");
        assertThat(nearest("*")).isEqualTo("0 1 5 6 7");
        call("CONFIG SET maxmemory-policy allkeys-random maxmemory 1");
        Valkey.await(() -> jedis.dbSize() == 0);
        call("CONFIG SET maxmemory 0");
        assertThat(nearest("*")).isEmpty();
        call("FLUSHDB");
        assertThat(call("FT._LIST")).isEqualTo(List.of());
    }

    @Test
    void aClientStaysInItsDatabaseWhenAKeyGoesToAnother() {
        call("SELECT 2");
        call("MSET a 1 b 2");
        call("MOVE a 5");
        assertThat(call("COPY b c DB 5")).isEqualTo(1L);
        call("MULTI");
        call("COPY b d DB 5");
        call("GET b");
        assertThat(call("EXEC")).isEqualTo(List.of(1L, "2"));
        assertThat(call("EVAL", "redis.call('COPY', 'b', 'e', 'DB', 5) return redis.call('GET', 'b')", 0))
                .isEqualTo("2");
        assertThat(call("KEYS *")).isEqualTo(List.of("b"));
    }

    @Test
    void aUserSearchesOnlyKeysThatTheyMayRead() {
        put(1, "x");
        call("FT.CREATE all SCHEMA t TAG");
        call("ACL SETUSER reader on >pw %R~doc:* +@all");
        call("ACL SETUSER narrow on >pw ~doc:1* ~doc: +@all");
        call("AUTH reader pw");
        assertThat(nearest("*")).isEqualTo("1");
        assertError("NOPERM", "FT.SEARCH all *");
        assertError("NOPERM", "FT.DROPINDEX i");
        assertError("NOPERM", "FT.CREATE j PREFIX 1 doc: SCHEMA t TAG");
        call("AUTH narrow pw");
        assertError("NOPERM", "FT.SEARCH i *");
        assertError("NOPERM", "FT.INFO i");
        assertThatThrownBy(() -> call("EVAL", "return redis.call('FT.SEARCH', 'i', '*')", 0))
                .hasMessageContaining("NOPERM");
    }

    @Test
    void oneSelectorMustAllowBothTheCommandAndTheKeys() {
        put(1, "x");
        Map.of(
                        "(~doc:* +del)", false,
                        "(~doc:* +get +hgetall)", false,
                        "(%W~doc:* +ft.search)", false,
                        "(~doc:* +ft.search db=1)", false,
                        "(~doc:* +ft.search)", true,
                        "(%R~d* +@search db=0,1)", true)
                .forEach((selector, isAllowed) -> {
                    server.call("ACL SETUSER u reset on >pw ~q:* +ft.search", "(~(:* +get)", selector);
                    call("AUTH u pw");
                    if (isAllowed) {
                        assertThat(nearest("*")).as(selector).isEqualTo("1");
                    } else {
                        assertError(
                                "NOPERM The user does not have permission to access the key prefix", "FT.SEARCH i *");
                    }
                });
    }

    @Test
    void valkeyGlideGetsArraysUnderResp3AndOtherClientsMaps() {
        put(1, "x");
        call("HELLO 3");
        assertThat(call("FT.SEARCH i * RETURN 1 t").toString()).doesNotStartWith("[1, doc:1");
        jedis = server.connect();
        call("HELLO 3");
        call("CLIENT SETINFO LIB-NAME GlideJS");
        assertThat(call("FT.SEARCH i * RETURN 1 t")).isEqualTo(List.of(1L, "doc:1", List.of("t", "x")));
        assertThat(call("FT.AGGREGATE i * LOAD 1 t")).isEqualTo(List.of(1L, List.of("t", "x")));
        assertThat((List<?>) call("FT.INFO i")).hasSize(28);
    }

    @Test
    void droppingWithDdDeletesTheIndexedKeysOnReplicasToo() throws Exception {
        try (var replica = new Valkey(folder.resolve("replica"), "--replicaof", "127.0.0.1", server.port)) {
            putMany(0, 3000);
            call("MSET doc:text 1 other 1");
            call("FT.CREATE late PREFIX 1 doc: SKIPINITIALSCAN SCHEMA t TAG");
            put(5, "x");
            assertThat(jedis.waitReplicas(1, 0)).isEqualTo(1);
            call("FT.DROPINDEX late dd");
            assertThat(jedis.dbSize()).isEqualTo(3001);
            call("FT.CREATE kept SCHEMA t TAG");
            call("FT.DROPINDEX kept", "");
            call("FT.DROPINDEX i DD");
            assertThat(jedis.keys("*")).containsExactlyInAnyOrder("doc:text", "other");
            Valkey.await(() -> replica.call("FT._LIST").equals(List.of()));
            assertThat(replica.call("DBSIZE")).isEqualTo(2L);
        }
    }

    @Test
    void aSearchNeverAnswersFromPartOfTheKeys() throws Exception {
        call("FT.DROPINDEX i");
        putMany(0, 60_000);
        call("MULTI");
        call(CREATE);
        call("FT.SEARCH i *");
        assertThat(call("EXEC").toString()).contains("The index is still reading the existing keys");
        assertThat(call("FT.SEARCH i * LIMIT 0 0")).isEqualTo(List.of(60_000L));
        restart();
        assertThat(nearest("@n:[59998 inf]")).isEqualTo("59998 59999");
    }

    @ParameterizedTest
    @ValueSource(strings = {"yes", "no"})
    void definitionsSurviveTheAppendOnlyFileAndItsRewrite(String preamble) throws Exception {
        server.close();
        server = new Valkey(
                folder.resolve("aof"),
                "--appendonly",
                "yes",
                "--appendfsync",
                "always",
                "--aof-use-rdb-preamble",
                preamble);
        server.call(CREATE);
        server.call("FT.CREATE gone SCHEMA t TAG");
        server.call("FT.DROPINDEX gone");
        for (int n = 0; n < 2; n++) {
            jedis = server.connect();
            if (n == 1) {
                jedis.bgrewriteaof();
                Valkey.await(() -> jedis.info("persistence").contains("aof_rewrite_in_progress:0"));
            }
            put(n, "x");
            server.kill();
            server.start();
            assertThat(server.call("FT._LIST")).isEqualTo(List.of("i"));
            assertThat(nearest(server.connect(), "*")).isEqualTo(n == 0 ? "0" : "0 1");
        }
    }

    @Test
    void aReplicaFollowsAndCanBePromoted() throws Exception {
        put(2, "x");
        try (var replica = new Valkey(folder.resolve("replica"))) {
            replica.call("FT.CREATE stale SCHEMA t TAG");
            replica.call("REPLICAOF 127.0.0.1", server.port);
            Valkey.await(() -> replica.call("FT._LIST").equals(List.of("i")));
            call("FT.CREATE later SCHEMA t TAG");
            put(1, "x");
            assertThat(jedis.waitReplicas(1, 0)).isEqualTo(1);
            assertThat(nearest(replica.connect(), "*")).isEqualTo("1 2");
            assertThatThrownBy(() -> replica.call("FT.DROPINDEX i")).hasMessageStartingWith("READONLY");
            server.kill();
            replica.call("REPLICAOF NO ONE");
            jedis = replica.connect();
            put(0, "x");
            assertThat(nearest("*")).isEqualTo("0 1 2");
            assertThat(call("FT._LIST")).isEqualTo(List.of("i", "later"));
        }
    }

    @Test
    void theServerSurvivesSavesUnderLoadItsCrashLogAndMalformedCommands() {
        assertError("ERR Unknown option", "CONFIG SET crash-log-enabled no");
        assertError("ERR Unknown option", "config set hz 10 CRASH-LOG-ENABLED yes");
        List<String> words = List.of(
                (CREATE + " * => [KNN 3 @v $q ] PARAMS 2 q LIMIT RETURN SORTBY AS -1 0 99999999999 ( @t:{ @n:[ *=>[KNN")
                        .split(" ", -1));
        var random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 10; round++) {
            call("BGSAVE SCHEDULE");
            putMany(2000 * round, 2000 * round + 2000);
            for (int i = 0; i < 300; i++) {
                String command = List.of("FT.CREATE x SCHEMA", "FT.SEARCH i", "FT.SEARCH i *", "FT.INFO i")
                        .get(i % 4);
                try {
                    call(Stream.concat(
                                    Stream.of(command),
                                    random.ints(random.nextInt(12), 0, words.size())
                                            .mapToObj(words::get))
                            .toArray());
                } catch (JedisDataException refusal) {
                    assertThat(refusal).hasMessageNotContaining("module failed");
                    refused++;
                }
            }
            assertThat(nearest("@n:[" + (2000 * round + 1999) + " inf]"))
                    .isEqualTo(String.valueOf(2000 * round + 1999));
            Valkey.await(() -> jedis.info("persistence").contains("rdb_bgsave_in_progress:0"));
        }
        assertThat(refused).isGreaterThan(2000);
        assertThat(jedis.info("persistence")).contains("rdb_last_bgsave_status:ok");
    }
}
