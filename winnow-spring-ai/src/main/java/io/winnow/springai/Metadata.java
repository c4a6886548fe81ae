package io.winnow.springai;

import static java.util.stream.Collectors.joining;

import io.winnow.Attributes;
import io.winnow.Limits;
import io.winnow.adapters.Passage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a document's metadata into attributes and back. The names of nested maps are joined by a point. As a name may
 * have points of its own, the hint of such an attribute ends with an {@code @} and the length of each name on its path.
 */
final class Metadata {
    private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

    /**
     * What is stored about one attribute, such as {@code Integer@6.4}.
     *
     * @param ofValue the hint of its {@link Leaf}
     * @param lengths those of the names on its path, or null if its name has no point
     */
    private record Hint(String ofValue, @Nullable String lengths) {
        static String lengthsOf(List<String> path) {
            return path.stream().map(part -> String.valueOf(part.length())).collect(joining("."));
        }

        static Hint parse(String text) {
            int at = text.indexOf('@');
            return at < 0 ? new Hint(text, null) : new Hint(text.substring(0, at), text.substring(at + 1));
        }

        @Override
        public String toString() {
            return lengths == null ? ofValue : ofValue + "@" + lengths;
        }
    }

    private final Map<String, @Nullable Object> attributes = new HashMap<>();
    private final Map<String, String> hints = new HashMap<>();

    static Passage toPassage(@Nullable String text, Map<String, ? extends @Nullable Object> metadata) {
        var flat = new Metadata();
        forEachLeaf(List.of(), metadata, (path, value) -> flat.add(path, Leaf.of(value)));
        return flat.toPassage(text);
    }

    /** Gives the action the path and the value of all that is not a map with entries. */
    private static void forEachLeaf(
            List<String> path, Map<?, ?> map, BiConsumer<List<String>, @Nullable Object> action) {
        if (nameOf(path).length() > Limits.MAX_NAME_LENGTH) {
            throw new IllegalArgumentException(
                    "a nested metadata name may have " + Limits.MAX_NAME_LENGTH + " characters");
        }
        map.forEach((key, value) -> {
            List<String> longer =
                    Stream.concat(path.stream(), Stream.of(String.valueOf(key))).toList();
            if (value instanceof Map<?, ?> nested && !nested.isEmpty()) {
                forEachLeaf(longer, nested, action);
            } else {
                action.accept(longer, value);
            }
        });
    }

    static String nameOf(List<String> path) {
        return String.join(".", path);
    }

    boolean has(String name) {
        return attributes.containsKey(name);
    }

    void add(List<String> path, Leaf leaf) {
        String name = nameOf(path);
        if (has(name)) {
            throw new IllegalArgumentException("two values of the metadata would both be named '" + name + "'");
        }
        attributes.put(name, leaf.attribute());
        String hint = new Hint(leaf.hint(), name.contains(".") ? Hint.lengthsOf(path) : null).toString();
        if (!hint.isEmpty()) {
            hints.put(name, hint);
        }
    }

    void addIfAbsent(String name, Object attribute) {
        attributes.putIfAbsent(name, attribute);
    }

    Passage toPassage(@Nullable String text) {
        return new Passage(text, Attributes.from(attributes), hints);
    }

    static Map<String, @Nullable Object> of(Passage passage) {
        Map<String, @Nullable Object> metadata = new LinkedHashMap<>();
        Set<String> unhinted = new TreeSet<>(passage.attributes().asMap().keySet());
        for (String name : new TreeSet<>(passage.hints().keySet())) {
            Hint hint = Hint.parse(passage.hints().getOrDefault(name, ""));
            var leaf = new Leaf(passage.attributes().get(name), hint.ofValue);
            if (leaf.isPresent()) {
                put(metadata, hint.lengths == null ? List.of(name) : pathOf(name, hint.lengths), leaf.value());
            }
            unhinted.remove(name);
        }
        for (String name : unhinted) {
            put(metadata, pathIn(metadata, name), passage.attributes().get(name));
        }
        return metadata;
    }

    /** Lengths that do not split the name at its points leave it whole. */
    private static List<String> pathOf(String name, String lengths) {
        List<String> path = new ArrayList<>();
        int from = 0;
        for (String length : lengths.split("\\.", -1)) {
            int to = LENGTH.matcher(length).matches() ? from + Integer.parseInt(length) : Integer.MAX_VALUE;
            if (to > name.length()) {
                return List.of(name);
            }
            path.add(name.substring(from, to));
            from = to + 1;
        }
        return nameOf(path).equals(name) ? path : List.of(name);
    }

    /** An attribute that was added through the index goes into the maps that are there, as far as its name leads. */
    private static List<String> pathIn(Map<?, ?> map, String name) {
        int point = name.indexOf('.');
        if (point < 0 || !(map.get(name.substring(0, point)) instanceof Map<?, ?> nested)) {
            return List.of(name);
        }
        return Stream.concat(Stream.of(name.substring(0, point)), pathIn(nested, name.substring(point + 1)).stream())
                .toList();
    }

    /** Where an attribute has the name of a map, the map's entries stand beside it under their joined names. */
    private static void put(Map<String, @Nullable Object> map, List<String> path, @Nullable Object value) {
        Object there = map.get(path.getFirst());
        if (path.size() == 1 || (there != null && !(there instanceof Map))) {
            if (path.size() == 1 && there instanceof Map<?, ?> nested) {
                nested.forEach((key, entry) -> map.put(path.getFirst() + "." + key, entry));
            }
            map.put(nameOf(path), value);
            return;
        }
        Map<String, @Nullable Object> nested = new LinkedHashMap<>();
        if (there instanceof Map<?, ?> entries) {
            entries.forEach((key, entry) -> nested.put(String.valueOf(key), entry));
        }
        put(nested, path.subList(1, path.size()), value);
        map.put(path.getFirst(), nested);
    }
}
