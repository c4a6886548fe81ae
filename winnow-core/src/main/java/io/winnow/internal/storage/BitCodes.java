package io.winnow.internal.storage;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.winnow.Metric;
import io.winnow.internal.kernel.BitKernels;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Points as about one bit a dimension: the signs of a random rotation, as in RaBitQ (Gao and Long, arXiv 2405.12497).
 *
 * <p>RaBitQ's error grows with the lengths of the row and of the query, and it shortens both by the centre of the row's
 * cluster. Here the leading principal components are taken out instead, and kept in eight bits each. That shortens both
 * about as much, and a row's code does not depend on its cell. A row has its own scale, so no point is out of range.
 */
record BitCodes(BitBasis basis, Rows rows) implements Codes {
    /** What one step of a code is worth as the top bits of an int. */
    static final float STEP = 1 << 24;

    /** It leaves room for a code to move by its fraction. */
    private static final float LARGEST_CODE = 126;

    static BitCodes allocate(BitBasis basis, int capacity, Arena arena) {
        return new BitCodes(basis, Rows.allocate(arena, basis.format.stride(), capacity));
    }

    void write(int slot, float[] point) {
        BitFormat format = basis.format;
        BitBasis.Splitter parts = basis.new Splitter();
        parts.split(point, true);
        MemorySegment memory = rows.memory();
        long row = rows.offset(slot);
        float largest = 0;
        for (float coordinate : parts.coordinates) {
            largest = Math.max(largest, Math.abs(coordinate));
        }
        int factors =
                BitKernels.factorsOf(parts.residualLength, Math.max(largest / LARGEST_CODE / STEP, Float.MIN_NORMAL));
        float step = BitKernels.scaleOf(factors) * STEP;
        // Of the point as it is coded, so that a row is at distance 0 from itself.
        float squaredLength = BitKernels.lengthOf(factors) * BitKernels.lengthOf(factors);
        for (int i = 0; i < format.axes() / Integer.BYTES; i++) {
            int codes = 0;
            // From the lowest code up, as each is the fraction of the next.
            for (int plane = Integer.BYTES - 1; plane >= 0; plane--) {
                codes >>>= Byte.SIZE;
                codes |= Math.round(parts.coordinates[Integer.BYTES * i + plane] / step - codes / STEP) << 24;
                float coded = codes / STEP * step;
                squaredLength += coded * coded;
            }
            memory.set(Rows.INT, row + 4L * (BitKernels.SCALAR_INTS + i), codes);
        }
        memory.set(Rows.FLOAT, row + BitKernels.SQUARED_LENGTH_OFFSET, squaredLength);
        memory.set(Rows.INT, row + BitKernels.FACTORS_OFFSET, factors);
        long[] signs = new long[format.bits() / Long.SIZE];
        Simd.BIT_KERNELS.quantize(parts.direction, 0, signs, new long[signs.length]);
        MemorySegment.copy(signs, 0, memory, Rows.LONG, row + format.headBytes(), signs.length);
    }

    /** Copies a row and returns true, if there are other codes with the same basis. */
    @SuppressWarnings("ReferenceEquality") // A successor that keeps the basis shares it.
    boolean tryCopyFrom(@Nullable BitCodes other, int from, int to) {
        if (other == null || other.basis != basis) {
            return false;
        }
        rows.copyFrom(other.rows, from, to);
        return true;
    }

    @Override
    public CodeScorer pointScorer(Metric measure) {
        return new BitScorer(this, Metric.EUCLIDEAN, measure);
    }

    @Override
    public Codes encodeAlike(int count, IntFunction<float[]> points) {
        BitCodes others = allocate(basis, count, Arena.ofAuto());
        for (int i = 0; i < count; i++) {
            others.write(i, points.apply(i));
        }
        return others;
    }

    @Override
    public void writeAlike(@Nullable Codes others, Sink sink) {
        Rows theirs = ((BitCodes) Objects.requireNonNull(others)).rows;
        sink.putBytes(theirs.memory()
                .asSlice(0, (long) theirs.stride() * theirs.capacity())
                .toArray(JAVA_BYTE));
    }

    @Override
    public Codes readAlike(int count, Source source) {
        byte[] bytes = source.getBytes();
        Integrity.require(
                bytes.length == (long) rows.stride() * count, "the centres' 1-bit codes have the wrong length");
        BitCodes others = allocate(basis, count, Arena.ofAuto());
        others.rows.memory().copyFrom(MemorySegment.ofArray(bytes));
        return others;
    }

    @Override
    public double scoreCost() {
        return 3 + rows.stride() / 18.0;
    }

    @Override
    public int rowBytes() {
        return rows.stride();
    }

    long bytes() {
        return rows.bytes() + basis.bytes();
    }

    static void writeTo(@Nullable BitCodes codes, Sink sink, IntPredicate kept) {
        sink.putInt(codes == null ? 0 : codes.basis.format.bits());
        if (codes != null) {
            codes.basis.writeTo(sink);
            sink.putRows(codes.rows, kept);
        }
    }

    /** Returns null if the store has no 1-bit codes, as none in version 1 has. */
    static @Nullable BitCodes readFrom(Source source, int dimension, int capacity) {
        int bits = source.version() < 2 ? 0 : source.getInt("the number of signs", 0, Byte.SIZE * dimension);
        if (bits == 0) {
            return null;
        }
        var format = new BitFormat(dimension, bits);
        Integrity.require(bits >= dimension && bits % BitFormat.CHUNK_BITS == 0, "the number of signs is out of range");
        return new BitCodes(BitBasis.readFrom(source, format), source.getRows(format.stride(), capacity));
    }
}
