package io.winnow.valkey.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.index.Catalog;
import io.winnow.valkey.index.Found;
import io.winnow.valkey.index.IndexInfo;
import io.winnow.valkey.index.Indexer;
import io.winnow.valkey.index.KeyDeletion;
import io.winnow.valkey.index.NodeSearch;
import io.winnow.valkey.index.Readers;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Shared;
import io.winnow.valkey.server.Status;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** This node's part in a cluster: it answers the others, and spreads definitions to them. */
public final class Cluster {
    static final int DEFINITIONS = 0;
    static final int DIGEST = 1;
    static final int SEARCH = 2;
    static final int INFO = 3;
    static final int DELETE_KEYS = 4;

    private static final long GOSSIP_NANOS = 1_000_000_000L;

    private final Catalog catalog;
    private final Calls calls = new Calls(Server::send, this::answer);
    private @Nullable Topology topology;
    private long clusterCommands;
    private long gossipedAt = System.nanoTime() - GOSSIP_NANOS;

    /** When keys last came or went by a migration, as far as this node has noticed; noticing late is safe. */
    private long movedAt = System.nanoTime();

    private long moves;

    /** Atomic slot imports under way. Until one ends, this node has copies of keys that may be out of date. */
    private int imports;

    public Cluster(Catalog catalog) {
        this.catalog = catalog;
    }

    Topology topology() {
        if (topology == null || clusterCommands != Shared.clusterCommands()) {
            clusterCommands = Shared.clusterCommands();
            topology = Topology.parse(Server.ask("CLUSTER", "NODES"));
        }
        return topology;
    }

    CompletableFuture<Wire.Tuple> call(String node, List<?> request, long deadline) {
        return calls.call(node, node.equals(topology().self()), request, deadline);
    }

    public void receive(String node, byte[] fragment) {
        if (Server.is(Server.IN_SCRIPT)) {
            MainThread.EXECUTOR.execute(() -> calls.bus.receive(node, fragment));
        } else {
            MainThread.EXECUTOR.drain();
            calls.bus.receive(node, fragment);
        }
    }

    /** Notes that an atomic slot migration has begun (1), ended (-1) or otherwise moved keys (0). */
    public void onMigration(int importsBegun) {
        imports = Math.max(0, imports + importsBegun);
        movedAt = System.nanoTime();
        topology = null;
    }

    /** Runs about ten times a second. */
    public void tick() {
        topology = null;
        nanosSinceMove();
        Set<String> reachable = topology().peers().collect(Collectors.toSet());
        calls.tick(node -> reachable.contains(node) || node.equals(topology().self()));
        if (System.nanoTime() - gossipedAt >= GOSSIP_NANOS) {
            gossipedAt = System.nanoTime();
            for (String peer : reachable) {
                var _ = call(peer, List.of(DIGEST), gossipedAt + GOSSIP_NANOS).thenAccept(reply -> {
                    if (reply.number(0) != digest()) {
                        var _ = exchangeDefinitions(peer);
                    }
                });
            }
        }
    }

