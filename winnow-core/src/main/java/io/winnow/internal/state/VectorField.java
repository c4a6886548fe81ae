package io.winnow.internal.state;

import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of one name. They have cells, a graph and slots of their own, in a state that is like an index's but holds
 * nothing else. Its memory is that of the documents' generation, so it is never closed, and moves when they do.
 *
 * @param owners the document's slot for each of the field's. An entry is written once, before any reader learns of it
 * @param slots the field's slot plus one for each document's, or 0 if the document has no such vector
 */
public record VectorField(Snapshot state, int[] owners, SharedInts slots) {
    /** Returns a field in which the live slots belong to these documents. */
    public static VectorField of(Snapshot state, int[] owners) {
        SharedInts.Editor slots = SharedInts.EMPTY.edit();
        for (int slot : state.live().toArray()) {
            slots.set(owners[slot], slot + 1);
        }
        return new VectorField(state, owners, slots.finish());
    }

    public IndexSettings settings() {
        return state.settings();
    }

    /** Returns the slot of a live document's vector, or {@link Slots#NONE}. */
    public int slotOf(int document) {
        return slots.get(document) - 1;
    }

    public float @Nullable [] vectorOf(int document) {
        int slot = slotOf(document);
        return slot == Slots.NONE ? null : state.vector(slot);
    }

    /** Returns the field in another state with the same slots. */
    public VectorField with(Snapshot newState) {
        return new VectorField(newState, owners, slots);
    }

    /** Returns its memory. The maps between its slots and the documents' count as ids. */
    Stats.Memory memory() {
        Layout layout = state.layout();
        return new Stats.Memory(
                layout.store().bytes(),
                layout.graph().bytes(),
                layout.partition().bytes() + layout.extents().bytes(),
                layout.ids().bytes() + (long) Integer.BYTES * owners.length + slots.bytes(),
                0,
                0);
    }

    void check(Snapshot documents) {
        Checker.checkVectors(state);
        for (int slot : state.live().toArray()) {
            Integrity.require(
                    documents.live().contains(owners[slot])
                            && slotOf(owners[slot]) == slot
                            && documents.idOf(owners[slot]) == state.idOf(slot),
                    "a named vector and its document do not lead to each other");
        }
        Integrity.require(
                Arrays.stream(documents.live().toArray())
                                .filter(document -> slotOf(document) != Slots.NONE)
                                .count()
                        == state.live().size(),
                "a document leads to a deleted named vector");
    }

    /** Writes the document of each live slot, in the order of the slots. */
    public void writeOwners(Sink sink) {
        sink.putInts(
                Arrays.stream(state.live().toArray()).map(slot -> owners[slot]).toArray());
    }

    public static VectorField readOwners(Source source, Snapshot state, SlotSet documents) {
        int[] live = state.live().toArray();
        int[] saved = source.getInts();
        Integrity.require(saved.length == live.length, "named vectors and their documents differ in number");
        int[] owners = new int[state.generation().capacity()];
        for (int i = 0; i < live.length; i++) {
            Integrity.require(
                    saved[i] >>> 6 < documents.blocks() && documents.contains(saved[i]),
                    "a named vector belongs to no document");
            owners[live[i]] = saved[i];
        }
        return of(state, owners);
    }
}
