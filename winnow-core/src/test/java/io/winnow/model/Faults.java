package io.winnow.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.internal.persist.SimulatedDisk;
import io.winnow.testing.WatchedArenas;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Failed allocations, a failing disk, crashes and clean closes. */
final class Faults {
    static final List<Operation> ALL = List.of(
            new Operation("a failed allocation", 3, Faults::failAllocation),
            new Operation("a failed step on the disk", 4, Faults::failDisk),
            new Operation("a crash", 2, Faults::crash),
            new Operation("reopening", 2, Faults::reopen));

    private Faults() {}

    private static void failAllocation(World world) {
        world.arenas.once(world.random.nextInt(6), WatchedArenas::fail);
        workThrough(world, "simulated");
        world.arenas.reset();
    }

    private static void failDisk(World world) {
        var left = new AtomicInteger(world.random.nextInt(world.random.nextBoolean() ? 8 : 200));
        world.disk.watch(_ -> {
            if (left.getAndDecrement() == 0) {
                throw new IOException("No space left on device");
            }
        });
        workThrough(world, "No space left");
        world.disk.watch(_ -> {});
    }

    /** A call may fail, with the cause that was planted and no other, and has then changed nothing. */
    private static void workThrough(World world, String cause) {
        List<Runnable> calls = List.of(
                () -> Writes.batch(world, 1 + world.random.nextInt(world.random.nextBoolean() ? 10 : 300)),
                world.upkeep::run,
                () -> world.index.save(world.directory),
                world.random.nextInt(3) == 0 ? world.index::compact : () -> Writes.smallBatch(world));
        for (Runnable call : calls) {
            try {
                call.run();
            } catch (UncheckedIOException | OutOfMemoryError failure) {
                assertThat(failure).hasStackTraceContaining(cause);
            }
        }
        world.warnings.take().forEach(failure -> assertThat(failure).hasStackTraceContaining(cause));
        world.index.check();
    }

    private static void crash(World world) {
        Path image = world.newPlace();
        SimulatedDisk.Loss[] losses = SimulatedDisk.Loss.values();
        try {
            world.disk.writeImage(image, losses[world.random.nextInt(losses.length)], world.random);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        world.follower.close();
        world.index.close();
        world.moveTo(image);
        world.index.check();
    }

    private static void reopen(World world) {
        world.index.close();
        if (world.cursors.isEmpty()) {
            assertThat(world.arenas.bytes()).isZero();
        }
        world.open();
    }
}
