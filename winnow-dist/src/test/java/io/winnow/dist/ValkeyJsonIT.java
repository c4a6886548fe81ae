package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** Indexes ON JSON, beside the real valkey-json. */
class ValkeyJsonIT extends OneValkey {
    @Override
    Object[] options() {
        return Valkey.withJson();
    }

    private void create() {
        call("FT.CREATE j ON JSON PREFIX 1 j: SCHEMA $.title AS title TEXT $.tags[*] AS tags TAG $.on AS on TAG"
                + " $.price.net AS net NUMERIC $.v AS v VECTOR HNSW 6 DIM 2 TYPE FLOAT32 DISTANCE_METRIC L2");
    }

    @Test
    void pathsAreIndexedAndReturned() {
        String first =
                "{\"title\":\"Café \\\"Noir\\\"\",\"tags\":[\"a\",\"b\"],\"on\":true,\"price\":{\"net\":1.5},\"v\":[1,0]}";
        call("JSON.SET j:1 $", first);
        create();
        call("JSON.SET j:2 $ {\"tags\":[\"b\"],\"price\":{\"net\":null},\"v\":\"[2,0]\"}");
        call("JSON.SET j:3 $ {\"title\":{\"no\":1},\"price\":{\"net\":\"x\"},\"v\":[1,2,3]}");
        call("HSET j:hash title noir");
        assertThat(keys("j", "*")).containsExactly("j:1", "j:2", "j:3");
        assertThat(keys("j", "CAFÉ noir @tags:{a} @on:{true} @net:[1 2]")).containsExactly("j:1");
        assertThat(keys("j", "ismissing(@net)")).containsExactly("j:2", "j:3");
        assertThat(call("FT.SEARCH j @on:{true}")).isEqualTo(List.of(1L, "j:1", List.of("$", first)));
        assertThat(call(
                        "FT.SEARCH j",
                        "@tags:{b}=>[KNN 5 @v $q AS d]",
                        "PARAMS",
                        2,
                        "q",
                        ORIGIN,
                        "RETURN",
                        6,
                        "d",
                        "title",
                        "$.price",
                        "AS",
                        "p",
                        "v"))
                .isEqualTo(List.of(
                        2L,
                        "j:1",
                        List.of("d", "1", "title", "Café \"Noir\"", "p", "{\"net\":1.5}", "v", "[1,0]"),
                        "j:2",
                        List.of("d", "4", "p", "{\"net\":null}", "v", "[2,0]")));
        assertThat(call("FT.AGGREGATE j @on:{true} APPLY 2*@net AS gross"))
                .isEqualTo(List.of(1L, List.of("net", "1.5", "gross", "3")));
        assertThat(call("FT.INFO j").toString()).contains("key_type, JSON", "hash_indexing_failures, 2");
    }

    @Test
    void countsFromTheIndexAreThoseOfTheDocuments() {
        create();
        List<String> values = List.of("1", "2.5", "\"1\"", "null", "[1]", "[]", "[\"A\",\"b\"]", "true", "{}", "\"A\"");
        for (String value : values) {
            call(
                    "JSON.SET",
                    "j:" + value,
                    "$",
                    "{\"tags\":%1$s,\"on\":%1$s,\"price\":{\"net\":%1$s}}".formatted(value));
            for (String field : List.of("@tags", "@on", "@net")) {
                String counting = " GROUPBY 1 " + field + " REDUCE COUNT 0";
                assertThat(call("FT.AGGREGATE j *" + counting)).isEqualTo(call("FT.AGGREGATE j * FILTER 1" + counting));
            }
        }
    }

    @Test
    void theIndexFollowsDocumentsThroughEditsAndARestart() throws Exception {
        create();
        call("JSON.MSET j:1 $ {\"tags\":[],\"price\":{\"net\":1}} j:2 $ {\"tags\":[\"x\"]} j:3 $ {\"tags\":[\"x\"]}");
        call("JSON.ARRAPPEND j:1 $.tags \"x\"");
        call("JSON.NUMINCRBY j:1 $.price.net 4");
        call("JSON.DEL j:2 $.tags");
        call("JSON.DEL j:3");
        assertThat(keys("j", "@tags:{x} @net:[5 5]"))
                .isEqualTo(keys("j", "@tags:{x}"))
                .containsExactly("j:1");
        restart();
        assertThat(keys("j", "*")).containsExactly("j:1", "j:2");
        call("HSET j:hash a 1");
        call("FT.DROPINDEX j DD");
        assertThat(jedis.keys("*")).containsExactly("j:hash");
    }
}
