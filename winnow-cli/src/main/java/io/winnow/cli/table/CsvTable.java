package io.winnow.cli.table;

import io.winnow.cli.cell.Untyped;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file of delimited text. */
final class CsvTable implements Table {
    private final Input file;
    private final Charset encoding;
    private final CsvLayout layout;

    CsvTable(Input file, Use use, TableOptions options) {
        this.file = file;
        this.encoding = options.encoding();
        this.layout = CsvLayout.of(file, use != Use.ATTRIBUTES, options);
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return layout.names();
    }

    @Override
    public boolean mayGroupWithPoints() {
        return layout.separator() == ';';
    }

    @Override
    public Rows read() {
        CsvRecords records = new CsvRecords(file, encoding, layout.separator());
        long firstRow = layout.firstLine() + (layout.hasHeader() ? 1 : 0);
        int width = layout.names().size();
        return new Rows() {
            @Override
            public @Nullable Row next() {
                for (CsvRecords.Line line; (line = records.next()) != null; ) {
                    List<String> cells = line.cells();
                    boolean isGap = width > 1
                            && cells.size() == 1
                            && (line.isEmpty() || cells.getFirst().equals("```"));
                    if (line.number() >= firstRow && !isGap) {
                        Location place = Location.line(file.name(), line.number());
                        if (!line.isEmpty()
                                && (cells.size() < width
                                        || CsvLayout.withoutEmptyEnd(cells).size() > width)) {
                            throw new InputException(
                                    place,
                                    "this row has " + cells.size() + " cells, but line " + layout.firstLine() + " has "
                                            + width + ", separated by " + InputException.quote(layout.separator()));
                        }
                        return new Row(place, untyped(cells), line.isEmpty());
                    }
                }
                return null;
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }

    /** PostgreSQL and MySQL write a null as a backslash and N. */
    private static List<@Nullable Untyped> untyped(List<String> texts) {
        List<@Nullable Untyped> cells = new ArrayList<>(texts.size());
        texts.forEach(text -> cells.add(text.isEmpty() || text.equals("\\N") ? null : new Untyped(text)));
        return cells;
    }
}
