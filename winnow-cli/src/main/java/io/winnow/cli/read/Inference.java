package io.winnow.cli.read;

import io.winnow.cli.cell.DateOrder;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.read.ValueProfile.Example;
import io.winnow.cli.read.ValueProfile.Trait;
import io.winnow.cli.table.InputException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The type of an attribute's column, found by one rule for every format. A type that the user gave comes first, then
 * the type that the index has, and then what all the cells look like. If two readings are likely, it stops and names
 * the option that chooses.
 */
final class Inference {
    /** The attribute's name, in the letter case that the index knows. */
    final String name;

    /** The type of the values, or of the elements if they are lists. */
    final ColumnType type;

    final boolean isList;
    final boolean hasFractions;
    final DecimalMark mark;
    final DateOrder order;

    /** What whole numbers among timestamps count since 1970, or null if they can be no times. */
    final @Nullable ChronoUnit epochUnit;

    private final Survey survey;
    private final int position;
    private final ValueProfile values;

    Inference(Survey survey, int position, @Nullable ColumnType given) {
        this.survey = survey;
        this.position = position;
        ColumnProfile profile = survey.profile(position);
        String known = survey.options.known().spelling(survey.names.get(position));
        name = survey.names.contains(known) ? survey.names.get(position) : known;
        if (profile.unreadable != null) {
            throw new InputException(
                    profile.unreadable.place(),
                    survey.describe(position) + " holds " + profile.unreadable.text() + ", which no attribute can; "
                            + advice("skip")
                            + (profile.bytes.count > 0 ? ", or name it with --vector-column or --payload-column" : ""));
        }
        isList = given == ColumnType.TAGS
                || profile.typedLists > 0
                || (given != ColumnType.TEXT && spellsLists(profile, given));
        values = !isList
                ? profile.scalars
                : profile.speltLists > 0 ? profile.elements : profile.elements.plus(profile.scalars);
        if (values.has(Trait.DURATION) && given != ColumnType.NUMBER && given != ColumnType.TEXT) {
            throw new InputException(
                    values.example(Trait.DURATION).place(),
                    survey.describe(position) + " holds durations; to store them as seconds, " + advice("number")
                            + ", or else skip");
        }
        type = given != null
                ? given
                : isList && !values.has(Trait.VALUE) && profile.numberLists.count > 0 ? ColumnType.NUMBER : infer();
        if (given == null && type == ColumnType.NUMBER && values.has(Trait.OTHER_CURRENCY)) {
            Example odd = values.example(Trait.OTHER_CURRENCY);
            throw new InputException(
                    odd.place(),
                    odd.quoted() + " is in another currency than earlier values of " + survey.describe(position)
                            + "; mend it, or " + advice("text"));
        }
        mark = !isList && (type == ColumnType.NUMBER || type == ColumnType.INTEGER)
                ? survey.decimalMark(position)
                : DecimalMark.POINT;
        order = type == ColumnType.TIMESTAMP ? dateOrder() : DateOrder.DMY;
        epochUnit = values.wholeNumbers().unit().orElse(null);
        hasFractions = given == ColumnType.NUMBER || values.has(Trait.FRACTION) || profile.hasFractionList;
    }

    private boolean spellsLists(ColumnProfile profile, @Nullable ColumnType given) {
        if (profile.speltLists == 0) {
            return false;
        }
        if (profile.speltLists < profile.count()) {
            if (profile.hasPlainList && 2 * profile.speltLists > profile.count()) {
                survey.note(survey.describe(position) + " is text, because only some of its cells are lists; "
                        + advice("tags"));
            }
            return false;
        }
        if (!profile.hasPlainList && given == null) {
            throw ambiguous(profile.scalars.example(Trait.VALUE), "a list or text", "tags", "text");
        }
        return true;
    }

    private ColumnType infer() {
        ColumnType known = survey.options.known().onlyType(name);
        if (known == ColumnType.NUMBER && values.has(Trait.CODE)) {
            throw ambiguous(
                    values.example(Trait.CODE), "a code, though the index holds numbers there", "text", "integer");
        }
        if (known != null) {
            return known;
        }
        // Stored as text, a column of nulls would make text of the values in later files. As numbers it stores nothing.
        if (!values.has(Trait.VALUE) && !values.has(Trait.MISSING_OR_WORD)) {
            return ColumnType.NUMBER;
        }
        if (values.isAll(Trait.BOOLEAN)) {
            return ColumnType.BOOLEAN;
        }
        if (values.isAll(Trait.DATE)) {
            return ColumnType.TIMESTAMP;
        }
        // Without a decimal comma, points that only group thousands are more likely to be an address or a version.
        boolean isCode = values.has(Trait.CODE)
                || (values.has(Trait.NEEDS_DECIMAL_COMMA)
                        && !values.has(Trait.HAS_COMMA)
                        && !survey.table.mayGroupWithPoints());
        if (isCode) {
            return ColumnType.TEXT;
        }
        if (values.isAll(Trait.QUOTED) && !values.isMostly(Trait.DATE)) {
            if (values.isAll(Trait.NUMBER)) {
                survey.note(survey.describe(position) + " has numbers in quotes, which stay text; " + advice("number"));
            }
            return ColumnType.TEXT;
        }
        return values.isAll(Trait.NUMBER) ? numberUnlessAmbiguous() : textUnlessMisfit();
    }

