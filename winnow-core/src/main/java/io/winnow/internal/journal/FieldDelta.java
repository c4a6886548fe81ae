package io.winnow.internal.journal;

import io.winnow.internal.cells.Extents;
import io.winnow.internal.graph.EdgeChanges;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Region;
import io.winnow.internal.plan.Calibration;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.storage.RowTable;
import io.winnow.internal.upkeep.Upkeep;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Delta} holds for one vector field: the cell and the rows of each put, and what the upkeep has done.
 *
 * @param excerpts the puts' rows of each of the field's tables
 * @param edges their nodes are slots of the checkpoint, or else the complement of a put's number
 * @param changes the puts and deletes since the calibration
 */
record FieldDelta(int[] cells, List<RowTable> excerpts, EdgeChanges edges, Calibration calibration, long changes) {
    /** Returns a field's tables of vectors, and then of keys and payloads, which only the main field fills. */
    static List<RowTable> tablesOf(Snapshot field) {
        return Stream.concat(field.layout().store().tables().stream(), field.generation().documents.tables().stream())
                .toList();
    }

    /** The graph must stand still, and its changes count as saved afterwards. */
    static void write(Sink sink, Snapshot field, Additions.Puts puts, Region scratch) {
        Graph graph = field.layout().graph();
        int[] slots = Arrays.copyOfRange(puts.slots(), puts.saved(), puts.slots().length);
        sink.putInts(Arrays.stream(slots).map(field.layout().extents()::cellOf).toArray());
        // Walks still pass through deleted nodes, so their vectors are needed.
        int[] vectors = Arrays.stream(slots)
                .map(slot -> field.population().live().contains(slot) || graph.contains(slot) ? slot : Snapshot.NONE)
                .toArray();
        field.layout().store().tables().forEach(table -> table.writeExcerpt(sink, vectors, scratch));
        field.generation().documents.tables().forEach(table -> table.writeExcerpt(sink, slots, scratch));
        EdgeChanges.takeFrom(graph)
                .renumbered(nodeNumbers(puts.slots(), field.generation().capacity()))
                .writeTo(sink);
        field.population().calibration().writeTo(sink);
        sink.putLong(field.history().changes());
    }

    /** Puts take the spare slots, which are the last, so the table need only cover those. */
    private static IntUnaryOperator nodeNumbers(int[] putSlots, int capacity) {
        int first = Arrays.stream(putSlots).min().orElse(capacity);
        int[] numbers = IntStream.range(first, capacity).toArray();
        for (int put = 0; put < putSlots.length; put++) {
            numbers[putSlots[put] - first] = ~put;
        }
        return slot -> slot < first ? slot : numbers[slot - first];
    }

    static FieldDelta read(Source source, Snapshot field) {
        int[] cells = source.getInts();
        int lastCell = field.layout().extents().withoutVector();
        Integrity.require(Arrays.stream(cells).allMatch(cell -> cell >= 0 && cell <= lastCell), "a put is in no cell");
        return new FieldDelta(
                cells,
                tablesOf(field).stream()
                        .map(table -> table.readExcerpt(source, cells.length))
                        .toList(),
                EdgeChanges.readFrom(source, field.settings().degree()),
                Calibration.readFrom(source),
                source.getLong());
    }

    /** Has the first puts, which a follower has from the log, read from the writer's files from now on. */
    void redirect(Snapshot field, int[] slots) {
        List<RowTable> tables = tablesOf(field);
        for (int table = 0; table < tables.size(); table++) {
            for (int put = 0; put < Math.min(slots.length, cells.length); put++) {
                tables.get(table).redirect(excerpts.get(table), put, slots[put]);
            }
        }
    }

    /** Takes and fills the slots for some puts, of which the first this many have a vector. Null means no room. */
    int @Nullable [] restore(Snapshot field, int first, int puts, int vectors) {
        Extents extents = field.layout().extents();
        Integrity.require(
                puts <= cells.length - first
                        && IntStream.range(0, puts)
                                .allMatch(put -> (cells[first + put] == extents.withoutVector()) == (put >= vectors)),
                "a delta's puts differ from its batches");
        int[] slots = extents.allocate(Arrays.copyOfRange(cells, first, first + puts));
        List<RowTable> tables = tablesOf(field);
        for (int table = 0; slots != null && table < tables.size(); table++) {
            for (int put = 0; put < puts; put++) {
                tables.get(table).copyFrom(excerpts.get(table), first + put, slots[put]);
            }
        }
        return slots;
    }

    /** Changes the graph of a field that has the puts, and returns the field with that upkeep done. */
    Snapshot finish(Snapshot field, IntUnaryOperator slotOfPut) {
        EdgeChanges own = edges.renumbered(node -> {
            int slot = node < 0 ? slotOfPut.applyAsInt(~node) : node;
            Integrity.require(slot >= 0 && slot < field.generation().capacity(), "an edge of the graph leads nowhere");
            return slot;
        });
        own.applyTo(field.layout().graph(), field.layout().extents()::cellOf);
        return Upkeep.withCalibration(Upkeep.withLinked(field, own.nodes()), calibration, field.samples(), changes);
    }
}
