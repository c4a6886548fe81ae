package io.winnow.valkey.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Filter;
import io.winnow.valkey.aggregate.Aggregation;
import io.winnow.valkey.index.Found;
import io.winnow.valkey.index.Row;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The words of a command, one on each line: C, S or A for FT.CREATE, FT.SEARCH or FT.AGGREGATE, and its arguments after
 * the index's name. With V the next line is a value for each field to read. A refusal must be an error reply.
 */
public class CommandFuzzTest {
    private static final Schema SCHEMA = Schema.parse(List.of(
            "index SCHEMA n NUMERIC g TAG t TEXT WITHSUFFIXTRIE u TEXT NOSTEM v VECTOR FLAT 6 DIM 1 TYPE FLOAT32 DISTANCE_METRIC L2"
                    .split(" ", -1)));

    private static final Found FOUND = new Found(
            3,
            0,
            List.of(
                    new Row("a", 0, List.of(), Map.of("n", "1700000000", "g", "red", "t", "2024-01-31 10:30")),
                    new Row("b", 1, List.of(), Map.of("n", "-inf", "g", "red", "t", "")),
                    new Row("c", 2, List.of(), Map.of("n", "junk"))));

    public static List<String> seeds() {
        return List.of(
                "C\nON\nJSON\nPREFIX\n1\np:\nSTOPWORDS\n1\na\nMINSTEMSIZE\n3\nSCHEMA\n$.a\nAS\na\nTAG\nSEPARATOR\n|\nb\nTEXT\nWEIGHT\n1",
                "C\nSCHEMA\nv\nVECTOR\nSVS\n12\nDIM\n8\nTYPE\nFLOAT16\nDISTANCE_METRIC\nIP\nCOMPRESSION\nLEANVEC4X8\nREDUCE\n2\nALPHA\n0.9",
                "S\n(@n:[(1 $p] -@g:{a\\ b|re*}|ismissing(@t))=>[KNN 3 @v $q EF_RUNTIME 9 AS s]\nPARAMS\n4\np\ninf\nq\n1234\nSORTBY\ns\nDESC",
                "S\n@t:(runs|%%fox%%|*ing) \"a b c\" pre* a.b $p\nSLOP\n1\nINORDER\nPARAMS\n2\np\nx y\nRETURN\n3\nn\nAS\nm\nLIMIT\n0\n5",
                "S\n@v:[VECTOR_RANGE 0.5 1234]=>{$YIELD_DISTANCE_AS: d} *\nFILTER\nn\n1\n2\nTIMEOUT\n5\nDIALECT\n2",
                "A\n*\nLOAD\n1\n@__key\nAPPLY\n-log2(@n)^2%3>=1e-3||!exists(@g)&&contains(upper(@g),'E')\nAS\nx\nFILTER\n@x\nLIMIT\n0\n2",
                "A\n*\nAPPLY\nconcat(timefmt(month(@n),'%c %e %j %s %z'),substr(@t,-3,2),parsetime(@t,\"%F %I:%M\"))\nAS\nx\nSORTBY\n2\n@x\nDESC",
                "A\n*\nGROUPBY\n1\n@g\nREDUCE\nTOLIST\n1\n@n\nAS\nl\nREDUCE\nFIRST_VALUE\n3\n@t\nBY\n@n\nREDUCE\nSTDDEV\n1\n@n",
                "V\n[[1.5e3], \"a, B\", true, null]",
                "V\n[\"[0.5]\"]");
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void takesEachSeed(String seed) {
        assertThat(refusal(seed)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"'@t:', x, ''", "'-(x ', '', )", "'(@n:[1 2]|', y, )", "'(x|', y, )"})
    void deepQueriesAreAnsweredOrRefusedOnHalfAUsualStack(String opening, String middle, String closing)
            throws Exception {
        for (int depth : new int[] {999, 9000}) {
            var reply = new FutureTask<>(() -> refusal("S\n" + opening.repeat(depth) + middle + closing.repeat(depth)));
            Thread.ofPlatform().stackSize(4 << 20).start(reply);
            assertThat(reply.get()).matches(depth > 1000 ? "(?s).*too complex.*" : "|.*levels.*");
        }
    }

    @Test
    void wordsBetweenPunctuationAndPrefixesOfTagsCountAsTerms() {
        assertThat(refusal("S\n" + "x.".repeat(10_001))).endsWith("terms-count is 10000");
        assertThat(refusal("S\n@g:{" + "ab*|".repeat(10_001) + "c}")).endsWith("terms-count is 10000");
    }

    @Test
    void aTimesFormatHasALimit() {
        assertThat(refusal("A\n*\nAPPLY\ntimefmt(1,'" + "%c".repeat(513) + "')\nAS\nx"))
                .contains("1024 bytes");
    }

    public static void fuzzerTestOneInput(byte[] input) {
        refusal(new String(input, ISO_8859_1));
    }

    /** Returns the error reply, or nothing. */
    private static String refusal(String input) {
        List<String> words = List.of(input.split("\n", -1));
        try {
            switch (words.size() < 2 ? "" : words.getFirst()) {
                case "C" -> Schema.parse(words).requireWithinLimits();
                case "S" -> new SearchRequest(words, SCHEMA).condition.toFilter(_ -> Filter.all());
                case "A" -> new Aggregation(words, SCHEMA).reply(FOUND, new Deadline(), words.size() % 2 == 0);
                case "V" -> SCHEMA.fields().forEach(field -> read(field, words.get(1)));
                default -> {}
            }
            return "";
        } catch (CommandError refusal) {
            return refusal.getMessage();
        } catch (IllegalArgumentException refusal) {
            // The library's refusals are replies too. Those of the JDK would tell a client nothing.
            assertThat(refusal.getStackTrace()[0].getClassName())
                    .as("%s", refusal)
                    .startsWith("io.winnow.");
            return refusal.getMessage();
        }
    }

    private static void read(Field field, String value) {
        field.parse(value);
        field.parseJson(value);
    }
}
