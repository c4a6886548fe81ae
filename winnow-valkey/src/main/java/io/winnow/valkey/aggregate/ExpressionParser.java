package io.winnow.valkey.aggregate;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Parameters;
import io.winnow.valkey.syntax.QueryText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads the expressions of APPLY, FILTER, SORTBY and REDUCE. */
final class ExpressionParser {
    /** Evaluation goes as deep as an expression has parts, and must fit a thread's stack. */
    private static final int MAX_PARTS = 500;

    private interface Operation {
        @Nullable
        Object apply(@Nullable Object left, @Nullable Object right);
    }

    private record Operator(String symbol, Operation operation) {}

    /** From the loosest to the tightest. A symbol comes before any that it starts with. */
    private static final List<List<Operator>> LEVELS = List.of(
            List.of(new Operator("||", (a, b) -> Values.of(Values.isTrue(a) || Values.isTrue(b)))),
            List.of(new Operator("&&", (a, b) -> Values.of(Values.isTrue(a) && Values.isTrue(b)))),
            List.of(
                    comparison("<=", order -> order <= 0),
                    comparison(">=", order -> order == 0 || order == 1),
                    comparison("==", order -> order == 0),
                    comparison("!=", order -> order != 0),
                    comparison("<", order -> order < 0),
                    comparison(">", order -> order == 1)),
            List.of(arithmetic("+", Double::sum), arithmetic("-", (a, b) -> a - b)),
            List.of(
                    arithmetic("*", (a, b) -> a * b),
                    arithmetic("/", (a, b) -> b == 0 ? Double.NaN : a / b),
                    arithmetic("%", (a, b) -> a % b),
                    arithmetic("^", ExpressionParser::power)));

    private final QueryText text;
    private final Parameters parameters;
    private final Consumer<String> onField;
    private int parts;

    private ExpressionParser(String text, Parameters parameters, Consumer<String> onField) {
        this.text = new QueryText(text);
        this.parameters = parameters;
        this.onField = onField;
    }

    /** Tells the consumer of each field that the expression reads. */
    static Expression parse(String text, Parameters parameters, Consumer<String> onField) {
        return CommandError.prefixed("Invalid expression `" + text + "`: ", () -> {
            var parser = new ExpressionParser(text, parameters, onField);
            Expression whole = parser.level(0);
            parser.text.expect(parser.text.peek() == QueryText.END, "the end");
            return whole;
        });
    }

    private static Operator comparison(String symbol, IntPredicate holds) {
        return new Operator(symbol, (a, b) -> Values.of(holds.test(Values.compare(a, b))));
    }

    private static Operator arithmetic(String symbol, DoubleBinaryOperator operator) {
        return new Operator(symbol, (left, right) -> {
            Double a = Values.number(left);
            Double b = Values.number(right);
            return a == null || b == null ? null : operator.applyAsDouble(a, b);
        });
    }

    /** C's {@code pow}, which differs from Java's where the base is 1 or -1. */
    private static double power(double base, double exponent) {
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1 : Math.pow(base, exponent);
    }

    private Expression level(int level) {
        if (level == LEVELS.size()) {
            return atom();
        }
        Expression result = level(level + 1);
        for (Operation operation; (operation = take(LEVELS.get(level))) != null; ) {
            result = binary(operation, result, level(level + 1));
        }
        return result;
    }

    private static Expression binary(Operation operation, Expression left, Expression right) {
        return record -> operation.apply(left.of(record), right.of(record));
    }

    private @Nullable Operation take(List<Operator> operators) {
        return operators.stream()
                .filter(operator -> text.take(operator.symbol))
                .findFirst()
                .map(Operator::operation)
                .orElse(null);
    }

    private Expression atom() {
        CommandError.require(++parts <= MAX_PARTS, "It may have " + MAX_PARTS + " parts");
        if (text.take("(")) {
            Expression inner = level(0);
            text.expect(")");
            return inner;
        }
        if (text.take("!")) {
            Expression negated = atom();
            return record -> Values.of(!Values.isTrue(negated.of(record)));
        }
        if (text.peek() == '-' || text.peek() == '+') {
            double sign = text.next("") == '-' ? -1 : 1;
            return binary(arithmetic("*", (a, b) -> a * b).operation, _ -> sign, atom());
        }
        if (text.take("@")) {
            String name = text.name();
            text.expect(!name.isEmpty(), "a field's name");
            onField.accept(name);
            return record -> record.get(name);
        }
        if (text.peek() == '"' || text.peek() == '\'' || text.peek() == '$') {
            String value = text.take("$") ? parameters.resolve("$" + text.name()) : quoted(text.next(""));
            return _ -> value;
        }
        String word = text.name();
        return text.take("(") ? call(word) : number(word);
    }

    private String quoted(char quote) {
        var value = new StringBuilder();
        for (char letter; (letter = text.next("a closing quote")) != quote; ) {
            value.append(letter == '\\' ? text.next("a closing quote") : letter);
        }
        return value.toString();
    }

    private Expression number(String start) {
        var spelling = new StringBuilder(start);
        if (text.ahead(0) == '.') {
            spelling.append(text.next("")).append(text.name());
        }
        if (spelling.toString().matches("[\\d.]+[eE]") && (text.ahead(0) == '-' || text.ahead(0) == '+')) {
            spelling.append(text.next("")).append(text.name());
        }
        Double number = Field.Numeric.toDouble(spelling.toString());
        text.expect(number != null, "a number, a string, a `@field` or a function");
        return _ -> number;
    }

    private Expression call(String function) {
        List<Expression> arguments = new ArrayList<>();
        if (!text.take(")")) {
            do {
                arguments.add(level(0));
            } while (text.take(","));
            text.expect(")");
        }
        return Functions.call(function, arguments);
    }
}
