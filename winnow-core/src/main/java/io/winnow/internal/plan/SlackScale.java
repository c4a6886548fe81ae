package io.winnow.internal.plan;

import io.winnow.Metric;

/** The length that a walk's slack is a share of. For one thread. */
final class SlackScale {
    private final boolean isDot;
    private float entryDistance;

    SlackScale(Metric metric) {
        this.isDot = metric == Metric.DOT;
    }

    /** Takes the distance of the node where a walk entered. */
    void enterAt(float distance) {
        entryDistance = distance;
    }

    /**
     * Returns the size of the cutoff. A dot product can be near zero by chance, so there the distance from the entry
     * counts too.
     */
    float at(float cutoff) {
        return isDot ? Math.max(Math.abs(cutoff), entryDistance - cutoff) : Math.abs(cutoff);
    }
}
