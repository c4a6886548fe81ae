package io.winnow.valkey.index;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.ScanCursor;
import io.winnow.valkey.server.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The DD of FT.DROPINDEX: deletes this node's keys of an index, a slice at a time. */
public final class KeyDeletion {
    private KeyDeletion() {}

    public static CompletableFuture<Boolean> start(Indexer index, boolean canWait) {
        var cursor = new ScanCursor();
        return MainThread.inSlices(canWait, () -> step(index, cursor)).whenComplete((_, _) -> cursor.close());
    }

    private static boolean step(Indexer index, ScanCursor cursor) {
        if (index.isClosed()) {
            throw index.dropped();
        }
        CommandError.require(
                Server.is(Server.PRIMARY) && !Server.isPaused() && !Server.is(Server.LOADING),
                "The server stopped taking writes before all the keys were deleted, so the index was not dropped");
        List<String> keys = new ArrayList<>();
        boolean hasMore = cursor.step(index.db(), keys::add);
        for (String key : keys) {
            if (index.includes(key) && Key.read(index.db(), key, index.schema.isJson(), _ -> true) != null) {
                Server.unlink(index.db(), key);
            }
        }
        return hasMore;
    }
}
