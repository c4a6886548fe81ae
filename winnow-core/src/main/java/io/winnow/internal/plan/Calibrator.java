package io.winnow.internal.plan;

import io.winnow.Workers;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.graph.Walk;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.threads.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures the effort that each recall needs, against exact search. It tries several families of queries, and keeps for
 * each effort what the most demanding family needs. The efforts are all relative to a query's own distances, so they
 * differ little between families, and an easy query stays cheap.
 */
public final class Calibrator {
    private static final int STORED_ROWS = 256;
    private static final int HARDEST_ROWS = 96;
    private static final int BLENDS = 256;

    /** Queries that share one pass over the vectors, a cache's worth at a time. */
    private static final int GROUP = 16;

    private static final int CHUNK = 128;

    /** The measured recall must beat the target by this many of its standard errors. */
    private static final double MARGIN = 2;

    /** The error bound with which the true neighbours are searched for. */
    private static final float ERROR_BOUND_OF_TRUTH = 3.5f;

    /** The trials of a family that its usual work is measured on. */
    private static final int PRICED = 96;

    private final Layout layout;
    private final SlotSet live;
    private final boolean hasGraph;
    private final Workers workers;
    private final List<int[]> levels = new ArrayList<>();

    private Calibrator(Layout layout, Population population, Workers workers) {
        this.layout = layout;
        this.live = population.live();
        this.hasGraph = population.isMostlyLinked();
        this.workers = workers;
        for (int[] slots = live.toArray(); slots.length >= 2 * Calibration.K; ) {
            levels.add(slots);
            int next = levels.size();
            slots = Arrays.stream(slots)
                    .filter(slot -> Trial.levelOf(slot) >= next)
                    .toArray();
        }
    }

    /** Returns efforts that suit the index's own vectors, points beside them, and the user's samples. */
    public static Calibration measure(Layout layout, Population population, List<float[]> samples, Workers workers) {
        return population.live().size() < Calibration.MIN_VECTORS
                ? Calibration.NONE
                : new Calibrator(layout, population, workers).measure(samples);
    }

    private Calibration measure(List<float[]> samples) {
        int size = live.size();
        var queries = new TrialQueries(layout, levels.getFirst());
        List<Trial> stored = queries.storedRows(STORED_ROWS);
        // A stretch of this length is about a group of cells, which is far larger than a document.
        List<Trial> nearBlends = queries.blends(BLENDS, (int) Math.pow(size, 0.75));
        List<Trial> given =
                samples.stream().map(query -> new Trial(query, Graph.NONE)).toList();
        Calibration.Needs needs = Stream.of(
                        stored, nearBlends, queries.blends(BLENDS, size), queries.hardestRows(HARDEST_ROWS), given)
                .filter(family -> !family.isEmpty())
                .map(this::needsOf)
                .reduce(Calibration.Needs::max)
                .orElseThrow();
        List<Trial> priced = Stream.of(stored, given.isEmpty() ? nearBlends : given)
                .flatMap(family -> family.stream().limit(PRICED))
                .toList();
        return new Calibration(size, hasGraph, needs, usualWork(priced, needs));
    }

    private Calibration.Needs needsOf(List<Trial> trials) {
        Parallel.forEach(workers, Math.ceilDiv(trials.size(), GROUP), 1, () -> {
            List<Collector> collectors =
                    Stream.generate(() -> new Collector(layout)).limit(GROUP).toList();
            CodeScorer scorer = layout.store().searchScorer();
            var walk = new Walk(layout.graph(), scorer);
            var bounds = new CellBounds(layout, scorer);
            return group -> {
                List<Trial> members = trials.subList(group * GROUP, Math.min(trials.size(), (group + 1) * GROUP));
                findTruths(members, region(group), collectors);
                for (Trial trial : members) {
                    trial.measureCodes(scorer);
                    trial.measureCells(bounds, layout.extents());
                    if (hasGraph) {
                        trial.measureGraph(walk, layout, bounds, live);
                    }
                }
            };
        });
        int walked = trials.getFirst().walks.size();
        for (int level = 0; level < walked; level++) {
            giveUpWalks(trials, level);
        }
        // Leaving a row out removes a node from the graph. That makes its walk harder, so it needs no margin.
        double margin = trials.getFirst().own == Graph.NONE ? MARGIN : 0;
        Curves unknown = Curves.constant(Float.POSITIVE_INFINITY);
        return new Calibration.Needs(
                efforts(trials, MARGIN, levels.size(), (trial, level) -> trial.errorBounds.get(level)),
                hasGraph
                        ? efforts(trials, margin, walked, (trial, level) -> trial.walks.get(level).slackNeeds)
                        : unknown,
                hasGraph
                        ? efforts(trials, margin, walked, (trial, level) -> trial.walks.get(level).windowNeeds)
                        : unknown,
                efforts(trials, MARGIN, levels.size(), (trial, level) -> trial.reaches.get(level)),
                efforts(trials, MARGIN, 1, (trial, _) -> trial.reaches.getLast()));
    }

