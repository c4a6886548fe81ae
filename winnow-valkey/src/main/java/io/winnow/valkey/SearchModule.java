package io.winnow.valkey;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.valkey.cluster.Cluster;
import io.winnow.valkey.index.Catalog;
import io.winnow.valkey.index.CopyFolder;
import io.winnow.valkey.index.Saved;
import io.winnow.valkey.index.ServerInfo;
import io.winnow.valkey.index.WarmUp;
import io.winnow.valkey.server.Client;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Native;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Shared;
import io.winnow.valkey.server.Workspace;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The loaded module: it passes commands and the server's events on to those they concern. */
final class SearchModule {
    private static final int FLUSH = 2;
    private static final int LOADING = 3;
    private static final int SHUTDOWN = 5;
    private static final int TICK = 8;
    private static final int SWAP = 11;
    private static final int FORK = 13;
    private static final int ATOMIC_SLOT_MIGRATION = 19;

    private static final int FLUSH_ENDED = 1;
    private static final int LOADING_AOF = 1;
    private static final int LOADING_FROM_PRIMARY = 2;
    private static final int LOADING_ENDED = 3;
    private static final int FORK_BORN = 0;
    private static final int IMPORT_STARTED = 0;
    private static final int IMPORT_ABORTED = 2;
    private static final int IMPORT_COMPLETED = 4;

    private static final long RETRY_NANOS = 10_000_000_000L;

    final Catalog catalog;
    final Keyspace keyspace;
    final Commands commands;
    final @Nullable Cluster cluster;

    /** The revision of the catalog that was last propagated. */
    private long propagated;

    /** Whether the append-only file has been begun anew, and lacks the definitions. */
    private boolean isAofNew;

    /** What the RDB file that is being loaded holds. A replica may serve its old data until the load has succeeded. */
    private @Nullable Saved incoming;

    private int loading = LOADING_ENDED;
    private long retriedAt = System.nanoTime();

    SearchModule(long context, List<String> arguments) {
        Server.subscribe(context, List.of(FLUSH, LOADING, SHUTDOWN, TICK, SWAP, FORK, ATOMIC_SLOT_MIGRATION));
        Setting.register(context, arguments);
        Commands.register(context);
        Workspace.clear();
        WarmUp.start();
        this.catalog = new Catalog(Server.is(Server.CLUSTER));
        this.keyspace = new Keyspace(catalog);
        this.cluster = Server.is(Server.CLUSTER) ? new Cluster(catalog) : null;
        this.commands = new Commands(catalog, cluster);
    }

    void onCommand(long context, long argv, int argc) {
        var client = Client.ofCommand(context, argv, argc);
        var deadline = new Deadline();
        CompletableFuture<?> answer;
        try {
            List<String> words = Native.strings(argv, argc);
            answer = commands.run(client, words.getFirst(), words.subList(1, argc), deadline);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            answer = CompletableFuture.failedFuture(failure);
        }
        propagateChanges(context);
        client.replyWhenDone(answer, deadline);
    }

    Map<String, Object> info() {
        Map<String, Object> fields = ServerInfo.of(catalog.indexers(), commands.counters());
        fields.put("slowed_writes_count", keyspace.slowedWrites());
        return fields;
    }

    void onSavedRead(Saved saved) {
        if (loading == LOADING_AOF) {
            // Commands follow the file's preamble, and may change the definitions.
            catalog.adopt(saved);
        } else {
            incoming = saved;
        }
    }

    private void onLoading(int subevent) {
        if (subevent == LOADING_ENDED && incoming != null) {
            catalog.adopt(incoming);
        } else if (subevent == LOADING_ENDED && loading == LOADING_FROM_PRIMARY) {
            catalog.adopt(Saved.NOTHING);
        } else if (incoming != null) {
            incoming.indexes().forEach(Saved.Index::close);
        }
        incoming = null;
        if (subevent >= LOADING_ENDED) {
            catalog.onLoadingEnded();
        }
        loading = subevent;
    }

    /** Each event's data starts with a version, and then has the database or databases as ints. */
    void onEvent(long context, int event, int subevent, long data) {
        switch (event) {
            case SHUTDOWN -> {
                CopyFolder.onShutdown();
                Workspace.close();
            }
            case TICK -> tick(context);
            case SWAP -> catalog.onSwap(Native.integer(data + 8), Native.integer(data + 12));
            case FLUSH -> {
                if (subevent == FLUSH_ENDED) {
                    catalog.onFlush(Native.integer(data + 12));
                }
            }
            case LOADING -> onLoading(subevent);
            case FORK -> {
                // A rewrite without an RDB preamble leaves the definitions out, so they start the file that follows it.
                if (subevent == FORK_BORN
                        && Server.is(Server.AOF)
                        && !catalog.indexers().isEmpty()) {
                    isAofNew = true;
                    propagate(context);
                }
            }
            case ATOMIC_SLOT_MIGRATION ->
                Objects.requireNonNull(cluster)
                        .onMigration(
                                subevent == IMPORT_STARTED
                                        ? 1
                                        : subevent == IMPORT_ABORTED || subevent == IMPORT_COMPLETED ? -1 : 0);
            default -> {}
        }
    }

    private void tick(long context) {
        MainThread.EXECUTOR.drain();
        if (cluster != null) {
            cluster.tick();
        }
        propagate(context);
        if (!Server.is(Server.IN_SCRIPT)) {
            Shared.checkReplicas();
            keyspace.databases.tick();
            catalog.tick();
        }
        if (System.nanoTime() - retriedAt > RETRY_NANOS) {
            retriedAt = System.nanoTime();
            catalog.restartFailed();
        }
    }

    /** Sends the definitions to the append-only file and the replicas, if they lack any. */
    void propagate(long context) {
        if (isAofNew && canPropagate()) {
            isAofNew = false;
            Server.propagate(context, Commands.SYNC, List.of(definitions()));
        }
        propagateChanges(context);
    }

    private void propagateChanges(long context) {
        if (propagated != catalog.revision() && canPropagate()) {
            propagated = catalog.revision();
            Server.propagate(context, Commands.SYNC, List.of(definitions(), Commands.JUST_CHANGED));
        }
    }

    private String definitions() {
        return new String(catalog.encoded(), ISO_8859_1);
    }

    private static boolean canPropagate() {
        return !Server.isPaused() && !Server.is(Server.LOADING);
    }
}
