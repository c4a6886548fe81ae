package io.winnow.cli.read;

import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.cell.Untyped;
import io.winnow.cli.read.ValueProfile.Trait;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first pass over a table. It sees every row, so a type never rests on how the file begins. */
final class Survey {
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?(total|totals|sum):?");
    private static final Pattern ROW_LABELS = Pattern.compile("|Unnamed: 0|__index_level_0__");

    final Table table;
    final ReadOptions options;
    final List<String> names;
    private final List<ColumnProfile> profiles = new ArrayList<>();
    private final @Nullable DecimalMark markOfFile;
    private long rows;
    private long emptyRows;

    Survey(Table table, ReadOptions options) {
        this.table = table;
        Table.Row last = null;
        OptionalLong uniformRows = table.uniformRows();
        try (Table.Rows pass = table.read()) {
            for (Table.Row row;
                    (last == null || uniformRows.isEmpty()) && (row = pass.next()) != null;
                    options.onRow().run()) {
                if (row.isEmpty()) {
                    emptyRows++;
                } else {
                    add(row);
                    last = row;
                }
            }
        }
        rows = uniformRows.orElse(rows);
        names = table.columns();
        this.options = options.withKnownFields(names);
        markOfFile = markOfFile(profiles);
        if (last != null
                && last.cell(0) instanceof Untyped label
                && TOTAL.matcher(label.text()).matches()
                && profile(0).scalars.has(Trait.NUMBER)
                && profile(0).scalars.count(Trait.NOT_A_NUMBER) == 1) {
            throw new InputException(last.place(), "this looks like a row of totals; take it out");
        }
    }

    /** Returns the number of rows that are not empty. */
    long rows() {
        return rows;
    }

    long emptyRows() {
        return emptyRows;
    }

    ColumnProfile profile(int column) {
        while (profiles.size() <= column) {
            profiles.add(new ColumnProfile());
        }
        return profiles.get(column);
    }

    /** Returns the position of the column with this name, in this letter case or else any, or -1. */
    int find(String name) {
        int exact = names.indexOf(name);
        return exact >= 0
                ? exact
                : IntStream.range(0, names.size())
                        .filter(i -> names.get(i).equalsIgnoreCase(name))
                        .findFirst()
                        .orElse(-1);
    }

    /** Returns the position of a column that must be there. */
    int require(String name) {
        if (find(name) < 0) {
            throw new InputException(table.name(), "there is no column " + InputException.quote(name));
        }
        return find(name);
    }

    /** Returns the column that holds the ids, or -1. */
    int idColumn() {
        int named = find(Objects.requireNonNullElse(options.table().idColumn(), table.idColumn()));
        if (named >= 0 || options.table().idColumn() != null) {
            return named;
        }
        // Text in front of bare numbers names them, as a word does its embedding.
        return IntStream.range(0, names.size() > 1 ? names.size() : 0)
                .filter(i -> isRowLabels(i)
                        && profile(i).count() > 0
                        && (!profile(i).isMostlyNumbers() || profile(i).scalars.isAll(Trait.QUOTED))
                        && !profile(i).isMostly(profile(i).numberLists))
                .findFirst()
                .orElse(-1);
    }

    /** Returns whether a column is one that pandas writes for its index. */
    boolean isRowLabels(int column) {
        String name = names.get(column);
        return ROW_LABELS.matcher(name).matches() && (column == 0 || !name.isEmpty());
    }

    boolean hasHeader() {
        return names.stream().anyMatch(name -> !name.isEmpty());
    }

    /** Returns how a message speaks of a column. */
    String describe(int column) {
        return "column " + (names.get(column).isEmpty() ? column + 1 : InputException.quote(names.get(column)));
    }

    void note(String remark) {
        options.table().notes().accept(table.name() + ": " + remark);
    }

    /** Returns the decimal mark of a column of numbers: from the user, the column or the rest of the file. */
    DecimalMark decimalMark(int column) {
        ValueProfile profile = profile(column).scalars;
        if (options.decimalMark() != null) {
            return options.decimalMark();
        }
        if (profile.has(Trait.NEEDS_DECIMAL_POINT) || profile.has(Trait.NEEDS_DECIMAL_COMMA)) {
            return profile.count(Trait.NEEDS_DECIMAL_COMMA) > profile.count(Trait.NEEDS_DECIMAL_POINT)
                    ? DecimalMark.COMMA
                    : DecimalMark.POINT;
        }
        if (markOfFile != null) {
            return markOfFile;
        }
        if (profile.has(Trait.AMBIGUOUS_COMMA) || (profile.has(Trait.AMBIGUOUS_POINT) && table.mayGroupWithPoints())) {
            ValueProfile.Example ambiguous =
                    profile.example(profile.has(Trait.AMBIGUOUS_COMMA) ? Trait.AMBIGUOUS_COMMA : Trait.AMBIGUOUS_POINT);
            throw new InputException(
                    ambiguous.place(),
                    ambiguous.quoted() + " in " + describe(column)
                            + " may be a fraction or thousands; give --decimal point or --decimal comma");
        }
        return DecimalMark.POINT;
    }

    private void add(Table.Row row) {
        rows++;
        for (int column = 0; column < row.cells().size(); column++) {
            Object cell = row.cell(column);
            if (cell != null) {
                profile(column).add(cell, row.place());
            }
        }
    }

    /** Returns the mark that the columns of numbers agree on, or null if they do not or show none. */
    private static @Nullable DecimalMark markOfFile(List<ColumnProfile> profiles) {
        List<ValueProfile> numeric = profiles.stream()
                .map(profile -> profile.scalars)
                .filter(profile -> profile.isAll(Trait.NUMBER) && profile.has(Trait.FRACTION))
                .toList();
        boolean point = numeric.stream().anyMatch(profile -> profile.has(Trait.NEEDS_DECIMAL_POINT));
        boolean comma = numeric.stream().anyMatch(profile -> profile.has(Trait.NEEDS_DECIMAL_COMMA));
        return point == comma ? null : point ? DecimalMark.POINT : DecimalMark.COMMA;
    }
}
