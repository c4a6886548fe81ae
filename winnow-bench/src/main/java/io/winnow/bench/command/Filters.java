package io.winnow.bench.command;

import io.winnow.Plan;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Row;
import io.winnow.bench.data.Source;
import io.winnow.bench.data.Workload;
import io.winnow.bench.measure.Contender;
import io.winnow.bench.measure.Measurement;
import io.winnow.bench.measure.Tuned;
import io.winnow.bench.peer.Peer;
import io.winnow.bench.peer.PeerIndex;
import io.winnow.bench.report.Plot;
import io.winnow.bench.report.Table;
import io.winnow.bench.subject.FilterForm;
import io.winnow.bench.subject.Growth;
import io.winnow.bench.subject.OldWay;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Latency against selectivity, for Winnow and its peers at one recall. */
@Command(name = "filters", description = "Latency at recall 0.99 for each selectivity, beside the peers. The default.")
public final class Filters extends Benchmark {
    @Option(names = "--rows", split = ",", description = "Selectivities: none, a percentage, or clustered.")
    private List<Row> rows = List.of(Row.values());

    @Option(names = "--peers", split = ",", description = "Peers: ${COMPLETION-CANDIDATES} (default: all).")
    private List<Peer> peers = List.of(Peer.values());

    @Option(names = "--alone", description = "Measure no peer.")
    private boolean isAlone;

    @Option(names = "--forms", split = ",", description = "Kinds of filter: ${COMPLETION-CANDIDATES}.")
    private List<FilterForm> forms = List.of(FilterForm.TAG, FilterForm.RANGE, FilterForm.PREDICATE);

    @Option(names = "--plans", split = ",", description = "Also force these plans, with the first kind of filter.")
    private List<Plan> plans = List.of();

    @Option(names = "--old-way", description = "Also filter a cursor's pages.")
    private boolean oldWay;

    @Option(names = "--index", split = ",", description = "How the index is filled: ${COMPLETION-CANDIDATES}.")
    private List<Growth> growths = List.of(Growth.BULK);

    @Option(names = "--plots", description = "Where plots go (default: ${DEFAULT-VALUE}).")
    private Path plots = Path.of("target", "plots");

    @Option(
            names = "--rounds",
            description = "How often the close contenders are timed again (default: ${DEFAULT-VALUE}).")
    private int rounds = 3;

    private final Map<String, Contender> contenders = new HashMap<>();
    private final Map<String, List<Tuned>> results = new LinkedHashMap<>();

    @Override
    List<Source> defaultSources() {
        return List.of(Source.WIDE, Source.TEXT, Source.CHUNKS);
    }

    @Override
    void run(Dataset data) throws IOException {
        results.clear();
        peers = isAlone ? List.of() : Peer.available(cache(), peers);
        List<Workload> workloads = new ArrayList<>();
        for (Row row : rows) {
            workloads.add(workload(data, row));
        }
        contenders.clear();
        List<String> ours;
        Deque<Closeable> opened = new ArrayDeque<>();
        try {
            for (Growth growth : growths) {
                VectorIndex index = growth.open(cache(), data, rebuild);
                opened.push(index::close);
                String suffix =
                        growth == Growth.BULK ? "" : ", " + growth.name().toLowerCase(Locale.ROOT);
                contenders(index).forEach(contender -> measure(contender, suffix, workloads));
            }
            ours = List.copyOf(results.keySet());
            for (Peer peer : peers) {
                PeerIndex index = peer.open(cache(), data);
                opened.push(index);
                for (Contender contender : index.contenders()) {
                    contenders.put(contender.name(), contender);
                    results.put(contender.name(), tunePeer(contender, workloads));
                }
                if (forms.contains(FilterForm.COSTLY)) {
                    index.costlyContenders().forEach(contender -> measure(contender, "", workloads));
                }
            }
            IntStream.range(0, rounds).forEach(_ -> retime(workloads, ours));
        } finally {
            IOUtils.close(opened.toArray(Closeable[]::new));
        }
        printLatencies(data);
        printRatios(data, ours);
        plot(data);
    }

    private List<Contender> contenders(VectorIndex index) {
        List<Contender> contenders = new ArrayList<>();
        forms.forEach(form -> contenders.add(form.planned(index)));
        plans.forEach(plan -> contenders.add(forms.getFirst().forced(index, plan)));
        if (oldWay) {
            contenders.add(OldWay.on(index));
        }
        return contenders;
    }

