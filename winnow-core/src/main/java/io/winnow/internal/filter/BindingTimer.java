package io.winnow.internal.filter;

import java.util.function.BooleanSupplier;

/** Ends the binding of a filter when the time of its search is up. */
final class BindingTimer {
    /** Unwinds a binding that was cut short. */
    static final class Spent extends RuntimeException {
        private static final long serialVersionUID = 1;

        private Spent() {
            super(null, null, false, false);
        }
    }

    /** A step takes from tens of nanoseconds to a microsecond, so a small filter never looks at the clock. */
    private static final int STEPS_BETWEEN_LOOKS = 512;

    private final BooleanSupplier isTimeUp;
    private int steps;

    BindingTimer(BooleanSupplier isTimeUp) {
        this.isTimeUp = isTimeUp;
    }

    static BindingTimer unlimited() {
        return new BindingTimer(() -> false);
    }

    /** Counts one condition, value or tag. */
    void step() {
        step(1);
    }

    void step(int count) {
        steps += count;
        if (steps >= STEPS_BETWEEN_LOOKS) {
            steps = 0;
            if (isTimeUp.getAsBoolean()) {
                throw new Spent();
            }
        }
    }
}
