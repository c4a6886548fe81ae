package io.winnow.cli.read;

import io.winnow.IndexSettings;
import io.winnow.VectorIndex;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a copy of an index takes over, besides the documents.
 *
 * @param highestId the highest id that the index has held, or -1
 * @param analyzers the analyzer of each text field
 */
public record Origin(
        IndexSettings settings,
        long highestId,
        Map<String, String> analyzers,
        Map<String, IndexSettings> vectorFields,
        Map<String, Tenant> namespaces) {

    /** The same for a namespace. */
    public record Tenant(long highestId, @Nullable Integer quota) {}

    /** Describes a whole index, or one namespace as if it were an index. */
    static Origin of(Target target, List<Target> namespaces) {
        VectorIndex index = target.index();
        Map<String, String> analyzers = new TreeMap<>();
        Stream.concat(Stream.of(target), namespaces.stream())
                .flatMap(part -> part.textFields().stream())
                .forEach(field -> analyzers.computeIfAbsent(
                        field, _ -> target.textStats(field).analyzer()));
        Map<String, Tenant> tenants = new TreeMap<>();
        for (Target part : namespaces) {
            OptionalInt quota = index.namespace(part.namespace()).quota();
            tenants.put(part.namespace(), new Tenant(highestId(part), quota.isPresent() ? quota.getAsInt() : null));
        }
        return new Origin(index.settings(), highestId(target), analyzers, index.vectorFields(), tenants);
    }

    private static long highestId(Target target) {
        return target.nextId() - 1;
    }
}
