package io.winnow.cli;

import io.winnow.Filter;
import io.winnow.VectorIndex;
import io.winnow.cli.export.JsonExport;
import io.winnow.cli.export.NpyExport;
import io.winnow.cli.export.ParquetExportWriter;
import io.winnow.cli.read.IndexSource;
import io.winnow.cli.read.Source;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.Input;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description =
                "Writes an index as JSON Lines or Parquet, which add reads to an equal index, or its vectors as .npy.",
        footer = {
            "%nExamples:",
            "  winnow export products products.parquet && winnow add copy products.parquet",
            "  winnow export products cheap.npy --where \"price < 50\""
        })
final class ExportCommand extends DocumentCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "A .jsonl, .parquet or .npy file (default: JSON Lines on standard output).")
    private @Nullable Path file;

    @Option(names = "--where", paramLabel = "EXPR", description = "Only what passes this filter.")
    private @Nullable String where;

    @Override
    void run() throws IOException {
        require(
                file == null || file.toString().matches("(?is).*\\.(jsonl|parquet|npy)"),
                "FILE must end in .jsonl, .parquet or .npy");
        try (VectorIndex index = open(VectorIndex::openReadOnly);
                Progress progress = progress("Exporting", -1)) {
            Target target = existing(index);
            Filter filter = where == null ? Filter.all() : Filter.parse(where);
            Set<String> otherAttributes = new HashSet<>();
            Set<String> otherTexts = new HashSet<>();
            if (where != null && target.namespace().isEmpty()) {
                index.namespaces().stream().map(name -> new Target(index, name)).forEach(part -> {
                    otherAttributes.addAll(part.attributeNames());
                    otherTexts.addAll(part.textFields());
                });
            }
            target.requireKnown(filter, otherAttributes, otherTexts);
            var source = new IndexSource(directory, target, filter, progress::step);
            if (file == null) {
                JsonExport.write(source, out());
            } else {
                replace(file, source);
            }
        }
    }

    /** A failure must not cost the user an earlier export. */
    private void replace(Path target, Source source) throws IOException {
        Path draft = target.resolveSibling(
                target.getFileName() + "." + ProcessHandle.current().pid());
        String format = Input.extension(target);
        try {
            switch (format) {
                case "parquet" -> ParquetExportWriter.write(source, draft);
                case "npy" -> NpyExport.write(source, draft);
                default -> {
                    try (var out = new PrintWriter(Files.newBufferedWriter(draft))) {
                        JsonExport.write(source, out);
                        if (out.checkError()) {
                            throw new IOException("cannot write " + target + "; is the disk full?");
                        }
                    }
                }
            }
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        note("Wrote " + Text.count(source.size(), "vector") + " to " + target
                + (format.equals("npy") ? ", in the order of their ids and with nothing else." : "."));
    }
}
