package io.winnow.internal.upkeep;

import io.winnow.Workers;
import io.winnow.internal.cells.Extents;
import io.winnow.internal.cells.Partition;
import io.winnow.internal.cells.Points;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Region;
import io.winnow.internal.persist.SnapshotReader;
import io.winnow.internal.persist.SnapshotWriter;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/**
 * The cells of a new generation, and the vectors in each. A vector is known by its number: first the live ones in the
 * order of their old slots, and then those of a batch.
 *
 * @param members the vectors of each cell, and last those of the outlier cell
 */
record Placement(Partition partition, int[][] members) {
    /** Clusters all the vectors, which reads them all. */
    static Placement clustered(Points points, Region region, Workers workers) {
        Partition.Clustered clustered = Partition.cluster(points, region, workers);
        int[][] members = Arrays.copyOf(clustered.members(), clustered.members().length + 1);
        members[members.length - 1] = new int[0];
        return new Placement(clustered.partition(), members);
    }

    /** Leaves each live vector in its cell, which reads none of them. */
    static Placement kept(Snapshot old, int[] oldSlots, Points incoming, Region region, Workers workers) {
        Partition partition = copy(old, region);
        int[] assigned = partition.assign(incoming, workers);
        var members = new IntList[partition.outlierCell() + 1];
        Arrays.setAll(members, _ -> new IntList());
        for (int i = 0; i < oldSlots.length + assigned.length; i++) {
            int cell = i < oldSlots.length ? old.layout().extents().cellOf(oldSlots[i]) : assigned[i - oldSlots.length];
            members[cell].add(i);
        }
        return new Placement(
                partition, Arrays.stream(members).map(IntList::toArray).toArray(int[][]::new));
    }

    /** The centres are few, so saving and reading them is a cheap way to move them to other memory. */
    private static Partition copy(Snapshot old, Region region) {
        var bytes = new ByteArrayOutputStream();
        SnapshotWriter.write(bytes, old.layout().partition()::writeTo);
        Source source =
                SnapshotReader.of(new ByteArrayInputStream(bytes.toByteArray())).source(region);
        return Partition.readFrom(
                source, old.settings().dimension(), old.generation().capacity());
    }

    /** Returns the runs of the cells, followed by the slots of this many documents that have no vector. */
    Extents extents(int withoutVector, int capacity) {
        int[] sizes = Arrays.stream(members, 0, partition.outlierCell())
                .mapToInt(cell -> cell.length)
                .toArray();
        return Extents.of(sizes, members[partition.outlierCell()].length, withoutVector, capacity);
    }
}
