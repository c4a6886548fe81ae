package io.winnow.cli.read;

import io.winnow.cli.cell.Untyped;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The column that names the rows. If every cell is a whole number they are ids, and otherwise they are all text keys. */
record IdColumn(int position, boolean isText) {
    private static final Pattern WHOLE = Pattern.compile("(0|-?[1-9]\\d{0,18})([.,]0)?");
    private static final Pattern ROUNDED = Pattern.compile("\\d[.,]\\d+[eE]\\+\\d+|-?\\d{16,}[.,]0");
    private static final double MIN_INEXACT = 0x1p53;

    /** Returns the id that a cell spells, or null if it is not a whole number in the usual spelling. */
    static @Nullable Long number(Object cell) {
        if (cell instanceof String || cell instanceof Untyped) {
            String text = cell.toString();
            Matcher whole = WHOLE.matcher(text);
            if (!whole.matches() || (text.length() >= 19 && new BigInteger(whole.group(1)).bitLength() >= Long.SIZE)) {
                return null;
            }
            long id = Long.parseLong(whole.group(1));
            // With ".0" it has been a double.
            return whole.group(2) == null ? Long.valueOf(id) : number((double) id);
        }
        if (cell instanceof Float value) {
            return Math.abs(value) < 0x1p24 ? number(value.doubleValue()) : null;
        }
        if (cell instanceof Double value) {
            return value == Math.rint(value) && Math.abs(value) < MIN_INEXACT ? Long.valueOf(value.longValue()) : null;
        }
        return cell instanceof Long id ? id : null;
    }

    /** Returns the row's id as a Long, or its key as a String. */
    Object read(Table.Row row) {
        Object cell = row.cell(position) instanceof Untyped untyped ? untyped.text() : row.cell(position);
        if (cell == null || cell.equals("")) {
            throw new InputException(row.place(), "the id is missing");
        }
        Long number = number(cell);
        if (number != null && !(isText && cell instanceof String)) {
            return isText ? number.toString() : number;
        }
        if (!(cell instanceof String key)) {
            throw new InputException(
                    row.place(),
                    "an id must be text or an exact whole number"
                            + (cell instanceof byte[] || cell instanceof float[]
                                    ? ""
                                    : ", not " + InputException.quote(cell)));
        }
        if (ROUNDED.matcher(key).matches()) {
            throw new InputException(
                    row.place(),
                    "the id " + InputException.quote(key)
                            + " has been rounded, as spreadsheets and columns of floats do to long numbers; save the column as text");
        }
        return key;
    }
}
