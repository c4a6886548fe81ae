package io.winnow.testing;

import io.winnow.internal.memory.Allocator;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Arenas that count their memory, and that run a hook before each allocation, which may fail it. */
public final class WatchedArenas implements Supplier<Arena> {
    private final AtomicLong bytes = new AtomicLong();
    private volatile Runnable hook = () -> {};

    public void beforeEach(Runnable action) {
        hook = action;
    }

    /** Runs an action before one allocation, after this many others. */
    public void once(int after, Runnable action) {
        var left = new AtomicInteger(after);
        hook = () -> {
            if (left.getAndDecrement() == 0) {
                action.run();
            }
        };
    }

    public static void fail() {
        throw new OutOfMemoryError("simulated");
    }

    public void reset() {
        hook = () -> {};
    }

    /** Returns the bytes of the arenas that are open. */
    public long bytes() {
        return bytes.get();
    }

    @Override
    public Arena get() {
        Arena arena = Allocator.SYSTEM.get();
        var own = new AtomicLong();
        return new Arena() {
            @Override
            public MemorySegment allocate(long size, long alignment) {
                hook.run();
                own.addAndGet(size);
                bytes.addAndGet(size);
                return arena.allocate(size, alignment);
            }

            @Override
            public MemorySegment.Scope scope() {
                return arena.scope();
            }

            @Override
            public void close() {
                bytes.addAndGet(-own.get());
                arena.close();
            }
        };
    }
}
