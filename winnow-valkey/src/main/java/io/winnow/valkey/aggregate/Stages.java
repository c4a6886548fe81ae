package io.winnow.valkey.aggregate;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.syntax.Parameters;
import io.winnow.valkey.syntax.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stages of an aggregation, each a function from records to records. */
final class Stages {
    private static final int MAX_STAGES = 1000;
    private static final int SORTED_BY_DEFAULT = 10;

    /**
     * The stage SORTBY.
     *
     * @param keys its words
     * @param max how many records MAX or a following LIMIT keeps, or -1 if neither says
     */
    private record Sorting(List<String> keys, Comparator<Map<String, Object>> order, long max) implements Stage {
        long kept() {
            return max < 0 ? SORTED_BY_DEFAULT : max;
        }

        boolean isDescendingBy(String field) {
            return keys.size() == 2
                    && keys.getFirst().equals("@" + field)
                    && keys.getLast().equalsIgnoreCase("DESC");
        }

        @Override
        public Stream<Map<String, Object>> apply(Stream<Map<String, Object>> records) {
            return records.sorted(order).limit(kept());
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

    /** Returns the field whose values the first stage counts, if that is all that it does. */
    @Nullable
    String countedField() {
        return !stages.isEmpty() && stages.getFirst() instanceof Grouping grouping && grouping.onlyCounts()
                ? grouping.keys().getFirst()
                : null;
    }

    /** Returns how many of the largest groups of a {@link #countedField} can get past the second stage. */
    int groupsNeeded() {
        return stages.size() > 1
                        && stages.get(1) instanceof Sorting sorting
                        && firstGrouping().reducers().keySet().stream().anyMatch(sorting::isDescendingBy)
                ? Math.clamp(sorting.kept(), 0, Integer.MAX_VALUE)
                : Integer.MAX_VALUE;
    }

    private Grouping firstGrouping() {
        return (Grouping) stages.getFirst();
    }

    List<Map<String, Object>> run(List<Map<String, Object>> records, Deadline deadline) {
        return run(stages, records, deadline);
    }

    /** Runs the stages on the groups of a {@link #countedField}, which have been made already. */
    List<Map<String, Object>> runOnGroups(List<List<Map<String, Object>>> groups, Deadline deadline) {
        return run(
                stages.subList(1, stages.size()),
                firstGrouping().reduce(groups.stream()).toList(),
                deadline);
    }

    private static List<Map<String, Object>> run(
            List<Stage> stages, List<Map<String, Object>> records, Deadline deadline) {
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

    private Stage apply(Expression expression, Words words) {
        CommandError.require(words.take("AS"), "`AS` argument to APPLY clause is missing/invalid");
        String name = words.next();
        made.add(name);
        return records -> records.map(record -> {
            Stage.set(record, name, expression.of(record));
            return record;
        });
    }

    private Stage limit(Words words) {
        int offset = words.integer("The offset of LIMIT", 0, Integer.MAX_VALUE);
        int count = words.integer("The count of LIMIT", 0, Integer.MAX_VALUE);
        if (!stages.isEmpty() && stages.getLast() instanceof Sorting(var keys, var order, long max) && max < 0) {
            stages.set(stages.size() - 1, new Sorting(keys, order, (long) offset + count));
        }
        return records -> records.skip(offset).limit(count);
    }

    /** Takes ASC or DESC if it is next. */
    static Comparator<Map<String, Object>> orderBy(Expression key, Words words) {
        Comparator<@Nullable Object> order =
                !words.take("ASC") && words.take("DESC") ? Values.DESCENDING : Values.ASCENDING;
        return (a, b) -> order.compare(key.of(a), key.of(b));
    }

    private Stage sort(Words words) {
        Comparator<Map<String, Object>> order = (_, _) -> 0;
        List<String> keys = words.counted("SORTBY");
        CommandError.require(keys.size() <= MAX_STAGES, "SORTBY may have " + MAX_STAGES + " words");
        for (var each = new Words(keys); each.hasNext(); ) {
            order = order.thenComparing(orderBy(expression(each.next()), each));
        }
        return new Sorting(keys, order, words.take("MAX") ? words.integer("MAX", 0, Integer.MAX_VALUE) : -1);
    }

    private Stage group(Words words) {
        Grouping grouping = Grouping.parse(words, this::use, this::expression);
        made.addAll(grouping.reducers().keySet());
        return grouping;
    }
}
