package io.winnow.internal.journal;

import io.winnow.CorruptIndexException;
import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.cells.Extents;
import io.winnow.internal.cells.Partition;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.persist.ColdFiles;
import io.winnow.internal.persist.Mapping;
import io.winnow.internal.persist.SavedIndex;
import io.winnow.internal.persist.SnapshotReader;
import io.winnow.internal.plan.Calibration;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Population;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.slots.SlotTable;
import io.winnow.internal.state.DocumentStore;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.History;
import io.winnow.internal.state.NamedVectors;
import io.winnow.internal.state.OptionalParts;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import io.winnow.internal.storage.VectorStore;
import io.winnow.internal.storage.VectorStores;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The fields of a saved index, in order. docs/format.md describes each. */
public final class SnapshotFormat {
    private SnapshotFormat() {}

    /**
     * A state that can be written beside writers.
     *
     * @param graph the state's own, which must then stand still, or a copy
     * @param copies the memory of that copy
     * @param fields the states of the named vector fields, in order
     */
    public record Frozen(
            Snapshot snapshot,
            Graph graph,
            Consumer<Sink> extents,
            @Nullable Region copies,
            List<Frozen> fields) implements AutoCloseable {
        /** No writer may be running. */
        public static Frozen of(Snapshot snapshot) {
            Consumer<Sink> extents = snapshot.layout().extents().freeze();
            List<Frozen> fields =
                    snapshot.namedVectors().states().stream().map(Frozen::of).toList();
            return new Frozen(snapshot.retain(), snapshot.layout().graph(), extents, null, fields);
        }

        /** Returns one that can be written beside the upkeep too, for a state with the same slots. */
        public Frozen detached(Snapshot state) {
            return state.allocator().inNewRegion(region -> {
                Graph copy = graph.copy(region);
                List<Frozen> copied = fields.stream()
                        .map(field ->
                                new Frozen(field.snapshot, field.graph.copy(region), field.extents, null, List.of()))
                        .toList();
                return new Frozen(state.retain(), copy, extents, region, copied);
            });
        }

        public void writeTo(Sink sink) {
            writeOwn(sink);
            sink.putInt(fields.size());
            Iterator<Frozen> frozen = fields.iterator();
            snapshot.namedVectors().fields().forEach((name, field) -> {
                sink.putString(name);
                frozen.next().writeOwn(sink);
                field.writeOwners(sink);
            });
        }

        private void writeOwn(Sink sink) {
            IndexSettings settings = snapshot.settings();
            sink.putInt(settings.dimension());
            sink.putString(settings.metric().name());
            sink.putString(settings.storage().name());
            sink.putInt(settings.reducedDimension());
            sink.putInt(settings.degree());
            sink.putInt(settings.buildWindow());
            sink.putInt(Float.floatToIntBits(settings.alpha()));
            sink.putInt(snapshot.generation().capacity());

            sink.putRows(snapshot.ids(), snapshot.live()::contains);
            // Walks still pass through deleted nodes, so their vectors are needed.
            snapshot.layout()
                    .store()
                    .writeTo(sink, slot -> snapshot.population().live().contains(slot) || graph.contains(slot));
            snapshot.layout().partition().writeTo(sink);
            snapshot.layout()
                    .partition()
                    .centroids()
                    .writeLike(snapshot.layout().store().codes(), sink);
            extents.accept(sink);
            graph.writeTo(sink);
            snapshot.generation().documents.writeTo(sink, snapshot.live()::contains);

            snapshot.population().live().writeTo(sink);
            snapshot.population().unlinked().writeTo(sink);
            snapshot.population().calibration().writeTo(sink);
            snapshot.idTable().writeTo(sink);
            snapshot.keyTable().writeTo(sink);
            snapshot.attributes().writeTo(sink);
            snapshot.history().writeTo(sink);
            sink.putInt(snapshot.samples().size());
            snapshot.samples().forEach(sink::putFloats);
            snapshot.optionalParts()
                    .writeTo(
                            sink,
                            snapshot.population().live(),
                            snapshot.generation().capacity());
        }

        @Override
        public void close() {
            if (copies != null) {
                copies.close();
            }
            snapshot.close();
        }
    }

    /** Reads a directory's checkpoint. Only its writer gives the cold files. */
    public static Snapshot read(SavedIndex saved, Mapping mode, @Nullable ColdFiles files, Allocator allocator) {
        return read(saved.checkpoint(mode, files), allocator, mode == Mapping.READ_ONLY);
    }

    public static Snapshot read(InputStream in, Allocator allocator) {
        return read(SnapshotReader.of(in), allocator, false);
    }

    private static Snapshot read(SnapshotReader reader, Allocator allocator, boolean isReadOnly) {
        return allocator.inNewRegion(arena -> {
            Snapshot snapshot = read(reader.source(arena), arena, isReadOnly);
            reader.finish();
            return snapshot;
        });
    }

    private static Snapshot read(Source source, Region arena, boolean isReadOnly) {
        Snapshot state = readOwn(source, arena, isReadOnly);
        NamedVectors named = NamedVectors.NONE;
        int fields =
                source.version() < 2 ? 0 : source.getInt("the number of vector fields", 0, Limits.MAX_VECTOR_FIELDS);
        for (int i = 0; i < fields; i++) {
            String name = source.getString();
            named = named.with(
                    name,
                    VectorField.readOwners(
                            source,
                            readOwn(source, arena, isReadOnly),
                            state.generation().capacity()));
        }
        return state.with(state.optionalParts().with(named));
    }

    private static Snapshot readOwn(Source source, Region arena, boolean isReadOnly) {
        IndexSettings settings = readSettings(source);
        int capacity = source.getInt("the capacity", 0, Generation.MAX_SLOTS);

        // The ids come first: once they are read, the capacity is known to fit the file, and is safe to allocate for.
        Rows ids = source.getRows(Long.BYTES, capacity);
        VectorStore store = VectorStores.readFrom(source, settings, capacity);
        Partition partition = Partition.readFrom(source, settings.dimension(), capacity);
        partition.centroids().readLike(store.codes(), source);
        Extents extents = Extents.readFrom(source, partition, capacity);
        Graph graph = Graph.readFrom(source, settings.degree(), capacity, partition.outlierCell() + 1);
        DocumentStore documents = DocumentStore.readFrom(source, capacity);

        SlotSet vectors = SlotSet.readFrom(source, capacity);
        extents.requireInCells(vectors);
        return new Snapshot(
                new Generation(
                        arena, new Layout(settings, store, partition, extents, graph, ids), documents, isReadOnly),
                new Population(vectors, SlotSet.readFrom(source, capacity), Calibration.readFrom(source)),
                SlotTable.readFrom(source, capacity),
                SlotTable.readFrom(source, capacity),
                AttributeStore.readFrom(source, capacity),
                extents.used(),
                History.readFrom(source),
                source.getList(source.getInt(), () -> source.getFloats("a sample query", settings.dimension())),
                OptionalParts.readFrom(source, vectors, capacity));
    }

    private static IndexSettings readSettings(Source source) {
        try {
            return new IndexSettings(
                    source.getInt(),
                    Metric.valueOf(source.getString()),
                    Storage.valueOf(source.getString()),
                    source.getInt(),
                    source.getInt(),
                    source.getInt(),
                    Float.intBitsToFloat(source.getInt()));
        } catch (IllegalArgumentException fault) {
            throw new CorruptIndexException("the index's settings are damaged: " + fault.getMessage());
        }
    }
}
