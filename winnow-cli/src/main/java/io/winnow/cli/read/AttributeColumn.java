package io.winnow.cli.read;

import io.winnow.cli.cell.Cells;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.cell.EpochCounts;
import io.winnow.cli.cell.ListText;
import io.winnow.cli.cell.Points;
import io.winnow.cli.cell.Untyped;
import io.winnow.cli.read.ValueProfile.Example;
import io.winnow.cli.table.Location;
import io.winnow.cli.table.Table;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A column that becomes an attribute, and how its cells are read. */
final class AttributeColumn {
    private final int position;
    private final Inference inferred;

    AttributeColumn(Survey survey, int position, @Nullable ColumnType given) {
        this.position = position;
        this.inferred = new Inference(survey, position, given);
    }

    String name() {
        return inferred.name;
    }

    /** Returns the attribute's value in a row, or null if it is missing. */
    @Nullable
    Object read(Table.Row row) {
        Object cell = row.cell(position);
        // PostgreSQL and MySQL write \N for null, and escape a text that reads so.
        if (cell == null || (cell instanceof Untyped word && word.text().equals("\\N"))) {
            return null;
        }
        List<?> list = inferred.isList ? list(cell) : null;
        if (list == null) {
            boolean isMissingList = inferred.isList && cell instanceof Untyped mark && Cells.isMissing(mark.text());
            return isMissingList ? null : value(cell, row.place());
        }
        return list.stream()
                .flatMap(element -> Stream.ofNullable(element == null ? null : value(element, row.place())))
                .toList();
    }

    private @Nullable List<?> list(Object cell) {
        String text = Cells.text(cell);
        if (text == null) {
            return Cells.elements(cell);
        }
        boolean isTags = inferred.type == ColumnType.TAGS;
        List<?> spelt = cell instanceof Untyped || isTags ? ListText.parse(text) : null;
        return spelt != null || !isTags
                ? spelt
                : Stream.of(text.split("[,;|]"))
                        .map(String::strip)
                        .filter(tag -> !tag.isEmpty())
                        .toList();
    }

    private @Nullable Object value(Object cell, Location place) {
        if (cell instanceof Number number && Double.isNaN(number.doubleValue())) {
            return null;
        }
        if (inferred.type == ColumnType.TEXT || inferred.type == ColumnType.TAGS) {
            return cell.toString();
        }
        if (cell instanceof Duration duration) {
            return duration.getSeconds() + duration.getNano() / 1e9;
        }
        String text = cell.toString().strip();
        if (Cells.isMissing(text)) {
            return null;
        }
        Object value = switch (inferred.type) {
            case INTEGER, NUMBER -> number(text, cell instanceof Number ? DecimalMark.POINT : inferred.mark);
            case BOOLEAN ->
                switch (text.toLowerCase(Locale.ROOT)) {
                    case "true", "t", "yes", "y", "1" -> true;
                    case "false", "f", "no", "n", "0" -> false;
                    default -> null;
                };
            case TIMESTAMP -> cell instanceof Temporal ? cell : time(text);
            case POINT ->
                place.blame(() -> Optional.ofNullable(Points.parse(text))).orElse(null);
            default -> text;
        };
        if (value == null) {
            throw inferred.misfit(new Example(place, text), inferred.type);
        }
        return value;
    }

    private @Nullable Temporal time(String text) {
        Temporal spelt = inferred.order.parse(text);
        return spelt != null || inferred.epochUnit == null ? spelt : EpochCounts.parse(text, inferred.epochUnit);
    }

    private @Nullable Object number(String text, DecimalMark mark) {
        boolean mustBeWhole = inferred.type == ColumnType.INTEGER;
        String plain = mark.plain(Cells.withoutCurrency(text));
        if (plain == null) {
            return mustBeWhole || !Cells.isInfinite(text)
                    ? null
                    : text.startsWith("-") ? Double.NEGATIVE_INFINITY : (Object) Double.POSITIVE_INFINITY;
        }
        double value = Double.parseDouble(plain);
        // Among fractions a whole number is a double too, unless that would round it.
        if (mustBeWhole || (Cells.isWhole(plain) && (!inferred.hasFractions || Math.abs(value) >= 0x1p53))) {
            try {
                return new BigDecimal(plain).longValueExact();
            } catch (ArithmeticException | NumberFormatException notALong) {
                return mustBeWhole ? null : (Object) value;
            }
        }
        return value;
    }
}
