package io.winnow.c.library;

import io.winnow.Document;
import io.winnow.Fields;
import io.winnow.Hit;
import io.winnow.ListPage;
import io.winnow.Namespace;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorIndex;
import java.lang.reflect.RecordComponent;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Describes the library's objects as maps and lists, for {@link Reply} to write. */
final class Answers {
    /** A part of a document that a caller may ask for. */
    enum Part {
        ATTRIBUTES,
        PAYLOAD,
        TEXTS,
        VECTOR
    }

    private static final Pattern WORD_BREAK = Pattern.compile("(?=[A-Z])");

    private final Set<Part> parts = EnumSet.noneOf(Part.class);

    /** Takes the option that says which parts of documents come back. By default all do but the vectors. */
    Answers(Options options) {
        options.strings("include")
                .ifPresentOrElse(
                        names -> names.forEach(name -> parts.add(Options.constant("include", name, Part.class))),
                        () -> parts.addAll(EnumSet.complementOf(EnumSet.of(Part.VECTOR))));
    }

    /** Returns what the library must read of each hit, given the names that the caller may have narrowed it to. */
    Optional<Fields> fields(Optional<List<String>> names) {
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        Fields unnamed = parts.contains(Part.TEXTS) ? Fields.attributes().andTexts() : Fields.attributes();
        Fields fields = names.map(some -> Fields.named(some.toArray(String[]::new)))
                .orElse(parts.contains(Part.VECTOR) ? Fields.all() : unnamed);
        fields = parts.contains(Part.PAYLOAD) ? fields.andPayload() : fields;
        return Optional.of(parts.contains(Part.VECTOR) ? fields.andVector() : fields);
    }

    boolean needsMoreThanAttributes() {
        return parts.stream().anyMatch(part -> part != Part.ATTRIBUTES);
    }

    Map<String, @Nullable Object> of(Document document) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        record.put("id", document.id());
        record.put("key", document.key());
        record.put("version", document.version());
        if (parts.contains(Part.ATTRIBUTES)) {
            record.put("attributes", document.attributes().asMap());
        }
        if (parts.contains(Part.PAYLOAD)) {
            record.put("payload", document.payload());
        }
        if (parts.contains(Part.TEXTS)) {
            record.put("texts", document.texts());
        }
        if (parts.contains(Part.VECTOR)) {
            record.put("vector", document.hasVector() ? document.vector() : null);
            record.put("named_vectors", document.vectors());
        }
        return record;
    }

    Map<String, @Nullable Object> of(Hit hit) {
        Document document = hit.document();
        Map<String, @Nullable Object> record = document == null ? new LinkedHashMap<>() : of(document);
        record.put("id", hit.id());
        record.put("key", hit.key());
        record.put("distance", Float.isNaN(hit.distance()) ? null : hit.distance());
        record.put("score", hit.score());
        if (!hit.parts().isEmpty()) {
            record.put("parts", hit.parts().stream().map(Answers::of).toList());
        }
        return record;
    }

    private static Map<String, @Nullable Object> of(Hit.Part part) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        record.put("kind", part.of() instanceof Query.Words ? "text" : "vector");
        record.put(
                "field",
                switch (part.of()) {
                    case Query.Words words -> words.field();
                    case Query.Nearest nearest -> nearest.field();
                });
        record.put("rank", part.rank());
        record.put("value", part.value());
        record.put("share", part.share());
        return record;
    }

    Map<String, Object> of(SearchResult result) {
        return Map.of(
                "hits", result.hits().stream().map(this::of).toList(),
                "groups",
                        result.groups().stream()
                                .map(group -> Map.of(
                                        "value",
                                        group.value(),
                                        "size",
                                        group.hits().size()))
                                .toList(),
                "cut_short", result.isCutShort(),
                "distances_computed", result.work().distances(),
                "plan", result.work().plan());
    }

    Map<String, @Nullable Object> of(ListPage page) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        record.put(
                "documents",
                page.items().stream().map(item -> of(document(item))).toList());
        record.put("total", page.total());
        record.put("next_token", page.nextToken());
        return record;
    }

    private static Document document(ListPage.Item item) {
        if (item.document() != null) {
            return item.document();
        }
        Document document =
                Document.of(item.id()).withAttributes(item.attributes()).withVersion(item.version());
        return item.key() == null ? document : document.withKey(item.key());
    }

    static Map<String, @Nullable Object> settings(VectorIndex index) {
        Map<String, @Nullable Object> record = components(index.settings());
        record.put("vector_fields", index.vectorFields());
        return record;
    }

    static Map<String, @Nullable Object> stats(Namespace namespace) {
        Map<String, @Nullable Object> record = new LinkedHashMap<>();
        record.put("size", namespace.size());
        record.put("quota", namespace.quota().stream().boxed().findAny().orElse(null));
        record.put("attribute_names", namespace.attributeNames());
        record.put("text_fields", namespace.textFields());
        return record;
    }

    static Map<String, @Nullable Object> stats(VectorIndex index) {
        Map<String, @Nullable Object> record = components(index.stats());
        record.put("attribute_names", index.attributeNames());
        record.put("text_fields", index.textFields());
        return record;
    }

    /** Returns a record's components under C's style of names, so that one added in Java reaches C by itself. */
    static Map<String, @Nullable Object> components(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                fields.put(
                        WORD_BREAK.matcher(component.getName()).replaceAll("_").toLowerCase(Locale.ROOT),
                        component.getAccessor().invoke(record));
            } catch (ReflectiveOperationException notPublic) {
                throw new LinkageError("cannot read " + component, notPublic);
            }
        }
        return fields;
    }
}
