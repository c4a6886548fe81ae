package io.winnow.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code list} and {@code facets} share: they print rows about the documents that pass a filter. */
abstract class BrowseCommand extends DocumentCommand {
    @Option(names = "--where", paramLabel = "EXPR", description = "A filter, written like SQL's WHERE.")
    @Nullable
    String where;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), csv or jsonl.")
    OutputFormat format = OutputFormat.TABLE;

    @Override
    final boolean isBrief() {
        return true;
    }
}
