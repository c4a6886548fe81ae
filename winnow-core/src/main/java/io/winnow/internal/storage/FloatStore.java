package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.serial.Sink;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point vectors, beside 8-bit codes.
 *
 * @param bits the codes that are searched, with the 8-bit ones to refine them; or null, and the 8-bit ones are searched
 */
record FloatStore(
        Metric metric,
        Precision precision,
        ScalarCodes fine,
        ColdRows floats,
        @Nullable BitCodes bits) implements VectorStore {
    @Override
    public void write(int slot, float[] vector) {
        precision.write(floats, slot, vector);
        // Reading a new row back from its file would cost a page fault.
        float[] point = precision == Precision.SINGLE ? pointOf(vector.clone()) : point(slot);
        fine.write(slot, point);
        if (bits != null) {
            bits.write(slot, point);
        }
    }

    private float[] point(int slot) {
        float[] vector = new float[fine.centre.length];
        read(slot, vector);
        return pointOf(vector);
    }

    private float[] pointOf(float[] scratch) {
        Vectors.toPoint(scratch, metric, scratch);
        return scratch;
    }

    @Override
    public void read(int slot, float[] vector) {
        precision.read(floats, slot, vector);
    }

    @Override
    public Codes codes() {
        return bits == null ? fine : bits;
    }

    @Override
    public ColdRows storedRows() {
        return floats;
    }

    @Override
    public List<RowTable> tables() {
        return bits == null
                ? List.of(fine.rows.table(), floats.table())
                : List.of(RowTable.of(bits.rows()), fine.rows.table(), floats.table());
    }

    @Override
    public CodeScorer searchScorer() {
        return bits == null ? fineScorer() : new BitScorer(bits, metric, metric);
    }

    @Override
    public @Nullable CodeScorer refiningScorer() {
        return bits == null ? null : fineScorer();
    }

    private CodeScorer fineScorer() {
        return new ScalarCodeScorer(fine, metric, metric, false, null);
    }

    @Override
    public Scorer storedScorer() {
        return precision.scorer(floats, metric);
    }

    @Override
    public VectorStore successor(List<float[]> sample, int capacity, Arena arena) {
        List<float[]> points = Vectors.toPoints(sample, metric);
        BitBasis current = bits == null ? null : bits.basis();
        BitBasis basis = points.isEmpty() ? current : BitChoice.choose(points, metric, current);
        return new FloatStore(
                metric,
                precision,
                fine.successor(points, basis != null, capacity, arena),
                ColdRows.allocate(arena, floats.stride(), capacity),
                basis == null ? null : BitCodes.allocate(basis, capacity, arena));
    }

    @Override
    public void copyFrom(VectorStore predecessor, int from, int to) {
        var old = (FloatStore) predecessor;
        floats.copyFrom(old.floats, from, to);
        if (!fine.tryCopyFrom(old.fine, from, to)) {
            fine.write(to, point(to));
        }
        if (bits != null && !bits.tryCopyFrom(old.bits, from, to)) {
            bits.write(to, point(to));
        }
    }

    @Override
    public long bytes() {
        return fine.bytes() + floats.bytes() + (bits == null ? 0 : bits.bytes());
    }

    @Override
    public void writeTo(Sink sink, IntPredicate kept) {
        BitCodes.writeTo(bits, sink, kept);
        fine.writeTo(sink, kept);
        floats.writeTo(sink, kept);
    }
}
