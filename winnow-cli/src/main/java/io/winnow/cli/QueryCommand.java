package io.winnow.cli;

import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.Plan;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code search} and {@code eval} share: the queries and their options. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class QueryCommand extends DocumentCommand {
    /** One query of 1,536 dimensions as text, or ten of 768 as floats. */
    private static final int FEW_QUERIES_BYTES = 32 << 10;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "QUERIES",
            description = "A file of vectors, in any form that add reads.")
    private @Nullable Path queryFile;

    @Mixin
    private QueryOptions questions;

    @Option(names = "-k", paramLabel = "K", description = "Results for each query (default: 10).")
    private @Nullable Integer k;

    @Option(names = "--within", paramLabel = "DISTANCE", description = "Return everything this near, in place of -k.")
    private @Nullable Float radius;

    @Option(names = "--where", paramLabel = "EXPR", description = "A filter, written like SQL's WHERE.")
    private @Nullable String where;

    @Option(names = "--where-file", paramLabel = "FILE", description = "One filter for each query, a line each.")
    private @Nullable Path whereFile;

    @Option(
            names = "--distinct",
            paramLabel = "NAME",
            description = "Return only the nearest vector of each value of an attribute.")
    private @Nullable String distinct;

    @Option(
            names = "--group-by",
            paramLabel = "NAME",
            description = "Return k groups, one for each value of an attribute.")
    private @Nullable String groupBy;

    @Option(names = "--per-group", paramLabel = "N", description = "The most results in a group (default: 3).")
    private @Nullable Integer groupSize;

    @Option(
            names = "--diversify",
            paramLabel = "LAMBDA",
            description = "Pick results that differ: 0.5 weighs that as much as relevance, 1 not at all.")
    private @Nullable Double lambda;

    @Option(names = "--recall", paramLabel = "R", description = "The mean recall to meet (default: 0.98).")
    private @Nullable Double recall;

    @Option(names = "--window", paramLabel = "N", description = "Set the effort by hand.")
    private @Nullable Integer window;

    @Option(names = "--exact", description = "Score every match.")
    private boolean exact;

    @Option(names = "--plan", paramLabel = "PLAN", description = "Force graph, cells or scan.")
    private @Nullable Plan plan;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), csv or jsonl.")
    OutputFormat format = OutputFormat.TABLE;

    @Option(names = "--explain", description = "Say on standard error which plan each query took, and why.")
    private boolean explain;

    @Mixin
    FileOptions files;

    abstract void run(Target target, List<Query> queries) throws IOException;

    @Override
    final void run() throws IOException {
        questions.fault(queryFile != null).ifPresent(fault -> require(false, fault));
        require(radius == null || !questions.hasWords(), "--within is for vectors alone");
        require(distinct == null || groupBy == null, "give only one of --distinct and --group-by");
        require(
                groupSize == null || (groupBy != null && groupSize >= 1),
                "--per-group needs --group-by, and at least 1");
        require(lambda == null || (lambda >= 0 && lambda <= 1), "--diversify must be from 0 to 1");
        require(where == null || whereFile == null, "give only one of --where and --where-file");
        require(k == null || radius == null, "give only one of -k and --within");
        require(
                (exact ? 1 : 0) + (recall == null ? 0 : 1) + (window == null ? 0 : 1) <= 1,
                "give only one of --recall, --window and --exact");
        require(k == null || (k >= 1 && k <= Limits.MAX_K), "-k must be from 1 to " + Limits.MAX_K);
        require(
                window == null || (window >= 1 && window <= Limits.MAX_K),
                "--window must be from 1 to " + Limits.MAX_K);
        require(recall == null || (recall > 0 && recall <= 1), "--recall must be above 0 and at most 1");
        try (VectorIndex index = open(VectorIndex::openReadOnly)) {
            Target target = target(index);
            target.requireKnown(
                    Stream.of(distinct, groupBy).filter(Objects::nonNull).toList(), List.of());
            int count = k == null ? 10 : k;
            List<Query> queries = questions.queries(
                    target,
                    queryFile,
                    files,
                    vector -> radius == null ? Query.nearest(vector, count) : Query.within(vector, radius),
                    count,
                    this::note);
            List<Filter> filters = filters(queries.size(), target);
            run(
                    target,
                    IntStream.range(0, queries.size())
                            .mapToObj(i -> withOptions(queries.get(i)).where(filters.get(i)))
                            .toList());
        }
    }

    private List<Filter> filters(int queries, Target target) {
        Path file = whereFile;
        if (file == null) {
            return Collections.nCopies(queries, target.filter(where));
        }
        List<String> lines = files.readLines(file, queries);
        return IntStream.range(0, queries)
                .mapToObj(i -> Location.line(file.toString(), i + 1)
                        .blame(() -> target.filter(lines.get(i).isBlank() ? null : lines.get(i))))
                .toList();
    }

    private Query withOptions(Query bare) {
        Query query = distinct == null ? bare : bare.distinctBy(distinct);
        query = groupBy == null ? query : query.groupBy(groupBy, groupSize == null ? 3 : groupSize);
        query = lambda == null ? query : query.diversify(lambda);
        query = plan == null ? query : query.plan(plan);
        return exact
                ? query.exact()
                : recall != null ? query.recall(recall) : window != null ? query.window(window) : query;
    }

    /** Returns whether there are at most a few queries, none of which has to score every vector. */
    final boolean hasFewQueries() {
        boolean isSmall = queryFile == null
                || (Files.isRegularFile(queryFile) && queryFile.toFile().length() <= FEW_QUERIES_BYTES);
        return isSmall && !exact && radius == null && plan == null && (recall == null || recall < 1);
    }

    final boolean hasEffort() {
        return exact || recall != null || window != null;
    }

    /** Runs the queries on all threads. */
    final List<SearchResult> searchAll(VectorCollection index, List<Query> queries, String task) {
        List<SearchResult> results = new ArrayList<>();
        try (Progress progress = progress(task, queries.size())) {
            queries.stream().gather(Gatherers.windowFixed(256)).forEachOrdered(some -> {
                results.addAll(index.searchAll(some));
                some.forEach(_ -> progress.step());
            });
        }
        return results;
    }

    final void explain(List<SearchResult> results) {
        for (int query = 0; explain && query < results.size(); query++) {
            note("query " + query + ": " + results.get(query).work().explain());
        }
    }
}
