package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Text, vector ranges, parameters and the other forms of a query. */
class ValkeyQueryIT extends OneValkey {
    private void assertFinds(String expected, String query, Object... options) {
        assertThat(keys("t", query, options).stream()
                        .map(key -> key.substring(2))
                        .collect(Collectors.joining(" ")))
                .as(query)
                .isEqualTo(expected);
    }

    private void createTexts(String options) {
        call("FT.CREATE t PREFIX 1 t: " + options
                + "SCHEMA title TEXT WEIGHT 1.0 WITHSUFFIXTRIE body TEXT NOSTEM SORTABLE UNF n NUMERIC INDEXMISSING");
        call("HSET t:1 n 1 title", "The quick brown fox", "body", "running dogs");
        call("HSET t:2 n 2 title", "Running, with the Foxes!", "body", "brown, and quick");
        call("HSET t:3 title", "ÜBER a\\-b c-d", "body", "fox");
        call("HSET t:4 title", new byte[] {(byte) 0xff, 'x'});
    }

    @Test
    void theFormsOfText() {
        createTexts("");
        Map.ofEntries(
                        Map.entry("fox", "1 2 3"),
                        Map.entry("@title:runs", "2"),
                        Map.entry("@body:run", ""),
                        Map.entry("the fox -dogs", "2 3"),
                        Map.entry("the", ""),
                        Map.entry("@title:(über | quick)", "1 3"),
                        Map.entry("qui* @n:[2 2]", "2"),
                        Map.entry("*xes", "2"),
                        Map.entry("\"quick brown\"", "1"),
                        Map.entry("@body:\"brown quick\"", "2"),
                        Map.entry("\"fox running\"", ""),
                        Map.entry("%qiuck%", "1 2"),
                        Map.entry("%%dg%% -%dg%", "1"),
                        Map.entry("a\\-b", "3"),
                        Map.entry("d-c", "3"),
                        Map.entry("b", ""),
                        Map.entry("ismissing(@title) | (ismissing(@n) fox)", "3 4"))
                .forEach((query, expected) -> assertFinds(expected, query));
        assertFinds("1 3", "fox", "VERBATIM");
        assertFinds("1", "quick brown", "INORDER");
        assertFinds("1 2", "quick brown", "SLOP", 0);
        assertFinds("", "(quick | slow) foxes", "SLOP", 0);
        assertFinds("1", "(quick | slow) foxes", "SLOP", 1, "INORDER");
        assertFinds("1", "@title:$words", "PARAMS", 2, "words", "brown) fox");
        for (String query : List.of("%fox", "%%fox%", "*ox*", "@body:*ogs", "\"open", "a{b", "@n:fox", "%%%%fox%%%%")) {
            assertError("Invalid filter expression", "FT.SEARCH t", query);
        }
        assertThat(call("FT.SEARCH t -ismissing(@body) SORTBY body DESC NOCONTENT LIMIT 1 2"))
                .isEqualTo(List.of(3L, "t:3", "t:2"));
        assertThat(call("FT.INFO t").toString())
                .contains("total_term_occurrences, 14", "with_offsets, 1", "NO_STEM, 1");
    }

    @Test
    void theOptionsOfText() {
        createTexts("NOOFFSETS STOPWORDS 1 FOX PUNCTUATION , MINSTEMSIZE 6 ");
        assertFinds("1 2", "the");
        assertFinds("", "fox");
        assertFinds("3", "c-d");
        assertFinds("2", "@title:run");
        assertError("Index does not support offsets", "FT.SEARCH t fox SLOP 1");
        assertError("Invalid filter expression", "FT.SEARCH t", "\"quick brown\"");
        assertError("LANGUAGE must be ENGLISH", "FT.CREATE u LANGUAGE french SCHEMA a TEXT");
    }

