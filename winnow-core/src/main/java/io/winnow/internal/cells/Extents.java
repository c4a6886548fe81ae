package io.winnow.internal.cells;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which slots belong to which cell. Each cell starts as one run of slots, and gains small runs from the spare slots
 * after them as it grows. No slot that a reader knows of is handed out twice. One thread allocates while any read.
 */
public final class Extents {
    private final int capacity;
    private final int extent;

    /** Where each run starts, and then where the spare slots do. */
    private final IntList starts = new IntList();

    private final IntList owners = new IntList();
    private final AtomicReferenceArray<int[]> runs;

    /** The unused slots at the end of each cell's last run. */
    private final int[] room;

    /** The cell of each slot that is in a run. */
    private final char[] cells;

    private int used;
    private volatile int unreserved;

    private Extents(int cells, int capacity, int extent) {
        this.capacity = capacity;
        this.extent = extent;
        this.room = new int[cells];
        this.cells = new char[capacity];
        this.runs = new AtomicReferenceArray<>(cells);
        for (int cell = 0; cell < cells; cell++) {
            runs.set(cell, new int[0]);
        }
        starts.add(0);
        unreserved = capacity;
    }

    /** Gives each cell a full run of its size, in order from slot 0, and adds an empty outlier cell. */
    public static Extents of(int[] sizes, int capacity) {
        return of(sizes, 0, 0, capacity);
    }

    /** Likewise, with this many outliers, and after them the slots of this many documents that have no vector. */
    public static Extents of(int[] sizes, int outliers, int withoutVector, int capacity) {
        int[] all = Arrays.copyOf(sizes, sizes.length + 2);
        all[sizes.length] = outliers;
        all[sizes.length + 1] = withoutVector;
        int spare = capacity - Arrays.stream(all).sum();
        // Half-empty runs may waste at most a quarter of the spare slots.
        int extent = Math.clamp(Integer.highestOneBit(spare / (2 * (sizes.length + 1))), 1, Long.SIZE);
        var extents = new Extents(all.length, capacity, extent);
        for (int cell = 0; cell < all.length; cell++) {
            extents.addRun(cell, all[cell]);
            extents.used += all[cell];
        }
        return extents;
    }

    /** Returns the cell of the documents that have no vector. It follows the outlier cell, and no search probes it. */
    public int withoutVector() {
        return room.length - 1;
    }

    /** Refuses a saved index in which a vector lies among the documents that have none. */
    public void requireInCells(SlotSet vectors) {
        int[] bounds = runsOf(withoutVector());
        for (int i = 0; i < bounds.length; i += 2) {
            int next = vectors.size() == 0 ? -1 : vectors.atOrAfter(bounds[i]);
            Integrity.require(next < bounds[i] || next >= bounds[i + 1], "a vector is in no cell");
        }
    }

    private int firstSpare() {
        return starts.get(owners.size());
    }

    private void addRun(int cell, int length) {
        if (length > 0) {
            int[] old = runs.get(cell);
            boolean adjoins = old.length > 0 && old[old.length - 1] == firstSpare();
            int[] grown = Arrays.copyOf(old, old.length + (adjoins ? 0 : 2));
            if (!adjoins) {
                grown[old.length] = firstSpare();
            }
            grown[grown.length - 1] = firstSpare() + length;
            runs.set(cell, grown);
            Arrays.fill(cells, firstSpare(), firstSpare() + length, (char) cell);
            starts.add(firstSpare() + length);
            owners.add(cell);
            unreserved = capacity - firstSpare();
        }
    }

    /** Returns a cell's runs, each as its first slot and the one after its last. They may include unused slots. */
    public int[] runsOf(int cell) {
        return runs.get(cell);
    }

    /** Returns the number of slots in a cell's runs. */
    public int size(int cell) {
        int[] bounds = runsOf(cell);
        int size = 0;
        for (int i = 0; i < bounds.length; i += 2) {
            size += bounds[i + 1] - bounds[i];
        }
        return size;
    }

