package io.winnow.valkey;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.aggregate.Aggregation;
import io.winnow.valkey.cluster.Cluster;
import io.winnow.valkey.index.Catalog;
import io.winnow.valkey.index.Found;
import io.winnow.valkey.index.IndexInfo;
import io.winnow.valkey.index.Indexer;
import io.winnow.valkey.index.KeyDeletion;
import io.winnow.valkey.index.NodeSearch;
import io.winnow.valkey.index.Readers;
import io.winnow.valkey.index.ValueCounts;
import io.winnow.valkey.server.Client;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Status;
import io.winnow.valkey.syntax.Condition;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import io.winnow.valkey.syntax.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The module's commands. Each returns a future of its reply, which completes on the main thread. */
final class Commands {
    /** Carries the definitions to replicas and to the append-only file. No client may send it. */
    static final String SYNC = "FT._SYNC";

    /** Follows the definitions if they changed at this point, and are not only being repeated. */
    static final String JUST_CHANGED = "CHANGED";

    /** A search of the cluster ends by itself, and says which node was late. The server steps in only after this. */
    private static final long CLUSTER_GRACE_MILLIS = 1000;

    private static final int FEW_ROWS = 100;
    private static final CompletableFuture<Status> OK = CompletableFuture.completedFuture(Status.OK);

    private final Catalog catalog;
    private final @Nullable Cluster cluster;
    private long successes;
    private long failures;
    private long filteredSearches;

    Commands(Catalog catalog, @Nullable Cluster cluster) {
        this.catalog = catalog;
        this.cluster = cluster;
    }

    static void register(long loading) {
        Server.createCommand(loading, "FT.CREATE", "write fast deny-oom", "write fast search");
        Server.createCommand(loading, "FT.DROPINDEX", "write fast", "write fast search");
        Server.createCommand(loading, "FT.SEARCH", "readonly deny-oom", "read slow search");
        Server.createCommand(loading, "FT.AGGREGATE", "readonly deny-oom", "read slow search");
        Server.createCommand(loading, "FT.INFO", "readonly fast", "read fast search");
        Server.createCommand(loading, "FT._LIST", "readonly admin", "read slow admin search");
        Server.createCommand(loading, SYNC, "write admin", "write admin");
    }

    /** Returns this class's fields of INFO. */
    Map<String, Long> counters() {
        return Map.of(
                "successful_requests_count", successes,
                "failure_requests_count", failures,
                "hybrid_requests_count", filteredSearches);
    }

    CompletableFuture<?> run(Client client, String command, List<String> arguments, Deadline deadline) {
        String name = command.toUpperCase(Locale.ROOT);
        int count = arguments.size();
        boolean fits = switch (name) {
            case "FT._LIST" -> count == 0;
            case "FT.INFO" -> count >= 1;
            case "FT.DROPINDEX", SYNC -> count == 1 || count == 2;
            default -> count >= 2;
        };
        if (!fits) {
            throw new CommandError("ERR wrong number of arguments for '" + name + "' command");
        }
        return switch (name) {
            case "FT.SEARCH" -> counted(() -> search(client, arguments, deadline));
            case "FT.AGGREGATE" -> counted(() -> aggregate(client, arguments, deadline));
            case "FT.INFO" -> info(client, arguments, deadline);
            case "FT._LIST" ->
                CompletableFuture.completedFuture(
                        catalog.namesIn(client.db()).stream().map(Status::new).toList());
            case "FT.CREATE" -> create(client, Schema.parse(arguments));
            case "FT.DROPINDEX" -> drop(client, index(client, arguments, true), count == 2 ? arguments.get(1) : "");
            case SYNC -> {
                CommandError.require(client.isReplay(), "ERR " + SYNC + " is only for replication");
                catalog.adopt(arguments.getFirst().getBytes(ISO_8859_1), count == 2);
                Server.propagateVerbatim(client.context());
                yield OK;
            }
            default -> throw new CommandError("ERR the search module's commands cannot be renamed");
        };
    }

    private CompletableFuture<?> counted(Supplier<CompletableFuture<Object>> request) {
        return OK.thenCompose(_ -> request.get()).whenComplete((_, failure) -> {
            successes += failure == null ? 1 : 0;
            failures += failure == null ? 0 : 1;
        });
    }

    private Indexer index(Client client, List<String> arguments, boolean writes) {
        Indexer index = catalog.get(client.db(), arguments.getFirst());
        client.requireAccess(index.schema().prefixes(), writes);
        return index;
    }

    private CompletableFuture<Status> create(Client client, Schema schema) {
        int db = client.db();
        client.requireAccess(schema.prefixes(), true);
        catalog.create(db, schema);
        return spread(client.canWait()).thenApply(status -> {
            // Another node may have been told to create this name at the same time. One of the two definitions stays.
            CommandError.require(
                    !catalog.namesIn(db).contains(schema.name())
                            || catalog.get(db, schema.name()).schema().words().equals(schema.words()),
                    Catalog.alreadyExists(db, schema.name()));
            return status;
        });
    }