    @Test
    void rangesAndParameters() {
        IntStream.range(0, 20).forEach(n -> put(n, n % 2 == 0 ? "even" : "a|b*"));
        assertThat(call(
                        "FT.SEARCH i",
                        "@t:{$t} @v:[VECTOR_RANGE $r $q]=>{$YIELD_DISTANCE_AS: d; $EPSILON: 0.1}",
                        "PARAMS",
                        6,
                        "t",
                        "a|b*",
                        "r",
                        25,
                        "q",
                        ORIGIN,
                        "SORTBY",
                        "d",
                        "DESC",
                        "RETURN",
                        1,
                        "d",
                        "LIMIT",
                        0,
                        2))
                .isEqualTo(List.of(3L, "doc:5", List.of("d", "25"), "doc:3", List.of("d", "9")));
        assertThat(nearest("-@v:[VECTOR_RANGE 100 $q] | @n:[3 3]")).isEqualTo("3 11 12 13 14");
        assertThat(keys("i", "@n:[($lo $hi]", "PARAMS", 4, "lo", 1, "hi", 9, "FILTER", "n", "-inf", "(4"))
                .containsExactly("doc:2", "doc:3");
        assertThat(call(
                        "FT.SEARCH i",
                        "*=>[KNN 2 @v $q HYBRID_POLICY BATCHES BATCH_SIZE 5]=>{$YIELD_DISTANCE_AS: d}",
                        "PARAMS",
                        2,
                        "q",
                        ORIGIN,
                        "SORTBY",
                        "d",
                        "DESC",
                        "RETURN",
                        1,
                        "d",
                        "WITHSCORES",
                        "DIALECT",
                        1))
                .isEqualTo(List.of(2L, "doc:1", "1", List.of("d", "1"), "doc:0", "1", List.of("d", "0")));
        assertThat(keys("i", "*=>[KNN 0 @v $q]", "PARAMS", 2, "q", ORIGIN)).isEmpty();
        assertError("Invalid filter expression", "FT.SEARCH i", "@n:[$lo 5]");
        assertError("Invalid filter expression", "FT.SEARCH i", "@v:[VECTOR_RANGE inf $q]", "PARAMS", 2, "q", ORIGIN);

        call("FT.CREATE d PREFIX 1 d: SCHEMA v VECTOR FLAT 6 DIM 1 TYPE FLOAT64 DISTANCE_METRIC IP");
        byte[] two = ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putDouble(2)
                .array();
        call("HSET d:1 v", two);
        assertThat(keys("d", "@v:[VECTOR_RANGE -3 $q]", "PARAMS", 2, "q", two)).containsExactly("d:1");
        assertThat(keys("d", "@v:[VECTOR_RANGE -3.5 $q]", "PARAMS", 2, "q", two))
                .isEmpty();
    }

    @Test
    void countsAndSortsFromTheIndexAreThoseOfTheKeys() {
        call("FT.CREATE g PREFIX 1 g: SCHEMA tag AS t TAG n NUMERIC place NUMERIC");
        call("FT.CREATE texts PREFIX 1 g: SCHEMA tag AS t TEXT place NUMERIC");
        for (boolean hasOddValues : new boolean[] {false, true}) {
            putTagsAndNumbers(hasOddValues);
            assertCountsAndSortsAgree();
        }
    }

    /** Odd values are tags that are too long for the index to keep whole, and invalid numbers. */
    private void putTagsAndNumbers(boolean hasOddValues) {
        String start = "b".repeat(128);
        List<String> tags = Stream.of(
                        "a",
                        "A",
                        " a",
                        "a,b",
                        "b,a",
                        "",
                        ",",
                        "é",
                        "2024-01-31",
                        start,
                        start + "z",
                        start + "zz",
                        start + "za")
                .filter(tag -> hasOddValues || tag.length() <= start.length())
                .toList();
        List<String> numbers = Stream.of("1", "1.0", " 1", "-0", "0", "2.5", "-inf", "1e30", "none", "")
                .limit(hasOddValues ? 10 : 8)
                .toList();
        var random = new Random(1);
        for (int place = 0; place < 120; place++) {
            call(
                    "HSET g:" + place,
                    place % 7 == 0 ? "other" : "tag",
                    tags.get(random.nextInt(tags.size())),
                    place % 5 == 0 ? "more" : "n",
                    numbers.get(random.nextInt(numbers.size())),
                    "place",
                    place);
        }
    }