    /** Returns a slot for a new point in each of these cells, or null, having changed nothing, if there is no room. */
    public int @Nullable [] allocate(int[] cells) {
        Map<Integer, Integer> wanted = new TreeMap<>();
        for (int cell : cells) {
            wanted.merge(cell, 1, Integer::sum);
        }
        long needed = wanted.entrySet().stream()
                .mapToLong(cell -> growth(cell.getKey(), cell.getValue()))
                .sum();
        if (needed > capacity - firstSpare()) {
            return null;
        }
        int[] slots = new int[cells.length];
        for (int i = 0; i < cells.length; i++) {
            int cell = cells[i];
            int left = Objects.requireNonNull(wanted.merge(cell, -1, Integer::sum)) + 1;
            if (room[cell] == 0) {
                room[cell] = growth(cell, left);
                addRun(cell, room[cell]);
            }
            int[] bounds = runsOf(cell);
            slots[i] = bounds[bounds.length - 1] - room[cell]--;
        }
        used += cells.length;
        return slots;
    }

    /** Undoes the last {@link #allocate} that is not yet undone, which returned these slots. */
    public void takeBack(int[] slots) {
        for (int i = slots.length - 1; i >= 0; i--) {
            int cell = cellOf(slots[i]);
            room[cell]++;
            int last = owners.size() - 1;
            if (starts.get(last) == slots[i]) {
                int[] bounds = runsOf(cell);
                int[] shrunk = Arrays.copyOf(bounds, bounds.length - (bounds[bounds.length - 2] == slots[i] ? 2 : 0));
                if (shrunk.length == bounds.length) {
                    shrunk[shrunk.length - 1] = slots[i];
                }
                runs.set(cell, shrunk);
                room[cell] = 0;
                owners.resize(last);
                starts.resize(last + 1);
                unreserved = capacity - firstSpare();
            }
        }
        used -= slots.length;
    }

    /** Returns how many slots are in no cell's run yet. Any thread may ask. */
    public int unreserved() {
        return unreserved;
    }

    private int growth(int cell, int points) {
        return Math.ceilDiv(Math.max(0, points - room[cell]), extent) * extent;
    }

    /** Returns the cell of a slot that was handed out. */
    public int cellOf(int slot) {
        return cells[slot];
    }

    /** Not while another thread allocates. */
    public boolean hasHandedOut(int slot) {
        int[] bounds = runsOf(cellOf(slot));
        return slot < firstSpare() && slot < bounds[bounds.length - 1] - room[cellOf(slot)];
    }

    /** Returns how many slots have been handed out. */
    public int used() {
        return used;
    }

    public long bytes() {
        return (long) Character.BYTES * capacity + 16L * owners.size() + 24L * room.length;
    }

    /** Returns what writes the runs as they are now. Not while another thread allocates. */
    public Consumer<Sink> freeze() {
        List<int[]> arrays = List.of(starts.toArray(), owners.toArray(), room.clone());
        return sink -> {
            sink.putInt(extent);
            arrays.forEach(sink::putInts);
        };
    }

    private static Extents restore(int capacity, int extent, int[] starts, int[] owners, int[] room) {
        var extents = new Extents(room.length, capacity, extent);
        for (int run = 0; run < owners.length; run++) {
            Integrity.require(
                    owners[run] >= 0
                            && owners[run] < room.length
                            && starts[run] < starts[run + 1]
                            && starts[run + 1] <= capacity,
                    "the runs of cells are out of order");
            extents.addRun(owners[run], starts[run + 1] - starts[run]);
        }
        for (int cell = 0; cell < room.length; cell++) {
            Integrity.require(room[cell] >= 0 && room[cell] <= extents.size(cell), "a cell has more room than slots");
            extents.room[cell] = room[cell];
            extents.used += extents.size(cell) - room[cell];
        }
        return extents;
    }

    public static Extents readFrom(Source source, Partition partition, int capacity) {
        int extent = source.getInt("the length of a run", 1, Long.SIZE);
        int[] starts = source.getInts();
        int[] owners = source.getInts();
        int[] saved = source.getInts();
        int[] room = source.version() < 2 ? Arrays.copyOf(saved, saved.length + 1) : saved;
        Integrity.require(
                starts.length == owners.length + 1
                        && starts[0] == 0
                        && room.length <= Character.MAX_VALUE
                        && room.length == partition.outlierCell() + 2,
                "the runs of cells have the wrong shape");
        return restore(capacity, extent, starts, owners, room);
    }
}
