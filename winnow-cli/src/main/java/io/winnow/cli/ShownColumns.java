package io.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Document;
import io.winnow.Fields;
import io.winnow.Query;
import io.winnow.cli.read.Target;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that {@code --show} asks for. If an attribute or a field is called payload, version or vector, the name
 * means that.
 */
final class ShownColumns {
    private static final Map<String, Function<Document, @Nullable Object>> BUILT_IN = Map.of(
            "payload", document -> new String(document.payload(), UTF_8),
            "version", Document::version,
            "vector", document -> document.hasVector() ? document.vector() : null);

    private final List<String> names;
    private final Set<String> builtIn = new HashSet<>(BUILT_IN.keySet());

    ShownColumns(List<String> names, Target target) {
        this.names = names;
        target.requireKnown(
                names.stream()
                        .filter(name ->
                                !builtIn.contains(name) && !target.fields().contains(name))
                        .toList(),
                List.of());
        builtIn.retainAll(names);
        if (!builtIn.isEmpty()) {
            builtIn.removeAll(target.attributeNames());
            builtIn.removeAll(target.fields());
        }
    }

    Query ask(Query query) {
        Fields fields = Fields.named(names.toArray(String[]::new));
        fields = builtIn.contains("payload") ? fields.andPayload() : fields;
        return names.isEmpty() ? query : query.withDocuments(builtIn.contains("vector") ? fields.andVector() : fields);
    }

    /** Returns a header that goes on with these columns, under names of their own. */
    List<String> after(List<String> header) {
        return Stream.concat(
                        header.stream(),
                        names.stream().map(name -> header.contains(name) ? "attributes." + name : name))
                .toList();
    }

    void addCells(@Nullable Document document, List<@Nullable Object> row) {
        for (String name : names) {
            Document whole = Objects.requireNonNull(document);
            Object value = builtIn.contains(name)
                    ? Objects.requireNonNull(BUILT_IN.get(name)).apply(whole)
                    : whole.attributes().get(name);
            row.add(value != null ? value : whole.text(name) != null ? whole.text(name) : whole.vector(name));
        }
    }
}