    /** The index can answer the first of each pair from its own attributes. The second must read the keys. */
    private void assertCountsAndSortsAgree() {
        for (String filter : List.of("*", "@place:[3,30]", "@place:[-2,-1]")) {
            for (String field : List.of("@t", "@n")) {
                for (String rest : List.of(
                        "",
                        " SORTBY 2 @c DESC MAX 3",
                        " SORTBY 2 @c DESC LIMIT 2 4",
                        " SORTBY 2 @c DESC MAX 0",
                        " SORTBY 2 @c ASC MAX 3")) {
                    String counting = " GROUPBY 1 " + field + " REDUCE COUNT 0 AS c" + rest;
                    assertThat(call("FT.AGGREGATE g " + filter + counting))
                            .as(filter + counting)
                            .isEqualTo(call("FT.AGGREGATE g " + filter + " FILTER 1" + counting));
                }
            }
            for (String order : List.of("ASC", "DESC")) {
                for (int offset = 0; offset < 120; offset += 9) {
                    String sorting = filter + " SORTBY t " + order + " WITHSORTKEYS RETURN 1 t LIMIT " + offset + " 9";
                    assertThat(call("FT.SEARCH g " + sorting))
                            .as(sorting)
                            .isEqualTo(call("FT.SEARCH texts " + sorting));
                }
            }
        }
    }

    /** Whatever reads the key of each match is refused past this limit. */
    @Test
    void countsAndSortsOfTagsReadNoKeyOfAMatch() {
        IntStream.range(0, 30).forEach(n -> put(n, "G" + n % 3));
        call("CONFIG SET search.max-nonvector-search-results-fetched 4");
        assertThat(call("FT.AGGREGATE i @n:[0,9] GROUPBY 1 @t REDUCE COUNT 0 AS c"))
                .isEqualTo(List.of(
                        3L, List.of("t", "G0", "c", "4"), List.of("t", "G1", "c", "3"), List.of("t", "G2", "c", "3")));
        assertThat(call("FT.AGGREGATE i * GROUPBY 1 @n REDUCE COUNT 0 AS c SORTBY 2 @c DESC MAX 1"))
                .isEqualTo(List.of(1L, List.of("n", "0", "c", "1")));
        assertThat(call("FT.SEARCH i * SORTBY t DESC NOCONTENT LIMIT 0 2")).isEqualTo(List.of(30L, "doc:2", "doc:5"));
        assertError("An aggregation may have 4", "FT.AGGREGATE i * GROUPBY 1 @n");
        assertError("An aggregation may have 4", "FT.AGGREGATE i * GROUPBY 1 @t REDUCE SUM 1 @n");
    }

    @Test
    void aggregations() {
        IntStream.range(0, 30).forEach(n -> put(n, "g" + n % 3));
        call("HSET doc:bare other 1");
        assertThat(call(
                        "FT.AGGREGATE i @n:[0,8] GROUPBY 1 @t REDUCE COUNT 0 AS c REDUCE SUM 1 @n REDUCE STDDEV 1 @n AS s"
                                + " REDUCE FIRST_VALUE 4 @n BY @n DESC AS top REDUCE TOLIST 1 @n%2 AS parity"
                                + " FILTER @top>6 SORTBY 2 @t DESC MAX 1"))
                .isEqualTo(List.of(
                        1L,
                        List.of(
                                "t",
                                "g2",
                                "c",
                                "3",
                                "SUM(@n)",
                                "15",
                                "s",
                                "3",
                                "top",
                                "8",
                                "parity",
                                List.of("0", "1"))));
        assertThat((List<?>) call("FT.AGGREGATE i *")).hasSize(32);
        assertThat((List<?>) call("FT.AGGREGATE i * SORTBY 1 @n")).hasSize(11);
        assertThat(call("FT.AGGREGATE i * LOAD 4 __key other AS o SORTBY 2 @n DESC LIMIT 29 5"))
                .isEqualTo(List.of(2L, List.of("__key", "doc:0", "n", "0"), List.of("__key", "doc:bare", "o", "1")));
        assertThat(call(
                        "FT.AGGREGATE i",
                        "*=>[KNN 2 @v $q AS d]",
                        "APPLY",
                        "@d+$more",
                        "AS",
                        "e",
                        "PARAMS",
                        4,
                        "q",
                        ORIGIN,
                        "more",
                        0.5))
                .isEqualTo(List.of(2L, List.of("d", "0", "e", "0.5"), List.of("d", "1", "e", "1.5")));
        assertError("Index field `nothing` does not exist", "FT.AGGREGATE i * GROUPBY 1 @nothing");
        assertError("Loading of vector fields", "FT.AGGREGATE i * LOAD 1 v");
        assertError("Unknown reducer", "FT.AGGREGATE i * GROUPBY 0 REDUCE MEDIAN 1 @n");
        assertError("Unexpected argument `WITHCURSOR`", "FT.AGGREGATE i * WITHCURSOR");
    }
}
