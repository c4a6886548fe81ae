package io.winnow.bench.subject;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.data.Row;
import io.winnow.bench.measure.Elapsed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The ways in which an index comes to hold a data set. */
public enum Growth {
    /** One batch. */
    BULK,
    /** Single puts, from empty. */
    GROWN,
    /** One batch of other vectors of the set, each then replaced by a single put. */
    REPLACED;

    /** Fills an empty index. Each vector has the set's own two attributes, and a tag for each partition. */
    public void fill(VectorIndex index, Dataset data, List<Partition> tagged) {
        if (this != GROWN) {
            int shift = this == REPLACED ? data.size() / 2 : 0;
            try (Batch batch = index.batch()) {
                for (int id = 0; id < data.size(); id++) {
                    batch.put(document(data, tagged, id, (id + shift) % data.size()));
                }
                batch.commit();
            }
        }
        for (int id = 0; this != BULK && id < data.size(); id++) {
            index.put(document(data, tagged, id, id));
        }
    }

    public static Document document(Dataset data, List<Partition> tagged, int id, int row) {
        Map<String, Object> values = new HashMap<>();
        values.put(data.bucket().name(), data.bucket().values()[row]);
        values.put(data.cluster().name(), data.cluster().values()[row]);
        tagged.forEach(partition ->
                values.put(partition.tagName(), partition.tag(partition.groupOf()[row])));
        return Document.of(id, data.vectors().get(row)).withAttributes(Attributes.from(values));
    }

    public Path folder(Cache cache, Dataset data) {
        return cache.folder("indexes", data.key(), "winnow-" + name().toLowerCase(Locale.ROOT));
    }

    /** Returns an index with a tag for every row of the benchmark, from the cache if it is there. */
    public VectorIndex open(Cache cache, Dataset data, boolean afresh) throws IOException {
        Path folder = folder(cache, data);
        if (!afresh && VectorIndex.existsIn(folder)) {
            return VectorIndex.load(folder);
        }
        VectorIndex index = VectorIndex.builder(data.dimension(), data.metric()).inMemory();
        List<Partition> tagged =
                Arrays.stream(Row.values()).skip(1).map(row -> row.of(data)).toList();
        Elapsed elapsed = Elapsed.of(() -> fill(index, data, tagged));
        System.err.printf(
                Locale.ROOT,
                "Built %s of %s in %.1f s, %.1f s of processor time%n",
                folder.getFileName(),
                data.key(),
                elapsed.wallSeconds(),
                elapsed.cpuSeconds());
        index.save(folder);
        return index;
    }
}
