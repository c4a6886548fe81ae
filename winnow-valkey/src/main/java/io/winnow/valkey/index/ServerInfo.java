package io.winnow.valkey.index;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** The module's fields of INFO, to which the server adds the prefix {@code search_}. */
public final class ServerInfo {
    private ServerInfo() {}

    public static Map<String, Object> of(Collection<Indexer> indexes, Map<String, Long> counters) {
        ToLongFunction<ToLongFunction<Indexer>> sum =
                measure -> indexes.stream().mapToLong(measure).sum();
        long bytes = sum.applyAsLong(Indexer::bytes);
        Map<String, Object> fields = new TreeMap<>(counters);
        fields.put("number_of_indexes", indexes.size());
        fields.put(
                "number_of_attributes",
                sum.applyAsLong(index -> index.schema.fields().size()));
        fields.put(
                "total_indexed_documents",
                sum.applyAsLong(index -> index.mirror.usage().keys()));
        fields.put("used_memory_bytes", bytes);
        fields.put("used_memory_human", String.format(Locale.ROOT, "%.2fMiB", bytes / (double) (1 << 20)));
        fields.put(
                "index_reclaimable_memory",
                sum.applyAsLong(index -> index.mirror.usage().reclaimable()));
        fields.put("mapped_bytes", sum.applyAsLong(index -> index.mirror.usage().mapped()));
        fields.put("jvm_heap_bytes", Runtime.getRuntime().totalMemory());
        fields.put(
                "unlinked_vectors",
                sum.applyAsLong(index -> index.mirror.usage().unlinked()));
        fields.put("linking_indexes", sum.applyAsLong(index -> index.linking.isRunning() ? 1 : 0));
        fields.put("unsaved_documents", sum.applyAsLong(index -> index.copies.unsaved()));
        fields.put("indexed_writes_count", sum.applyAsLong(index -> index.mirror.writes()));
        fields.put("query_queue_size", Readers.queued());
        fields.put("writer_queue_size", sum.applyAsLong(Indexer::waitingKeys));
        fields.put(
                "background_indexing_status",
                indexes.stream().anyMatch(Indexer::isBackfilling) ? "IN_PROGRESS" : "NO_ACTIVITY");
        return fields;
    }
}
