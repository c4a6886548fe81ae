package io.winnow.internal.collections;

/** A distance and a slot in one long, which orders by distance and then by slot. */
public final class Packed {
    /** Orders after every real entry. */
    public static final long FARTHEST = Long.MAX_VALUE;

    private Packed() {}

    public static long of(float distance, int slot) {
        return (long) flipIfNegative(Float.floatToRawIntBits(distance)) << 32 | slot;
    }

    public static float distance(long entry) {
        return Float.intBitsToFloat(flipIfNegative((int) (entry >> 32)));
    }

    public static int slot(long entry) {
        return (int) entry;
    }

    /** The bits of negative floats run backwards. */
    private static int flipIfNegative(int bits) {
        return bits ^ (bits >> 31 & Integer.MAX_VALUE);
    }
}
