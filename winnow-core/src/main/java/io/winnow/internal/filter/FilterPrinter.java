package io.winnow.internal.filter;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes the text form of a filter, from which {@link FilterParser} makes an equal one. */
final class FilterPrinter {
    private FilterPrinter() {}

    static String print(Expression expression) {
        var text = new StringBuilder();
        append(expression, false, text);
        return text.toString();
    }

    private static void append(Expression expression, boolean negated, StringBuilder text) {
        String not = negated ? "NOT " : "";
        switch (expression) {
            case Expression.Constant constant -> text.append(constant.name());
            case Expression.Not complement -> append(complement.part(), true, text);
            case Expression.Opaque _ -> text.append(not).append("<predicate>");
            case Expression.In in -> text.append(among(name(in), negated, in.values()));
            case Expression.Version one -> text.append(among("version()", negated, List.of(one.version())));
            case Expression.Keys keys ->
                text.append(
                        among("key()", negated, keys.keys().stream().sorted().toList()));
            case Expression.Ids(LongSet ids) ->
                text.append(among(
                        "id()",
                        negated,
                        IntStream.range(0, ids.size()).mapToObj(ids::get).toList()));
            case Expression.HasVector(String field) ->
                text.append(not + "has_vector(" + (field == null ? "" : name(field)) + ")");
            case Expression.Text words -> text.append(not).append(words(words));
            case Expression.IsNull isNull -> text.append(name(isNull) + " IS " + not + "NULL");
            case Expression.IsType is ->
                text.append(name(is) + " IS " + not + is.type().name());
            case Expression.Within within -> text.append(name(within) + " " + not + "WITHIN " + within.area());
            case Expression.Scope scope -> append(scope.part(), negated, text);
            case Expression.Range range -> text.append(range(range, not));
            case Expression.Like like ->
                text.append(name(like) + " " + not + "LIKE "
                                + value(like.pattern().toString()))
                        .append(like.pattern().needsEscape() ? " ESCAPE '\\'" : "");
            case Expression.Junction junction -> {
                text.append(negated ? "NOT (" : "");
                appendParts(junction, text);
                text.append(negated ? ")" : "");
            }
        }
    }

    private static void appendParts(Expression.Junction junction, StringBuilder text) {
        String separator = "";
        for (Expression part : junction.parts()) {
            boolean bracketed =
                    (part instanceof Expression.Scope scope ? scope.part() : part) instanceof Expression.Junction;
            text.append(separator).append(bracketed ? "(" : "");
            append(part, false, text);
            text.append(bracketed ? ")" : "");
            separator = junction.all() ? " AND " : " OR ";
        }
    }

    private static String among(String subject, boolean negated, List<?> values) {
        if (values.size() == 1) {
            return subject + (negated ? " != " : " = ") + value(values.getFirst());
        }
        return values.stream()
                .map(FilterPrinter::value)
                .collect(joining(", ", subject + (negated ? " NOT IN (" : " IN ("), ")"));
    }

    private static String range(Expression.Range range, String not) {
        Object low = range.low();
        Object high = range.high();
        if (low != null && high != null) {
            return name(range) + " " + not + "BETWEEN " + value(low) + " AND " + value(high);
        }
        String operator = (low == null ? " <" : " >") + (range.closed() ? "= " : " ");
        return not + name(range) + operator + value(Objects.requireNonNull(low == null ? high : low));
    }

    private static String words(Expression.Text text) {
        return text.pattern() instanceof TextPattern.Words(TextPattern.Form form, String words)
                ? form.name().toLowerCase(Locale.ROOT) + "(" + name(text.field()) + ", " + value(words) + ")"
                : "<terms of " + name(text.field()) + ">";
    }

    private static String name(Expression.Condition condition) {
        return name(condition.name());
    }

    private static String name(String name) {
        return FilterLexer.isPlainName(name) ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String value(Object value) {
        return switch (value) {
            case String text -> "'" + text.replace("'", "''") + "'";
            case Instant time -> "TIMESTAMP '" + time + "'";
            case Boolean truth -> truth ? "TRUE" : "FALSE";
            default -> value.toString();
        };
    }
}
