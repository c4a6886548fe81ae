package io.winnow.internal.storage;

import io.winnow.Metric;
import io.winnow.internal.kernel.Kernels;
import io.winnow.internal.kernel.Simd;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;

/**
 * Points as a few bits a dimension, relative to a centre, in the layout that {@link Kernels} describes. Each row has a
 * scale of its own, so no later point is ever out of range. The scale is one of 256, and its number is spelled by the
 * lowest bits of the row's first eight codes: a header would make a row of a usual dimension touch one more cache line.
 */
public final class ScalarCodes implements Codes {
    private static final int TYPICAL_SCALE = 96;

    /** Its multiples spread evenly over the ints. */
    private static final int GOLDEN_RATIO = 0x9E37_79B9;

    final ScalarFormat format;
    final float[] centre;
    final ColdRows rows;
    final float[] scales;
    private final long scaleBits;

    /** Whether they only refine what other codes have found, and so may lie in files. */
    private final boolean isCold;

    private ScalarCodes(ScalarFormat format, float[] centre, float[] scales, ColdRows rows, boolean isCold) {
        this.isCold = isCold;
        this.format = format;
        this.centre = centre;
        this.scales = scales;
        this.rows = rows;
        this.scaleBits = format.scaleBits();
    }

    /** Returns empty rows of eight bits a dimension that suit points like the sample. */
    public static ScalarCodes fit(List<float[]> points, int dimension, int capacity, Arena arena) {
        return fit(points, ScalarFormat.searched(dimension, 8), false, capacity, arena);
    }

    static ScalarCodes fit(List<float[]> points, ScalarFormat format, boolean isCold, int capacity, Arena arena) {
        float[] centre = Centre.of(points, format.dimension());
        return around(centre, Centre.typicalMagnitude(points, centre), format, isCold, capacity, arena);
    }

    /** Returns empty rows for what these codes leave over: about half a step either way. */
    ScalarCodes forResiduals(ScalarFormat residual, Arena arena) {
        double magnitude = scales[TYPICAL_SCALE] * format.step() / 2;
        return around(new float[centre.length], magnitude, residual, true, rows.capacity(), arena);
    }

    /** The scales ascend: sixteen to a doubling near the typical one, and ever sparser towards the extremes. */
    private static ScalarCodes around(
            float[] centre, double magnitude, ScalarFormat format, boolean isCold, int capacity, Arena arena) {
        float[] scales = new float[256];
        for (int i = 0; i < scales.length; i++) {
            double away = i - TYPICAL_SCALE;
            double doublings = away / 16 + 128 * Math.pow(away / 159, 5);
            double step = Math.min(magnitude * Math.pow(2, doublings), 0x1p53) / format.largestCode();
            scales[i] = (float) Math.max(step / format.step(), Float.MIN_NORMAL);
        }
        return new ScalarCodes(format, centre, scales, allocate(format, isCold, capacity, arena), isCold);
    }

    private static ColdRows allocate(ScalarFormat format, boolean isCold, int capacity, Arena arena) {
        return isCold
                ? ColdRows.allocate(arena, format.stride(), capacity)
                : ColdRows.of(Rows.allocate(arena, format.stride(), capacity));
    }

    /** Returns the bytes of a row of eight bits a dimension. */
    public static int stride(int dimension) {
        return ScalarFormat.searched(dimension, 8).stride();
    }

    public static ScalarCodes readFrom(Source source, int dimension, int capacity) {
        return readFrom(source, ScalarFormat.searched(dimension, 8), false, capacity);
    }

    static ScalarCodes readFrom(Source source, ScalarFormat format, boolean isCold, int capacity) {
        return new ScalarCodes(
                format,
                source.getFloats("the centre of the codes", format.dimension()),
                source.getFloats("the table of scales", 256),
                isCold
                        ? ColdRows.readFrom(source, format.stride(), capacity)
                        : ColdRows.of(source.getRows(format.stride(), capacity)),
                isCold);
    }

    public void writeTo(Sink sink, IntPredicate kept) {
        sink.putFloats(centre);
        sink.putFloats(scales);
        if (isCold) {
            rows.writeTo(sink, kept);
        } else {
            sink.putRows(Objects.requireNonNull(rows.plain()), kept);
        }
    }

    /** Returns empty rows, with the same fit unless the points have moved away from it. */
    ScalarCodes successor(List<float[]> points, int capacity, Arena arena) {
        return successor(points, isCold, capacity, arena);
    }

    ScalarCodes successor(List<float[]> points, boolean willBeCold, int capacity, Arena arena) {
        float[] fresh = Centre.of(points, centre.length);
        double magnitude = Centre.typicalMagnitude(points, fresh);
        double change = magnitude / (scales[TYPICAL_SCALE] * format.step() * format.largestCode());
        boolean isRescaled = Math.max(change, 1 / change) > (format.sharesScale() ? 1.5 : 4);
        return !points.isEmpty() && (rows.capacity() == 0 || isRescaled || Centre.isWorthMoving(centre, fresh, points))
                ? around(fresh, magnitude, format, willBeCold, capacity, arena)
                : new ScalarCodes(format, centre, scales, allocate(format, willBeCold, capacity, arena), willBeCold);
    }

