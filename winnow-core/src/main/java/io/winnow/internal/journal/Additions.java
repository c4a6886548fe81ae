package io.winnow.internal.journal;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.write.Changes;
import io.winnow.internal.write.Staging;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The batches that one process has applied since a whole checkpoint, and the slots of their puts. A {@link Delta} knows
 * a put by its number among these, since a follower may have given it another slot than the writer did. Once the index
 * has moved, or a batch could not be noted, they are abandoned until the next whole checkpoint.
 */
final class Additions {
    /** The most bytes of outlines that a writer keeps on the heap. Past that a whole checkpoint is next. */
    private static final long MAX_OUTLINE_BYTES = 64 << 20;

    /** A writer turns to a whole checkpoint once deltas would hold more than one write for this many documents. */
    private static final int DOCUMENTS_PER_WRITE = 4;

    /** A batch that no delta has yet. Only a writer keeps its {@link Changes#outline}. */
    record Batch(int checksum, byte[] outline) {}

    /** The slots of a field's puts in their order, of which deltas have the first this many. */
    record Puts(int[] slots, int saved) {}

    /** What the next delta is to hold. */
    record Unsaved(List<Batch> batches, Map<String, Puts> puts) {}

    private static final class Field {
        final Graph graph;
        final IntList slots = new IntList();
        int saved;

        Field(Graph graph) {
            this.graph = graph;
        }
    }

    private final Map<String, Field> fields = new HashMap<>();
    private final List<Batch> unsaved = new ArrayList<>();
    private final List<float[]> samples;
    private final boolean keepsOutlines;
    private long writes;
    private long outlineBytes;

    /** Starts from the state of a whole checkpoint. */
    Additions(Snapshot state) {
        state.fields()
                .forEach((name, field) ->
                        fields.put(name, new Field(field.layout().graph())));
        this.samples = state.samples();
        this.keepsOutlines = state.allocator().writesFiles();
    }

    /** Returns whether a state is the checkpoint's with just these additions. */
    @SuppressWarnings("ReferenceEquality") // Samples pass from state to state as one list.
    synchronized boolean leadTo(Snapshot state) {
        Map<String, Snapshot> now = state.fields();
        return state.samples() == samples
                && fields.keySet().equals(now.keySet())
                && now.entrySet().stream()
                        .allMatch(entry -> field(entry.getKey())
                                .graph
                                .equals(entry.getValue().layout().graph()));
    }

    private Field field(String name) {
        return Objects.requireNonNull(fields.get(name));
    }

    /** Notes a batch that has been applied, given a state that has it. It never fails. */
    synchronized void add(Changes changes, Staging staging, Snapshot state) {
        try {
            boolean areTooMany =
                    keepsOutlines && writes + changes.size() > state.live().size() / DOCUMENTS_PER_WRITE;
            boolean isNoted = !areTooMany && leadTo(state) && addSlots(changes, staging) && addBatch(changes);
            if (!isNoted) {
                abandon();
            }
        } catch (OutOfMemoryError | InternalError _) {
            // The batch is committed by now, and a whole checkpoint needs none of this.
            abandon();
        }
    }

    private boolean addBatch(Changes changes) {
        byte[] outline = keepsOutlines ? changes.outline(MAX_OUTLINE_BYTES - outlineBytes) : new byte[0];
        if (outline != null) {
            unsaved.add(new Batch(changes.checksum(), outline));
            outlineBytes += outline.length;
        }
        return outline != null;
    }

    /** Notes where the puts of a batch went. Returns false if some went to a field that the checkpoint lacks. */
    synchronized boolean addSlots(Changes changes, Staging staging) {
        Map<String, int[]> slots = staging.slotsByField();
        if (!fields.keySet().containsAll(slots.keySet())) {
            return false;
        }
        slots.forEach((name, used) -> field(name).slots.addAll(used, 0, used.length));
        writes += changes.size();
        return true;
    }

    synchronized void abandon() {
        fields.clear();
        unsaved.clear();
        outlineBytes = 0;
    }

    /** Returns the writes since the checkpoint, which an open has to apply. */
    synchronized long writes() {
        return writes;
    }

    synchronized long outlineBytes() {
        return outlineBytes;
    }

    synchronized List<Batch> unsavedBatches() {
        return List.copyOf(unsaved);
    }

    /** Returns the slots of a field's puts that no delta has yet. */
    synchronized int[] unsavedSlots(String name) {
        Field field = field(name);
        return Arrays.copyOfRange(field.slots.array(), field.saved, field.slots.size());
    }

    /** Returns the slot of a put in a field by its number, or a negative number if there is no such put. */
    synchronized int slotOf(String name, int put) {
        IntList slots = field(name).slots;
        return put < slots.size() ? slots.get(put) : Snapshot.NONE;
    }

    /** Notes that a delta has the first this many of the unsaved batches, and this many puts of each field. */
    synchronized void markSaved(int batches, Map<String, Integer> puts) {
        List<Batch> saved = unsaved.subList(0, batches);
        outlineBytes -=
                saved.stream().mapToLong(batch -> batch.outline().length).sum();
        saved.clear();
        puts.forEach((name, count) -> field(name).saved += count);
    }

    /** Returns all that no delta has, for the one that is about to be written. */
    synchronized Unsaved takeUnsaved() {
        Map<String, Puts> puts = new HashMap<>();
        fields.forEach((name, field) -> {
            puts.put(name, new Puts(field.slots.toArray(), field.saved));
            field.saved = field.slots.size();
        });
        var taken = new Unsaved(unsavedBatches(), puts);
        markSaved(unsaved.size(), Map.of());
        return taken;
    }
}
