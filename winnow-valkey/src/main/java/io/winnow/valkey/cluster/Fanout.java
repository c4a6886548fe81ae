package io.winnow.valkey.cluster;

import io.winnow.valkey.index.Found;
import io.winnow.valkey.index.Readers;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A search of every shard's primary. A round counts only if those who answered hold all the slots between them, and is
 * tried again until the deadline if they do not.
 *
 * <p>A key that migrates during a round can be missed: its new node searched before it came, and its old one after it
 * left. But then it is on its new node for the next round. So after a round in which keys moved, a KNN query takes one
 * more and merges both. A filter-only query must count each key once, and waits for a round in which none moved.
 */
final class Fanout {
    private static final long PAUSE_MILLIS = 20;
    static final int FEW_ROWS = 500;
    private static final int FEW_BYTES = 32 << 10;
    private static final long TICK_NANOS = 100_000_000;

    /** What SOMESHARDS leaves of its time for merging, so that the deadline does not take the partial answer too. */
    private static final double SHARE_FOR_SHARDS = 0.9;

    private final Cluster cluster;
    private final int db;
    private final SearchRequest request;
    private final Deadline deadline;
    private final BitSet needed = new BitSet();
    private final CompletableFuture<Found> result = new CompletableFuture<>();
    private @Nullable List<ShardAnswer> lastRound;
    private boolean asksEveryShard;
    private String reason = "a shard is late";

    Fanout(Cluster cluster, int db, SearchRequest request, Deadline deadline) {
        this.cluster = cluster;
        this.db = db;
        this.request = request;
        this.deadline = deadline;
        String tag = Schema.hashTag(request.schema.name());
        this.asksEveryShard = tag.isEmpty();
        needed.set(asksEveryShard ? 0 : Server.slotOf(tag), asksEveryShard ? Topology.SLOTS : Server.slotOf(tag) + 1);
    }

    static String reasonOf(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause instanceof Calls.Unsure ? String.valueOf(cause.getMessage()) : CommandError.messageOf(cause);
    }

    CompletableFuture<Found> start() {
        round();
        return result;
    }

    private void round() {
        long start = System.nanoTime();
        long end = deadline.nanoTime();
        long until = request.allowsSomeShards() ? start + (long) (SHARE_FOR_SHARDS * (end - start)) : end;
        List<ShardAnswer> answers = new ArrayList<>();
        // A primary without slots may be importing its first.
        CompletableFuture<?>[] calls = cluster.topology().nodes().stream()
                .filter(node -> node.isPrimary()
                        && node.isReachable()
                        && (asksEveryShard || node.slots().intersects(needed)))
                .sorted(Comparator.comparing(
                        node -> node.id().equals(cluster.topology().self())))
                .map(node -> ask(node.id(), until, answers))
                .toArray(CompletableFuture<?>[]::new);
        CompletableFuture<Void> all = CompletableFuture.allOf(calls);
        // The server's tick ends calls that are late. Only a short timeout is worth a timer of its own.
        var _ = (until - start < 20 * TICK_NANOS ? all.orTimeout(until - start, TimeUnit.NANOSECONDS) : all)
                .whenComplete((_, timeout) -> {
                    Runnable judging = () -> judge(answers, System.nanoTime() - start);
                    if (timeout == null) {
                        judging.run();
                    } else {
                        MainThread.EXECUTOR.execute(judging);
                    }
                });
    }

    private CompletableFuture<Boolean> ask(String node, long until, List<ShardAnswer> answers) {
        return cluster.call(node, cluster.request(Cluster.SEARCH, db, request.words, until), until)
                .thenApply(reply -> answers.add(ShardAnswer.fromWire(node, reply)))
                .exceptionally(failure -> {
                    reason = reasonOf(failure);
                    return false;
                });
    }

    private void judge(List<ShardAnswer> answers, long elapsed) {
        try {
            boolean isWhole = coversAll(answers);
            boolean hasMoved = answers.stream().anyMatch(answer -> answer.nanosSinceMove() <= elapsed);
            if ((isWhole && !hasMoved) || (!isWhole && request.allowsSomeShards())) {
                finish(List.copyOf(answers));
            } else if (isWhole && request.knn != null && lastRound != null) {
                finish(Stream.concat(lastRound.stream(), answers.stream()).toList());
            } else {
                lastRound = isWhole && asksEveryShard ? List.copyOf(answers) : null;
                reason = isWhole ? "keys are migrating" : reason;
                asksEveryShard = true;
                retry(isWhole && request.knn != null ? 0 : PAUSE_MILLIS);
            }
        } catch (RuntimeException malformed) {
            result.completeExceptionally(malformed);
        }
    }

    /** A long merge is left to a reader thread. */
    private void finish(List<ShardAnswer> answers) {
        boolean isLong =
                answers.stream().mapToLong(answer -> answer.found().length()).sum() > FEW_BYTES;
        var _ = Readers.run(
                        isLong,
                        () -> Found.merge(
                                answers.stream()
                                        .map(ShardAnswer::found)
                                        .map(Found::fromWire)
                                        .toList(),
                                request))
                .whenComplete((found, failure) -> {
                    if (failure == null) {
                        result.complete(found);
                    } else {
                        result.completeExceptionally(failure);
                    }
                });
    }

    private boolean coversAll(List<ShardAnswer> answers) {
        var missing = (BitSet) needed.clone();
        Set<String> unheard = new HashSet<>();
        for (ShardAnswer answer : answers) {
            for (int i = 0; i < answer.slotRanges().size(); i += 2) {
                missing.clear(answer.slotRanges().get(i), answer.slotRanges().get(i + 1));
            }
            unheard.addAll(answer.partners());
        }
        answers.forEach(answer -> unheard.remove(answer.node()));
        if (!missing.isEmpty() && reason.equals("a shard is late")) {
            reason = "no node answered for slot " + missing.nextSetBit(0);
        }
        return missing.isEmpty() && unheard.isEmpty();
    }

    private void retry(long pauseMillis) {
        if (deadline.hasPassed()
                || System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(pauseMillis) - deadline.nanoTime() >= 0) {
            result.completeExceptionally(new CommandError(CommandError.TIMEOUT + ": " + reason));
        } else {
            MainThread.after(pauseMillis).execute(this::round);
        }
    }
}
