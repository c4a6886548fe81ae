package io.winnow.c.library;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.winnow.Hit;
import io.winnow.Limits;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.c.Arguments;
import io.winnow.c.Memory;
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

    /**
     * The arrays of a thread's last call, if that had one query. Making a new one was a fifth of what such a call costs.
     * A call takes them away while it runs, so a call from inside one of the host's callbacks gets its own.
     */
    private static final ThreadLocal<float @Nullable [][]> SPARE = new ThreadLocal<>();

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
        ids = Memory.buffer(in.word(), (long) count * k * Long.BYTES);
        distances = Memory.buffer(in.word(), (long) count * k * Float.BYTES);
        found = Memory.buffer(in.word(), (long) count * Long.BYTES);
    }

    void run() {
        int round = count <= 1 ? 1 : queriesInRound();
        float[][] vectors = takeArrays(round);
        for (int first = 0; first < count; first += round) {
            List<Query> some = new ArrayList<>(round);
            for (int row = first; row < Math.min(count, first + round); row++) {
                some.add(query(row, vectors[row - first]));
            }
            List<SearchResult> results =
                    some.size() == 1 ? List.of(documents.search(some.getFirst())) : documents.searchAll(some);
            for (int i = 0; i < results.size(); i++) {
                write(first + i, results.get(i));
            }
        }
        if (round == 1) {
            SPARE.set(vectors);
        }
    }

    private int queriesInRound() {
        long fitting = Math.max(1, ROUND_BYTES / ((long) dimension * Float.BYTES + (long) k * HIT_BYTES));
        long enough = (long) QUERIES_PER_CORE * Runtime.getRuntime().availableProcessors();
        return (int) Math.min(count, Math.min(fitting, enough));
    }

    private float[][] takeArrays(int rows) {
        float[][] spare = SPARE.get();
        SPARE.set(null);
        return spare != null && spare.length == rows && spare[0].length == dimension
                ? spare
                : new float[rows][dimension];
    }

    private Query query(long row, float[] vector) {
        long bytes = (long) dimension * Float.BYTES;
        MemorySegment.copy(Memory.buffer(queries + row * bytes, bytes), JAVA_FLOAT_UNALIGNED, 0, vector, 0, dimension);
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
