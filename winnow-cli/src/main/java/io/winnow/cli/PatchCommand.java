package io.winnow.cli;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Filter;
import io.winnow.VectorIndex;
import io.winnow.cli.read.Entry;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.ReadOptions;
import io.winnow.cli.read.Source;
import io.winnow.cli.read.TableSource;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.OneRow;
import io.winnow.cli.table.Table;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "patch",
        description =
                "Changes some attributes or named vectors of documents, and leaves the rest. All are changed, or none.",
        footer = {
            "%nExamples:",
            "  winnow patch products --where \"brand = 'acme'\" --set sale=true --unset badge",
            "  winnow patch products --ids 42 --where \"version() = 3\" --strict --set stock=0",
            "  winnow patch products prices.csv"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PatchCommand extends DocumentCommand {
    @Parameters(
            index = "1..*",
            paramLabel = "FILE",
            description = "Tables of ids and their new values. An empty cell changes nothing.")
    private List<Path> inputs = List.of();

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A value, which is read as a cell of a CSV file is.")
    private Map<String, String> values = new LinkedHashMap<>();

    @Option(names = "--unset", split = ",", paramLabel = "NAME", description = "Attributes to remove.")
    private List<String> removed = List.of();

    @Mixin
    private SelectionOptions selection;

    @Mixin
    private FileOptions files;

    @Override
    void run() {
        if (inputs.isEmpty()) {
            require(!selection.isEmpty(), "give FILE, --ids or --where");
            require(!values.isEmpty() || !removed.isEmpty(), "give --set or --unset");
        } else {
            require(selection.names.isEmpty() && values.isEmpty(), "FILE takes the place of --ids and --set");
        }
        require(files.textColumns.isEmpty() && files.payloadColumn == null, "a text or a payload changes with add");
        try (VectorIndex index = open(VectorIndex::open);
                var fields = new NewVectorFields(index);
                Batch batch = target(index).documents().batch()) {
            Target target = destination(index);
            target.requireKnown(removed, List.of());
            ReadOptions options = files.toReadOptions(KnownAttributes.of(target), this::note, () -> {});
            if (inputs.isEmpty()) {
                batch.patch(selection.filter(target, this::note), given(options), removed.toArray(String[]::new));
            } else {
                patchRows(target, batch, fields, options);
            }
            note("Made " + Text.count(batch.commit(), "change") + " in " + place() + ".");
            fields.keep();
        }
    }

    private Attributes given(ReadOptions options) {
        if (values.isEmpty()) {
            return Attributes.none();
        }
        Entry row = new TableSource(new OneRow("--set", values), Table.Use.ATTRIBUTES, options)
                .first(_ -> true)
                .orElseThrow();
        require(row.name() == null, "--set cannot change an id");
        require(row.vectors().isEmpty(), "--set cannot change a named vector; give a FILE");
        return attributes(row);
    }

    private static Attributes attributes(Entry row) {
        if (!row.texts().isEmpty()) {
            throw new InputException(
                    row.place(),
                    InputException.quote(row.texts().keySet().iterator().next())
                            + " is a text field, which changes only with add");
        }
        return row.attributes();
    }

    private void patchRows(Target target, Batch batch, NewVectorFields fields, ReadOptions options) {
        Filter condition = target.filter(selection.where);
        try (Source source = Sources.open(inputs, Table.Use.ATTRIBUTES, options)) {
            Sources.requireColumns(source, inputs, options);
            fields.addFor(source, files.namedVectors);
            source.forEach(row -> {
                String name = row.name();
                Attributes attributes = attributes(row);
                if (name == null) {
                    throw new InputException(row.place(), "the rows have no id; --id-column names its column");
                }
                selection
                        .id(target, name, condition, this::note)
                        .filter(id ->
                                selection.where == null || target.documents().count(condition.and(Filter.ids(id))) > 0)
                        .forEach(id -> row.place().blame(() -> patch(batch, id, attributes, row.vectors())));
            });
        }
    }

    private Batch patch(Batch batch, long id, Attributes attributes, Map<String, float[]> vectors) {
        vectors.forEach((field, vector) -> batch.setVector(id, field, vector));
        return attributes.asMap().isEmpty() && removed.isEmpty()
                ? batch
                : batch.patch(id, attributes, removed.toArray(String[]::new));
    }
}
