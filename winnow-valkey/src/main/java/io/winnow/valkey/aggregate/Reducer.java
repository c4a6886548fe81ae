package io.winnow.valkey.aggregate;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.syntax.Words;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function from the records of a group to one of the {@link Values}. */
@FunctionalInterface
interface Reducer {
    Reducer COUNT = group -> (double) group.size();

    @Nullable
    Object of(List<Map<String, Object>> group);

    static Reducer parse(String name, List<String> arguments, Function<String, Expression> parser) {
        if (name.equals("COUNT")) {
            CommandError.require(arguments.isEmpty(), "COUNT takes no argument");
            return COUNT;
        }
        var words = new Words(arguments);
        Expression value = parser.apply(words.next());
        Reducer reducer = switch (name) {
            case "COUNT_DISTINCT" ->
                group -> (double) values(group, value).distinct().count();
            case "TOLIST" -> group -> values(group, value).distinct().toList();
            case "SUM" -> ofNumbers(value, DoubleStream::sum);
            case "MIN" -> ofNumbers(value, numbers -> numbers.min().orElse(0));
            case "MAX" -> ofNumbers(value, numbers -> numbers.max().orElse(0));
            case "AVG" -> ofNumbers(value, numbers -> numbers.average().orElse(0));
            case "STDDEV" -> ofNumbers(value, numbers -> deviation(numbers.toArray()));
            case "FIRST_VALUE" -> words.take("BY") ? first(value, parser.apply(words.next()), words) : first(value);
            default -> throw new CommandError("Unknown reducer function `" + name + "`");
        };
        if (words.hasNext()) {
            words.next();
            throw words.unexpected();
        }
        return reducer;
    }

    /** Leaves out nil, and takes a list apart. */
    private static Stream<Object> values(List<Map<String, Object>> group, Expression value) {
        return group.stream().flatMap(record -> switch (value.of(record)) {
            case null -> Stream.empty();
            case List<?> items -> items.stream().map(Object.class::cast);
            case Double number -> Stream.of(number + 0.0);
            case Object single -> Stream.of(single);
        });
    }

    private static Reducer ofNumbers(Expression value, ToDoubleFunction<DoubleStream> function) {
        return group -> function.applyAsDouble(values(group, value)
                .flatMap(item -> Stream.ofNullable(Values.number(item)))
                .mapToDouble(Double::doubleValue));
    }

    /** That of a sample. */
    private static double deviation(double[] numbers) {
        double mean = Arrays.stream(numbers).average().orElse(0);
        double squares =
                Arrays.stream(numbers).map(x -> (x - mean) * (x - mean)).sum();
        return numbers.length < 2 ? 0 : Math.sqrt(squares / (numbers.length - 1));
    }

    private static Reducer first(Expression value) {
        return group -> value.of(group.getFirst());
    }

    private static Reducer first(Expression value, Expression key, Words direction) {
        Comparator<Map<String, Object>> order = Stages.orderBy(key, direction);
        return group -> value.of(group.stream().min(order).orElseThrow());
    }
}
