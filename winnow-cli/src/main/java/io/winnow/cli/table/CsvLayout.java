package io.winnow.cli.table;

import io.winnow.cli.cell.Cells;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.table.CsvRecords.Line;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The shape of a delimited file, found from its first lines.
 *
 * @param firstLine the line of the header, or of the first row if there is no header
 * @param names the columns' names, which are all empty if there is no header
 */
record CsvLayout(char separator, long firstLine, boolean hasHeader, List<String> names) {
    private static final int SAMPLE_LINES = 50;
    /** The comma comes late, since it also stands inside numbers. */
    private static final String SEPARATORS = "\t;,| ";

    static CsvLayout of(Input file, boolean holdsVectors, TableOptions options) {
        Character given = options.separator();
        char separator = given != null ? given : separator(file, holdsVectors, options.encoding());
        List<Line> sample = sample(file, options.encoding(), separator, true);
        if (sample.isEmpty()) {
            throw new InputException(file.name(), "the file has no rows");
        }
        if (sample.getFirst().cells().stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
            throw new InputException(
                    file.name(),
                    "this is binary data, or UTF-16 without a byte-order mark; for that, give --encoding UTF-16LE");
        }
        int top = top(sample);
        Line first = sample.get(top);
        if (top > 0) {
            options.notes()
                    .accept(file.name() + ": the table starts on line " + first.number()
                            + "; what stands above it is left out");
        }
        if (holdsVectors && isData(first, sample.subList(top + 1, sample.size()))) {
            return new CsvLayout(
                    separator,
                    first.number(),
                    false,
                    Collections.nCopies(withoutEmptyEnd(first.cells()).size(), ""));
        }
        List<String> names = new ArrayList<>(
                withoutEmptyEnd(first.cells().stream().map(String::strip).toList()));
        // NumPy's savetxt writes the header as a comment.
        names.replaceAll(name -> name.startsWith("# ") && first.cells().indexOf(name) == 0 ? name.substring(2) : name);
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new InputException(
                        Location.line(file.name(), first.number()),
                        "the header names " + InputException.quote(name) + " twice");
            }
        }
        return new CsvLayout(separator, first.number(), true, names);
    }

    /** Picks the separator that cuts the most lines into the same number of cells, if that is more than one. */
    private static char separator(Input file, boolean holdsVectors, Charset encoding) {
        char best = file.format().equals("tsv") ? '\t' : ',';
        long mostAgreeing = 0;
        for (int i = 0; i < SEPARATORS.length(); i++) {
            char candidate = SEPARATORS.charAt(i);
            List<Line> sample = sample(file, encoding, candidate, false);
            int width = usualWidth(sample);
            long agreeing =
                    sample.stream().filter(line -> line.cells().size() == width).count();
            // Spaces separate only bare numbers, as NumPy writes them.
            boolean isEligible = width > 1
                    && (candidate != ' ' || (holdsVectors && mostAgreeing == 0 && isMostlyNumbers(sample.getLast())));
            if (isEligible && agreeing > mostAgreeing) {
                best = candidate;
                mostAgreeing = agreeing;
            }
        }
        return best;
    }

    private static List<Line> sample(Input file, Charset encoding, char separator, boolean mustParse) {
        List<Line> sample = new ArrayList<>();
        try (CsvRecords records = new CsvRecords(file, encoding, separator)) {
            for (Line line; sample.size() < SAMPLE_LINES && (line = records.next()) != null; ) {
                if (!line.isEmpty()) {
                    sample.add(line);
                }
            }
        } catch (InputException e) {
            // With the wrong separator, quotes seem out of place.
            if (mustParse) {
                throw e;
            }
        }
        return sample;
    }

    /** Returns the commonest number of cells. A title has one, so on a tie the first that is wider wins. */
    private static int usualWidth(List<Line> sample) {
        Map<Integer, Integer> lines = new LinkedHashMap<>();
        sample.forEach(line -> lines.merge(line.cells().size(), 2, Integer::sum));
        lines.computeIfPresent(1, (_, weight) -> weight - 1);
        return lines.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    /** Returns the position of the first line that is not a title, a comment or a row of group names. */
    private static int top(List<Line> sample) {
        int width = usualWidth(sample);
        int used = Math.min(width, sample.stream().mapToInt(Line::filled).max().orElse(0));
        for (int i = 0; i < sample.size(); i++) {
            Line line = sample.get(i);
            String first = line.cells().getFirst();
            boolean isComment = first.startsWith("```")
                    || first.startsWith("sep=")
                    || (first.startsWith("#") && line.cells().size() != width);
            // pandas leaves its index column without a name.
            boolean isSparse = 2 * line.filled() <= used && !(first.isEmpty() && line.filled() == used - 1);
            if (!isComment && !(isSparse && !DecimalMark.isNumber(first))) {
                return i;
            }
        }
        return 0;
    }

    private static boolean isData(Line first, List<Line> below) {
        List<String> cells = withoutEmptyEnd(first.cells());
        if (cells.getFirst().isEmpty() || cells.stream().anyMatch("id"::equalsIgnoreCase)) {
            return false;
        }
        // pandas numbers the columns of an array from 0. Over rows of fractions, that is a header.
        int counted = cells.indexOf("0");
        boolean countsUp = counted >= 0
                && cells.size() - counted >= 3
                && IntStream.range(counted, cells.size())
                        .allMatch(i -> cells.get(i).equals(String.valueOf(i - counted)));
        if (countsUp
                && !below.isEmpty()
                && below.stream()
                        .allMatch(line ->
                                line.cells().stream().anyMatch(cell -> cell.contains(".") || cell.contains(",")))) {
            return false;
        }
        return isMostlyNumbers(first) || cells.stream().anyMatch(Cells::looksLikeVector);
    }

    private static boolean isMostlyNumbers(Line line) {
        return 2
                        * line.cells().stream()
                                .filter(cell -> DecimalMark.isNumber(cell) || Cells.isNonFinite(cell))
                                .count()
                >= line.filled();
    }

    static List<String> withoutEmptyEnd(List<String> cells) {
        int end = cells.size();
        while (end > 0 && cells.get(end - 1).isEmpty()) {
            end--;
        }
        return cells.subList(0, end);
    }
}
