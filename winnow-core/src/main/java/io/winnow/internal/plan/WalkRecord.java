package io.winnow.internal.plan;

import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.TopK;
import java.util.Arrays;

/**
 * What one long walk of a calibration met of one level. A shorter walk is a prefix of it, so it shows the least slack,
 * and the least window, that would have got to each true neighbour.
 */
final class WalkRecord {
    final float[] slackNeeds;
    final float[] windowNeeds;

    /** The true neighbours' distances on the search codes. A copy of one is as good as itself. */
    private final float[] wanted;

    private final TopK nearest = new TopK();

    /** For each match in turn, the slack that it took to get there, {@link Packed}. */
    private final LongList slackByMatch = new LongList();

    private float slack;
    private int missing;

    WalkRecord(float[] wanted) {
        this.wanted = wanted;
        this.slackNeeds = new float[wanted.length];
        this.windowNeeds = new float[wanted.length];
        this.missing = wanted.length;
        nearest.reset(Calibration.K);
    }

    void visit(long node, boolean passes, SlackScale scale) {
        float distance = Packed.distance(node);
        float needed = (distance - nearest.worst()) / scale.at(nearest.worst());
        // Until there are enough matches, and among copies of the query, that is not a number or is infinite.
        slack = needed > slack && needed < Float.POSITIVE_INFINITY ? needed : slack;
        if (passes) {
            nearest.offer(node);
            slackByMatch.add(Packed.of(slack, 0));
            for (int i = 0; i < wanted.length && missing > 0; i++) {
                // The last bits of a sum may differ from one call to the next.
                if (Math.abs(distance - wanted[i]) <= 0x1p-20f * Math.abs(distance)) {
                    find(i, slack, slackByMatch.size());
                }
            }
        }
    }

    /** Records what a true neighbour needed, unless it was found before. */
    void find(int neighbour, float neededSlack, float neededWindow) {
        if (windowNeeds[neighbour] == 0) {
            slackNeeds[neighbour] = neededSlack;
            windowNeeds[neighbour] = Math.max(Calibration.K, neededWindow);
            missing--;
        }
    }

    int missing() {
        return missing;
    }

    /** Takes the neighbours that are still missing to need this many times what the walk had. */
    void giveUp(float factor) {
        for (int i = 0; i < wanted.length; i++) {
            find(i, factor * Math.max(slack, Float.MIN_NORMAL), factor * Math.max(1, slackByMatch.size()));
        }
    }

    /** Returns how many matches a walk with this slack gathers. Past the end of the record that is an estimate. */
    double gatheredWith(float allowed) {
        int matches = slackByMatch.size();
        if (allowed >= slack) {
            double grown = Calibration.K * Math.pow((double) matches / Calibration.K, Math.min(allowed / slack, 3));
            return grown > matches ? grown : Math.max(matches, Calibration.K);
        }
        return Math.max(Calibration.K, ~Arrays.binarySearch(slackByMatch.array(), 0, matches, Packed.of(allowed, 1)));
    }
}
