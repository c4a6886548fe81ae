package io.winnow.cli;

import io.winnow.Group;
import io.winnow.Hit;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.cli.read.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "search",
        description =
                "Finds the documents that pass a filter and are nearest to a vector, best fit some words, or both.",
        footer = {
            "%nExamples:",
            "  winnow search products queries.npy -k 5 --where \"brand = 'acme' AND price < 50\"",
            "  winnow search products --like 42 --show brand,price --format csv",
            "  winnow search manuals question.npy --text \"error ERR_4012\" --group-by file --show body"
        })
final class SearchCommand extends QueryCommand {
    @Option(
            names = "--show",
            split = ",",
            paramLabel = "NAME",
            description = "Attributes and fields to show, or payload, version or vector.")
    private List<String> names = List.of();

    @Override
    boolean isBrief() {
        return hasFewQueries();
    }

    @Override
    void run(Target target, List<Query> queries) throws IOException {
        var shown = new ShownColumns(names, target);
        List<SearchResult> results =
                searchAll(target.documents(), queries.stream().map(shown::ask).toList(), "Searching");
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            Query query = queries.get(i);
            SearchResult result = results.get(i);
            boolean isGrouped = query.groupAttribute() != null;
            int rank = 0;
            for (Group group : isGrouped ? result.groups() : List.of(new Group("", result.hits()))) {
                for (Hit hit : group.hits()) {
                    List<@Nullable Object> row = new ArrayList<>(
                            List.of(i, ++rank, Objects.<Object>requireNonNullElse(hit.key(), hit.id())));
                    addMeasures(query, hit, row);
                    if (isGrouped) {
                        row.add(group.value());
                    }
                    shown.addCells(hit.document(), row);
                    rows.add(row);
                }
            }
        }
        format.write(out(), shown.after(header(queries.getFirst())), rows);
        explain(results);
    }

    private static List<String> header(Query query) {
        List<String> header =
                new ArrayList<>(List.of("query", "rank", "id", isByDistance(query) ? "distance" : "score"));
        for (Query.Part part : query.parts().size() > 1 ? query.parts() : List.<Query.Part>of()) {
            header.addAll(
                    switch (part) {
                        case Query.Nearest(String field, float[] _)
                        when field != null -> List.of(field + ".rank", field + ".distance");
                        case Query.Nearest _ -> List.of("vector.rank", "distance");
                        case Query.Words words -> List.of(words.field() + ".rank", words.field() + ".score");
                    });
        }
        if (query.groupAttribute() != null) {
            header.add("group");
        }
        return header;
    }

    /** Adds the distance or the score, and what each of several parts made of the hit. */
    private static void addMeasures(Query query, Hit hit, List<@Nullable Object> row) {
        row.add(isByDistance(query) ? hit.distance() : hit.score());
        for (Query.Part part : query.parts().size() > 1 ? query.parts() : List.<Query.Part>of()) {
            Optional<Hit.Part> found = hit.parts().stream()
                    .filter(credit -> fieldOf(credit.of()).equals(fieldOf(part)))
                    .findFirst();
            row.add(found.map(Hit.Part::rank).orElse(null));
            row.add(found.map(Hit.Part::value).orElse(null));
        }
    }

    /** Tells parts apart by what they search, since the index puts a vector of its own in the place of examples. */
    private static String fieldOf(Query.Part part) {
        return switch (part) {
            case Query.Nearest nearest -> "vector " + Objects.requireNonNullElse(nearest.field(), "");
            case Query.Words words -> "text " + words.field();
        };
    }

    private static boolean isByDistance(Query query) {
        return query.parts().size() == 1 && query.parts().getFirst() instanceof Query.Nearest;
    }
}
