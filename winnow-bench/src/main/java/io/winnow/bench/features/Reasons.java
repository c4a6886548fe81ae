package io.winnow.bench.features;

import java.util.List;
import java.util.Optional;

/** Why some features take over twice as long as what they stand beside. */
final class Reasons {
    /** The first two are regular expressions. */
    private record Reason(String through, String feature, String text) {}

    private static final List<Reason> ALL = List.of(
            new Reason(
                    "java",
                    "(search|count), (NOT )?IN 1,000 keys",
                    "each key is read from its file and compared, so that no two can be confused"),
            new Reason(
                    "java",
                    "(search|count), ((NOT )?IN|a view of IN) .*",
                    "each value is checked and looked up in an index, at a cache miss or two"),
            new Reason("java", "search, OR of .*", "each condition is bound and checked before they are joined"),
            new Reason(
                    "java",
                    "search, LIKE '%a%'",
                    "no index has substrings, so the text of all distinct tags is searched"),
            new Reason(
                    "java",
                    "(search|count), a (word|phrase)",
                    "each candidate's tokens are read, as postings have no positions"),
            new Reason(
                    "java",
                    "search, a prefix",
                    "the vocabulary is searched for the words with the prefix, and here those are 1,111"),
            new Reason(
                    "java",
                    "search, a circle",
                    "the circle is first covered with squares, and then each point in them is tested"),
            new Reason("java", "search, AND, OR, NOT", "it tests four columns where the simple filter tests one"),
            new Reason("java", "patch|put", "nine tenths of it is the sync, whose time varies from run to run"),
            new Reason(
                    "java",
                    "patch (1,000|a tenth)",
                    "all of a document's attributes are read and logged, so that a replay needs no filter"),
            new Reason("java", "put.*", "the text is split and indexed too, and the vectors are linked"),
            new Reason("java", "load into memory", "most of it is the system zeroing the new memory"),
            new Reason("java", "check", "every document is decoded and every structure compared with it"),
            new Reason("java", "open to write", "the text's postings are made again"),
            new Reason("java", "save", "it writes only what is live, record by record, and syncs each file"),
            new Reason(
                    "java",
                    "(query|text), groups",
                    "each candidate's group is read, and a group that is left short gets a search of its own"),
            new Reason(
                    "java",
                    "text, filtered",
                    "the filter is parsed and tested, and fewer matches let the bounds prune less"),
            new Reason(
                    "java",
                    "(query|text), 10 pages of 100",
                    "a cursor that runs out searches for twice as many, which in all is twice the work"),
            new Reason(
                    "java",
                    "stats|text, 100 words",
                    "part of its cost is fixed, and a loop over 1,000 documents is shorter than that"),
            new Reason(
                    "java",
                    "get 1,000|export",
                    "a document is gathered from its columns and files, which in a large index miss the cache"),
            new Reason("spring-ai|langchain4j", "query.*", "each hit is copied into the framework's own objects"),
            new Reason(
                    "spring-ai|langchain4j|c",
                    "put.*",
                    "writes are slowed while the upkeep is behind, so a timing depends on the rows before it"),
            new Reason("c|c\\+\\+", "search, (NOT )?IN .*", "each value of the list is read across the boundary to C"),
            new Reason(
                    "python",
                    "query.*|text.*|hybrid|get.*|list.*|export",
                    "each document is written out as C's values, and the interpreter then makes an object of each value"),
            new Reason(
                    "python",
                    "(count|search|facets)\\b.*",
                    "a call costs about five microseconds in the interpreter and ctypes, and this one is short"),
            new Reason(
                    "c",
                    "query.*|text.*|hybrid|get.*|list.*|export",
                    "each document is written out again, as C's values"),
            new Reason(
                    "c",
                    "count.*|facets.*",
                    "the call is so short that entering the JVM and reading the options is most of it"),
            new Reason("valkey", ".*IN 1,000.*", "the list comes as text, which the server's main thread parses"),
            new Reason(
                    "valkey",
                    "query.*|list.*",
                    "each row is a hash, whose fields are copied into the JVM and back into the reply"),
            new Reason(
                    "valkey",
                    "(count|search|facets)\\b.*",
                    "the work goes to a reader thread and back, and waking the two takes longer than the work"),
            new Reason("cli", ".*", "a new JVM runs the command mostly in its interpreter"));

    private Reasons() {}

    static Optional<String> of(String through, String feature) {
        return ALL.stream()
                .filter(reason -> through.matches(reason.through()) && feature.matches(reason.feature()))
                .map(Reason::text)
                .findFirst();
    }
}
