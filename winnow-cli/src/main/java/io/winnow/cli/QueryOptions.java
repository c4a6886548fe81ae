package io.winnow.cli;

import io.winnow.Document;
import io.winnow.Fusion;
import io.winnow.Query;
import io.winnow.cli.read.Entry;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.InputException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what to search for: vectors, stored examples and words. Their lists pair by position. */
final class QueryOptions {
    /** How the parts of a query become one ranking. */
    enum FusionKind {
        RANK,
        SCORE
    }

    @Option(
            names = "--like",
            paramLabel = "ID",
            description = "Search with a stored vector, in place of QUERIES. It finds itself too.")
    private List<String> likes = List.of();

    @Option(
            names = "--more-like",
            split = ",",
            paramLabel = "ID",
            description = "Documents that the results should be like. They are left out.")
    private List<String> liked = List.of();

    @Option(
            names = "--less-like",
            split = ",",
            paramLabel = "ID",
            description = "Documents that the results should be unlike.")
    private List<String> unliked = List.of();

    @Option(
            names = "--text",
            paramLabel = "WORDS",
            description = "Words to search for. With query vectors as well, the search is hybrid.")
    private List<String> texts = List.of();

    @Option(names = "--text-file", paramLabel = "FILE", description = "The words of each query, a line each.")
    private @Nullable Path textFile;

    @Option(
            names = "--text-field",
            split = ",",
            paramLabel = "NAME",
            description = "The text fields to search (default: all).")
    private List<String> textFields = List.of();

    @Option(
            names = "--on",
            paramLabel = "FIELD",
            description = "Search this field of named vectors, in place of the main ones.")
    private @Nullable String field;

    @Option(
            names = "--with-vector",
            paramLabel = "FIELD=FILE",
            description = "Search a field of named vectors as well, and fuse the results.")
    private Map<String, Path> moreVectors = new LinkedHashMap<>();

    @Option(
            names = "--fusion",
            paramLabel = "HOW",
            description = "Fuse a query's parts by rank (the default) or by score.")
    private FusionKind fusion = FusionKind.RANK;

    @Option(
            names = "--weights",
            split = ",",
            paramLabel = "W",
            description = "A weight for each part: the vectors, then the text fields.")
    private double[] weights = {};

    /** Returns what is wrong with the options, if anything. */
    Optional<String> fault(boolean hasQueryFile) {
        boolean hasVectors = hasQueryFile || !likes.isEmpty() || !liked.isEmpty();
        if (hasQueryFile && !likes.isEmpty()) {
            return Optional.of("give either QUERIES or --like");
        }
        if (textFile != null && !texts.isEmpty()) {
            return Optional.of("give only one of --text and --text-file");
        }
        if (!hasVectors && (!unliked.isEmpty() || field != null || !moreVectors.isEmpty())) {
            return Optional.of("--less-like, --on and --with-vector need QUERIES, --like or --more-like");
        }
        return hasVectors || hasWords()
                ? Optional.empty()
                : Optional.of("give QUERIES, --like, --more-like, --text or --text-file");
    }

    boolean hasWords() {
        return textFile != null || !texts.isEmpty();
    }

    /**
     * Returns the queries, with no filter or effort yet.
     *
     * @param nearest makes the query for a vector
     */
    List<Query> queries(
            Target target,
            @Nullable Path queryFile,
            FileOptions files,
            Function<float[], Query> nearest,
            int k,
            Consumer<String> notes) {
        Function<float[], Query> onField = nearest.andThen(query -> field == null ? query : query.on(field));
        List<Query> queries = withExamples(target, byVector(target, queryFile, files, onField, notes));
        for (Map.Entry<String, Path> more : moreVectors.entrySet()) {
            List<Entry> rows = files.readQueries(
                    more.getValue(),
                    more.getKey(),
                    target.index().vectorFields().keySet(),
                    notes);
            if (rows.size() != queries.size()) {
                throw new InputException(
                        more.getValue().toString(),
                        "it has " + Text.count(rows.size(), "vector") + ", but the number of queries is "
                                + queries.size());
            }
            for (int i = 0; i < rows.size(); i++) {
                queries.set(
                        i,
                        checked(
                                queries.get(i)
                                        .withVector(more.getKey(), rows.get(i).requireVector()),
                                rows.get(i),
                                target));
            }
        }
        if (hasWords()) {
            queries = withWords(queries, target, files, k);
        }
        Fusion fused = fusion == FusionKind.RANK ? Fusion.reciprocalRank(weights) : Fusion.weightedScores(weights);
        return queries.stream().map(query -> query.fusedBy(fused)).toList();
    }

    private List<Query> byVector(
            Target target,
            @Nullable Path file,
            FileOptions files,
            Function<float[], Query> nearest,
            Consumer<String> notes) {
        if (file != null) {
            return files.readQueries(file, field, target.index().vectorFields().keySet(), notes).stream()
                    .map(entry -> checked(nearest.apply(entry.requireVector()), entry, target))
                    .toList();
        }
        if (likes.isEmpty()) {
            return liked.isEmpty() ? List.of() : List.of(nearest.apply(new float[0]));
        }
        return likes.stream().map(name -> nearest.apply(vectorOf(target, name))).toList();
    }

    /** Opening a cursor checks the vector and searches nothing, so that a bad one is named by its row. */
    private static Query checked(Query query, Entry entry, Target target) {
        entry.place().blame(() -> target.documents().cursor(query)).close();
        return query;
    }

    private float[] vectorOf(Target target, String name) {
        Document document = target.require(name);
        float[] vector = field == null ? document.vector() : document.vector(field);
        if (vector == null || vector.length == 0) {
            throw new IllegalArgumentException("the document '" + name + "' has no vector");
        }
        return vector;
    }

    private List<Query> withExamples(Target target, List<Query> queries) {
        List<Query> all = new ArrayList<>(queries);
        liked.stream().map(name -> target.require(name).id()).forEach(id -> all.replaceAll(query -> query.andLike(id)));
        unliked.stream()
                .map(name -> target.require(name).id())
                .forEach(id -> all.replaceAll(query -> query.unlike(id)));
        return all;
    }

    private List<Query> withWords(List<Query> byVector, Target target, FileOptions files, int k) {
        SortedSet<String> known = target.textFields();
        List<String> fields = textFields.isEmpty() ? List.copyOf(known) : textFields;
        if (known.isEmpty() || !known.containsAll(fields)) {
            throw new IllegalArgumentException(
                    known.isEmpty()
                            ? "there is no text to search; add --text-column makes a text field"
                            : "--text-field must name some of " + String.join(", ", known));
        }
        List<String> lines = textFile != null
                ? files.readLines(textFile, byVector.size())
                : texts.size() == 1 && !byVector.isEmpty()
                        ? Collections.nCopies(byVector.size(), texts.getFirst())
                        : texts;
        if (!byVector.isEmpty() && lines.size() != byVector.size()) {
            throw new IllegalArgumentException("--text is given " + lines.size()
                    + " times, but the number of query vectors is " + byVector.size());
        }
        List<Query> queries = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            Query query = byVector.isEmpty() ? Query.text(fields.getFirst(), lines.get(i), k) : byVector.get(i);
            for (String name : fields.subList(byVector.isEmpty() ? 1 : 0, fields.size())) {
                query = query.withText(name, lines.get(i));
            }
            queries.add(query);
        }
        return queries;
    }
}