    ScalarCodes withSameFit(int capacity, Arena arena) {
        return new ScalarCodes(format, centre, scales, allocate(format, isCold, capacity, arena), isCold);
    }

    @SuppressWarnings("ReferenceEquality") // A successor that keeps the fit shares its arrays.
    boolean hasFitOf(ScalarCodes other) {
        return other.centre == centre;
    }

    /** Copies a row and returns true, if the other rows have the same fit. */
    boolean tryCopyFrom(ScalarCodes other, int from, int to) {
        if (hasFitOf(other)) {
            rows.copyFrom(other.rows, from, to);
        }
        return hasFitOf(other);
    }

    public void write(int slot, float[] point) {
        float largest = Centre.largestMagnitude(point, centre);
        int scale = 0;
        for (int half = 128; half > 0; half >>= 1) {
            scale += scales[scale + half - 1] * format.step() * format.largestCode() < largest ? half : 0;
        }
        scale = format.sharesScale() ? Math.max(scale, TYPICAL_SCALE) : scale;
        // Equal components round alike, so that their errors add up instead of cancelling. Dither breaks that up.
        ByteBuffer row = rows.newRow();
        if (Math.abs(encode(row, point, scale, 0)) > 1.5 * Math.sqrt(centre.length)) {
            encode(row, point, scale, 0x1p-32f);
        }
        rows.write(slot, row.array());
    }

    /** Writes a row, and returns the sum of its rounding errors in steps. */
    private float encode(ByteBuffer row, float[] point, int scale, float dither) {
        float perStep = 1 / (scales[scale] * format.step());
        int planes = format.planes();
        int words = format.words();
        int levels = 1 << format.bits();
        float errors = 0;
        for (int i = 0; i < words; i++) {
            int word = 0;
            float fraction = 0;
            // From the lowest code up, as each is the fraction of the next.
            for (int position = 0; position < planes; position++) {
                int component = (planes - 1 - position) * words + i;
                boolean isPadding = component >= centre.length;
                float wanted = (isPadding ? 0 : (point[component] - centre[component]) * perStep) - fraction;
                int code;
                if (planes * i < 8) {
                    int bit = scale >> (planes * i + position) & 1;
                    code = 2 * Math.clamp((int) Math.rint((wanted - bit) / 2), -levels / 4, levels / 4 - 1) + bit;
                } else {
                    float noise = isPadding ? 0 : dither * (float) (component * GOLDEN_RATIO);
                    code = Math.clamp((int) Math.rint(wanted + noise), -levels / 2, levels / 2 - 1);
                }
                errors += code - wanted;
                word |= (code & (levels - 1)) << (format.bits() * position);
                fraction = ((code & (levels - 1)) + fraction) * (1f / levels);
            }
            row.putInt(Integer.BYTES * i, word);
        }
        return errors;
    }

    /** Decodes a point into an array of {@link ScalarFormat#decodedLength}, and zeroes the rest of it. */
    void decode(int slot, float[] out) {
        decodeOffsets(slot, out);
        for (int i = 0; i < centre.length; i++) {
            out[i] += centre[i];
        }
        Arrays.fill(out, centre.length, out.length, 0);
    }

    /** Returns a decoded point. */
    public float[] point(int slot) {
        float[] point = new float[format.decodedLength()];
        decode(slot, point);
        return Arrays.copyOf(point, centre.length);
    }

    /** Decodes a row, padding included, relative to the centre. */
    void decodeOffsets(int slot, float[] out) {
        long address = rows.address(slot);
        long offset = rows.offsetAt(address);
        MemorySegment memory = rows.memoryAt(address);
        Simd.KERNELS.decodeCodes(memory, offset, rows.stride() / 4, format.bits(), scaleAt(memory, offset), out);
    }

    /** Decodes the last component of a point. */
    float lastComponent(int slot) {
        int last = centre.length - 1;
        int words = rows.stride() / Integer.BYTES;
        long address = rows.address(slot);
        long offset = rows.offsetAt(address);
        int code =
                rows.memoryAt(address).get(Rows.INT, offset + 4L * (last % words)) << (format.bits() * (last / words));
        return centre[last] + scaleAt(rows.memoryAt(address), offset) * (float) code;
    }

    float scaleAt(MemorySegment memory, long offset) {
        return Kernels.scaleOf(memory, offset, scaleBits, scales);
    }

    /** Returns the distance between neighbouring values of a slot's codes. */
    float stepOf(int slot) {
        long address = rows.address(slot);
        return scaleAt(rows.memoryAt(address), rows.offsetAt(address)) * format.step();
    }

    @Override
    public CodeScorer pointScorer(Metric measure) {
        return new ScalarCodeScorer(this, Metric.EUCLIDEAN, measure, false, null);
    }

    @Override
    public double scoreCost() {
        return 3 + format.planes() * format.words() / 14.0;
    }

    @Override
    public int rowBytes() {
        return rows.stride();
    }

    public long bytes() {
        return rows.bytes() + 4L * (centre.length + scales.length);
    }
}
