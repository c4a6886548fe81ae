package io.winnow.valkey.index;

import static io.winnow.valkey.server.Status.pairs;

import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.TextStats;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Status;
import io.winnow.valkey.syntax.Field;
import io.winnow.valkey.syntax.Lexer;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.TextField;
import io.winnow.valkey.syntax.VectorField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * The reply of FT.INFO for this node, in valkey-search's order.
 *
 * @param usesRedisLayout whether attributes are laid out as in Redis, for a client that reads them by position
 */
public record IndexInfo(Indexer index, boolean usesRedisLayout) {
    /** How many keys an index has, and how many of their values it has indexed and refused. */
    public record Counts(long keys, long values, long failures) {}

    public static CompletableFuture<Counts> counts(Indexer index, Deadline deadline) {
        var info = new IndexInfo(index, false);
        return info.whenSettled(true, true, deadline, info::counts);
    }

    /** The counts include every earlier write if they may wait for it. A backfill is reported and not waited for. */
    private <T> CompletableFuture<T> whenSettled(
            boolean canWait, boolean catchesUp, Deadline deadline, Supplier<T> counting) {
        CompletableFuture<Boolean> ready = index.isBackfilling() || !catchesUp
                ? CompletableFuture.completedFuture(true)
                : index.whenCurrent(canWait, deadline);
        return index.orDropped(ready.thenCompose(_ -> Readers.run(canWait, counting)));
    }

    private Counts counts() {
        return new Counts(
                index.mirror.index().size(),
                index.schema.fields().stream().mapToLong(this::count).sum(),
                index.mirror.failures());
    }

    private long count(Field field) {
        return index.mirror.index().count(Schema.isPresent(field));
    }

    public static String fraction(double share) {
        return String.format(Locale.ROOT, "%.6f", share);
    }

    public static Status state(boolean isBackfilling, boolean isPaused) {
        return new Status(isPaused ? "backfill_paused_by_oom" : isBackfilling ? "backfill_in_progress" : "ready");
    }

    public CompletableFuture<Map<Status, Object>> describe(boolean canWait, boolean catchesUp, Deadline deadline) {
        // Taken first, so that a reply never says that a backfill is over with the counts of before its end.
        boolean isBackfilling = index.isBackfilling();
        double backfilled = index.backfilled();
        return whenSettled(canWait, catchesUp, deadline, this::contents).thenApply(reply -> {
            reply.putAll(pairs(
                    "backfill_in_progress", isBackfilling ? "1" : "0",
                    "backfill_complete_percent", fraction(backfilled),
                    "mutation_queue_size", String.valueOf(index.waitingKeys()),
                    "recent_mutations_queue_delay", index.delaySeconds() + " sec",
                    "state", state(isBackfilling, index.isPaused())));
            Lexer lexer = index.schema.lexer();
            if (!index.schema.all(TextField.class).isEmpty()) {
                reply.putAll(pairs(
                        "punctuation", lexer.punctuation(),
                        "stop_words", lexer.stopWordsAsBytes(),
                        "with_offsets", flag(lexer.hasOffsets()),
                        "min_stem_size", lexer.minStemSize()));
            }
            reply.putAll(pairs("language", new Status("english")));
            return reply;
        });
    }

    private static Status flag(boolean isSet) {
        return new Status(isSet ? "1" : "0");
    }

    private Map<Status, Object> contents() {
        Schema schema = index.schema;
        Counts counts = counts();
        List<TextStats> texts = schema.all(TextField.class).stream()
                .map(field -> index.mirror.index().textStats(field.alias()))
                .toList();
        Map<Status, Object> definition = pairs(
                "key_type", new Status(schema.isJson() ? "JSON" : "HASH"),
                "prefixes", schema.prefixes().stream().map(Status::new).toList(),
                "default_score", schema.score(),
                "score_field", schema.scoreField());
        return pairs(
                "index_name",
                new Status(schema.name()),
                "index_definition",
                definition,
                "attributes",
                schema.fields().stream().map(this::attribute).toList(),
                "num_docs",
                counts.keys,
                "num_records",
                counts.values,
                "total_term_occurrences",
                texts.stream().mapToLong(TextStats::words).sum(),
                "num_terms",
                texts.stream().mapToLong(TextStats::distinctTerms).sum(),
                "hash_indexing_failures",
                String.valueOf(counts.failures));
    }

