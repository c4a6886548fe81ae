package io.winnow.internal.persist;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Collects the bytes of the batches in a directory's logs, and passes over its deltas. */
public record LoggedBatches(List<byte[]> batches) implements ChangeListener {
    public static List<byte[]> of(SavedIndex saved) {
        var logged = new LoggedBatches(new ArrayList<>());
        saved.replay(logged, null);
        return logged.batches;
    }

    @Override
    public boolean applyDelta(SnapshotReader delta, boolean isPassed) {
        return true;
    }

    @Override
    public boolean applyBatch(InputStream batch, int version) {
        try {
            return batches.add(batch.readAllBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
