package io.winnow.internal.storage;

import io.winnow.internal.kernel.Simd;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** What 1-bit codes are fitted to: a centre, and the principal axes around it. Immutable. */
final class BitBasis {
    final BitFormat format;
    final float[] centre;
    private final float[][] axes;
    private final Rotation rotation;

    /** Cosines by the balance of matching signs, from minus all to all: for a query, and between two rows. */
    final float[] queryCosines;

    final float[] rowCosines;

    private BitBasis(BitFormat format, float[] centre, List<float[]> axes) {
        this.format = format;
        this.centre = centre;
        this.axes = axes.stream()
                .map(axis -> Arrays.copyOf(axis, Math.ceilDiv(axis.length, 16) * 16))
                .toArray(float[][]::new);
        this.rotation = new Rotation(format.bits());
        int bits = format.bits();
        this.queryCosines = new float[2 * bits + 1];
        this.rowCosines = new float[2 * bits + 1];
        for (int balance = -bits; balance <= bits; balance++) {
            // A unit vector's components are Gaussian, so their magnitudes add up to about sqrt(2 bits / pi).
            queryCosines[bits + balance] = (float) (balance / Math.sqrt(2 * bits / Math.PI));
            // Two vectors differ in a sign as often as their angle is a share of a half turn (Charikar, STOC 2002).
            rowCosines[bits + balance] = (float) Math.sin(Math.PI / 2 * balance / bits);
        }
    }

    /**
     * Fits a basis to points. The dot product's queries cannot be centred, so for it the axes span the centre too,
     * which is then coded as finely as they are.
     */
    static BitBasis fit(List<float[]> points, float[] centre, BitFormat format, boolean spansCentre) {
        float[] origin = spansCentre ? new float[centre.length] : centre;
        return new BitBasis(format, centre, PrincipalAxes.of(points, origin, format.axes()));
    }

    /** Returns the same centre and axes with more signs. */
    BitBasis larger() {
        return new BitBasis(format.larger(), centre, List.of(axes));
    }

    void writeTo(Sink sink) {
        sink.putFloats(centre);
        Stream.of(axes).forEach(axis -> sink.putFloats(Arrays.copyOf(axis, centre.length)));
    }

    static BitBasis readFrom(Source source, BitFormat format) {
        return new BitBasis(
                format,
                source.getFloats("the centre of the 1-bit codes", format.dimension()),
                source.getList(format.axes(), () -> source.getFloats("a principal axis", format.dimension())));
    }

    long bytes() {
        return Float.BYTES * (centre.length * (1L + axes.length) + 2L * rowCosines.length) + rotation.bytes();
    }

    /** Splits points into their coordinates along the axes and a residual, for one thread. */
    final class Splitter {
        final float[] coordinates = new float[axes.length];

        /** The residual's direction, rotated, with the length {@link #directionLength}. */
        final float[] direction = rotation.newBuffer();

        final float directionLength = rotation.gain();
        float residualLength;
        private final float[] scratch = rotation.newBuffer();

        void split(float[] point, boolean isCentred) {
            if (isCentred) {
                for (int i = 0; i < centre.length; i++) {
                    direction[i] = point[i] - centre[i];
                }
            } else {
                System.arraycopy(point, 0, direction, 0, centre.length);
            }
            Arrays.fill(direction, centre.length, direction.length, 0);
            Simd.BIT_KERNELS.project(axes, direction, coordinates);
            residualLength = (float) Vectors.normalize(direction, direction);
            rotation.apply(direction, scratch);
        }
    }
}