    /**
     * If the walks missed a few neighbours, those count as lying just past their ends. If they missed more, no effort
     * is enough.
     */
    private static void giveUpWalks(List<Trial> trials, int level) {
        double missing = mean(trials, trial -> trial.walks.get(level).missing());
        float factor = missing > 0.03 * Calibration.K ? Float.POSITIVE_INFINITY : 1.25f;
        trials.forEach(trial -> trial.walks.get(level).giveUp(factor));
    }

    private static Curves efforts(
            List<Trial> trials, double margin, int levels, BiFunction<Trial, Integer, float[]> needsAt) {
        return Curves.of(IntStream.range(0, levels)
                .mapToObj(level -> Curves.leastEfforts(
                        trials.stream()
                                .map(trial -> needsAt.apply(trial, level))
                                .toList(),
                        margin))
                .toList());
    }

    /** Returns a tenth of the slots, in a few stretches. Neighbouring slots lie near each other in space. */
    private int[] region(int seed) {
        int[] slots = levels.getFirst();
        int stretch = slots.length / 40;
        return new SplittableRandom(seed)
                .ints(0, 40)
                .distinct()
                .limit(4)
                .flatMap(i -> Arrays.stream(slots, i * stretch, (i + 1) * stretch))
                .toArray();
    }

    private void findTruths(List<Trial> trials, int[] region, List<Collector> collectors) {
        for (int i = 0; i < trials.size(); i++) {
            collectors.get(i).start(trials.get(i).query, Goal.nearest(Calibration.K + 1), ERROR_BOUND_OF_TRUTH);
        }
        for (int level = 0; level <= levels.size(); level++) {
            int[] slots = level < levels.size() ? levels.get(level) : region;
            for (int from = 0; from < slots.length; from += CHUNK) {
                for (int i = 0; i < trials.size(); i++) {
                    collectors.get(i).offer(slots, from, Math.min(from + CHUNK, slots.length));
                }
            }
            for (int i = 0; i < trials.size(); i++) {
                trials.get(i)
                        .addTruth(collectors.get(i).finish(), collectors.get(i).reranked());
                collectors.get(i).forgetOffers();
            }
        }
    }

    private Calibration.Usual usualWork(List<Trial> trials, Calibration.Needs needs) {
        int[] sizes = IntStream.range(0, layout.partition().outlierCell())
                .map(layout.extents()::size)
                .toArray();
        return new Calibration.Usual(
                needs.errorBounds()
                        .map((level, errorBound) -> mean(trials, trial -> reranksWith(trial, level, errorBound))),
                needs.slacks()
                        .map((level, slack) -> hasGraph
                                ? typical(
                                        trials, trial -> trial.walks.get(level).gatheredWith(slack))
                                : Double.POSITIVE_INFINITY),
                hasGraph
                        ? efforts(
                                trials,
                                0,
                                needs.windows().levels(),
                                (trial, level) -> trial.walks.get(level).windowNeeds)
                        : needs.windows(),
                needs.reaches().map((level, reach) -> mean(trials, trial -> shareWith(trial, level, reach, sizes))),
                (float) mean(trials, trial -> trial.perHopOfShortWalk),
                (float) mean(trials, trial -> trial.perHopOfLongWalk));
    }

    /** The matches to rerank grow about exponentially with the error bound. */
    private static double reranksWith(Trial trial, int level, float errorBound) {
        return Calibration.K
                * Math.pow((double) trial.reranks.get(level) / Calibration.K, errorBound / ERROR_BOUND_OF_TRUTH);
    }

    /** Returns the share of slots that lie in the cells probed at a reach. */
    private static double shareWith(Trial trial, int level, float reach, int[] sizes) {
        float limit = trial.limits.get(level);
        long probed = 0;
        long all = 0;
        for (int cell = 0; cell < sizes.length; cell++) {
            probed += trial.bases[cell] - reach * trial.slopes[cell] > limit ? 0 : sizes[cell];
            all += sizes[cell];
        }
        return (double) probed / Math.max(1, all);
    }

    private static double mean(List<Trial> trials, ToDoubleFunction<Trial> measure) {
        return trials.stream().mapToDouble(measure).average().orElseThrow();
    }

    /** Returns the geometric mean, which a few trials that are far costlier than real queries do not sway. */
    private static double typical(List<Trial> trials, ToDoubleFunction<Trial> measure) {
        return Math.exp(mean(trials, trial -> Math.log(measure.applyAsDouble(trial))));
    }
}
