package io.winnow.valkey.syntax;

import io.winnow.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A query's filter. It becomes the library's once the index has been searched for its vector ranges. */
@FunctionalInterface
public interface Condition {
    Condition ALL = of(Filter.all());
    Condition NONE = of(Filter.anyOf(List.of()));

    Filter toFilter(Function<VectorRange, Filter> ranges);

    static Condition of(Filter filter) {
        return _ -> filter;
    }

    static Condition allOf(List<Condition> parts) {
        return parts.size() == 1 ? parts.getFirst() : ranges -> Filter.allOf(filters(parts, ranges));
    }

    static Condition anyOf(List<Condition> parts) {
        return parts.size() == 1 ? parts.getFirst() : ranges -> Filter.anyOf(filters(parts, ranges));
    }

    /** A stream would take ten frames of the stack for each of up to a thousand levels. */
    private static List<Filter> filters(List<Condition> parts, Function<VectorRange, Filter> ranges) {
        List<Filter> filters = new ArrayList<>(parts.size());
        for (Condition part : parts) {
            filters.add(part.toFilter(ranges));
        }
        return filters;
    }

    default Condition negate() {
        return ranges -> Filter.not(toFilter(ranges));
    }
}
