package io.winnow.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Metric;
import io.winnow.testing.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import net.jqwik.api.statistics.Statistics;

/** Random {@link Operation}s against a plain map with exact search. */
class ModelTest {
    private static List<Operation> operations(boolean hasTenants) {
        return Stream.of(
                        Writes.ALL,
                        Updates.ALL,
                        Maintenance.ALL,
                        Copies.ALL,
                        Faults.ALL,
                        hasTenants ? Tenants.ALL : List.<Operation>of())
                .flatMap(List::stream)
                .flatMap(operation -> Collections.nCopies(operation.weight(), operation).stream())
                .toList();
    }

    @Property(tries = 16, seed = "1", shrinking = ShrinkingMode.OFF)
    void anIndexBehavesLikeAMap(@ForAll Random random, @ForAll Metric metric, @ForAll boolean defersLinking)
            throws IOException {
        run(random, metric, defersLinking, false, 80);
    }

    @Property(tries = 6, seed = "3", shrinking = ShrinkingMode.OFF)
    void soDoNamespacesWithTextAndNamedVectors(
            @ForAll Random random, @ForAll Metric metric, @ForAll boolean defersLinking) throws IOException {
        run(random, metric, defersLinking, true, 80);
    }

    /** The runs are short, so that many a fault meets the migration. */
    @Property(tries = 20, seed = "4", shrinking = ShrinkingMode.OFF)
    void soDoesADirectoryOfTheFirstFormat(@ForAll Random random, @ForAll Metric metric) throws IOException {
        List<Operation> operations = new ArrayList<>(operations(false));
        Collections.nCopies(8, Faults.ALL).forEach(operations::addAll);
        run(operations, 8, folder -> new World(random, metric, false, true, folder));
    }

    @Property(tries = 100, seed = "2", shrinking = ShrinkingMode.OFF)
    @Tag("slow")
    void inLongerRunsToo(@ForAll Random random, @ForAll Metric metric, @ForAll boolean defersLinking)
            throws IOException {
        run(random, metric, defersLinking, random.nextBoolean(), 300);
    }

    private static void run(Random random, Metric metric, boolean defersLinking, boolean hasTenants, int steps)
            throws IOException {
        int stepsWithDeltas = run(operations(hasTenants), steps, folder -> {
            var world = new World(random, metric, defersLinking, false, folder);
            world.tenants = hasTenants ? new Tenants(world) : null;
            return world;
        });
        Statistics.label("deltas")
                .collect(stepsWithDeltas > 0)
                .coverage(runs -> runs.check(true).percentage(share -> share > 60));
    }

    /** Returns after how many of the steps the directory had deltas. */
    private static int run(List<Operation> operations, int steps, Function<Path, World> start) throws IOException {
        Path folder = Files.createTempDirectory("model");
        int stepsWithDeltas = 0;
        List<String> done = new ArrayList<>();
        try (World world = start.apply(folder)) {
            while (done.size() < steps) {
                Operation operation = operations.get(world.random.nextInt(operations.size()));
                done.add(operation.name());
                operation.action().accept(world);
                assertThat(world.warnings.take()).isEmpty();
                world.verify(world.index);
                world.verifyFootprint();
                stepsWithDeltas +=
                        Math.min(1, Directories.files(world.directory, ".delta").size());
            }
            world.index.check();
            return stepsWithDeltas;
        } catch (RuntimeException | AssertionError failure) {
            failure.addSuppressed(new AssertionError("after " + done));
            throw failure;
        } finally {
            Directories.delete(folder);
        }
    }
}
