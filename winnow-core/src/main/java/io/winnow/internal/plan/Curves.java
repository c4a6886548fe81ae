package io.winnow.internal.plan;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A measured effort for each depth and recall. Level {@code j} is the depth of ten neighbours among one vector in
 * {@code 4^j}. Recall is in <em>nines</em>: 0.9 is 1 and 0.99 is 2. An effort is infinite where none was enough.
 */
record Curves(float[] values) {
    static final double STEP = 0.125;
    static final int POINTS = 24;
    static final double MAX_NINES = STEP * POINTS;

    static Curves constant(float value) {
        float[] values = new float[POINTS];
        Arrays.fill(values, value);
        return new Curves(values);
    }

    static Curves of(List<float[]> levels) {
        float[] values = new float[levels.size() * POINTS];
        for (int level = 0; level < levels.size(); level++) {
            System.arraycopy(levels.get(level), 0, values, level * POINTS, POINTS);
        }
        return measured(values);
    }

    /** What could not be measured counts as out of reach. Saved as it is, it would make the index unreadable. */
    private static Curves measured(float[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = values[i] >= 0 ? values[i] : Float.POSITIVE_INFINITY;
        }
        return new Curves(values);
    }

    /** Gives a value for the effort at one point of a level. */
    interface Mapping {
        double at(int level, float effort);
    }

    Curves map(Mapping mapping) {
        float[] mapped = new float[values.length];
        for (int i = 0; i < mapped.length; i++) {
            mapped[i] = (float) mapping.at(i / POINTS, values[i]);
        }
        return measured(mapped);
    }

    /**
     * Returns one level: for each recall, the least effort whose mean recall over some trials is safely above it.
     *
     * @param trials for each trial, the effort that finds each of its true neighbours
     * @param margin how many of its standard errors the measured recall must beat the target by
     */
    static float[] leastEfforts(List<float[]> trials, double margin) {
        var needs = new LongList();
        int[] missed = new int[trials.size()];
        double squares = 0;
        for (int i = 0; i < missed.length; i++) {
            for (float need : trials.get(i)) {
                needs.add(Packed.of(need, i));
                squares += 2 * missed[i]++ + 1;
            }
        }
        needs.sort();
        float[] efforts = new float[POINTS];
        int point = 0;
        for (int found = 0; found < needs.size(); found++) {
            squares -= 2 * --missed[Packed.slot(needs.get(found))] + 1;
            double left = needs.size() - found - 1;
            // Only the error from misses that come together counts, as when a whole group is missed. With scattered
            // misses
            // the error is small, and the greatest of several families' efforts errs on the high side by as much.
            double error = Math.sqrt(Math.max(0, squares - left - left * left / missed.length));
            // One miss more than was seen, so that a small sample cannot promise a high recall.
            double nines = -Math.log10((left + 1 + margin * error) / needs.size());
            for (; point < POINTS && ninesAt(point) <= nines; point++) {
                efforts[point] = Packed.distance(needs.get(found));
            }
        }
        // Past what so few trials can show, each nine is taken to cost as much as those before did.
        float most = needs.size() == 0 ? 0 : Packed.distance(needs.get(needs.size() - 1));
        for (int shown = Math.max(1, point); point < POINTS; point++) {
            efforts[point] = most * (point + 1) / shown;
        }
        return efforts;
    }

    static double ninesAt(int point) {
        return STEP * (point + 1);
    }

    int levels() {
        return values.length / POINTS;
    }

    /** Interpolates, and past the edges gives the edge's value. */
    double at(double level, double nines) {
        double row = Math.clamp(level, 0, levels() - 1);
        int below = (int) row;
        return mix(onLevel(below, nines), onLevel((int) Math.ceil(row), nines), row - below);
    }

    /** Like {@link #at}, but past the highest recall the effort grows in proportion to the nines. */
    double beyond(double level, double nines) {
        return at(level, nines) * Math.max(1, nines / MAX_NINES);
    }

    private double onLevel(int level, double nines) {
        double point = Math.clamp(nines / STEP - 1, 0, POINTS - 1);
        int below = (int) point;
        return mix(values[level * POINTS + below], values[level * POINTS + (int) Math.ceil(point)], point - below);
    }

    private static double mix(double a, double b, double shareOfB) {
        return a == b ? a : Double.isInfinite(a + b) ? Double.POSITIVE_INFINITY : a + shareOfB * (b - a);
    }

    /** Returns the greater of two efforts everywhere. */
    Curves max(Curves other) {
        float[] greater = values.clone();
        for (int i = 0; i < Math.min(values.length, other.values.length); i++) {
            greater[i] = Math.max(values[i], other.values[i]);
        }
        return new Curves(greater);
    }

    static Curves readFrom(Source source) {
        float[] values = source.getFloats();
        Integrity.require(
                values.length > 0
                        && values.length % POINTS == 0
                        && IntStream.range(0, values.length).allMatch(i -> values[i] >= 0),
                "the calibration has the wrong shape");
        return new Curves(values);
    }
}
