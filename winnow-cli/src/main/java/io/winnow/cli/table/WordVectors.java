package io.winnow.cli.table;

import io.winnow.cli.cell.Cells;
import io.winnow.cli.cell.DecimalMark;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text that GloVe, word2vec and fastText write: a word and its numbers on each line, with nothing quoted. The latter two
 * start with the number of words and the dimension.
 */
final class WordVectors implements Table {
    private static final int SAMPLE_LINES = 20;
    private static final Pattern HEADER = Pattern.compile("(\\d{1,18}) (\\d{1,9}) ?");

    private final Input file;
    private final Charset encoding;
    private final int dimension;

    /** How many words the header promises, or -1 if there is none. */
    private final long promised;

    private WordVectors(Input file, Charset encoding, int dimension, long promised) {
        this.file = file;
        this.encoding = encoding;
        this.dimension = dimension;
        this.promised = promised;
    }

    /** Returns the table, if the first lines are of this form. */
    static Optional<Table> open(Input file, TableOptions options) {
        List<String> lines = TextFiles.lines(file, options.encoding(), SAMPLE_LINES).stream()
                .filter(line -> !line.isBlank())
                .toList();
        if (lines.isEmpty() || options.separator() != null) {
            return Optional.empty();
        }
        Matcher header = HEADER.matcher(lines.getFirst());
        boolean hasHeader = header.matches()
                && lines.size() > 1
                && numbersAfterWord(lines.get(1)) == Integer.parseInt(header.group(2));
        int dimension = numbersAfterWord(lines.get(hasHeader ? 1 : 0));
        boolean isWords = hasHeader
                || (dimension > 1
                        && lines.stream()
                                .allMatch(line -> line.indexOf('\t') < 0 && numbersAfterWord(line) >= dimension - 1)
                        && !lines.getFirst().startsWith("# ")
                        && lines.stream()
                                .anyMatch(line ->
                                        !DecimalMark.isNumber(line.strip().split(" ", 2)[0])
                                                && !Cells.isNonFinite(line.split(" ", 2)[0])));
        return isWords
                ? Optional.of(new WordVectors(
                        file, options.encoding(), dimension, hasHeader ? Long.parseLong(header.group(1)) : -1))
                : Optional.empty();
    }

    /** Returns how many numbers follow the first word, or -1 if something else does. */
    private static int numbersAfterWord(String line) {
        String[] fields = line.stripTrailing().split(" ", -1);
        return Arrays.stream(fields).skip(1).allMatch(field -> DecimalMark.POINT.plain(field) != null)
                ? fields.length - 1
                : -1;
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return List.of(idColumn(), VECTOR);
    }

    @Override
    public Rows read() {
        var lines = new TextFiles.Lines(file, encoding);
        return new Rows() {
            private long number;
            private long words;

            @Override
            public @Nullable Row next() {
                for (String line; (line = lines.next()) != null; ) {
                    Location place = Location.line(file.name(), ++number);
                    if (!line.isBlank()
                            && (promised < 0
                                    || words > 0
                                    || !HEADER.matcher(line).matches())) {
                        words++;
                        return row(line.stripTrailing(), place);
                    }
                }
                if (promised >= 0 && words != promised) {
                    throw new InputException(
                            file.name(), "its first line promises " + promised + " words, but it has " + words);
                }
                return null;
            }

            @Override
            public void close() {
                lines.close();
            }
        };
    }

    /** Reads from the end, as a few of GloVe's words have spaces in them. */
    private Row row(String line, Location place) {
        float[] vector = new float[dimension];
        int end = line.length();
        for (int i = dimension - 1; i >= 0; i--) {
            int space = line.lastIndexOf(' ', end - 1);
            String number = space <= 0 ? null : DecimalMark.POINT.plain(line.substring(space + 1, end));
            if (number == null) {
                throw new InputException(place, "this line is not a word and " + dimension + " finite numbers");
            }
            vector[i] = Float.parseFloat(number);
            end = space;
        }
        String word = line.substring(0, end);
        String last = word.substring(word.lastIndexOf(' ') + 1);
        if (!last.equals(word) && last.contains(".") && DecimalMark.isNumber(last)) {
            throw new InputException(place, "this line has more than the " + dimension + " numbers of the first");
        }
        return new Row(place, List.of(word, vector), false);
    }
}
