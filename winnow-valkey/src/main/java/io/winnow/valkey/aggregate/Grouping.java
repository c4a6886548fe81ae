package io.winnow.valkey.aggregate;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.syntax.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The stage GROUPBY. Groups come in the order of their keys, so their order does not depend on how they were found.
 *
 * @param reducers by the names of their results
 */
record Grouping(List<String> keys, Map<String, Reducer> reducers) implements Stage {
    /** Takes the words after {@code GROUPBY}, and tells the consumer of each key. */
    static Grouping parse(Words words, Consumer<String> onKey, Function<String, Expression> parser) {
        List<String> keys = new ArrayList<>();
        for (String key : words.counted("GROUPBY")) {
            CommandError.require(key.startsWith("@"), "Group field reference must start with '@'");
            keys.add(key.substring(1));
        }
        keys.forEach(onKey);
        Map<String, Reducer> reducers = new LinkedHashMap<>();
        while (words.take("REDUCE")) {
            String function = words.keyword();
            List<String> arguments = words.counted(function);
            Reducer reducer = Reducer.parse(function, arguments, parser);
            reducers.put(words.take("AS") ? words.next() : nameOf(function, arguments), reducer);
        }
        return new Grouping(keys, reducers);
    }

    private static String nameOf(String function, List<String> arguments) {
        String joined = String.join(",", arguments);
        return Setting.followsRedis()
                ? ("__generated_alias" + function + joined.replace("@", "")).toLowerCase(Locale.ROOT)
                : function + "(" + joined + ")";
    }

    /** Returns whether it needs no more than how many records have each value of one field. */
    boolean onlyCounts() {
        return keys.size() == 1 && reducers.values().stream().allMatch(Reducer.COUNT::equals);
    }

    @Override
    public Stream<Map<String, Object>> apply(Stream<Map<String, Object>> records) {
        return reduce(
                records
                        .collect(Collectors.groupingBy(this::keyOf, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream());
    }

    private List<Optional<Object>> keyOf(Map<String, Object> record) {
        List<Optional<Object>> key = new ArrayList<>(keys.size());
        for (String name : keys) {
            Object value = record.get(name);
            key.add(Optional.ofNullable(value instanceof Double number ? (Object) (number + 0.0) : value));
        }
        return key;
    }

    /** Makes one record of each group. */
    Stream<Map<String, Object>> reduce(Stream<List<Map<String, Object>>> groups) {
        return groups.sorted(Comparator.comparing(List::getFirst, this::compareKeys))
                .map(group -> {
                    Map<String, Object> reduced = new LinkedHashMap<>();
                    keys.forEach(key -> Stage.set(reduced, key, group.getFirst().get(key)));
                    reducers.forEach((name, reducer) -> Stage.set(reduced, name, reducer.of(group)));
                    return reduced;
                });
    }

    private int compareKeys(Map<String, Object> first, Map<String, Object> second) {
        for (String key : keys) {
            int order = Values.ASCENDING.compare(first.get(key), second.get(key));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }
}
