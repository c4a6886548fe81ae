package io.winnow.internal.plan;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.Scorer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the results of a {@link Goal} from the slots that a plan offers, and tells the plan how far to look.
 *
 * <p>It ranks the slots on the search codes. Then it reranks them on finer codes, if there are any, and last on the
 * stored vectors. As in RaBitQ (Gao and Long, arXiv 2405.12497), a slot is reranked only if it could still win within
 * the <em>error bound</em>, a number of standard errors. Here that number is calibrated for each recall.
 */
final class Collector {
    /** An error bound this wide loses about one neighbour in a million. */
    static final float MAX_ERROR_BOUND = 4.5f;

    /** With no bound on the error the codes rule nothing out, so every slot is scored on its stored vector. */
    static final float EXACT = Float.POSITIVE_INFINITY;

    private static final int BATCH = 96;

    private final Layout layout;
    private final Shortlist searched;
    private final @Nullable Shortlist refined;
    private final boolean dropsDimensions;
    private final Scorer stored;
    private final Cutoff storedCutoff = new Cutoff();

    /** The slots that were scored on the stored vectors, {@link Packed}. */
    private final LongList results = new LongList();

    private final IntList pending = new IntList();
    private float[] distances = new float[0];
    private Goal goal = Goal.nearest(1);
    private boolean isExact;
    private float errorBound;
    private float rerankErrorBound;
    private long scored;
    private int reranked;

    /** What the last {@link #refine} showed the search codes' cutoff to be too low by. */
    private float correction;

    Collector(Layout layout) {
        CodeScorer finer = layout.store().refiningScorer();
        this.layout = layout;
        this.searched = new Shortlist(layout.store().searchScorer());
        this.refined = finer == null ? null : new Shortlist(finer);
        this.dropsDimensions = layout.store().dropsDimensions();
        this.stored = layout.store().storedScorer();
    }

    /** Starts a search, with an error bound in standard errors. */
    void start(float[] query, Goal newGoal, float newErrorBound) {
        goal = newGoal;
        errorBound = newErrorBound;
        isExact = errorBound == EXACT;
        // Fine codes leave so few slots to rerank that a wider bound costs little.
        boolean isFine = refined == null && !dropsDimensions;
        rerankErrorBound = isFine ? Math.min(2 * errorBound, MAX_ERROR_BOUND) : errorBound;
        scored = 0;
        forgetOffers();
        stored.setQuery(query);
        if (!isExact) {
            searched.scorer.setQuery(query);
            if (refined != null) {
                refined.scorer.setQuery(query);
            }
        }
    }

    /** Starts afresh on the same query. */
    void forgetOffers() {
        pending.clear();
        results.clear();
        searched.reset(goal);
        if (refined != null) {
            refined.reset(goal);
        }
        storedCutoff.reset(goal);
        reranked = 0;
        correction = 0;
    }

    /** Makes room for this many offers that are scored already. */
    void reserve(int offers) {
        searched.reserve(offers);
    }

    /** Returns the scorer of the search codes. It has the query, unless the search is exact. */
    CodeScorer searchScorer() {
        return searched.scorer;
    }

    /** Offers the slots of a block's word. They are scored once enough have gathered, or at a {@link #flush}. */
    void offerBlock(int block, long bits) {
        pending.addBlock(block, bits);
        if (pending.size() >= BATCH) {
            flush();
        }
    }

    void offer(int slot) {
        pending.add(slot);
        if (pending.size() >= BATCH) {
            flush();
        }
    }

    void offer(int[] slots, int from, int to) {
        pending.addAll(slots, from, to);
        flush();
    }

    /** Offers a slot that was scored on the search codes, {@link Packed}. */
    void offerScored(long entry) {
        searched.offer(entry);
    }

    int pending() {
        return pending.size();
    }

    void flush() {
        scorePending(isExact ? null : searched);
    }

