package io.winnow.valkey.index;

import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.Stats;
import io.winnow.VectorIndex;
import io.winnow.valkey.syntax.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A copy of the indexed fields of a schema's keys, a document for each. One thread at a time writes, and any search. */
final class Mirror implements AutoCloseable {
    /**
     * What the mirror holds.
     *
     * @param bytes the memory of what is live. Deleted keys stop counting at once, or else the server would go on
     *     evicting others until upkeep came round
     * @param reclaimable the memory of deleted and replaced keys
     * @param mapped the size of its files
     * @param unlinked how many vectors wait for their place in a graph
     */
    record Usage(long keys, long bytes, long reclaimable, long mapped, long unlinked) {}

    private final Schema schema;
    private final Set<String> uncommitted = new HashSet<>();
    private final AtomicLong failures = new AtomicLong();
    private final AtomicLong writes = new AtomicLong();

    /** It stays open to the end, since another thread may be counting it when it is replaced. */
    private final BackingIndex first;

    private volatile BackingIndex backing;
    private Batch batch;

    private volatile boolean isClosed;

    /** While a saved index is being compared with the keyspace, its digests. */
    private @Nullable SavedDigests saved;

    /** The keys that were applied meanwhile. */
    private final Set<String> confirmed = new HashSet<>();

    /** Starts with an index that is only good for a few keys. */
    Mirror(Schema schema) {
        this.schema = schema;
        this.first = BackingIndex.forFewKeys(schema);
        this.backing = first;
        this.batch = first.index().batch();
    }

    /** Takes its real index, before any update. A saved one has every key struck out or applied before {@link #endScan}. */
    void open(Optional<SavedCopy.Opened> opened) {
        backing = opened.map(SavedCopy.Opened::backing).orElseGet(() -> BackingIndex.empty(schema));
        saved = opened.map(SavedCopy.Opened::digests).orElse(null);
        batch.close();
        batch = index().batch();
    }

    /** Deletes the keys that only the saved index had. */
    void endScan() {
        if (saved != null) {
            writes.addAndGet(index().delete(saved.rest().and(Filter.not(Filter.keys(confirmed)))));
            saved = null;
            confirmed.clear();
        }
    }

    /** Adds a key's new state to the next commit. What has not changed is left alone. */
    void apply(Update update) {
        String key = update.key();
        if (key.length() > Limits.MAX_TEXT_LENGTH) {
            failures.addAndGet(update.isRepeat() ? 0 : 1);
            return;
        }
        ParsedKey parsed = update.values() == null ? null : new ParsedKey(update, update.values(), schema);
        failures.addAndGet(parsed == null || update.isRepeat() ? 0 : parsed.failures());
        Document document = parsed != null && parsed.isIndexed(update.isStrict()) ? parsed.toDocument() : null;
        if (saved != null) {
            confirmed.add(key);
        }
        Document old =
                uncommitted.add(key) && document != null ? index().get(key).orElse(null) : null;
        if (document == null) {
            batch.delete(key);
        } else if (old == null || !Arrays.equals(old.payload(), document.payload())) {
            batch.put(document);
        } else if (!old.attributes().equals(document.attributes())) {
            batch.setAttributes(key, document.attributes());
        }
    }

    int uncommitted() {
        return uncommitted.size();
    }

    void commit() {
        writes.addAndGet(batch.commit());
        uncommitted.clear();
    }

    VectorIndex index() {
        return backing.index();
    }

    /** Returns a new directory of the workspace that holds the index. */
    Path copy() {
        try {
            return backing.copy();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    boolean isClosed() {
        return isClosed;
    }

    /** Returns how many values were empty or invalid. */
    long failures() {
        return failures.get();
    }

    /** Counts the writes that changed something. */
    long writes() {
        return writes.get();
    }

    Usage usage() {
        Stats stats = index().stats();
        long total = stats.memory().total();
        long dead = (long) (total * (stats.deleted() / Math.max(1.0, stats.size() + stats.deleted())));
        return new Usage(stats.size(), total - dead, dead, stats.mappedBytes(), stats.unlinked());
    }

    @Override
    public void close() {
        isClosed = true;
        batch.close();
        first.close();
        backing.close();
    }
}
