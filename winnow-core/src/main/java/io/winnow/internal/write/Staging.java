package io.winnow.internal.write;

import io.winnow.Workers;
import io.winnow.internal.cells.Extents;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.Snapshot;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The mode in which one batch is staged, and how to give back what it has taken from its generation. */
public final class Staging {
    /** Where a batch's puts lie in a generation: first those that have a vector, then the others, each in order. */
    public record Origin(Generation generation, int[] slots) {}

    /** The cells and the rows that a delta has for the puts of its batches. */
    public interface SavedRows {
        /**
         * Takes and fills the slots for the next puts in a field, and returns them or null if there is no room.
         *
         * @param vectors how many of the puts have a vector. They come first
         */
        int @Nullable [] restore(String field, int puts, int vectors);
    }

    private enum Kind {
        IN_PLACE,
        MOVING,
        REPLAYING
    }

    private final Kind kind;
    private final Workers workers;
    private final @Nullable Origin copied;
    private final @Nullable SavedRows saved;
    private final Map<String, IntList> fieldSlots = new HashMap<>();
    private final IntList vectorSlots = new IntList();
    private final IntList otherSlots = new IntList();
    private final Deque<Runnable> undos = new ArrayDeque<>();
    private @Nullable Generation first;

    private Staging(Kind kind, Workers workers, @Nullable Origin copied, @Nullable SavedRows saved) {
        this.saved = saved;
        this.kind = kind;
        this.workers = workers;
        this.copied = copied;
    }

    /** A new batch, which gets {@link NoRoom} if it does not fit. */
    public static Staging inPlace(Workers workers) {
        return new Staging(Kind.IN_PLACE, workers, null, null);
    }

    /** A new batch, which moves the index to a new generation if it does not fit. No upkeep may be running. */
    public static Staging moving(Workers workers) {
        return new Staging(Kind.MOVING, workers, null, null);
    }

    /** A batch that was acknowledged once, and that nothing may refuse now. */
    public static Staging replaying(Workers workers) {
        return new Staging(Kind.REPLAYING, workers, null, null);
    }

    /** Likewise, with its rows taken from the generation in which it was first staged. */
    public static Staging catchingUp(Origin origin, Workers workers) {
        return new Staging(Kind.REPLAYING, workers, origin, null);
    }

    /** Likewise, for the {@link Changes#outline} of a batch. It gets {@link NoRoom} if it does not fit. */
    public static Staging restoring(SavedRows rows, Workers workers) {
        return new Staging(Kind.REPLAYING, workers, null, rows);
    }

    public boolean mayMove() {
        return kind != Kind.IN_PLACE;
    }

    boolean enforcesLimits() {
        return kind != Kind.REPLAYING;
    }

    Workers workers() {
        return workers;
    }

    /** Returns where to take the batch's rows from, or null if they are to be written. */
    @Nullable
    Origin copied() {
        return copied;
    }

    /** Returns whether the puts' rows come from a delta, so that none is to be written. */
    boolean restores() {
        return saved != null;
    }

    /** Returns the slots of a delta's next puts in a field, with their rows in place. */
    int[] restore(String field, int puts, int vectors) {
        int[] slots = Objects.requireNonNull(saved).restore(field, puts, vectors);
        if (slots == null) {
            throw new NoRoom();
        }
        return slots;
    }

    /** Notes that staging begins. Only the first generation needs undoing, since any later one is simply dropped. */
    void begin(Generation generation) {
        if (first == null) {
            first = generation;
            undos.push(generation.region.mark());
        }
    }

    /** Notes slots that were taken, of which this many are for vectors. */
    void took(Extents extents, int[] slots, int vectors) {
        undos.push(() -> extents.takeBack(slots));
        vectorSlots.addAll(slots, 0, vectors);
        otherSlots.addAll(slots, vectors, slots.length);
    }

    /** Notes slots that were taken in a named vector field. A catch-up writes those vectors again. */
    void tookInField(Extents extents, int[] slots) {
        undos.push(() -> extents.takeBack(slots));
    }

    /** Notes that a slot of a named field was given a vector. One that was taken for an absent document is not. */
    void usedInField(String field, int slot) {
        fieldSlots.computeIfAbsent(field, _ -> new IntList()).add(slot);
    }

    /** Returns the slots that the batch has filled in each field, if it was staged in place. */
    public Map<String, int[]> slotsByField() {
        Map<String, int[]> slots = new HashMap<>();
        slots.put(Snapshot.MAIN_FIELD, origin().slots());
        fieldSlots.forEach((field, used) -> slots.put(field, used.toArray()));
        return slots;
    }

    /** Notes that a named vector field was laid out in a generation. If that is undone, only a relayout frees it. */
    void grewFieldIn(Generation generation) {
        undos.push(() -> generation.hasMoreToReclaim = true);
    }

    /** Returns where the puts went, if the batch was staged in place. */
    public Origin origin() {
        int[] slots = Arrays.copyOf(vectorSlots.toArray(), vectorSlots.size() + otherSlots.size());
        System.arraycopy(otherSlots.array(), 0, slots, vectorSlots.size(), otherSlots.size());
        return new Origin(Objects.requireNonNull(first), slots);
    }

    /** Gives back the slots and the cold rows. Batches that were staged later must have been undone. */
    public void undo() {
        while (!undos.isEmpty()) {
            undos.pop().run();
        }
    }
}
