package io.winnow.internal.plan;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.Tournament;
import io.winnow.internal.storage.CodeScorer;

/** The matches that one format of codes cannot rule out, waiting to be scored more finely, nearest first. */
final class Shortlist {
    /**
     * Matches within this many standard errors of the cutoff are kept. The cutoff itself may be three too low. At the
     * default recall, 2 lost up to 0.7 % of the neighbours and 4 lost none. This costs 2 % more time than 4, and leaves
     * room for higher recalls.
     */
    private static final float KEEP = 6;

    /**
     * A later match is assumed to have at most this many times the largest error met so far. It is a margin for rows of
     * uneven length. On three sets of even ones, any value from 1 to 3 gave the same recall, within 4 % of the time.
     */
    private static final float ERROR_SPREAD = 1.5f;

    final CodeScorer scorer;
    final Cutoff cutoff = new Cutoff();

    /** Kept matches that are not yet in the queue, {@link Packed}. */
    private final LongList fresh = new LongList();

    private final Tournament queue = new Tournament();
    private final IntList slotByPlace = new IntList();
    private float[] distances = new float[0];

    /** The error at the cutoff. It falls only slowly, as one match's may be far less than is usual. */
    private float error;

    private float largestError;
    private float limit;

    Shortlist(CodeScorer scorer) {
        this.scorer = scorer;
    }

    void reset(Goal goal) {
        cutoff.reset(goal);
        fresh.clear();
        queue.clear();
        slotByPlace.clear();
        error = 0;
        largestError = 0;
        limit = Float.POSITIVE_INFINITY;
    }

    void reserve(int offers) {
        fresh.reserve(offers);
        slotByPlace.reserve(offers);
        if (distances.length < offers) {
            distances = new float[offers];
        }
    }

    void offerAll(int[] slots, float[] scores, int count) {
        for (int i = 0; i < count; i++) {
            if (scores[i] <= limit) {
                offer(Packed.of(scores[i], slots[i]));
            }
        }
    }

    void offer(long entry) {
        if (cutoff.isByGroup() && isBeatenInItsGroup(Packed.slot(entry), Packed.distance(entry))) {
            return;
        }
        fresh.add(entry);
        if (cutoff.offer(entry) && cutoff.distance() < Float.POSITIVE_INFINITY) {
            error = Math.max(0.9f * error, scorer.errorAt(Packed.slot(cutoff.boundary()), cutoff.distance()));
            limit = cutoff.distance() + KEEP * error;
        }
    }

    private boolean isBeatenInItsGroup(int slot, float distance) {
        return distance - KEEP * Math.max(error, scorer.errorAt(slot, distance)) > cutoff.distanceFor(slot);
    }

    /** Returns the standard error of distances at the cutoff, or 0 while that is infinite. */
    float error() {
        return error;
    }

    /**
     * Moves to {@code out} at most this many of the nearest matches that may beat a finer cutoff, and drops those on the
     * way that cannot.
     *
     * @param most the distance past which no match counts, whatever the finer cutoff is
     * @param finerError how far the finer cutoff itself may be too low
     * @param errorBound how many standard errors a match's distance may be too high
     */
    void takeForRerank(IntList out, int count, Cutoff finer, float most, float finerError, float errorBound) {
        enqueueFresh();
        float bound = Math.min(finer.distance(), most) + finerError;
        largestError = Math.max(largestError, error);
        for (long top; out.size() < count && (top = queue.top()) != Packed.FARTHEST; ) {
            float distance = Packed.distance(top);
            int slot = slotByPlace.get(Packed.slot(top));
            float own = scorer.errorAt(slot, distance);
            largestError = Math.max(largestError, own);
            if (distance - ERROR_SPREAD * errorBound * largestError > bound) {
                return;
            }
            queue.remove(Packed.slot(top));
            if (distance - errorBound * own <= Math.min(finer.distanceFor(slot), most) + finerError) {
                out.add(slot);
            }
        }
    }

    private void enqueueFresh() {
        if (distances.length < fresh.size()) {
            distances = new float[2 * fresh.size()];
        }
        int[] slots = slotByPlace.reserve(fresh.size());
        int count = 0;
        for (int i = 0; i < fresh.size(); i++) {
            distances[count] = Packed.distance(fresh.get(i));
            slots[slotByPlace.size() + count] = Packed.slot(fresh.get(i));
            count += distances[count] <= limit ? 1 : 0;
        }
        slotByPlace.resize(slotByPlace.size() + count);
        queue.addAll(distances, count);
        fresh.clear();
    }
}
