package io.winnow.bench.soak;

import io.winnow.Query;
import io.winnow.bench.report.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The samples of a run, summed up for each of its twelve periods. Writers are killed in the first two and the last two.
 * One writer lives through all those between, since a kill would hide what a process leaks.
 */
final class Periods implements Gauge.Sink {
    static final int COUNT = 12;

    private static final int STORMY = 2;
    private static final int COMPARED = 3;

    /** Three standard deviations, in points, of the recall of one query for ten whose mean is on the target. */
    private static final double RECALL_NOISE = 14;

    private final Map<Gauge, DoubleStream.Builder> samples = new EnumMap<>(Gauge.class);
    private final double[][] figures = new double[Gauge.values().length][COUNT];
    private final List<String> shortRecalls = new ArrayList<>();
    private int period;

    static boolean hasKills(int period) {
        return period < STORMY || period >= COUNT - STORMY;
    }

    @Override
    public synchronized void add(Gauge gauge, double value) {
        samples.computeIfAbsent(gauge, _ -> DoubleStream.builder()).add(value);
    }

    synchronized void endPeriod() {
        for (Gauge gauge : Gauge.values()) {
            DoubleStream.Builder taken = Objects.requireNonNullElseGet(samples.remove(gauge), DoubleStream::builder);
            double[] values = taken.build().toArray();
            double figure = gauge.summary.of(values);
            figures(gauge)[period] = figure;
            if ((gauge == Gauge.RECALL || gauge == Gauge.FOLLOWER_RECALL)
                    && figure < 100 * Query.DEFAULT_RECALL - RECALL_NOISE / Math.sqrt(values.length)) {
                shortRecalls.add(gauge.title + " was " + Table.text(figure) + " in period " + (period + 1));
            }
        }
        period++;
    }

    @SuppressWarnings("EnumOrdinal")
    private double[] figures(Gauge gauge) {
        return figures[gauge.ordinal()];
    }

    synchronized Table table(String title) {
        var table = new Table(
                title, "period", IntStream.rangeClosed(1, period).boxed().toList());
        for (Gauge gauge : Gauge.values()) {
            table.add(
                    gauge.title,
                    Arrays.stream(figures(gauge), 0, period)
                            .<Object>mapToObj(
                                    figure -> gauge.summary == Gauge.Summary.SUM ? (Object) (long) figure : figure)
                            .toList());
        }
        return table;
    }

    /** Names each figure that rose, and each recall that fell short. The long life's first period only warms it up. */
    synchronized List<String> faults() {
        List<String> faults = new ArrayList<>(shortRecalls);
        for (Gauge gauge : Gauge.values()) {
            double early = mean(gauge, STORMY + 1, STORMY + 1 + COMPARED);
            int end = gauge.outlivesKills() ? COUNT : COUNT - STORMY;
            double late = mean(gauge, end - COMPARED, end);
            if (gauge.mustStayLevel() && !gauge.isLevel(early, late)) {
                faults.add(gauge.title + " went from " + Table.text(early) + " to " + Table.text(late));
            }
        }
        return faults;
    }

    private double mean(Gauge gauge, int from, int to) {
        return Arrays.stream(figures(gauge), from, to)
                .filter(Double::isFinite)
                .average()
                .orElse(Double.NaN);
    }
}
