package io.winnow.internal.state;

import io.winnow.Limits;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.Vectors;
import java.util.Arrays;
import java.util.stream.Stream;

/** Verifies that the parts of a state agree with each other. The graph must stand still meanwhile. */
public final class Checker {
    private Checker() {}

    /** The part that no writer may run beside. */
    public static void checkCells(Snapshot state) {
        for (int slot : state.live().toArray()) {
            Integrity.require(state.layout().extents().hasHandedOut(slot), "a vector is in no cell");
        }
        state.namedVectors().states().forEach(Checker::checkCells);
    }

    public static void check(Snapshot state) {
        Source.requireSuccess("a part of it cannot be read", () -> {
            checkStructure(state);
            // Payloads, stored texts and the forms of times are decoded only when a document is read.
            Arrays.stream(state.live().toArray()).forEach(state::document);
            return true;
        });
    }

    private static void checkStructure(Snapshot state) {
        int keys = 0;
        for (int slot : state.live().toArray()) {
            String namespace = state.namespaces().of(slot);
            Snapshot own = state.in(namespace);
            Integrity.require(own.slotOf(state.idOf(slot)) == slot, "an id does not lead to its vector");
            Integrity.require(state.text().isIn(namespace, slot), "a text is in another namespace than its document");
            byte[] key = state.generation().documents.key(slot);
            if (key != null) {
                Integrity.require(own.slotOf(key, state.keyTable()) == slot, "a key does not lead to its vector");
                keys++;
            }
        }
        Integrity.require(state.idTable().size() == state.live().size(), "an id leads to a deleted vector");
        Integrity.require(state.keyTable().size() == keys, "a key leads to a deleted vector");
        checkVectors(state);
        state.namedVectors().fields().values().forEach(field -> field.check(state));
        state.attributes().check();
        state.optionalParts().check(state.population().live());
    }

    static void checkVectors(Snapshot state) {
        Layout layout = state.layout();
        SlotSet unlinked = state.population().unlinked();
        float[] vector = new float[state.settings().dimension()];
        // Decoding may overshoot the limit of a component, but not by far.
        double longest = 8 * Limits.MAX_COMPONENT * Math.sqrt(vector.length);
        for (int slot : state.population().live().toArray()) {
            Integrity.require(layout.graph().contains(slot) || unlinked.contains(slot), "a vector is not in the graph");
            layout.store().read(slot, vector);
            Integrity.require(Vectors.length(vector) <= longest, "a vector is not finite, or past the limit");
        }
        Integrity.require(
                Arrays.stream(unlinked.toArray()).allMatch(state.population().live()::contains),
                "a deleted vector waits for links");
        layout.graph().check();
        float[] query = new float[vector.length];
        Arrays.fill(query, 1);
        Stream.concat(
                        Stream.of(layout.store().searchScorer()),
                        Stream.ofNullable(layout.store().refiningScorer()))
                .forEach(scorer -> checkCodes(scorer, query, state));
        layout.partition().check(query);
    }

    /** No search would find a vector whose codes give no distance. */
    private static void checkCodes(CodeScorer scorer, float[] query, Snapshot state) {
        scorer.setQuery(query);
        int[] slots = new int[1];
        float[] distances = new float[1];
        for (int slot : state.population().live().toArray()) {
            slots[0] = slot;
            scorer.score(slots, 1, distances);
            Integrity.require(
                    Float.isFinite(distances[0] + scorer.errorAt(slot, distances[0])),
                    "a vector's codes are not finite");
        }
    }
}
