package io.winnow.bench.soak;

import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The endless series of {@link Step}s that one thread writes. It follows from a seed, so each process can work out what
 * the index must hold after any step. A tenant's lane moves to a new namespace every so often, and drops the last.
 *
 * @param ids how many ids it writes to
 * @param lifetime the steps that go to one namespace
 * @param stepsPerSecond its pace
 */
record Lane(String name, long seed, int ids, int lifetime, double stepsPerSecond) {
    /** The step of a lane that has not begun. */
    static final int NOT_BEGUN = -1;

    private static final int FOR_EVER = Integer.MAX_VALUE;

    static List<Lane> all(long seed, int ids, double pace) {
        return List.of(
                new Lane("main", seed << 34, ids, FOR_EVER, 7 * pace),
                new Lane("large", (seed << 34) + (1L << 32), ids / 10, 120, 2 * pace),
                new Lane("small", (seed << 34) + (2L << 32), 40, 10, 2 * pace));
    }

    boolean isTenant() {
        return lifetime != FOR_EVER;
    }

    /** Returns the first step that goes to the same namespace as this one. */
    int birthOf(int step) {
        return step - step % lifetime;
    }

    VectorCollection collection(VectorIndex index, int step) {
        return isTenant() ? index.namespace(name + " " + birthOf(step)) : index;
    }

    /** Returns the first steps of the lane's namespaces that are there, in order. */
    int[] births(VectorIndex index) {
        return index.namespaces().stream()
                .filter(namespace -> namespace.startsWith(name + " "))
                .mapToInt(namespace -> Integer.parseInt(namespace.substring(name.length() + 1)))
                .sorted()
                .toArray();
    }

    void dropAllBefore(VectorIndex index, int step) {
        Arrays.stream(births(index))
                .filter(birth -> birth < birthOf(step))
                .forEach(birth -> index.namespace(name + " " + birth).drop());
    }

    /** Returns the last step that an index shows. */
    int clock(VectorIndex index) {
        int[] births = isTenant() ? births(index) : new int[] {0};
        if (births.length == 0) {
            return NOT_BEGUN;
        }
        int birth = births[births.length - 1];
        Optional<Integer> step = collection(index, birth)
                .get(Step.CLOCK)
                .map(clock ->
                        ((Number) Objects.requireNonNull(clock.attributes().get("step"))).intValue());
        if (step.isPresent() || !isTenant()) {
            return step.map(number -> birth + number).orElse(NOT_BEGUN);
        }
        Fault.unless(!Arrays.equals(births, births(index)), () -> name + " " + birth + " has no clock");
        return clock(index);
    }

    /** A lane's documents as the model has them. It only moves forward, and is for one thread. */
    static final class Model {
        private final Lane lane;
        private final @Nullable Entry[] entries;
        private int step = NOT_BEGUN;

        Model(Lane lane) {
            this.lane = lane;
            this.entries = new Entry[lane.ids];
        }

        Lane lane() {
            return lane;
        }

        int step() {
            return step;
        }

        Step advance() {
            int birth = lane.birthOf(++step);
            if (step == birth) {
                Arrays.fill(entries, null);
            }
            return new Step(lane.seed + birth, step - birth, entries);
        }

        void advanceTo(int later) {
            Fault.unless(later >= step, () -> lane.name + " went back from step " + step + " to " + later);
            step = Math.max(step, lane.birthOf(Math.max(later, 0)) - 1);
            while (step < later) {
                advance();
            }
        }

        @Nullable
        Entry get(long id) {
            return id >= 0 && id < entries.length ? entries[(int) id] : null;
        }

        Stream<Entry> entries() {
            return Arrays.stream(entries).filter(Objects::nonNull);
        }
    }
}
