package io.winnow.valkey.aggregate;

import io.winnow.Facets;
import io.winnow.valkey.index.Found;
import io.winnow.valkey.index.Row;
import io.winnow.valkey.index.ValueCounts;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Status;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Numbers;
import io.winnow.valkey.syntax.Parameters;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import io.winnow.valkey.syntax.VectorField;
import io.winnow.valkey.syntax.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** FT.AGGREGATE. It is a search for every match with the fields that are needed, and then stages over those rows. */
public final class Aggregation {
    private static final String KEY = "__key";

    public final SearchRequest search;
    private final Schema schema;
    private final Parameters parameters = new Parameters();
    private final Stages stages = new Stages(parameters);
    private final List<String> searchWords = new ArrayList<>();

    /** The alias, hash field or JSON path of each field that a record starts with. */
    private final Map<String, String> loaded = new LinkedHashMap<>();

    /** The names that LOAD lists, which need not be in the schema. */
    private final List<String> declared = new ArrayList<>();

    private boolean loadsAll;
    private int dialect = 2;

    /** Takes all the arguments, from the index's name on. */
    public Aggregation(List<String> arguments, Schema schema) {
        this.schema = schema;
        searchWords.addAll(arguments.subList(0, 2));
        List<String> options = arguments.subList(2, arguments.size());
        readParameters(options);
        for (var words = new Words(options); words.hasNext(); ) {
            read(words.keyword(), words);
        }
        searchWords.addAll(List.of("LIMIT", "0", String.valueOf(Setting.MAX_NONVECTOR_SEARCH_RESULTS_FETCHED.get())));
        stages.inputs().forEach(name -> loaded.putIfAbsent(name, name));
        if (!loadsAll || schema.isJson()) {
            List<String> names = Stream.concat(
                            loaded.values().stream(), Stream.of(Key.ROOT).filter(_ -> loadsAll))
                    .filter(name -> !name.equals(KEY))
                    .flatMap(name -> Stream.of(name, "AS", name))
                    .toList();
            pass("RETURN", names);
        }
        this.search = new SearchRequest(searchWords, schema);
        loaded.values().forEach(this::requireKnown);
    }

    /** A stage may use a parameter that is given after it. */
    private void readParameters(List<String> options) {
        for (var words = new Words(options); words.hasNext(); ) {
            switch (words.keyword()) {
                case "PARAMS" -> parameters.read(words);
                case "AS" -> words.next();
                case "LOAD" -> {
                    if (!words.take("*")) {
                        words.counted("LOAD");
                    }
                }
                default -> {}
            }
        }
    }

    private void read(String keyword, Words words) {
        switch (keyword) {
            case "LOAD" -> load(words);
            case "PARAMS" -> pass(keyword, words.counted(keyword));
            case "DIALECT" -> dialect = words.integer(keyword, 1, 4);
            case "TIMEOUT", "SLOP", "SCORER" -> searchWords.addAll(List.of(keyword, words.next()));
            case "VERBATIM", "INORDER", "LOCALONLY", "ALLSHARDS", "SOMESHARDS", "CONSISTENT", "INCONSISTENT" ->
                searchWords.add(keyword);
            case "ADDSCORES" -> {}
            default -> stages.read(keyword, words);
        }
    }

    private void pass(String keyword, List<String> counted) {
        searchWords.addAll(List.of(keyword, String.valueOf(counted.size())));
        searchWords.addAll(counted);
    }

    private void load(Words words) {
        if (words.take("*")) {
            loadsAll = true;
            return;
        }
        for (var names = new Words(words.counted("LOAD")); names.hasNext(); ) {
            String name = names.next().replaceFirst("^@", "");
            loaded.put(names.take("AS") ? names.next() : name, name);
            declared.add(name);
        }
    }

