package io.winnow.valkey.server;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The client of the command that is running, or of a keyspace event, which has no arguments. */
public record Client(long context, long argv, int argc, long anyString) {
    private static final int IN_TRANSACTION = 1 << 1;
    private static final int WRITE_WITHOUT_EFFECTS = 1 << 1 | 1 << 20;
    private static final int REPLICATED = 1 << 12;
    private static final int DENY_BLOCKING = 1 << 21;
    private static final int RESP3 = 1 << 22;
    private static final int MAX_REMEMBERED = 10_000;
    private static final Pattern LIBRARY = Pattern.compile(" lib-name=(\\S*)");

    /** The deadlines of the commands that wait for their answers, by their blocked clients. */
    private static final Map<Long, Deadline> WAITING = new HashMap<>();

    private static final Map<Long, Boolean> IS_GLIDE = new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<Long, Boolean> eldest) {
            return size() > MAX_REMEMBERED;
        }
    };

    public static Client ofCommand(long context, long argv, int argc) {
        return new Client(context, argv, argc, Native.word(argv));
    }

    public static Client ofEvent(long context, long key) {
        return new Client(context, 0, 0, key);
    }

    private boolean is(int flags) {
        return ((int) Api.GetContextFlags.call(context) & flags) != 0;
    }

    public long id() {
        return Api.GetClientId.call(context);
    }

    /**
     * Inside a transaction, Valkey 9.1 reports the database in which the transaction will end. An open key knows the
     * true one, and a key that is opened for writing need not exist.
     */
    public int db() {
        if (!is(IN_TRANSACTION)) {
            return (int) Api.GetSelectedDb.call(context);
        }
        long key = Api.OpenKey.call(context, anyString, WRITE_WITHOUT_EFFECTS);
        try {
            return (int) Api.GetDbIdFromModuleKey.call(key);
        } finally {
            Api.CloseKey.call(key);
        }
    }

    /** Under RESP3 most clients parse Redis's maps, but valkey-glide takes only valkey-search's arrays. */
    public boolean wantsMaps() {
        return is(RESP3) && !IS_GLIDE.computeIfAbsent(id(), _ -> library().startsWith("Glide"));
    }

    /** Returns the name that the client's library gave with CLIENT SETINFO, or an empty one. */
    public String library() {
        Matcher name = LIBRARY.matcher(Server.ask("CLIENT", "LIST", "ID", String.valueOf(id())));
        return name.find() ? name.group(1) : "";
    }

    /** Returns false in MULTI and in scripts. */
    public boolean canWait() {
        return !is(DENY_BLOCKING);
    }

    /** Returns whether this is the primary's stream or the append-only file. */
    public boolean isReplay() {
        return is(REPLICATED) || (is(Server.LOADING) && !canWait());
    }

    /** Refuses a user who may not read, or write, every key that has one of the prefixes. */
    public void requireAccess(List<String> prefixes, boolean writes) {
        CommandError.require(
                Access.allows(this, prefixes, writes),
                "NOPERM The user does not have permission to access the key prefix");
    }

    /**
     * Replies once the answer is there. It must complete on the main thread, and at once unless the client can wait.
     * If the client leaves or its time runs out first, the deadline passes.
     */
    public void replyWhenDone(CompletableFuture<?> answer, Deadline deadline) {
        if (answer.isDone()) {
            var _ = answer.whenComplete(new Replies(context)::send);
            return;
        }
        long blocked = Api.BlockClient.call(
                context,
                0,
                Shared.Callback.TIMEOUT.address(),
                Shared.Callback.UNBLOCKED.address(),
                deadline.serverMillis());
        Api.SetDisconnectCallback.call(blocked, Shared.Callback.DISCONNECT.address());
        WAITING.put(blocked, deadline);
        var _ = answer.whenComplete((value, failure) -> {
            WAITING.remove(blocked);
            long buffered = Api.GetThreadSafeContext.call(blocked);
            // Until it is unblocked, a client's reply goes to a buffer that any one thread may fill.
            boolean isLong = value != null && Replies.isLong(value);
            Executor writing = isLong ? ForkJoinPool.commonPool() : Runnable::run;
            Executor finishing = isLong ? MainThread.EXECUTOR : Runnable::run;
            writing.execute(() -> {
                try {
                    new Replies(buffered).send(value, failure);
                } finally {
                    finishing.execute(() -> {
                        Api.FreeThreadSafeContext.call(buffered);
                        unblock(blocked);
                    });
                }
            });
        });
    }

    /** In a keyspace event, holds back the reply to the write and the client's next commands. Returns what lets them go. */
    public Runnable holdReply() {
        long blocked = Api.BlockClient.call(context, 0, 0, Shared.Callback.UNBLOCKED.address(), 0);
        return blocked == 0 ? () -> {} : () -> unblock(blocked);
    }

    /** The server reports the unblocking to pipelines.c only if it is given some data. */
    private static void unblock(long blocked) {
        Api.UnblockClient.call(blocked, 1);
    }

    /** Stops the work for a blocked client that has left, or has been told that its time ran out. */
    public static void onAbandoned(long blocked) {
        Deadline deadline = WAITING.get(blocked);
        if (deadline != null) {
            deadline.abandon();
        }
    }
}
