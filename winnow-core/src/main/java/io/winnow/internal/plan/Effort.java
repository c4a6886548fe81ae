package io.winnow.internal.plan;

import io.winnow.Query;

/** One search's recall target or window, as each plan's own effort at a given pass rate. */
final class Effort {
    private static final double LN_4 = Math.log(4);

    /**
     * Recall is counted in nines, as in {@link Curves}. The plan's misses and the reranking's add up, so each must beat
     * the target. With these extra nines the plan may use 71 % of the misses that the target allows, and the reranking,
     * whose nines come on top of the plan's, 22 %.
     *
     * <p>Asked for 0.98 with a tenth passing, the hardest of three sets got 0.988. Without the plan's extra it got 0.981
     * in 11 % less time, and without the reranking's 0.986 in 2 % less.
     */
    private static final double PLAN_NINES = 0.15;

    private static final double RERANK_NINES = 0.5;

    /**
     * The walk's trials are harder than real queries, so it aims this many nines lower. On three sets that saved up to
     * 11 % of the distances, and a target of 0.98 still gave at least 0.987.
     */
    private static final double WALK_NINES = 0.1;

    /** Past the measured windows, doubling the window is taken to gain this many nines. */
    private static final double NINES_PER_DOUBLING = 0.5;

    /** A usual query gathers this many times as many matches past k as a window that was set by hand. */
    private static final double USUAL_WINDOWS = 2;

    /** The hardest query gathers this many times as many. */
    static final int MAX_WINDOWS = 6;

    /**
     * From far away all vectors are about equally near, and the slack would take in the whole index. So a walk ends at
     * this many times the window that the hardest family of trials needed.
     */
    private static final int MAX_CALIBRATED_WINDOWS = 3;

    private final Calibration calibration;
    private final Calibration.Needs needs;
    private final int k;
    private final int explicitWindow;
    private final double scale;
    private final double nines;

    /** Where the walk's slack is read. With a window, that is the slack with which a usual query gathers its share. */
    private final double ninesOfSlack;

    Effort(Calibration calibration, Query query, int k, double passRate) {
        this.calibration = calibration;
        this.needs = calibration.needs;
        this.k = k;
        this.explicitWindow = query.explicitWindow();
        this.scale = Math.max(1, (double) k / Calibration.K);
        if (explicitWindow > 0) {
            double usual = Calibration.K + USUAL_WINDOWS * Math.max(0, explicitWindow / scale - Calibration.K);
            // The graph's window is at least k, but the other plans can go on spending less.
            double shortOfK = Math.min(1, (double) explicitWindow / k);
            this.nines = shortOfK * ninesOf(usual, calibration.usual.windows(), levelAt(passRate));
            this.ninesOfSlack = ninesOf(usual, calibration.usual.gathered(), levelAt(passRate));
        } else {
            this.nines = -Math.log10(1 - query.targetRecall()) + PLAN_NINES;
            this.ninesOfSlack = nines - WALK_NINES;
        }
    }

    private double levelAt(double passRate) {
        return Math.log(scale / passRate) / LN_4;
    }

    /** Returns the highest recall at which a curve of matches gathered is within a number. */
    private double ninesOf(double matches, Curves gathered, double level) {
        double reached = calibration.coversGraph() ? Curves.STEP : 1;
        double spent = Calibration.K;
        for (int point = 0; point < Curves.POINTS && calibration.coversGraph(); point++) {
            double needed = gathered.at(level, Curves.ninesAt(point));
            if (needed > matches + 0.5) {
                return reached + Curves.STEP * Math.max(0, matches - spent) / (needed - spent);
            }
            reached = Curves.ninesAt(point);
            spent = needed;
        }
        return reached + NINES_PER_DOUBLING * Math.max(0, Math.log(matches / spent) / Math.log(2));
    }

    /** Returns whether the measurements support the recall asked for. */
    boolean isMeasured() {
        return calibration.basis() > 0 && (explicitWindow > 0 || nines <= Curves.MAX_NINES + PLAN_NINES + 1e-6);
    }

    /** Returns by how many standard errors the search codes may overstate a distance. */
    float errorBoundAt(double passRate) {
        return isMeasured()
                ? (float) Math.min(
                        needs.errorBounds().beyond(levelAt(passRate), nines + RERANK_NINES), Collector.MAX_ERROR_BOUND)
                : Collector.MAX_ERROR_BOUND;
    }

    /** Returns the least number of matches that the walk gathers. */
    int leastWindow() {
        return (int) Math.max(
                k, explicitWindow > 0 || calibration.coversGraph() ? explicitWindow : 20 * scale * Calibration.K);
    }

    /** Returns the number of matches after which the walk ends whatever its slack. */
    double mostWindowAt(double passRate) {
        return explicitWindow > 0
                ? k + (double) MAX_WINDOWS * Math.max(0, explicitWindow - k)
                : MAX_CALIBRATED_WINDOWS * scale * needs.windows().beyond(levelAt(passRate), ninesOfSlack);
    }

    /** Returns how many matches a usual walk gathers, which is infinite if the graph was not measured. */
    double gatheredAt(double passRate) {
        double usual = explicitWindow > 0
                ? k + USUAL_WINDOWS * Math.max(0, explicitWindow - k)
                : scale * calibration.usual.gathered().at(levelAt(passRate), ninesOfSlack);
        return Math.max(leastWindow(), usual);
    }

    /** Returns how far past its cutoff the walk goes, as a share of it. */
    float slackAt(double passRate) {
        return calibration.coversGraph() ? (float) needs.slacks().beyond(levelAt(passRate), ninesOfSlack) : 0;
    }

    /** Returns the cells plan's reach, which is infinite if none was found to reach the recall. */
    double reachAt(double passRate) {
        return needs.reaches().beyond(levelAt(passRate), nines);
    }

    /** Returns the reach for a filter that passes whole regions, at this rate within them. */
    double reachApartAt(double passRate) {
        double near = needs.reaches().at(0, nines);
        double apart = needs.reachesApart().at(0, nines);
        return reachAt(passRate) + (apart > near ? apart - near : 0);
    }

    /** Returns how many matches must be reranked, if all are scored. */
    double reranksAt(double passRate) {
        return scale * calibration.usual.reranks().at(levelAt(passRate), nines + RERANK_NINES);
    }

    /** Returns the share of all slots that the cells plan is expected to probe. */
    double shareAt(double passRate) {
        double share = calibration.usual.shares().at(levelAt(passRate), nines);
        return Math.min(1, share * Math.exp(Math.max(0, nines - Curves.MAX_NINES)));
    }
}