    private void requireKnown(String name) {
        Field field = schema.field(name).orElse(null);
        CommandError.require(
                !(field instanceof VectorField), "Loading of vector fields is not supported (field `" + name + "`)");
        CommandError.require(
                field != null
                        || name.equals(KEY)
                        || search.isScoreName(name)
                        || declared.contains(name)
                        || (loadsAll && !schema.isJson()),
                "Index field `" + name + "` does not exist");
    }

    /** Returns what to count in place of the search, if the stages need only the counts of one field's values. */
    public Optional<ValueCounts.Request> counting() {
        return Optional.ofNullable(stages.countedField())
                .map(loaded::get)
                .filter(name -> search.knn == null && !loadsAll && !name.equals(KEY) && !search.isScoreName(name))
                .flatMap(schema::field)
                .map(field -> new ValueCounts.Request(search, field, stages.groupsNeeded()));
    }

    /** Runs the stages on what {@link #counting} asked for, and returns the reply. */
    public Object reply(ValueCounts counts, Deadline deadline, boolean asMap) {
        String name = Objects.requireNonNull(stages.countedField());
        List<List<Map<String, Object>>> groups = new ArrayList<>();
        for (Facets.Count count : counts.values()) {
            Object value = count.value() instanceof Number number ? (Object) number.doubleValue() : count.value();
            groups.add(Collections.nCopies(count.count(), Map.of(name, value)));
        }
        if (counts.missing() > 0) {
            groups.add(Collections.nCopies(counts.missing(), Map.of()));
        }
        return replyOf(stages.runOnGroups(groups, deadline), asMap);
    }

    /** Runs the stages on what the search found, and returns the reply. */
    public Object reply(Found found, Deadline deadline, boolean asMap) {
        Setting most = Setting.MAX_NONVECTOR_SEARCH_RESULTS_FETCHED;
        CommandError.require(
                found.total() <= most.get(), "An aggregation may have " + most.get() + " matches (" + most + ")");
        return replyOf(stages.run(found.rows().stream().map(this::recordOf).toList(), deadline), asMap);
    }

    /** Returns valkey-search's array, or the map that Redis sends under RESP3. */
    private Object replyOf(List<Map<String, Object>> records, boolean asMap) {
        Stream<Map<String, Object>> shown = records.stream().map(this::shown);
        if (!asMap) {
            return Stream.concat(Stream.of(records.size()), shown.map(Status::flattened))
                    .toList();
        }
        return Found.asRedisMap(
                records.size(),
                shown.map(record -> Status.pairs("extra_attributes", record, "values", List.of()))
                        .toList());
    }

    private Map<String, Object> recordOf(Row row) {
        Map<String, Object> record = new LinkedHashMap<>();
        if (search.knn != null) {
            record.put(search.knn.scoreName(), Double.valueOf(Numbers.score(row.score())));
        }
        row.fields().forEach((name, value) -> {
            if (search.isScoreName(name)) {
                record.put(name, Double.valueOf(value));
            } else if (loadsAll && (!schema.isJson() || name.equals(Key.ROOT))) {
                record.put(name, value);
            }
        });
        loaded.forEach((shownAs, name) -> {
            Object value = name.equals(KEY)
                    ? row.key()
                    : search.isScoreName(name) ? record.get(name) : row.fields().get(schema.identifierOf(name));
            if (value instanceof String text && schema.field(name).orElse(null) instanceof Field.Numeric) {
                value = Objects.<Object>requireNonNullElse(Field.Numeric.toDouble(text.strip()), text);
            }
            if (value != null) {
                record.put(shownAs, value);
            }
        });
        return record;
    }

    private Map<String, Object> shown(Map<String, Object> record) {
        boolean wraps = schema.isJson() && dialect > 2;
        Map<String, Object> shown = new LinkedHashMap<>();
        record.forEach((name, value) -> shown.put(
                name, wraps && !(value instanceof List) ? "[" + Values.shown(value) + "]" : Values.shown(value)));
        return shown;
    }
}
