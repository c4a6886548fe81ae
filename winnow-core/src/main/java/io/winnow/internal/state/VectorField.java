package io.winnow.internal.state;

import io.winnow.IndexSettings;
import io.winnow.Stats;
import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The vectors of one name. They have cells, a graph and slots of their own, in a state that is like an index's but holds
 * nothing else. Its memory is that of the documents' generation, so it is never closed, and moves when they do.
 *
 * @param ownerTable the document's slot for each of the field's. An entry is written once, before any reader learns of it
 * @param slots the field's slot plus one for each document's, or 0 if the document has no such vector
 */
public record VectorField(Snapshot state, Lazy<int[]> ownerTable, SharedInts slots) {
    /** Returns a field in which the live slots belong to these documents. */
    public static VectorField of(Snapshot state, int[] owners) {
        SharedInts.Editor slots = SharedInts.EMPTY.edit();
        for (int slot : state.live().toArray()) {
            slots.set(owners[slot], slot + 1);
        }
        return new VectorField(state, Lazy.of(owners), slots.finish());
    }

    public int[] owners() {
        return ownerTable.get();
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
        return new VectorField(newState, ownerTable, slots);
    }

    /** Returns its memory. The maps between its slots and the documents' count as ids. */
    Stats.Memory memory() {
        Layout layout = state.layout();
        int[] owners = ownerTable.ifLoaded();
        return new Stats.Memory(
                layout.store().bytes(),
                layout.graph().bytes(),
                layout.partition().bytes() + layout.extents().bytes(),
                layout.ids().bytes() + (owners == null ? 0 : (long) Integer.BYTES * owners.length) + slots.bytes(),
                0,
                0);
    }

    void check(Snapshot documents) {
        Checker.checkVectors(state);
        int[] owners = owners();
        for (int slot : state.live().toArray()) {
            Integrity.require(
                    documents.live().contains(owners[slot])
                            && slotOf(owners[slot]) == slot
                            && documents.idOf(owners[slot]) == state.idOf(slot),
                    "a named vector and its document do not lead to each other");
        }
        Integrity.require(
                IntStream.range(0, documents.generation().capacity())
                                .filter(document -> slotOf(document) != Slots.NONE)
                                .count()
                        == state.live().size(),
                "a document leads to a deleted named vector");
    }

    /** Writes the maps between its live slots and the documents'. A writer may be filling in later slots. */
    public void writeOwners(Sink sink) {
        int[] owners = owners();
        int[] ofLive = new int[owners.length];
        for (int slot : state.live().toArray()) {
            ofLive[slot] = owners[slot];
        }
        sink.putPart(part -> part.putInts(ofLive));
        sink.putSharedInts(slots);
    }

    public static VectorField readOwners(Source source, Snapshot state, int documentCapacity) {
        int capacity = state.generation().capacity();
        Lazy<int[]> owners = source.getPart(part -> {
            int[] read = part.getInts();
            Integrity.require(
                    read.length == capacity && Source.areWithin(read, Math.max(0, documentCapacity - 1)),
                    "a named vector belongs to no document");
            return read;
        });
        return new VectorField(state, owners, source.getSharedInts());
    }
}
