package io.winnow.bench.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A Markdown table. */
public final class Table {
    private final String title;
    private final List<List<String>> lines = new ArrayList<>();

    public Table(String title, String corner, List<?> columns) {
        this.title = title;
        add(corner, columns);
        add("---", Collections.nCopies(columns.size(), "---:"));
    }

    /** Adds a row. A double is written to about three digits. */
    public void add(String name, List<?> cells) {
        lines.add(
                Stream.concat(Stream.of(name), cells.stream().map(Table::text)).toList());
    }

    public static String text(Object cell) {
        if (!(cell instanceof Double number)) {
            return cell.toString();
        }
        int decimals = number >= 100 ? 0 : number >= 10 ? 1 : 2;
        return Double.isFinite(number) ? String.format(Locale.ROOT, "%,." + decimals + "f", number) : "-";
    }

    public static String recall(double recall) {
        return String.format(Locale.ROOT, "%.3f", recall);
    }

    public void print() {
        System.out.println(this);
    }

    @Override
    public String toString() {
        var text = new StringBuilder(title + "\n\n");
        lines.forEach(
                cells -> text.append("| ").append(String.join(" | ", cells)).append(" |\n"));
        return text.toString();
    }
}
