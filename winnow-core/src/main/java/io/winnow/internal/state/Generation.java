package io.winnow.internal.state;

import io.winnow.Limits;
import io.winnow.internal.graph.Linker;
import io.winnow.internal.memory.Region;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Planner;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Off-heap memory of a fixed capacity, and the parts of an index that live in it. Growing, shrinking and freeing slots
 * all make a new generation. The old one is freed when its last user leaves, so no reader ever meets freed memory.
 */
public final class Generation {
    /** Room for the most vectors, and for replacing them all in one batch. */
    public static final int MAX_SLOTS = 2 * Limits.MAX_VECTORS + (1 << 20);

    public final Layout layout;
    public final DocumentStore documents;
    public final Linker linker;

    /** Whether its rows are mapped so that they cannot be written. */
    public final boolean isReadOnly;

    public final Region region;

    /** Whether its relayout left files that are worth reclaiming, to bound the room that it took on the disk. */
    public volatile boolean hasMoreToReclaim;

    private final AtomicInteger users = new AtomicInteger(1);
    private volatile Runnable whenUnused;

    /** Idle scratch. More threads than this can search at once, but they drop theirs afterwards. */
    private final AtomicReferenceArray<@Nullable Planner> planners =
            new AtomicReferenceArray<>(2 * Runtime.getRuntime().availableProcessors() + 2);

    /** Takes over the region, with the caller as its one user. */
    public Generation(Region region, Layout layout, DocumentStore documents, boolean isReadOnly) {
        this.region = region;
        this.layout = layout;
        this.documents = documents;
        this.isReadOnly = isReadOnly;
        this.whenUnused = region::close;
        this.linker = new Linker(layout.graph(), layout.store(), layout.settings(), layout.extents()::cellOf);
    }

    public int capacity() {
        return layout.ids().capacity();
    }

    /** Returns the hash of the key of a slot that has one. */
    public long keyHash(int slot) {
        return Snapshot.hash(Objects.requireNonNull(documents.key(slot)));
    }

    /** Adds a user, unless the memory is already freed. */
    public boolean tryRetain() {
        return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    public void release() {
        if (users.decrementAndGet() == 0) {
            for (int i = 0; i < planners.length(); i++) {
                planners.set(i, null);
            }
            whenUnused.run();
        }
    }

    /**
     * Returns a generation of the same memory, with the caller as a user, for those who come from now on. An action runs
     * once this one's users have left, the caller among them. It can be called once.
     */
    public Generation handOver(Runnable action) {
        var next = new Generation(region, layout, documents, isReadOnly);
        next.users.incrementAndGet();
        whenUnused = () -> {
            action.run();
            next.release();
        };
        return next;
    }

    public Planner borrowPlanner() {
        int home = home();
        for (int i = 0; i < planners.length(); i++) {
            Planner idle = planners.getAndSet((home + i) % planners.length(), null);
            if (idle != null) {
                return idle;
            }
        }
        return new Planner(layout);
    }

    /** Takes back scratch that was used without a failure. */
    public void giveBack(Planner planner) {
        int home = home();
        for (int i = 0; i < planners.length(); i++) {
            if (planners.compareAndSet((home + i) % planners.length(), null, planner)) {
                return;
            }
        }
    }

    /** A thread tries the same place first each time, so that its scratch stays in its processor's cache. */
    private int home() {
        return (int) (Thread.currentThread().threadId() % planners.length());
    }
}
