package io.winnow.internal.plan;

import io.winnow.internal.slots.SlotSet;

/**
 * The vectors that one search may return, and their calibration.
 *
 * @param unlinked the live slots that are not yet in the graph
 */
public record Population(SlotSet live, SlotSet unlinked, Calibration calibration) {
    /** Returns whether the graph has enough of the vectors for its measurements to hold once it has them all. */
    public boolean isMostlyLinked() {
        return unlinked.size() <= live.size() / 50;
    }
}
