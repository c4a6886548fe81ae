package io.winnow.internal.engine;

import io.winnow.internal.state.Snapshot;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Holds the current {@link Snapshot}. Readers take no lock, and it is replaced only under the writers' lock.
 *
 * <p>A snapshot's memory is reference-counted. To <em>hold</em> one is to own a reference, which its holder must close
 * or pass on. A method that <em>takes over the hold</em> becomes that owner.
 */
final class SnapshotManager {
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile @Nullable Snapshot current;

    /** Takes over the hold on a state. */
    SnapshotManager(Snapshot initial) {
        this.current = initial;
    }

    /** Returns the current state, which the caller must close. */
    Snapshot acquire() {
        while (true) {
            Snapshot snapshot = peek();
            if (snapshot.generation().tryRetain()) {
                return snapshot;
            }
        }
    }

    /** Returns the current state without a hold. Without a lock, only what it has on the heap may be read. */
    Snapshot peek() {
        Snapshot snapshot = current;
        if (snapshot == null) {
            throw closed();
        }
        return snapshot;
    }

    static IllegalStateException closed() {
        return new IllegalStateException("the index is closed");
    }

    /** Runs an action on the current state, with no writer beside it. */
    <T> T exclusively(Function<Snapshot, T> action) {
        refuseReentry();
        lock.lock();
        try {
            return action.apply(peek());
        } finally {
            lock.unlock();
        }
    }

    void refuseReentry() {
        if (lock.isHeldByCurrentThread()) {
            throw new IllegalStateException("a predicate that decides a write may only read the index");
        }
    }

    /**
     * Takes over the hold on a state and makes it the current one, or with null closes the index. The caller has the
     * lock. If it holds the last state too, that is freed later and no writer waits for it.
     */
    void publish(@Nullable Snapshot next) {
        Snapshot previous = peek();
        current = next;
        previous.close();
    }

    /** Publishes a change within the current generation. */
    void update(UnaryOperator<Snapshot> change) {
        exclusively(state -> {
            current = change.apply(state);
            return true;
        });
    }
}
