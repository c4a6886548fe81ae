package io.winnow.bench.features;

import io.winnow.Filter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call, in no interface's own terms.
 *
 * @param options named as {@code winnow.h} and the Python package name them
 */
public record Call(
        Verb verb, Map<String, Object> options, @Nullable Where where) {
    /** What a call does. Each gives as its number of results the documents or counts that it returns or changes. */
    public enum Verb {
        /** Finds ids and distances. */
        SEARCH,
        /** Finds hits with their attributes and texts. */
        QUERY,
        /** Reads this many "pages" of a query, each of a "size". */
        PAGES,
        COUNT,
        GET,
        LIST,
        FACETS,
        /** Reads every document with its vector. */
        EXPORT,
        /** Adds documents. With a filter, it first deletes what passes, in the same write. */
        PUT,
        PATCH,
        /** Opens the index to read, and closes it. */
        OPEN;

        public boolean writes() {
            return this == PUT || this == PATCH;
        }
    }

    /**
     * A filter.
     *
     * @param operator "=", "!=", "&lt;", "IN" or "NOT IN", which the frameworks have too; or another of Winnow's
     */
    public record Where(String name, String operator, Object value) {
        /** The text, with a {@code ?} for the value. */
        public String text() {
            return operator.contains("?") ? operator : name + " " + operator + " ?";
        }

        /** The value, or the values if it is a list. */
        public List<?> values() {
            return value instanceof List<?> list ? list : List.of(value);
        }

        public Filter parse() {
            return Filter.parse(text(), value);
        }
    }

    static Call of(Verb verb, Object... namesAndValues) {
        return new Call(verb, Map.of(), null).with(namesAndValues);
    }

    Call with(Object... namesAndValues) {
        Map<String, Object> all = new LinkedHashMap<>(options);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            all.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Call(verb, all, where);
    }

    Call where(Where filter) {
        return new Call(verb, options, filter);
    }

    public boolean has(String option) {
        return options.containsKey(option);
    }

    /** Returns whether the call has no other options than these. */
    public boolean hasOnly(String... names) {
        return List.of(names).containsAll(options.keySet());
    }

    public Object get(String option) {
        return Objects.requireNonNull(options.get(option), option);
    }

    public int integer(String option) {
        return (Integer) get(option);
    }

    public String string(String option) {
        return (String) get(option);
    }

    public float[] vector() {
        return (float[]) get("vector");
    }

    @SuppressWarnings("unchecked") // The catalog gives each option one type.
    public <T> List<T> list(String option) {
        return (List<T>) get(option);
    }

    /** Returns the attributes of a put or a patch. Those of a put are the same for all its documents. */
    @SuppressWarnings("unchecked") // As above.
    public Map<String, Object> record(String option) {
        return (Map<String, Object>) get(option);
    }

    Filter filter() {
        return where == null ? Filter.all() : where.parse();
    }
}
