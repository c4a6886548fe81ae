package io.winnow.bench.measure;

import java.util.function.LongPredicate;

/** A predicate that costs 200 ns a call: a chain of dependent multiplications, which hnswlib's driver repeats. */
public final class CostlyPredicate {
    public static final int NANOS = 200;

    /** The length of the chain that takes that long on this machine. */
    public static final int ROUNDS = calibrate();

    private CostlyPredicate() {}

    public static LongPredicate inGroup(short[] groupOf, int group) {
        return id -> spin(id, ROUNDS) != 0 && groupOf[(int) id] == group;
    }

    /** Never returns 0, as each step maps only 0 to 0, but no compiler knows that. */
    private static long spin(long id, int rounds) {
        long state = id + 1;
        for (int round = 0; round < rounds; round++) {
            state = (state ^ (state >>> 29)) * 0x9E3779B97F4A7C15L;
        }
        return state;
    }

    private static int calibrate() {
        int calls = 2000;
        int rounds = 100;
        // A processor overlaps the ends of successive calls, so the cost is not in proportion to the length.
        for (int step = 0; step < 4; step++) {
            long least = Long.MAX_VALUE;
            for (int attempt = 0; attempt < 50; attempt++) {
                long start = System.nanoTime();
                for (int id = 0; id < calls; id++) {
                    if (spin(id, rounds) == 0) {
                        throw new AssertionError("the chain reached 0");
                    }
                }
                least = Math.min(least, System.nanoTime() - start);
            }
            rounds = Math.max(1, Math.round((float) rounds * NANOS * calls / least));
        }
        return rounds;
    }
}