    /** valkey-py sends an empty word where DD would be. */
    private CompletableFuture<Status> drop(Client client, Indexer index, String option) {
        boolean deletesKeys = option.equalsIgnoreCase("DD");
        CommandError.require(
                deletesKeys || option.isEmpty(), "ERR wrong number of arguments for 'FT.DROPINDEX' command");
        boolean canWait = client.canWait();
        String name = index.schema().name();
        CompletableFuture<?> emptied = OK;
        if (deletesKeys) {
            requireOutsideClusterTransaction(client, "FT.DROPINDEX with DD");
            emptied = cluster == null ? KeyDeletion.start(index, canWait) : cluster.deleteKeys(index.db(), name);
        }
        return emptied.thenCompose(_ -> {
            catalog.drop(index.db(), name);
            return spread(canWait);
        });
    }

    /** There the server looks every key up in the slot of the transaction. */
    private void requireOutsideClusterTransaction(Client client, String what) {
        CommandError.require(
                cluster == null || client.canWait(),
                what + " is not supported inside MULTI or a script in cluster mode");
    }

    private CompletableFuture<Status> spread(boolean canWait) {
        CompletableFuture<Status> agreed = cluster == null ? OK : cluster.spreadDefinitions();
        return canWait ? agreed : OK;
    }

    /** Checks that a search may run, and starts its clock. */
    private void admit(Client client, SearchRequest request, Deadline deadline) {
        requireOutsideClusterTransaction(client, "A search");
        filteredSearches += request.knn != null && !request.condition.equals(Condition.ALL) ? 1 : 0;
        deadline.limitTo(request.timeoutMillis(), isLocal(request) ? 0 : CLUSTER_GRACE_MILLIS);
    }

    private boolean isLocal(SearchRequest request) {
        return cluster == null || request.isLocal();
    }

    private CompletableFuture<Found> find(Indexer index, SearchRequest request, boolean canWait, Deadline deadline) {
        if (!isLocal(request)) {
            return Objects.requireNonNull(cluster).search(index.db(), request, deadline);
        }
        return new NodeSearch(index, request, deadline, canWait ? NodeSearch.Role.CLIENT : NodeSearch.Role.TRANSACTION)
                .start();
    }

    private CompletableFuture<Object> search(Client client, List<String> arguments, Deadline deadline) {
        Indexer index = index(client, arguments, false);
        var request = new SearchRequest(arguments, index.schema());
        boolean canWait = client.canWait();
        boolean wantsMaps = client.wantsMaps();
        admit(client, request, deadline);
        return find(index, request, canWait, deadline).thenCompose(found -> {
            var reply = new SearchReply(request, found);
            return Readers.run(canWait && found.rows().size() > FEW_ROWS, wantsMaps ? reply::asMap : reply::asArray);
        });
    }

    private CompletableFuture<Object> aggregate(Client client, List<String> arguments, Deadline deadline) {
        Indexer index = index(client, arguments, false);
        var aggregation = new Aggregation(arguments, index.schema());
        boolean canWait = client.canWait();
        boolean wantsMaps = client.wantsMaps();
        admit(client, aggregation.search, deadline);
        Supplier<CompletableFuture<Object>> fromKeys = () -> find(index, aggregation.search, canWait, deadline)
                .thenCompose(found -> Readers.run(canWait, () -> aggregation.reply(found, deadline, wantsMaps)));
        Optional<ValueCounts.Request> counting = aggregation.counting().filter(_ -> isLocal(aggregation.search));
        return counting.isEmpty()
                ? fromKeys.get()
                : ValueCounts.find(
                                index,
                                counting.get(),
                                canWait,
                                deadline,
                                counts -> aggregation.reply(counts, deadline, wantsMaps))
                        .thenCompose(reply ->
                                reply.map(CompletableFuture::completedFuture).orElseGet(fromKeys));
    }

    private CompletableFuture<Object> info(Client client, List<String> arguments, Deadline deadline) {
        Indexer index = index(client, arguments, false);
        String scope = "LOCAL";
        boolean allowsSome = Setting.ENABLE_PARTIAL_RESULTS.isOn();
        for (var options = new Words(arguments.subList(1, arguments.size())); options.hasNext(); ) {
            String option = options.keyword();
            switch (option) {
                case "LOCAL", "PRIMARY", "CLUSTER" -> scope = option;
                case "ALLSHARDS", "SOMESHARDS" -> allowsSome = option.equals("SOMESHARDS");
                case "CONSISTENT", "INCONSISTENT" -> {}
                default -> throw options.unexpected();
            }
        }
        CompletableFuture<Map<Status, Object>> info;
        if (scope.equals("LOCAL")) {
            deadline.limitTo(Setting.DEFAULT_TIMEOUT_MS.get(), 0);
            info = new IndexInfo(index, client.library().contains("redisvl"))
                    .describe(client.canWait(), cluster == null || client.canWait(), deadline);
        } else if (cluster == null || !client.canWait()) {
            throw new CommandError(scope + " needs cluster mode, outside MULTI and scripts");
        } else {
            info = cluster.info(client.db(), index.schema().name(), scope.equals("PRIMARY"), allowsSome);
        }
        boolean wantsMaps = client.wantsMaps();
        return info.thenApply(reply -> wantsMaps ? reply : Status.flattened(reply));
    }
}
