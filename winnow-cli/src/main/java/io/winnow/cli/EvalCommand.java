package io.winnow.cli;

import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.Source;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.Input;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import java.awt.Color;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.knowm.xchart.ChartEncoder;
import org.knowm.xchart.XYChart;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "eval",
        description =
                "Measures recall against exact search, and latency on one thread. Unless an effort is given, it sweeps the recall targets.",
        footer = {
            "%nExamples:",
            "  winnow eval products queries.npy --where \"price < 50\" --plot recall.png",
            "  winnow eval smaller queries.npy --recall 0.99 --original embeddings.parquet"
        })
final class EvalCommand extends QueryCommand {
    private static final List<Double> TARGETS = List.of(0.8, 0.9, 0.95, Query.DEFAULT_RECALL, 0.99, 0.995);

    @Option(
            names = "--original",
            paramLabel = "FILE",
            description = "The file that was added, to measure recall against its uncompressed vectors too.")
    private @Nullable Path original;

    @Option(names = "--plot", paramLabel = "FILE", description = "Write latency against recall as a .png file.")
    private @Nullable Path plot;

    @Override
    void run(Target target, List<Query> queries) throws IOException {
        VectorCollection index = target.documents();
        require(
                original == null
                        || (queries.getFirst().parts().size() == 1
                                && queries.getFirst().parts().getFirst() instanceof Query.Nearest nearest
                                && nearest.field() == null),
                "--original measures searches for the main vector alone");
        require(plot == null || Input.extension(plot).equals("png"), "--plot must name a .png file");
        List<Query> exact = queries.stream().map(Query::exact).toList();
        List<SearchResult> truths = searchAll(index, exact, "Exact search");
        List<SearchResult> originalTruths = original == null ? null : searchOriginal(original, target, exact);
        List<List<Query>> settings = hasEffort()
                ? List.of(queries)
                : TARGETS.stream()
                        .map(recall -> queries.stream()
                                .map(query -> query.recall(recall))
                                .toList())
                        .toList();
        Evaluation.warmUp(index, settings.getLast());
        List<List<@Nullable Object>> rows = new ArrayList<>();
        List<Evaluation> evaluations = new ArrayList<>();
        for (List<Query> setting : settings) {
            index.searchAll(setting);
            Evaluation run = Evaluation.of(index, setting);
            Query first = setting.getFirst();
            evaluations.add(run);
            rows.add(new ArrayList<>(List.of(
                    first.explicitWindow() > 0 ? "window " + first.explicitWindow() : first.targetRecall(),
                    Text.rounded(run.recall(truths), 4),
                    Text.rounded(run.meanMicros(), 1),
                    Text.rounded(run.p99Micros(), 1),
                    Math.round(run.meanDistances()),
                    run.plans())));
            if (originalTruths != null) {
                rows.getLast().add(Text.rounded(run.recall(originalTruths), 4));
            }
        }
        List<String> header =
                List.of("asked", "recall", "mean_us", "p99_us", "distances", "plans", "recall_of_original");
        format.write(out(), header.subList(0, rows.getFirst().size()), rows);
        explain(evaluations
                .get(hasEffort() ? 0 : TARGETS.indexOf(Query.DEFAULT_RECALL))
                .results());
        if (plot != null) {
            try {
                plot(plot, evaluations, truths);
            } catch (LinkageError | InternalError noFonts) {
                throw new IOException("a plot needs fontconfig and a font installed (" + noFonts + ")", noFonts);
            }
        }
    }

    /** Searches the file's vectors, under the ids and attributes that the index has for them. */
    private List<SearchResult> searchOriginal(Path file, Target target, List<Query> exact) {
        VectorCollection index = target.documents();
        IndexSettings settings = target.index().settings();
        IndexBuilder builder = VectorIndex.builder(settings.dimension(), settings.metric());
        try (Source source = Sources.open(
                        List.of(file),
                        Table.Use.DOCUMENTS,
                        files.toReadOptions(KnownAttributes.NONE, _ -> {}, () -> {}));
                VectorIndex floats = builder.degree(2).deferLinking().inMemory();
                Batch batch = floats.batch()) {
            List<Long> ids = new ArrayList<>();
            index.forEach(Filter.all(), document -> ids.add(document.id()));
            var row = new AtomicLong();
            // Without ids, the rows are the ids that add gave them, or else pair with the ids in order.
            LongFunction<Optional<Document>> unnamed =
                    i -> index.get(source.size() == ids.size() ? ids.get((int) i) : i);
            source.forEach(entry -> {
                String name = entry.name();
                long position = row.getAndIncrement();
                (name == null ? unnamed.apply(position) : target.find(name))
                        .ifPresent(stored -> entry.place()
                                .blame(() -> batch.put(
                                        entry.fill(Document.of(stored.id())).withAttributes(stored.attributes()))));
            });
            batch.commit();
            if (floats.size() != index.size()) {
                throw new InputException(
                        file.toString(),
                        "it has only " + floats.size() + " of the index's " + index.size() + " vectors");
            }
            return searchAll(floats, exact, "Exact search of the original");
        }
    }

    private static void plot(Path file, List<Evaluation> runs, List<SearchResult> truths) throws IOException {
        var chart = new XYChart(800, 500);
        chart.setXAxisTitle("recall");
        chart.setYAxisTitle("latency (microseconds)");
        chart.getStyler().setYAxisMin(0.0).setChartBackgroundColor(Color.WHITE);
        double[] recalls = runs.stream().mapToDouble(run -> run.recall(truths)).toArray();
        chart.addSeries(
                "mean",
                recalls,
                runs.stream().mapToDouble(Evaluation::meanMicros).toArray());
        chart.addSeries(
                "p99", recalls, runs.stream().mapToDouble(Evaluation::p99Micros).toArray());
        try (OutputStream out = Files.newOutputStream(file)) {
            ChartEncoder.saveChart(chart, out, "png");
        }
    }
}
