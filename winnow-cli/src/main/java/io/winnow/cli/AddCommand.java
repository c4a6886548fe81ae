package io.winnow.cli;

import io.winnow.Batch;
import io.winnow.Filter;
import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.VectorIndex;
import io.winnow.cli.read.AttributeFile;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.Origin;
import io.winnow.cli.read.ReadOptions;
import io.winnow.cli.read.Source;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "add",
        description = "Adds documents to an index, which it creates if need be. All are added, or none.",
        footer = {
            "%nExamples:",
            "  winnow add products embeddings.parquet --metric cosine",
            "  winnow add images base.fvecs --attributes labels.csv",
            "  winnow add manuals chunks.jsonl --text-column body --replace-where \"file = 'pump.md'\"",
            "  winnow add smaller products --storage lvq8      (converts an index)"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class AddCommand extends DocumentCommand {
    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "Tables (.parquet, .arrow, .jsonl, .csv), arrays (.npy, .npz, .safetensors, .hdf5, .fvecs and the like), word vectors, folders of these, or - for standard input. Or one index, Winnow's or SVS's.")
    private List<Path> inputs;

    @Option(names = "--attributes", paramLabel = "FILE", description = "A table with a row for each vector.")
    private @Nullable Path attributes;

    @Option(
            names = "--analyzer",
            paramLabel = "NAME",
            description =
                    "How to split the text columns into words: standard (the default), or a language such as english.")
    private @Nullable String analyzer;

    @Option(names = "--if-absent", description = "Pass over rows whose id is there already.")
    private boolean onlyAbsent;

    @Option(
            names = "--if",
            paramLabel = "EXPR",
            description = "Only replace documents that are there and pass this filter.")
    private @Nullable String condition;

    @Option(
            names = "--replace-where",
            paramLabel = "EXPR",
            description = "First delete what passes this filter, in the same write.")
    private @Nullable String replaced;

    @Mixin
    private SettingsOptions settings;

    @Mixin
    private FileOptions files;

    @Override
    void run() throws IOException {
        require(!onlyAbsent || condition == null, "give only one of --if and --if-absent");
        require(analyzer == null || !files.textColumns.isEmpty(), "--analyzer needs --text-column");
        if (VectorIndex.existsIn(directory)) {
            try (VectorIndex index = open(VectorIndex::open);
                    Source source = source(KnownAttributes.of(destination(index)))) {
                settings.requireAgreement(index.settings());
                add(source, index, false);
            }
        } else {
            try (Source source = source(KnownAttributes.NONE)) {
                create(source);
            }
        }
    }

    private Source source(KnownAttributes known) {
        try (Progress progress = progress("Surveying", -1)) {
            ReadOptions options = files.toReadOptions(known, this::note, progress::step);
            Source source = Sources.open(inputs, Table.Use.DOCUMENTS, options);
            Source whole = attributes == null ? source : new AttributeFile(source, attributes, options);
            Sources.requireColumns(whole, inputs, options);
            return whole;
        }
    }

    /** A failure leaves no index behind, because the corrected command might give other settings. */
    private void create(Source source) throws IOException {
        Optional<IndexSettings> origin = source.origin().map(Origin::settings);
        if (settings.metric == null) {
            source.metricAdvice().ifPresent(this::note);
        }
        IndexBuilder builder =
                settings.builder(origin.map(IndexSettings::dimension).orElseGet(() -> dimension(source)), origin);
        var before = new DirectoryState(directory);
        try (VectorIndex index = open(builder::open)) {
            // Another process may have created the index since this one looked.
            boolean isNew = index.stats().size() == 0;
            try {
                add(source, index, isNew);
            } catch (RuntimeException failure) {
                if (isNew) {
                    before.restore();
                }
                throw failure;
            }
        }
    }

    private int dimension(Source source) {
        Optional<Integer> found =
                source.first(entry -> entry.vector() != null).map(entry -> entry.requireVector().length);
        if (found.isEmpty() && settings.dimension == null) {
            note("No row has a main vector. If later rows will, create the index with --dimension.");
        }
        return found.orElse(1);
    }

    private void add(Source source, VectorIndex index, boolean isNew) {
        Target target = destination(index);
        Optional<Origin> origin = source.origin();
        Map<String, Origin.Tenant> namespaces = origin.map(Origin::namespaces).orElse(Map.of());
        // One write goes to one namespace, so only a new index can be left as it was if a later one fails.
        if (!namespaces.isEmpty()
                && !(isNew && target.namespace().isEmpty() && condition == null && replaced == null)) {
            throw new InputException(
                    inputs.getFirst().toString(),
                    "it has namespaces, so it can only be added whole, to a new index; export --namespace takes one out");
        }
        origin.map(Origin::analyzers).orElse(Map.of()).forEach(index::addTextField);
        if (analyzer != null) {
            for (String column : files.textColumns) {
                index.addTextField(column, analyzer);
            }
        }
        try (var fields = new NewVectorFields(index)) {
            fields.addFor(source, files.namedVectors);
            if (namespaces.isEmpty()) {
                load(source, target);
            } else {
                copy(source, index, origin.orElseThrow());
            }
            fields.keep();
        }
    }

    private void load(Source source, Target target) {
        int before = target.documents().size();
        Filter only = target.filter(condition);
        Loader.Put put = onlyAbsent
                ? Batch::putIfAbsent
                : condition == null ? Batch::put : (batch, document) -> batch.putIf(document, only);
        try (var loader = new Loader(target, put)) {
            int deleted = 0;
            if (replaced != null) {
                Filter filter = Filter.parse(replaced);
                Set<String> fields = new HashSet<>(target.fields());
                fields.addAll(files.textColumns);
                List<String> newAttributes = source.columns().stream()
                        .filter(name -> !fields.contains(name))
                        .toList();
                target.requireKnown(filter, newAttributes, files.textColumns);
                deleted = loader.delete(filter);
            }
            try (Progress progress = progress("Reading", source.size())) {
                source.forEach(entry -> {
                    loader.add(entry);
                    progress.step();
                });
            }
            source.origin().ifPresent(origin -> loader.keepHighestId(origin.highestId()));
            int added = commit(loader, source.size()) - deleted;
            int after = target.documents().size();
            long overwritten = (long) before - deleted + added - after;
            note((replaced == null ? "Added " : "Deleted " + deleted + " and added ") + Text.count(added, "vector")
                    + (overwritten > 0 ? ", of which " + overwritten + " replaced one with the same id" : "")
                    + (added < source.size() ? ", and passed over " + (source.size() - added) : "")
                    + "; " + place() + " holds " + after + ".");
        }
    }

    private int commit(Loader loader, long rows) {
        VectorIndex index = loader.target.index();
        Stats before = index.stats();
        try (Progress progress = progress("Indexing", rows)) {
            return progress.watch(loader::commit, () -> {
                Stats stats = index.stats();
                boolean hasBegun =
                        stats.unlinked() > 0 || stats.size() + stats.deleted() != before.size() + before.deleted();
                return hasBegun ? Math.max(0, rows - stats.unlinked()) : 0;
            });
        }
    }

    /** Copies an index that has namespaces. The rows of each come together, and are one write. */
    private void copy(Source source, VectorIndex index, Origin origin) {
        Deque<Loader> open = new ArrayDeque<>(List.of(new Loader(new Target(index, ""), Batch::put)));
        Runnable finish = () -> {
            try (Loader loader = open.remove()) {
                Origin.Tenant tenant = origin.namespaces().get(loader.target.namespace());
                loader.keepHighestId(tenant == null ? origin.highestId() : tenant.highestId());
                loader.commit();
            }
        };
        try (Progress progress = progress("Copying", source.size())) {
            source.forEach(entry -> {
                if (!open.element().target.namespace().equals(entry.namespace())) {
                    finish.run();
                    open.add(new Loader(new Target(index, entry.namespace()), Batch::put));
                }
                open.element().add(entry);
                progress.step();
            });
            finish.run();
        } finally {
            open.forEach(Loader::close);
        }
        origin.namespaces()
                .forEach((name, tenant) ->
                        Optional.ofNullable(tenant.quota()).ifPresent(index.namespace(name)::setQuota));
        note("Added " + Text.count(source.size(), "vector") + " in "
                + Text.count(origin.namespaces().size(), "namespace") + " to " + directory + ".");
    }
}
