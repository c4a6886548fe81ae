package io.winnow.valkey;

import io.winnow.valkey.index.Catalog;
import io.winnow.valkey.index.Indexer;
import io.winnow.valkey.server.Client;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.MainThread;
import io.winnow.valkey.server.Native;
import io.winnow.valkey.server.SelectedDatabases;
import io.winnow.valkey.server.Server;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Takes the server's reports of changed keys, and slows down writers that the indexes cannot keep up with. */
final class Keyspace {
    /** The events after which a hash can have a field with a time to live, though none had before. */
    private static final Set<String> BRING_FIELD_EXPIRY = Set.of("hexpire", "restore");

    /** The events that come from a client's own write. Others may come in the middle of any command, or of none. */
    private static final Pattern WRITES = Pattern.compile("h(set|del|incrby.*)|json\\..*");

    /** The longest that a write waits for its reply, so that a stuck index does not stop the server's writers. */
    private static final int LONGEST_WAIT_MILLIS = 100;

    final SelectedDatabases databases = new SelectedDatabases();
    private final Catalog catalog;
    /** What lets each waiting writer go on, by its id. */
    private final Map<Long, Runnable> waiting = new LinkedHashMap<>();

    private long slowedWrites;
    private boolean watchesWrites;
    private boolean watchesAll;

    Keyspace(Catalog catalog) {
        this.catalog = catalog;
    }

    /**
     * Events cost every write, so they wait until an index needs them. Those that can misdirect a client wait for the
     * end of a load too, because the commands of an append-only file do not pass the filter.
     */
    void watchIfNeeded() {
        if (watchesAll || catalog.indexers().isEmpty()) {
            return;
        }
        if (!watchesWrites) {
            Server.watchKeys(Server.DOCUMENT_WRITES);
            watchesWrites = true;
        }
        if (!Server.is(Server.LOADING)) {
            Server.watchKeys(Server.OTHER_CHANGES);
            watchesAll = true;
        }
    }

    void onChange(long context, long key, long event) {
        var client = Client.ofEvent(context, key);
        int db = client.db();
        databases.restore(context, key);
        String name = Native.cString(event);
        if (BRING_FIELD_EXPIRY.contains(name)) {
            Key.suspectFieldExpiry();
        }
        boolean isBehind = catalog.onKeyChanged(db, Native.string(key));
        if (isBehind && WRITES.matcher(name).matches() && client.canWait() && !client.isReplay()) {
            if (waiting.isEmpty()) {
                releaseWithin(LONGEST_WAIT_MILLIS);
            }
            waiting.computeIfAbsent(client.id(), _ -> client.holdReply());
            slowedWrites++;
        }
    }

    private void releaseWithin(int millis) {
        MainThread.after(1).execute(() -> {
            if (millis > 1 && catalog.indexers().stream().anyMatch(Indexer::isBehind)) {
                releaseWithin(millis - 1);
            } else {
                waiting.values().forEach(Runnable::run);
                waiting.clear();
            }
        });
    }

    long slowedWrites() {
        return slowedWrites;
    }
}
