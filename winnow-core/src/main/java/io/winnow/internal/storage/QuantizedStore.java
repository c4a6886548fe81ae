package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.serial.Sink;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The scalar and LVQ kinds: codes that are searched, and perhaps finer codes of what those leave over.
 *
 * <p>LVQ (Aguerrebere et al., arXiv 2304.04759) subtracts the mean and scales each vector by itself. It gives a vector
 * a lower bound and a step. Here the range is symmetric, so that the one scale hides in the codes and a row needs no
 * header; and the residual has a scale of its own.
 */
record QuantizedStore(
        Metric metric, ScalarCodes codes, @Nullable ScalarCodes residuals, Lengths lengths) implements VectorStore {
    @Override
    public void write(int slot, float[] vector) {
        encode(slot, lengths.split(slot, vector));
    }

    private void encode(int slot, float[] point) {
        codes.write(slot, point);
        if (residuals != null) {
            float[] rest = new float[decodedLength()];
            codes.decode(slot, rest);
            for (int i = 0; i < codes.centre.length; i++) {
                rest[i] = point[i] - rest[i];
            }
            residuals.write(slot, rest);
        }
    }

    private int decodedLength() {
        return Math.max(codes.format.decodedLength(), residuals == null ? 0 : residuals.format.decodedLength());
    }

    private DecodingScorer.Decoder decoder() {
        ScalarCodes second = residuals;
        if (second == null) {
            return codes::decode;
        }
        float[] rest = new float[decodedLength()];
        return (slot, out) -> {
            codes.decode(slot, out);
            second.decodeOffsets(slot, rest);
            for (int i = 0; i < codes.centre.length; i++) {
                out[i] += rest[i];
            }
        };
    }

    private float[] point(int slot) {
        float[] point = new float[decodedLength()];
        decoder().decode(slot, point);
        return point;
    }

    @Override
    public void read(int slot, float[] vector) {
        lengths.join(slot, point(slot), vector);
    }

    @Override
    public ColdRows storedRows() {
        return (residuals == null ? codes : residuals).rows;
    }

    @Override
    public List<RowTable> tables() {
        return residuals == null
                ? List.of(codes.rows.table(), RowTable.of(lengths.rows()))
                : List.of(codes.rows.table(), residuals.rows.table(), RowTable.of(lengths.rows()));
    }

    @Override
    public CodeScorer searchScorer() {
        return new ScalarCodeScorer(codes, metric, metric, residuals == null, null);
    }

    @Override
    public Scorer storedScorer() {
        return new DecodingScorer(metric, storedRows(), decodedLength(), decoder());
    }

    @Override
    public VectorStore successor(List<float[]> sample, int capacity, Arena arena) {
        ScalarCodes first = codes.successor(Vectors.toPoints(sample, metric), capacity, arena);
        ScalarCodes second = residuals == null
                ? null
                : first.hasFitOf(codes)
                        ? residuals.withSameFit(capacity, arena)
                        : first.forResiduals(residuals.format, arena);
        return new QuantizedStore(metric, first, second, lengths.successor(capacity, arena));
    }

    @Override
    public void copyFrom(VectorStore predecessor, int from, int to) {
        var old = (QuantizedStore) predecessor;
        lengths.rows().copyFrom(old.lengths.rows(), from, to);
        if (!codes.tryCopyFrom(old.codes, from, to)) {
            float[] point = old.point(from);
            Vectors.toPoint(point, metric, point);
            encode(to, point);
        } else if (residuals != null && old.residuals != null) {
            residuals.rows.copyFrom(old.residuals.rows, from, to);
        }
    }

    @Override
    public long bytes() {
        return codes.bytes()
                + (residuals == null ? 0 : residuals.bytes())
                + lengths.rows().bytes();
    }

    @Override
    public void writeTo(Sink sink, IntPredicate kept) {
        codes.writeTo(sink, kept);
        if (residuals != null) {
            residuals.writeTo(sink, kept);
        }
        sink.putRows(lengths.rows(), kept);
    }
}
