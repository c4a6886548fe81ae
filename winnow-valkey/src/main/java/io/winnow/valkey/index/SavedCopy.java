package io.winnow.valkey.index;

import io.winnow.VectorIndex;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Workspace;
import io.winnow.valkey.syntax.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A copy of an index that a load has found in the {@link CopyFolder}.
 *
 * @param opened comes in the background, while the server loads the keys; empty if the copy is of no use
 */
record SavedCopy(Path directory, CompletableFuture<Optional<Opened>> opened) {
    /** An index to go on with, which leaves the copy as it is. */
    record Opened(BackingIndex backing, SavedDigests digests) {}

    /** Starts to open the latest copy of a definition, or returns null if there is none. */
    static @Nullable SavedCopy find(String name, Schema schema) {
        try {
            Path copy =
                    Setting.SKIP_RDB_LOAD.isOn() ? null : CopyFolder.find(name).orElse(null);
            if (copy == null) {
                return null;
            }
            Path directory = Workspace.create();
            return new SavedCopy(
                    copy, CompletableFuture.supplyAsync(() -> open(copy, directory, schema), Writer.THREADS));
        } catch (IOException failure) {
            warn(schema, failure);
            return null;
        }
    }

    private static Optional<Opened> open(Path copy, Path directory, Schema schema) {
        BackingIndex backing = null;
        try {
            CopyFolder.share(copy, directory);
            VectorIndex.verify(directory);
            backing = BackingIndex.open(schema, directory);
            var opened = new Opened(backing, new SavedDigests(backing.index()));
            Server.notice("Loaded the saved index " + schema.name());
            return Optional.of(opened);
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            warn(schema, failure);
            Optional.ofNullable(backing).ifPresentOrElse(BackingIndex::close, () -> Workspace.remove(directory));
            return Optional.empty();
        }
    }

    static void warn(Schema schema, Throwable failure) {
        Server.warn("The saved index " + schema.name() + " is of no use, and is built from the keys: " + failure);
    }

    void close() {
        var _ = opened.thenAcceptAsync(
                found -> found.map(Opened::backing).ifPresent(BackingIndex::close), Writer.THREADS);
    }
}
