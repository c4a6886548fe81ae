package io.winnow.cli;

import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.TextStats;
import io.winnow.VectorIndex;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.Target;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(name = "info", description = "Shows an index's settings, size and attributes.")
final class InfoCommand extends DocumentCommand {
    @Override
    boolean isBrief() {
        return true;
    }

    @Override
    void run() {
        try (VectorIndex index = open(VectorIndex::openReadOnly)) {
            Target target = existing(index);
            Stats stats = index.stats();
            boolean isWhole = target.namespace().isEmpty();
            line("vectors", isWhole ? stats.size() : target.documents().size());
            if (isWhole && !index.namespaces().isEmpty()) {
                line(
                        "tenants",
                        Text.count(index.namespaces().size(), "namespace") + ", with " + (stats.size() - index.size())
                                + " of the vectors");
            }
            showSettings(index.settings());
            line("cells", stats.cells());
            line("deleted", stats.deleted());
            line("unlinked", stats.unlinked());
            line("memory", stats.memory().total() + " bytes");
            line("mapped", stats.mappedBytes() + " bytes, which the system pages in and out");
            line("dead", stats.deadBytes() + " bytes of those, which compact frees");
            showFields(target);
        }
    }

    private void showSettings(IndexSettings settings) {
        line("dimension", settings.dimension());
        line("metric", Text.of(settings.metric()));
        line("storage", storage(settings));
        line(
                "graph",
                "degree " + settings.degree() + ", build window " + settings.buildWindow() + ", alpha "
                        + settings.alpha());
    }

    private static String storage(IndexSettings settings) {
        return Text.of(settings.storage())
                + (settings.storage().isProjected() ? ", reduced to " + settings.reducedDimension() : "");
    }

    private void showFields(Target target) {
        target.index()
                .vectorFields()
                .forEach((name, settings) -> line(
                        "field",
                        name + " (" + settings.dimension() + " dimensions, " + Text.of(settings.metric()) + ", "
                                + storage(settings) + ", on "
                                + target.documents().count(Filter.hasVector(name)) + ")"));
        for (String field : target.textFields()) {
            TextStats text = target.textStats(field);
            line("text", field + " (" + text.analyzer() + ", " + text.words() + " words in " + text.documents() + ")");
        }
        KnownAttributes known = KnownAttributes.of(target);
        for (String name : known.names()) {
            line(
                    "attribute",
                    name
                            + known.types(name).entrySet().stream()
                                    .map(type -> Text.of(type.getKey()) + " on " + type.getValue())
                                    .collect(Collectors.joining(", ", " (", ")")));
        }
    }

    private void line(String name, Object value) {
        out().printf("%-11s%s%n", name + ":", Text.printable(value.toString()));
    }
}
