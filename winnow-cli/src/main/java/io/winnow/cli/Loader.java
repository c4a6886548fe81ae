package io.winnow.cli;

import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.cli.read.Entry;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.InputException;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One write of rows to an index or a namespace. A row replaces the document that has the row's name, whether as its id
 * or as its key. So 7 in a column of numbers and "7" in a column of text are the same document.
 */
final class Loader implements AutoCloseable {
    /** Adds a document to a batch, perhaps on a condition. */
    interface Put extends BiFunction<Batch, Document, Batch> {}

    final Target target;
    private final Batch batch;
    private final Put put;
    private final boolean wasEmpty;
    private long unnamed;
    private long highestId = -1;
    private int extraWrites;

    Loader(Target target, Put put) {
        this.target = target;
        this.put = put;
        this.wasEmpty = target.documents().size() == 0;
        this.batch = target.documents().batch();
    }

    /** Deletes what passes a filter, in the same write. Returns how many documents that is. */
    int delete(Filter filter) {
        batch.delete(filter);
        return target.documents().count(filter);
    }

    void add(Entry entry) {
        if (!entry.namespace().isEmpty() && !entry.namespace().equals(target.namespace())) {
            throw new InputException(
                    entry.place(),
                    "the export's settings do not list the namespace " + InputException.quote(entry.namespace()));
        }
        entry.place().blame(() -> put.apply(batch, entry.fill(named(entry.id(), entry.key()))));
    }

    private Document named(@Nullable Long id, @Nullable String key) {
        if (id == null && key == null) {
            return Document.of(unusedId());
        }
        String name = key != null ? key : String.valueOf(id);
        Optional<Document> known = wasEmpty ? Optional.empty() : target.find(name);
        if (known.isPresent()) {
            return known.get().key() == null ? Document.of(known.get().id()) : Document.of(name);
        }
        // The id may be one that the index gave to a document with another name.
        if (id == null || (!wasEmpty && target.documents().contains(id))) {
            return Document.of(name);
        }
        highestId = Math.max(highestId, id);
        return key == null ? Document.of(id) : Document.of(id).withKey(key);
    }

    private long unusedId() {
        long id;
        do {
            id = Math.addExact(target.nextId(), unnamed++);
        } while (!wasEmpty && target.documents().get(Long.toString(id)).isPresent());
        return id;
    }

    /** Makes a copy give new rows the same ids as its original would, even if the original's highest id was deleted. */
    void keepHighestId(long highest) {
        if (highest > highestId && wasEmpty) {
            batch.put(Document.of(highest)).delete(highest);
            extraWrites = 2;
        }
    }

    /** Returns how many of the puts and deletes took effect. */
    int commit() {
        return batch.commit() - extraWrites;
    }

    @Override
    public void close() {
        batch.close();
    }
}
