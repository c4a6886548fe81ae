package io.winnow.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Stats;
import io.winnow.testing.Directories;
import java.nio.file.Path;
import java.util.List;

/** Upkeep: when it is due, when it is asked for, and with writes in the middle of it. */
final class Maintenance {
    static final List<Operation> ALL = List.of(
            new Operation("the upkeep that is due", 5, world -> world.upkeep.run()),
            new Operation("linking all", 1, world -> world.index.linkAll()),
            new Operation("linking some", 1, world -> world.index.linkSome()),
            new Operation("consolidating", 1, Maintenance::consolidate),
            new Operation("compacting", 1, Maintenance::compact),
            new Operation("a checkpoint", 1, world -> world.index.save(world.directory)),
            new Operation("checkpoints among small batches", 4, Maintenance::saveSmallBatches),
            new Operation("writes during a relayout", 3, Maintenance::writeDuringRelayout));

    private Maintenance() {}

    /** These become deltas, which find the follower behind them, level with them or past them. */
    private static void saveSmallBatches(World world) {
        for (int left = 2 + world.random.nextInt(8); left > 0; left--) {
            switch (world.random.nextInt(5)) {
                case 0 -> world.upkeep.run();
                case 1 -> world.follower.refresh();
                case 2 -> world.index.save(world.directory);
                default -> Writes.batch(world, 1 + world.random.nextInt(6));
            }
        }
        world.index.save(world.directory);
    }

    private static void consolidate(World world) {
        world.index.consolidate();
        assertThat(world.index.stats().deleted()).isZero();
        assertThat(world.index.stats().unlinked()).isZero();
    }

    private static void compact(World world) {
        world.index.compact();
        Stats stats = world.index.stats();
        assertThat(stats.deadBytes()).isZero();
        assertThat(stats.capacity()).isEqualTo(stats.size());
        // A cursor keeps the files of its state that no checkpoint has named, until it is closed.
        Copies.readCursors(world);
        Copies.assertOnlyLivePayloads(world, Directories.text(world.directory));
        List<Path> cold = Directories.files(world.directory, ".cold");
        assertThat(cold.stream().mapToLong(file -> file.toFile().length()).sum())
                .isLessThanOrEqualTo(stats.mappedBytes() * 11 / 10 + 4096L * cold.size());
    }

    /** The relayout's own allocations are where the writes come in, so no race decides what it misses. */
    private static void writeDuringRelayout(World world) {
        world.arenas.once(world.random.nextInt(4), () -> {
            for (int left = 1 + world.random.nextInt(4); left > 0; left--) {
                Writes.batch(world, 1 + world.random.nextInt(world.random.nextBoolean() ? 5 : 80));
            }
        });
        world.index.consolidate();
        world.arenas.reset();
        world.index.check();
    }
}
