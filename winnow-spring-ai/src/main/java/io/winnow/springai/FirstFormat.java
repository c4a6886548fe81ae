package io.winnow.springai;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.adapters.JavaTypes;
import io.winnow.adapters.Passage;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a document of format 1, whose payload is JSON with the text and a second copy of the metadata. Its attributes
 * were coarser than that copy: the elements of a list, a local date and any other object were their {@code toString}.
 * So the copy counts where an attribute still stands for the same value, and otherwise the attribute does.
 */
final class FirstFormat {
    private final Attributes attributes;
    private final boolean isAsWritten;
    private final Metadata merged = new Metadata();

    private FirstFormat(Document document) {
        this.attributes = document.attributes();
        this.isAsWritten = document.version() == 1;
    }

    static @Nullable Passage read(String payload, Document document) {
        if (!(payload.startsWith("{\"text\":") || payload.startsWith("{\"metadata\":"))
                || !(Json.read(payload) instanceof Map<?, ?> content)
                || !(content.get("metadata") instanceof Map<?, ?> copy)) {
            return null;
        }
        var reader = new FirstFormat(document);
        try {
            reader.merge(List.of(), copy);
            document.attributes().asMap().forEach(reader.merged::addIfAbsent);
            return reader.merged.toPassage(content.get("text") instanceof String text ? text : null);
        } catch (IllegalArgumentException _) {
            // Another program wrote it, with metadata that no store would have taken.
            return null;
        }
    }

    private void merge(List<String> parent, Map<?, ?> copy) {
        copy.forEach((key, value) -> {
            List<String> path = new ArrayList<>(parent);
            path.add(String.valueOf(key));
            String name = Metadata.nameOf(path);
            Object attribute = attributes.get(name);
            if (value instanceof Map<?, ?> nested && !nested.isEmpty() && attribute == null) {
                merge(path, nested);
            } else if (!merged.has(name)) {
                merged.add(path, leaf(value, attribute));
            }
        });
    }

    private Leaf leaf(@Nullable Object copy, @Nullable Object attribute) {
        if (attribute == null) {
            // Some values never had an attribute. Any other has been removed.
            Leaf leaf = Leaf.of("NaN".equals(copy) ? Double.NaN : copy);
            return leaf.attribute() == null ? leaf : new Leaf(null, "");
        }
        if (!isSame(copy, attribute)) {
            return new Leaf(attribute, "");
        }
        return copy instanceof Map ? Leaf.json(copy) : Leaf.of(copy);
    }

    /** Returns whether an attribute is what format 1 made of a value, or what this class makes of it. */
    private boolean isSame(@Nullable Object copy, Object attribute) {
        if (copy instanceof List<?> copies && attribute instanceof List<?> elements) {
            return copies.size() == elements.size()
                    && IntStream.range(0, copies.size()).allMatch(i -> isSame(copies.get(i), elements.get(i)));
        }
        if (!(attribute instanceof String text)) {
            return copy != null && attribute.equals(JavaTypes.toAttribute(copy));
        }
        return switch (copy) {
            case null -> text.equals("null");
            case Map<?, ?> _, List<?> _ -> isAsWritten || text.equals(Json.write(copy));
            case Number number ->
                Json.read(text) instanceof Number spelt
                        && Double.compare(spelt.doubleValue(), number.doubleValue()) == 0;
            // JSON has bytes in Base64, where their attribute had only their class and hash.
            default -> text.equals(copy.toString()) || text.startsWith("[B@") || isSameTime(copy.toString(), text);
        };
    }

    /** JSON always spells the seconds, and {@code toString} leaves them out if they are 0. */
    private static boolean isSameTime(String a, String b) {
        try {
            return LocalDateTime.parse(a).equals(LocalDateTime.parse(b));
        } catch (DateTimeParseException _) {
            return false;
        }
    }
}