    /** Scores the pending slots for a shortlist, or on the stored vectors if there is none. */
    private void scorePending(@Nullable Shortlist shortlist) {
        int count = pending.size();
        if (distances.length < count) {
            distances = new float[2 * count];
        }
        (shortlist == null ? stored : shortlist.scorer).score(pending.array(), count, distances);
        scored += count;
        if (shortlist != null) {
            shortlist.offerAll(pending.array(), distances, count);
        } else {
            for (int i = 0; i < count; i++) {
                if (distances[i] <= Math.min(storedCutoff.distance(), goal.radius())) {
                    results.add(Packed.of(distances[i], pending.get(i)));
                    storedCutoff.offer(results.get(results.size() - 1));
                }
            }
        }
        pending.clear();
    }

    /** Returns the search codes' cutoff: that of the goal, or of the tenth best if that is farther. */
    float cutoff() {
        return searched.cutoff.distance();
    }

    /** Returns the match that is at the search codes' cutoff, {@link Packed}. */
    long boundary() {
        return searched.cutoff.boundary();
    }

    /**
     * Returns an estimate of the true cutoff. The k-th least of noisy distances is too low, and reranking shows by how
     * much.
     */
    float correctedCutoff() {
        return cutoff() + correction;
    }

    /**
     * Returns the distance on the search codes up to which a walk must go, as a slot there may still beat the true cutoff.
     *
     * <p>Where the codes drop dimensions, every row's error is large and the calibrated slack allows for it. There the walk
     * goes further only if the error is as large as the distances are. Going further always took four times as long on text.
     */
    float walkLimit(float scaleOfDistances) {
        float limit = correctedCutoff() + errorBound * searched.error();
        return dropsDimensions && limit - cutoff() < scaleOfDistances ? cutoff() : limit;
    }

    /** Reranks the slots that could still win by one step, which corrects the cutoff. */
    void refine() {
        flush();
        if (!isExact) {
            reranked += advance(searched, refined, rerankErrorBound);
            float finer = (refined == null ? storedCutoff : refined.cutoff).distance();
            boolean isKnown = !goal.isRange() && finer < Float.POSITIVE_INFINITY;
            correction = isKnown ? finer - cutoff() : 0;
        }
    }

    /**
     * Reranks a shortlist's slots that could still win into the next one, in growing batches, and returns their number.
     */
    private int advance(Shortlist from, @Nullable Shortlist to, float errors) {
        Cutoff finer = to == null ? storedCutoff : to.cutoff;
        for (int done = 0; ; ) {
            int batch = Math.clamp(done == 0 ? goal.depth() : done / 2, 8, BATCH);
            float finerError = to == null ? 0 : errors * to.error();
            from.takeForRerank(pending, batch, finer, goal.radius(), finerError, errors);
            if (pending.size() == 0) {
                return done;
            }
            done += pending.size();
            scorePending(to);
        }
    }

    /** Returns how many slots had to be reranked after the search codes. */
    int reranked() {
        return reranked;
    }

    long distances() {
        return scored;
    }

    /** Returns whether a larger k would bring nothing more of the slots that were offered. */
    boolean hasEverything() {
        return goal.isRange() || storedCutoff.distance() == Float.POSITIVE_INFINITY;
    }

    /**
     * Returns the results, {@link Packed}: nearest first, and ties by id. For groups they are the goal's
     * nearest, the best of each group, and perhaps others of those groups.
     */
    long[] finish() {
        refine();
        if (!isExact && refined != null) {
            advance(refined, null, MAX_ERROR_BOUND);
        }
        results.sort();
        long[] entries = results.array();
        int most = goal.isRange() || goal.groupOf() != null ? results.size() : Math.min(goal.k(), results.size());
        int end = 0;
        while (end < most && Packed.distance(entries[end]) <= storedCutoff.distance()) {
            int start = end++;
            while (end < results.size() && Packed.distance(entries[end]) == Packed.distance(entries[start])) {
                end++;
            }
            if (end - start > 1) {
                sortById(entries, start, end);
            }
        }
        return Arrays.copyOf(entries, Math.min(most, end));
    }

    private void sortById(long[] entries, int from, int to) {
        long[] ids = new long[to - from];
        Arrays.setAll(ids, i -> layout.idOf(Packed.slot(entries[from + i])));
        long[] ascending = ids.clone();
        Arrays.sort(ascending);
        long[] tied = Arrays.copyOfRange(entries, from, to);
        for (int i = 0; i < ids.length; i++) {
            entries[from + Arrays.binarySearch(ascending, ids[i])] = tied[i];
        }
    }
}
