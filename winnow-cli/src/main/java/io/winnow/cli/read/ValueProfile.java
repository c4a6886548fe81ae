package io.winnow.cli.read;

import io.winnow.cli.cell.Cells;
import io.winnow.cli.cell.DateOrder;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.cell.EpochCounts;
import io.winnow.cli.cell.Untyped;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Location;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the single values of a column look like: its cells, or the elements of its lists. */
@SuppressWarnings("EnumOrdinal") // Counts by trait, for every cell of a file.
final class ValueProfile {
    /** Something that can be said of a cell. */
    enum Trait {
        /** Anything but a missing value. */
        VALUE,
        /** A missing value in a column of another type, which may be meant as text: NA, or "null" in quotes. */
        MISSING_OR_WORD,
        /** What the file itself calls text. */
        QUOTED,
        NUMBER,
        NOT_A_NUMBER,
        FRACTION,
        CODE,
        /** As in 12E3. */
        BARE_EXPONENT,
        /** 3.10 where another cell has 3.1. */
        SECOND_SPELLING,
        FORMATTED_NUMBER,
        /** An amount in another currency than the column's first. */
        OTHER_CURRENCY,
        NEEDS_DECIMAL_POINT,
        NEEDS_DECIMAL_COMMA,
        /** A number with either decimal mark, but not the same one, written with a point: 1.234. */
        AMBIGUOUS_POINT,
        /** The same with a comma: 1,234. */
        AMBIGUOUS_COMMA,
        HAS_COMMA,
        BOOLEAN,
        NOT_A_BOOLEAN,
        /** The t or f that PostgreSQL writes for a boolean. */
        LETTER,
        DATE,
        NOT_A_DATE,
        NEEDS_DAY_FIRST,
        NEEDS_MONTH_FIRST,
        AMBIGUOUS_DATE,
        DURATION
    }

    /** The first cell with some trait. */
    record Example(Location place, String text) {
        String quoted() {
            return InputException.quote(text);
        }
    }

    private static final Trait[] TRAITS = Trait.values();

    /** A column of versions has few different values, so only the first few are kept to compare. */
    private static final int MAX_SPELLINGS = 256;

    private static final Pattern VERSION = Pattern.compile("\\d{1,4}\\.[1-9]0?");

    private final long[] counts = new long[TRAITS.length];
    private final @Nullable Example[] examples = new Example[TRAITS.length];
    private final Map<Double, String> spellings = new HashMap<>();
    private int currency;
    private EpochCounts wholeNumbers = new EpochCounts();

    long count(Trait trait) {
        return counts[trait.ordinal()];
    }

    boolean has(Trait trait) {
        return count(trait) > 0;
    }

    boolean isAll(Trait trait) {
        return has(trait) && count(trait) == count(Trait.VALUE);
    }

    boolean isMostly(Trait trait) {
        return has(trait) && 2 * count(trait) >= count(Trait.VALUE);
    }

    Example example(Trait trait) {
        return Objects.requireNonNull(examples[trait.ordinal()]);
    }

    EpochCounts wholeNumbers() {
        return wholeNumbers;
    }

    /** Returns the profile of these values and others together. */
    ValueProfile plus(ValueProfile other) {
        var sum = new ValueProfile();
        for (int i = 0; i < counts.length; i++) {
            sum.counts[i] = counts[i] + other.counts[i];
            sum.examples[i] = examples[i] != null ? examples[i] : other.examples[i];
        }
        sum.wholeNumbers = wholeNumbers.plus(other.wholeNumbers);
        return sum;
    }

