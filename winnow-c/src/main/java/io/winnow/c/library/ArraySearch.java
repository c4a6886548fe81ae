package io.winnow.c.library;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.winnow.Hit;
import io.winnow.Limits;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.c.Arguments;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** {@code winnow_search}: a matrix of queries in, and matrices of ids and distances out. */
final class ArraySearch {
    /** The heap that the queries and hits of one round may take. Larger calls run in several rounds. */
    private static final long ROUND_BYTES = 8 << 20;

    /** This many keep the cores busy. Short rounds share their arrays, and leave the collector little to copy. */
    private static final int QUERIES_PER_CORE = 128;

    private static final int HIT_BYTES = 48;

    /** Where a thread's single queries are copied to. A new array for each was a fifth of what a call costs. */
    private static final ThreadLocal<float[]> SCRATCH = ThreadLocal.withInitial(() -> new float[0]);

    private final VectorCollection documents;
    private final long queries;
    private final int count;
    private final int dimension;
    private final int k;
    private final @Nullable BooleanSupplier cancelled;
    private final UnaryOperator<Query> shared;
    private final MemorySegment ids;
    private final MemorySegment distances;
    private final MemorySegment found;

    ArraySearch(Arguments in) {
        documents = in.handle(Target.class).documents();
        queries = in.word();
        count = Calls.size("count", in.word(), 0, Limits.MAX_VECTORS);
        dimension = Calls.size("dimension", in.word(), 1, Limits.MAX_DIMENSION);
        k = Calls.size("k", in.word(), 1, Limits.MAX_K);
        Options options = Options.at(in.word());
        cancelled = Queries.cancellation(options).orElse(null);
        shared = Queries.shared(options);
        options.finish();
        ids = Host.buffer(in.word(), (long) count * k * Long.BYTES);
        distances = Host.buffer(in.word(), (long) count * k * Float.BYTES);
        found = Host.buffer(in.word(), (long) count * Long.BYTES);
    }

    void run() {
        if (count == 1) {
            if (SCRATCH.get().length != dimension) {
                SCRATCH.set(new float[dimension]);
            }
            write(0, documents.search(query(0, SCRATCH.get())));
            return;
        }
        long fitting = Math.max(1, ROUND_BYTES / ((long) dimension * Float.BYTES + (long) k * HIT_BYTES));
        long enough = (long) QUERIES_PER_CORE * Runtime.getRuntime().availableProcessors();
        int round = (int) Math.min(count, Math.min(fitting, enough));
        float[][] vectors = new float[round][dimension];
        for (int first = 0; first < count; first += round) {
            List<Query> some = new ArrayList<>();
            for (int row = first; row < Math.min(count, first + round); row++) {
                some.add(query(row, vectors[row - first]));
            }
            List<SearchResult> results = documents.searchAll(some);
            for (int i = 0; i < results.size(); i++) {
                write(first + i, results.get(i));
            }
        }
    }

    private Query query(long row, float[] vector) {
        long bytes = (long) dimension * Float.BYTES;
        MemorySegment.copy(Host.buffer(queries + row * bytes, bytes), JAVA_FLOAT_UNALIGNED, 0, vector, 0, dimension);
        Query query = shared.apply(Query.nearest(vector, k));
        return cancelled == null ? query : query.cancelWhen(cancelled);
    }

    private void write(long row, SearchResult result) {
        if (result.isCutShort() || (cancelled != null && cancelled.getAsBoolean())) {
            throw new CancellationException("the search was cancelled");
        }
        List<Hit> hits = result.hits();
        for (int i = 0; i < hits.size(); i++) {
            ids.setAtIndex(JAVA_LONG_UNALIGNED, row * k + i, hits.get(i).id());
            distances.setAtIndex(JAVA_FLOAT_UNALIGNED, row * k + i, hits.get(i).distance());
        }
        found.setAtIndex(JAVA_LONG_UNALIGNED, row, hits.size());
    }
}
