package io.winnow.valkey.aggregate;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.syntax.Parameters;
import io.winnow.valkey.syntax.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages of an aggregation, each a function from records to records. */
final class Stages {
    private static final int MAX_STAGES = 1000;
    private static final int SORTED_BY_DEFAULT = 10;

    private interface Stage extends UnaryOperator<Stream<Map<String, Object>>> {}

    /** Keeps the first few records, unless a LIMIT follows to say how many. */
    private record Sorting(Comparator<Map<String, Object>> order, long most) implements Stage {
        @Override
        public Stream<Map<String, Object>> apply(Stream<Map<String, Object>> records) {
            return records.sorted(order).limit(most < 0 ? SORTED_BY_DEFAULT : most);
        }
    }

    private final Parameters parameters;
    private final List<Stage> stages = new ArrayList<>();
    private final Set<String> inputs = new LinkedHashSet<>();
    private final Set<String> made = new HashSet<>();

    Stages(Parameters parameters) {
        this.parameters = parameters;
    }

    /** Returns the fields that a stage reads and no earlier stage makes. */
    Set<String> inputs() {
        return inputs;
    }

    List<Map<String, Object>> run(List<Map<String, Object>> records, Deadline deadline) {
        List<Map<String, Object>> current = records;
        for (Stage stage : stages) {
            current = stage.apply(current.stream().peek(_ -> deadline.check())).toList();
        }
        return current;
    }

    /** Reads one stage, whose keyword has been taken. */
    void read(String keyword, Words words) {
        CommandError.require(stages.size() < MAX_STAGES, "An aggregation may have " + MAX_STAGES + " stages");
        stages.add(
                switch (keyword) {
                    case "APPLY" -> apply(expression(words.next()), words);
                    case "FILTER" -> {
                        Expression condition = expression(words.next());
                        yield records -> records.filter(record -> Values.isTrue(condition.of(record)));
                    }
                    case "LIMIT" -> limit(words);
                    case "SORTBY" -> sort(words);
                    case "GROUPBY" -> group(words);
                    default -> throw words.unexpected();
                });
    }

    private Expression expression(String text) {
        return ExpressionParser.parse(text, parameters, this::use);
    }

    private void use(String field) {
        if (!made.contains(field)) {
            inputs.add(field);
        }
    }

    private static void set(Map<String, Object> record, String name, @Nullable Object value) {
        record.compute(name, (_, _) -> value);
    }

    private Stage apply(Expression expression, Words words) {
        CommandError.require(words.take("AS"), "`AS` argument to APPLY clause is missing/invalid");
        String name = words.next();
        made.add(name);
        return records -> records.map(record -> {
            set(record, name, expression.of(record));
            return record;
        });
    }

    private Stage limit(Words words) {
        int offset = words.integer("The offset of LIMIT", 0, Integer.MAX_VALUE);
        int count = words.integer("The count of LIMIT", 0, Integer.MAX_VALUE);
        if (!stages.isEmpty() && stages.getLast() instanceof Sorting(var order, long most) && most < 0) {
            stages.set(stages.size() - 1, new Sorting(order, (long) offset + count));
        }
        return records -> records.skip(offset).limit(count);
    }

    /** Takes ASC or DESC if it is next. Nil goes last either way. */
    static Comparator<Map<String, Object>> orderBy(Expression key, Words words) {
        Comparator<Object> ascending = Values::sortOrder;
        Comparator<@Nullable Object> order =
                Comparator.nullsLast(!words.take("ASC") && words.take("DESC") ? ascending.reversed() : ascending);
        return (a, b) -> order.compare(key.of(a), key.of(b));
    }

    private Stage sort(Words words) {
        Comparator<Map<String, Object>> order = (_, _) -> 0;
        List<String> keys = words.counted("SORTBY");
        CommandError.require(keys.size() <= MAX_STAGES, "SORTBY may have " + MAX_STAGES + " words");
        for (var each = new Words(keys); each.hasNext(); ) {
            order = order.thenComparing(orderBy(expression(each.next()), each));
        }
        return new Sorting(order, words.take("MAX") ? words.integer("MAX", 0, Integer.MAX_VALUE) : -1);
    }

    private Stage group(Words words) {
        List<String> keys = new ArrayList<>();
        for (String key : words.counted("GROUPBY")) {
            CommandError.require(key.startsWith("@"), "Group field reference must start with '@'");
            keys.add(key.substring(1));
        }
        keys.forEach(this::use);
        Map<String, Reducer> reducers = new LinkedHashMap<>();
        while (words.take("REDUCE")) {
            String function = words.keyword();
            List<String> arguments = words.counted(function);
            Reducer reducer = Reducer.parse(function, arguments, this::expression);
            reducers.put(words.take("AS") ? words.next() : nameOf(function, arguments), reducer);
        }
        made.addAll(reducers.keySet());
        return records -> records
                .collect(Collectors.groupingBy(record -> keyOf(record, keys), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(group -> {
                    Map<String, Object> reduced = new LinkedHashMap<>();
                    keys.forEach(key -> set(reduced, key, group.getFirst().get(key)));
                    reducers.forEach((name, reducer) -> set(reduced, name, reducer.of(group)));
                    return reduced;
                });
    }

    private static List<Optional<Object>> keyOf(Map<String, Object> record, List<String> keys) {
        return keys.stream()
                .map(key -> Optional.ofNullable(record.get(key))
                        .map(value -> value instanceof Double number ? (Object) (number + 0.0) : value))
                .toList();
    }

    private static String nameOf(String function, List<String> arguments) {
        String joined = String.join(",", arguments);
        return Setting.followsRedis()
                ? ("__generated_alias" + function + joined.replace("@", "")).toLowerCase(Locale.ROOT)
                : function + "(" + joined + ")";
    }
}