    void add(Object cell, Location place) {
        String text = Cells.text(cell);
        if (text == null
                ? cell instanceof Number number && Double.isNaN(number.doubleValue())
                : Cells.isMissing(text)) {
            if (text != null && (cell instanceof String || Cells.mayBeWord(text))) {
                mark(Trait.MISSING_OR_WORD, cell, place);
            }
            return;
        }
        mark(Trait.VALUE, cell, place);
        if (cell instanceof String) {
            mark(Trait.QUOTED, cell, place);
        }
        boolean isNumber = text == null ? cell instanceof Number : addNumber(text, place);
        boolean isDate = !isNumber && (text == null ? cell instanceof Temporal : addDate(text, place));
        boolean isLetter = cell instanceof Untyped && ("t".equals(text) || "f".equals(text));
        boolean isBoolean = cell instanceof Boolean
                || isLetter
                || (text != null && cell instanceof Untyped && Cells.isBoolean(text));
        mark(isNumber ? Trait.NUMBER : Trait.NOT_A_NUMBER, cell, place);
        mark(isDate ? Trait.DATE : Trait.NOT_A_DATE, cell, place);
        mark(isBoolean ? Trait.BOOLEAN : Trait.NOT_A_BOOLEAN, cell, place);
        if (cell instanceof Double || cell instanceof Float) {
            mark(Trait.FRACTION, cell, place);
        } else if (cell instanceof Long number) {
            wholeNumbers.add(number);
        } else if (cell instanceof Duration) {
            mark(Trait.DURATION, cell, place);
        } else if (isLetter) {
            mark(Trait.LETTER, cell, place);
        } else if (text != null && isNumber) {
            addCurrency(text, place);
        } else if (text != null && !isDate && Cells.isFormattedNumber(text)) {
            mark(Trait.FORMATTED_NUMBER, text, place);
        }
    }

    private void addCurrency(String text, Location place) {
        int sign = Cells.currency(text);
        if (currency == 0) {
            currency = sign;
        } else if (sign != 0 && sign != currency) {
            mark(Trait.OTHER_CURRENCY, text, place);
        }
    }

    private boolean addNumber(String text, Location place) {
        String amount = Cells.withoutCurrency(text);
        String withPoint = DecimalMark.POINT.plain(amount);
        // Once one cell needs the point, trying the comma on the others tells nothing more.
        String withComma = withPoint != null && has(Trait.NEEDS_DECIMAL_POINT) ? null : DecimalMark.COMMA.plain(amount);
        String plain = withPoint != null ? withPoint : withComma;
        if (plain == null) {
            if (!Cells.isInfinite(text)) {
                return false;
            }
            mark(Trait.FRACTION, text, place);
            return true;
        }
        boolean hasComma = text.indexOf(',') >= 0;
        if (hasComma) {
            mark(Trait.HAS_COMMA, text, place);
        }
        if (withPoint == null || withComma == null) {
            mark(withPoint == null ? Trait.NEEDS_DECIMAL_COMMA : Trait.NEEDS_DECIMAL_POINT, text, place);
        } else if (!withPoint.equals(withComma)) {
            mark(hasComma ? Trait.AMBIGUOUS_COMMA : Trait.AMBIGUOUS_POINT, text, place);
            return true;
        }
        if (Cells.isCode(plain)) {
            mark(Trait.CODE, text, place);
        } else if (!Cells.isWhole(plain)) {
            mark(Trait.FRACTION, text, place);
            addSpelling(plain, text, place);
        } else {
            Optional.ofNullable(EpochCounts.wholeNumber(plain)).ifPresent(wholeNumbers::add);
        }
        return true;
    }

    private void addSpelling(String plain, String text, Location place) {
        if (Cells.hasBareExponent(plain)) {
            mark(Trait.BARE_EXPONENT, text, place);
        } else if (spellings.size() < MAX_SPELLINGS && VERSION.matcher(text).matches()) {
            String earlier = spellings.putIfAbsent(Double.valueOf(plain), text);
            if (earlier != null && !earlier.equals(text)) {
                mark(Trait.SECOND_SPELLING, text, place);
            }
        }
    }

    private boolean addDate(String text, Location place) {
        Temporal dayFirst = DateOrder.DMY.parse(text);
        Temporal monthFirst = DateOrder.MDY.parse(text);
        if (dayFirst == null && monthFirst == null) {
            return false;
        }
        if (dayFirst == null || monthFirst == null) {
            mark(dayFirst == null ? Trait.NEEDS_MONTH_FIRST : Trait.NEEDS_DAY_FIRST, text, place);
        } else if (!dayFirst.equals(monthFirst)) {
            mark(Trait.AMBIGUOUS_DATE, text, place);
        }
        return true;
    }

    private void mark(Trait trait, Object cell, Location place) {
        if (counts[trait.ordinal()]++ == 0) {
            examples[trait.ordinal()] = new Example(place, cell.toString());
        }
    }
}
