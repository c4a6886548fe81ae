package io.winnow.cli;

import io.winnow.VectorIndex;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "namespace",
        description = "Lists the namespaces, limits one or drops one. add --namespace makes one.",
        footer = {
            "%nExamples:",
            "  winnow namespace docs",
            "  winnow namespace docs acme --quota 10000",
            "  winnow namespace docs acme --drop"
        })
final class NamespaceCommand extends IndexCommand {
    @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", description = "A namespace (default: list them all).")
    private @Nullable String name;

    @Option(names = "--quota", paramLabel = "N", description = "The most documents that it may hold.")
    private @Nullable Integer quota;

    @Option(names = "--no-quota", description = "Lift its quota.")
    private boolean liftsQuota;

    @Option(names = "--drop", description = "Delete all its documents and its quota.")
    private boolean drops;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), csv or jsonl.")
    private OutputFormat format = OutputFormat.TABLE;

    @Override
    void run() throws IOException {
        long changes = Stream.of(quota != null, liftsQuota, drops)
                .filter(given -> given)
                .count();
        require(changes <= 1, "give only one of --quota, --no-quota and --drop");
        require(changes == 0 || name != null, "give the namespace's NAME");
        try (VectorIndex index = open(changes == 0 ? VectorIndex::openReadOnly : VectorIndex::open)) {
            if (name != null && quota == null && !index.namespaces().contains(name)) {
                throw new IllegalArgumentException(directory + " has no namespace '" + name + "'");
            }
            if (name == null || changes == 0) {
                list(index, name == null ? index.namespaces() : List.of(name));
            } else if (quota != null) {
                index.namespace(name).setQuota(quota);
            } else if (liftsQuota) {
                index.namespace(name).removeQuota();
            } else {
                note("Dropped '" + name + "', with "
                        + Text.count(index.namespace(name).drop(), "document") + ".");
            }
        }
    }

    private void list(VectorIndex index, Collection<String> names) throws IOException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (String each : names) {
            OptionalInt most = index.namespace(each).quota();
            rows.add(Arrays.<@Nullable Object>asList(
                    each, index.namespace(each).size(), most.isPresent() ? most.getAsInt() : null));
        }
        format.write(out(), List.of("namespace", "documents", "quota"), rows);
    }
}