    private Object attribute(Field field) {
        Map<Status, Object> pairs =
                pairs("identifier", new Status(field.identifier()), "attribute", new Status(field.alias()));
        if (usesRedisLayout) {
            List<Object> flat = new ArrayList<>((List<?>) Status.flattened(pairs));
            flat.addAll(asInRedis(field));
            return flat;
        }
        pairs.putAll(pairs("user_indexed_memory", bytesOf(field)));
        String size = String.valueOf(count(field));
        pairs.putAll(
                switch (field) {
                    case Field.Numeric _ -> pairs("type", new Status("NUMERIC"), "size", size);
                    case Field.Tag tag ->
                        pairs(
                                "type",
                                new Status("TAG"),
                                "SEPARATOR",
                                new Status(String.valueOf(tag.separator())),
                                "CASESENSITIVE",
                                flag(tag.isCaseSensitive()),
                                "size",
                                size);
                    case TextField text ->
                        pairs(
                                "type",
                                new Status("TEXT"),
                                "WITH_SUFFIX_TRIE",
                                flag(text.hasSuffixes()),
                                "NO_STEM",
                                flag(!text.stems()),
                                "WEIGHT",
                                new Status("1"));
                    case VectorField vectors -> pairs("type", new Status("VECTOR"), "index", vectors(vectors, size));
                });
        return pairs;
    }

    /** Redis has pairs, and then a bare word for each flag that is set. */
    private static List<?> asInRedis(Field field) {
        return switch (field) {
            case Field.Numeric _ -> List.of("type", "NUMERIC");
            case Field.Tag tag ->
                List.of("type", "TAG", "SEPARATOR", String.valueOf(tag.separator()), "CASESENSITIVE")
                        .subList(0, tag.isCaseSensitive() ? 5 : 4);
            case TextField text ->
                List.of("type", "TEXT", "WEIGHT", "1", "NOSTEM").subList(0, text.stems() ? 4 : 5);
            case VectorField vectors ->
                (List<?>) Status.flattened(pairs(
                        "type", "VECTOR",
                        "algorithm", vectors.algorithm().replace('_', '-'),
                        "data_type", vectors.type(),
                        "dim", vectors.settings().dimension(),
                        "distance_metric", vectors.metric()));
        };
    }

    /** Returns a field's share of the memory: an even one among the vector fields, or among the others. */
    private long bytesOf(Field field) {
        Stats.Memory memory = index.mirror.index().stats().memory();
        int vectorFields = index.schema.all(VectorField.class).size();
        return field instanceof VectorField
                ? (memory.total() - memory.attributes()) / vectorFields
                : memory.attributes() / (index.schema.fields().size() - vectorFields);
    }

    private Map<Status, Object> vectors(VectorField field, String size) {
        return pairs(
                "capacity",
                index.mirror.index().stats().capacity(),
                "dimensions",
                field.settings().dimension(),
                "distance_metric",
                new Status(field.metric()),
                "size",
                size,
                "data_type",
                new Status(field.type()),
                "algorithm",
                algorithm(field));
    }

    private static Map<Status, Object> algorithm(VectorField field) {
        IndexSettings settings = field.settings();
        var name = new Status(field.algorithm());
        return switch (field.algorithm()) {
            case "FLAT" ->
                pairs(
                        "name",
                        name,
                        "block_size",
                        Integer.valueOf(field.options().getOrDefault("BLOCK_SIZE", "1024")));
            case "HNSW" ->
                pairs(
                        "name",
                        name,
                        "m",
                        settings.degree() / 2,
                        "ef_construction",
                        settings.buildWindow(),
                        "ef_runtime",
                        field.window());
            default ->
                pairs(
                        "name", name,
                        "graph_max_degree", settings.degree(),
                        "construction_window_size", settings.buildWindow(),
                        "search_window_size", field.window(),
                        "alpha", String.valueOf(settings.alpha()),
                        "compression", new Status(field.options().getOrDefault("COMPRESSION", "NONE")));
        };
    }
}
