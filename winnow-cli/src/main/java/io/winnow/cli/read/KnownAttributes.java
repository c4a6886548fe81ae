package io.winnow.cli.read;

import io.winnow.AttributeType;
import io.winnow.Filter;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The attributes and fields that an index has already. A later file gets the same types, so that one filter works on
 * old and new rows.
 */
public final class KnownAttributes {
    public static final KnownAttributes NONE = new KnownAttributes(Set.of(), Set.of(), Set.of(), _ -> 0);

    private final Set<String> names;
    private final Set<String> textFields;
    private final Set<String> vectorFields;
    private final Function<Filter, Integer> count;

    private KnownAttributes(
            Set<String> names, Set<String> textFields, Set<String> vectorFields, Function<Filter, Integer> count) {
        this.names = names;
        this.textFields = textFields;
        this.vectorFields = vectorFields;
        this.count = count;
    }

    public static KnownAttributes of(Target target) {
        return new KnownAttributes(
                target.attributeNames(),
                target.textFields(),
                target.index().vectorFields().keySet(),
                target.documents()::count);
    }

    public Set<String> names() {
        return names;
    }

    Set<String> textFields() {
        return textFields;
    }

    Set<String> vectorFields() {
        return vectorFields;
    }

    /** Returns the known name that differs from this one at most in letter case, if there is just one; else this one. */
    public String spelling(String name) {
        if (names.contains(name)) {
            return name;
        }
        List<String> alike = names.stream().filter(name::equalsIgnoreCase).toList();
        return alike.size() == 1 ? alike.getFirst() : name;
    }

    /** Returns how many vectors have the attribute with each type. Integers count as numbers, and tags as text. */
    public Map<ColumnType, Integer> types(String name) {
        Map<ColumnType, Integer> types = new EnumMap<>(ColumnType.class);
        types.put(ColumnType.TEXT, count.apply(Filter.isType(name, AttributeType.TEXT)));
        types.put(
                ColumnType.NUMBER,
                count.apply(Filter.isType(name, AttributeType.INTEGER).or(Filter.isType(name, AttributeType.DOUBLE))));
        types.put(ColumnType.BOOLEAN, count.apply(Filter.isType(name, AttributeType.BOOLEAN)));
        types.put(ColumnType.TIMESTAMP, count.apply(Filter.isType(name, AttributeType.TIMESTAMP)));
        types.put(ColumnType.POINT, count.apply(Filter.isType(name, AttributeType.POINT)));
        types.values().removeIf(vectors -> vectors == 0);
        return types;
    }

    /** Returns the attribute's type, or null if it has none or several. */
    @Nullable
    ColumnType onlyType(String name) {
        Set<ColumnType> types = names.contains(name) ? types(name).keySet() : Set.of();
        return types.size() == 1 ? types.iterator().next() : null;
    }
}
