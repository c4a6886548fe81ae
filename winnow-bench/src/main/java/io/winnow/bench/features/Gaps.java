package io.winnow.bench.features;

import io.winnow.bench.report.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** The timings of each feature through each interface, as one table with the widest gap first. */
public final class Gaps {
    /** A gap past this needs a reason. */
    private static final double WIDE = 2;

    private record Name(String through, String feature) {}

    private record Cell(Timing timing, String reference, double referenceMicros) {
        double gap() {
            return timing.micros() / referenceMicros;
        }
    }

    private final SortedSet<Integer> sizes = new TreeSet<>();
    private final Map<Name, NavigableMap<Integer, Cell>> rows = new LinkedHashMap<>();

    public void add(String through, String feature, int size, Timing timing, String reference, double referenceMicros) {
        sizes.add(size);
        rows.computeIfAbsent(new Name(through, feature), _ -> new TreeMap<>())
                .put(size, new Cell(timing, reference, referenceMicros));
    }

    public void print() {
        List<String> columns = new ArrayList<>(List.of("Feature"));
        sizes.forEach(size -> columns.add(String.format(Locale.ROOT, "us at %,d", size)));
        columns.addAll(List.of("Growth", "Heap KB", "Beside", "Its growth", "Gaps", "Why"));
        var table = new Table(
                "A gap is the time over that of what it stands beside, at each size. Growth is from the last size but one to the"
                        + " last, where Java's heap is measured too",
                "Through",
                columns);
        rows.entrySet().stream()
                .sorted(Comparator.comparingDouble(row -> -widest(row.getValue())))
                .forEach(row -> table.add(row.getKey().through(), cells(row.getKey(), row.getValue())));
        table.print();
    }

    private static double widest(NavigableMap<Integer, Cell> row) {
        return row.values().stream().mapToDouble(Cell::gap).max().orElseThrow();
    }

    private List<Object> cells(Name name, NavigableMap<Integer, Cell> row) {
        Cell last = row.lastEntry().getValue();
        Cell before = row.size() == 1 ? last : row.lowerEntry(row.lastKey()).getValue();
        List<Object> cells = new ArrayList<>(List.of(name.feature()));
        sizes.forEach(
                size -> cells.add(row.containsKey(size) ? row.get(size).timing().micros() : Double.NaN));
        cells.add(last.timing().micros() / before.timing().micros());
        cells.add(
                Set.of("java", "langchain4j", "spring-ai").contains(name.through())
                        ? last.timing().heapBytes() / 1000
                        : Double.NaN);
        cells.add(last.reference());
        cells.add(last.referenceMicros() / before.referenceMicros());
        cells.add(row.values().stream().map(cell -> Table.text(cell.gap())).collect(Collectors.joining(", ")));
        cells.add(
                widest(row) <= WIDE
                        ? ""
                        : Reasons.of(name.through(), name.feature()).orElse("**none stated**"));
        return cells;
    }
}
