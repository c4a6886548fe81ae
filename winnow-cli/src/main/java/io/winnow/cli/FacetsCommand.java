package io.winnow.cli;

import io.winnow.Facets;
import io.winnow.Limits;
import io.winnow.VectorIndex;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.read.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "facets",
        description = "Counts the documents that pass a filter, by the values or the ranges of attributes.",
        footer = {
            "%nExamples:",
            "  winnow facets products brand colour --where \"stock > 0\"",
            "  winnow facets products price --ranges 25,50,100",
            "  winnow facets products price added --bounds"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FacetsCommand extends BrowseCommand {
    @Parameters(index = "1..*", arity = "1..*", paramLabel = "NAME", description = "The attributes.")
    private List<String> names;

    @Option(names = "--top", paramLabel = "N", description = "How many of the commonest values to show (default: 10).")
    private int top = 10;

    @Option(
            names = "--ranges",
            split = ",",
            paramLabel = "EDGE",
            description = "Count between these ascending numbers or dates.")
    private List<String> edges = List.of();

    @Option(names = "--bounds", description = "Show the least and the greatest value.")
    private boolean wantsBounds;

    @Override
    void run() throws IOException {
        require(top >= 1 && top <= Limits.MAX_K, "--top must be from 1 to " + Limits.MAX_K);
        require(edges.isEmpty() || !wantsBounds, "give only one of --ranges and --bounds");
        try (VectorIndex index = open(VectorIndex::openReadOnly)) {
            Target target = target(index);
            target.requireKnown(names, List.of());
            Facets facets = target.documents().facets(target.filter(where));
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (String name : names) {
                if (wantsBounds) {
                    rows.add(row(name, facets.min(name), facets.max(name)));
                } else if (edges.isEmpty()) {
                    facets.values(name, top).forEach(count -> rows.add(row(name, count.value(), count.count())));
                } else {
                    Object[] values = edges.stream().map(FacetsCommand::edge).toArray();
                    int[] counts = facets.ranges(name, values);
                    for (int i = 0; i < counts.length; i++) {
                        rows.add(row(
                                name, i == 0 ? null : values[i - 1], i == values.length ? null : values[i], counts[i]));
                    }
                }
            }
            format.write(
                    out(),
                    wantsBounds
                            ? List.of("attribute", "min", "max")
                            : edges.isEmpty()
                                    ? List.of("attribute", "value", "count")
                                    : List.of("attribute", "from", "below", "count"),
                    rows);
        }
    }

    /** Text that spells a date compares with dates, as in a filter. */
    private static Object edge(String text) {
        if (text.matches("-?\\d{1,18}")) {
            return Long.valueOf(text);
        }
        String plain = DecimalMark.POINT.plain(text);
        return plain != null ? Double.valueOf(plain) : text;
    }

    private static List<@Nullable Object> row(@Nullable Object... cells) {
        return Arrays.<@Nullable Object>asList(cells);
    }
}