    private void measure(Contender contender, String suffix, List<Workload> workloads) {
        contenders.put(contender.name() + suffix, contender);
        results.put(
                contender.name() + suffix,
                new ArrayList<>(workloads.stream()
                        .map(workload -> Tuned.of(workload, contender))
                        .toList()));
    }

    /**
     * A shared machine has slow spells of many seconds. So whatever decides a ratio is timed again, a row's contenders
     * back to back, and its fastest pass counts: hnswlib, the planner, and all that are near the fastest on their side.
     */
    private void retime(List<Workload> workloads, List<String> ours) {
        for (int i = 0; i < rows.size(); i++) {
            int row = i;
            results.forEach((name, cells) -> {
                boolean isPlanned = ours.contains(name) && usesPlanner(name);
                boolean isNear = cells.get(row).micros()
                        < 2.5 * fastest(other -> ours.contains(other) == ours.contains(name), row);
                if (isPlanned || isNear || name.startsWith(Peer.HNSWLIB.title())) {
                    cells.set(
                            row,
                            cells.get(row).again(workloads.get(row), Objects.requireNonNull(contenders.get(name))));
                }
            });
        }
    }

    private static boolean usesPlanner(String ourName) {
        return !ourName.contains("forced") && !ourName.equals(OldWay.NAME);
    }

    private void printLatencies(Dataset data) {
        var table =
                new Table(data.title() + ": mean (and p99) microseconds at recall " + Tuned.RECALL, "Passing", rows);
        results.forEach((name, cells) -> table.add(
                name,
                cells.stream()
                        .map(tuned -> tuned.reachesRecall()
                                ? Table.text(tuned.micros()) + " ("
                                        + Table.text(tuned.best().p99Micros()) + ")"
                                : "-")
                        .toList()));
        table.print();
    }

    private void printRatios(Dataset data, List<String> ours) {
        if (peers.isEmpty()) {
            return;
        }
        var table = new Table(data.title() + ": times the peer's speed", "Passing", rows);
        for (String name : ours) {
            boolean isCostly = name.contains(" ns ");
            Predicate<String> isRival = other -> !ours.contains(other) && other.contains(" ns ") == isCostly;
            if (peers.contains(Peer.HNSWLIB)) {
                table.add(
                        name + " / hnswlib",
                        ratios(name, isRival.and(other -> other.startsWith(Peer.HNSWLIB.title()))));
            }
            if (!isCostly && !peers.equals(List.of(Peer.HNSWLIB)) && usesPlanner(name)) {
                table.add(name + " / fastest peer", ratios(name, isRival));
            }
        }
        table.print();
    }

    private List<Double> ratios(String name, Predicate<String> isRival) {
        return IntStream.range(0, rows.size())
                .mapToObj(row -> fastest(isRival, row) / fastest(name::equals, row))
                .toList();
    }

    private double fastest(Predicate<String> names, int row) {
        return results.entrySet().stream()
                .filter(result -> names.test(result.getKey()))
                .mapToDouble(result -> result.getValue().get(row).micros())
                .min()
                .orElse(Double.NaN);
    }

    private void plot(Dataset data) throws IOException {
        Files.createDirectories(plots);
        Map<String, ToDoubleFunction<Measurement>> measures =
                Map.of("mean", Measurement::meanMicros, "p99", Measurement::p99Micros);
        for (var measure : measures.entrySet()) {
            String axis = measure.getKey() + " latency (microseconds)";
            var bySelectivity = new Plot(data.name() + ", recall " + Tuned.RECALL, "vectors that pass (%)", true, axis);
            var byRecall = new Plot(data.name() + ", passing: " + rows.getFirst(), "recall", false, axis);
            results.forEach((name, cells) -> {
                SortedMap<Double, Double> points = new TreeMap<>();
                for (int row = 0; row < rows.size(); row++) {
                    if (rows.get(row) != Row.CLUSTERED && cells.get(row).reachesRecall()) {
                        points.put(
                                rows.get(row).percentPassing(),
                                measure.getValue().applyAsDouble(cells.get(row).best()));
                    }
                }
                bySelectivity.add(name, points);
                SortedMap<Double, Double> curve = new TreeMap<>();
                cells.getFirst().tried().stream()
                        .skip(1)
                        .filter(pass -> pass.recall() > 0.8)
                        .forEach(pass ->
                                curve.merge(pass.recall(), measure.getValue().applyAsDouble(pass), Math::min));
                byRecall.add(name, curve);
            });
            bySelectivity.save(plots.resolve(data.key() + "-selectivity-" + measure.getKey() + ".png"));
            byRecall.save(plots.resolve(data.key() + "-recall-" + measure.getKey() + ".png"));
        }
    }
}