    /** Returns the deadline of any call but a search. */
    private static long callDeadline() {
        return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Setting.FT_INFO_TIMEOUT_MS.get());
    }

    private long digest() {
        var checksum = new CRC32C();
        checksum.update(catalog.encoded());
        return (long) catalog.encoded().length << 32 | checksum.getValue();
    }

    private String definitions() {
        return new String(catalog.encoded(), ISO_8859_1);
    }

    /** Leaves both nodes with the definitions of both. */
    CompletableFuture<Void> exchangeDefinitions(String peer) {
        return call(peer, List.of(DEFINITIONS, definitions()), callDeadline())
                .thenAccept(reply -> catalog.adopt(reply.text(0).getBytes(ISO_8859_1), true));
    }

    /** Completes when every reachable node has this one's definitions. The others get them by gossip. */
    public CompletableFuture<Status> spreadDefinitions() {
        topology = null;
        return CompletableFuture.allOf(topology().peers().toList().stream()
                        .map(peer -> exchangeDefinitions(peer).exceptionally(failure -> {
                            topology = null;
                            CommandError.require(
                                    topology().peers().noneMatch(peer::equals),
                                    "The change is made, and will reach every node, but " + Fanout.reasonOf(failure));
                            return null;
                        }))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> Status.OK);
    }

    private long nanosSinceMove() {
        if (moves != Shared.moves()) {
            moves = Shared.moves();
            movedAt = System.nanoTime();
        }
        return System.nanoTime() - movedAt;
    }

    private CompletableFuture<List<?>> answer(Wire.Tuple request) {
        int kind = (int) request.number(0);
        if (kind == DEFINITIONS) {
            catalog.adopt(request.text(1).getBytes(ISO_8859_1), true);
            return CompletableFuture.completedFuture(List.of(definitions()));
        }
        if (kind == DIGEST) {
            return CompletableFuture.completedFuture(List.of(digest()));
        }
        return answer(IndexRequest.fromWire(request));
    }

    private CompletableFuture<List<?>> answer(IndexRequest request) {
        CommandError.require(!Server.is(Server.LOADING), "it is loading");
        CommandError.require(
                catalog.versionOf(request.db(), request.indexName()) == request.version(),
                "it has another definition of the index");
        Indexer index = catalog.get(request.db(), request.indexName());
        var deadline = new Deadline(request.nanosLeft());
        if (request.kind() == INFO) {
            return IndexInfo.counts(index, deadline)
                    .thenApply(counts -> new NodeInfo(counts, index.backfilled(), index.isPaused()).toWire());
        }
        requireServing();
        if (request.kind() == DELETE_KEYS) {
            return KeyDeletion.start(index, true).thenApply(_ -> List.of());
        }
        return new NodeSearch(
                        index, new SearchRequest(request.words(), index.schema()), deadline, NodeSearch.Role.SHARD)
                .start()
                .thenCompose(found -> Readers.run(found.rows().size() > Fanout.FEW_ROWS, found::toWire))
                .thenApply(found -> {
                    requireServing();
                    Topology now = topology();
                    return new ShardAnswer(now.self(), found, now.heldRanges(), now.partners(), nanosSinceMove())
                            .toWire();
                });
    }

    private void requireServing() {
        CommandError.require(Server.is(Server.PRIMARY), "it is no longer a primary");
        CommandError.require(imports == 0, "it is importing slots");
    }

    /** Returns the request that asks a node about an index, and gives it until the deadline. */
    List<?> request(int kind, int db, List<String> words, long deadline) {
        return new IndexRequest(kind, db, catalog.versionOf(db, words.getFirst()), words, deadline - System.nanoTime())
                .toWire();
    }

    public CompletableFuture<Found> search(int db, SearchRequest request, Deadline deadline) {
        return new Fanout(this, db, request, deadline).start();
    }

    /** Has every primary delete its keys of an index. */
    public CompletableFuture<?> deleteKeys(int db, String name) {
        long deadline = new Deadline().nanoTime();
        return CompletableFuture.allOf(topology().nodes().stream()
                        .filter(node -> node.isPrimary() && !node.slots().isEmpty())
                        .map(node -> call(node.id(), request(DELETE_KEYS, db, List.of(name), deadline), deadline))
                        .toArray(CompletableFuture<?>[]::new))
                .exceptionally(failure -> {
                    throw new CommandError("The index was not dropped, since " + Fanout.reasonOf(failure));
                });
    }

    /** Answers FT.INFO with the scope PRIMARY, which counts each key once, or CLUSTER, which asks every node. */
    public CompletableFuture<Map<Status, Object>> info(
            int db, String name, boolean isPrimaryScope, boolean allowsSome) {
        long deadline = callDeadline();
        List<CompletableFuture<Optional<Wire.Tuple>>> replies = topology().nodes().stream()
                .filter(node -> isPrimaryScope
                        ? node.isPrimary()
                                && (node.isReachable() || !node.slots().isEmpty())
                        : node.isReachable() || !node.slots().isEmpty())
                .map(node -> call(node.id(), request(INFO, db, List.of(name), deadline), deadline)
                        .handle((reply, failure) -> {
                            CommandError.require(
                                    failure == null || allowsSome,
                                    failure == null ? "" : "Not every node answered: " + Fanout.reasonOf(failure));
                            return Optional.ofNullable(reply);
                        }))
                .toList();
        return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> replies.stream()
                        .flatMap(reply -> reply.join().stream())
                        .map(NodeInfo::fromWire)
                        .toList())
                .thenApply(nodes -> isPrimaryScope ? NodeInfo.totals(name, nodes) : NodeInfo.progress(name, nodes));
    }
}