    private ColumnType numberUnlessAmbiguous() {
        if (values.has(Trait.SECOND_SPELLING)) {
            throw ambiguous(
                    values.example(Trait.SECOND_SPELLING),
                    "a version, or the same number as another cell",
                    "text",
                    "number");
        }
        if (values.has(Trait.BARE_EXPONENT) && values.count(Trait.BARE_EXPONENT) == values.count(Trait.FRACTION)) {
            throw ambiguous(values.example(Trait.BARE_EXPONENT), "a code or a number", "text", "number");
        }
        if (!values.has(Trait.FRACTION) && values.wholeNumbers().lookLikeTimes(name)) {
            survey.note(survey.describe(position) + " is read as integers; if they are times since 1970, "
                    + advice("timestamp"));
        }
        return ColumnType.NUMBER;
    }

    /** As text, measures and dates would fail every range filter, so an odd value among them is an error. */
    private ColumnType textUnlessMisfit() {
        boolean isFormatted =
                values.has(Trait.NUMBER) && values.count(Trait.FORMATTED_NUMBER) == values.count(Trait.NOT_A_NUMBER);
        if (isFormatted || (values.isMostly(Trait.NUMBER) && values.has(Trait.FRACTION))) {
            throw misfit(values.example(Trait.NOT_A_NUMBER), ColumnType.NUMBER);
        }
        if (values.isMostly(Trait.DATE)) {
            throw misfit(values.example(Trait.NOT_A_DATE), ColumnType.TIMESTAMP);
        }
        if (values.isMostly(Trait.NUMBER) || values.isMostly(Trait.FORMATTED_NUMBER)) {
            noteText(values.example(Trait.NOT_A_NUMBER), "a number");
        } else if (values.isMostly(Trait.BOOLEAN) && values.has(Trait.NOT_A_BOOLEAN) && !values.has(Trait.LETTER)) {
            noteText(values.example(Trait.NOT_A_BOOLEAN), "true or false");
        }
        return ColumnType.TEXT;
    }

    private void noteText(Example odd, String expected) {
        survey.note(survey.describe(position) + " is text in every row, because " + odd.quoted() + " on "
                + odd.place().unit() + " " + odd.place().number() + " is not " + expected);
    }

    private DateOrder dateOrder() {
        if (survey.options.dateOrder() != null) {
            return survey.options.dateOrder();
        }
        if (values.has(Trait.AMBIGUOUS_DATE)
                && !values.has(Trait.NEEDS_DAY_FIRST)
                && !values.has(Trait.NEEDS_MONTH_FIRST)) {
            Example ambiguous = values.example(Trait.AMBIGUOUS_DATE);
            throw new InputException(
                    ambiguous.place(),
                    "the date " + ambiguous.quoted() + " in " + survey.describe(position)
                            + " may have the day or the month first; give --dates dmy or --dates mdy");
        }
        return values.count(Trait.NEEDS_MONTH_FIRST) > values.count(Trait.NEEDS_DAY_FIRST)
                ? DateOrder.MDY
                : DateOrder.DMY;
    }

    InputException misfit(Example odd, ColumnType expected) {
        String what = switch (expected) {
            case INTEGER -> "a 64-bit integer";
            case BOOLEAN -> "true or false";
            case TIMESTAMP -> "a date";
            case POINT -> "a place, written as LATITUDE,LONGITUDE or as POINT(LONGITUDE LATITUDE),";
            default -> "a number";
        };
        return new InputException(
                odd.place(),
                odd.quoted() + " is not " + what + " like the other values of " + survey.describe(position)
                        + "; mend it, or " + advice("text"));
    }

    private InputException ambiguous(Example cell, String readings, String oneType, String otherType) {
        return new InputException(
                cell.place(),
                cell.quoted() + " in " + survey.describe(position) + " may be " + readings + "; " + advice(oneType)
                        + " or " + otherType);
    }

    private String advice(String wanted) {
        return "give --type " + InputException.quote(survey.names.get(position) + "=" + wanted);
    }
}
