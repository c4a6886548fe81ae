package io.winnow.bench.soak;

import java.util.Arrays;

/**
 * What is measured, and how far it may rise. The ratios leave room for the sawtooth of relayouts and checkpoints, and
 * the margins for figures that are small.
 */
enum Gauge {
    BATCHES("batches written", Summary.SUM),
    READS("reads checked", Summary.SUM),
    CHECKPOINTS("logs removed by checkpoints", Summary.SUM),
    DELTAS("deltas replaced", Summary.SUM),
    RECLAIMED("cold files reclaimed", Summary.SUM),
    BACKUPS("backups checked", Summary.SUM),
    KILLS("kills", Summary.SUM),
    FILES("files", Summary.MEAN, 1.25, 4),
    DISK("MB of files", Summary.MEAN, 1.25, 2),
    BACKUP_DISK("MB of the backup", Summary.MEAN, 1.5, 2),
    WRITER_STATS("writer: MB by `stats()`", Summary.MEAN, 1.2, 1),
    WRITER_HEAP("writer: MB of live heap", Summary.MEDIAN, 1.15, 2),
    WRITER_MEMORY("writer: MB resident", Summary.MEDIAN, 1.15, 8),
    WRITER_DESCRIPTORS("writer: open files", Summary.MEDIAN, 1.25, 4),
    WRITER_MAPPINGS("writer: mapped files", Summary.MEDIAN, 1.25, 4),
    WRITER_THREADS("writer: threads", Summary.MEDIAN, 1, 2),
    WRITE_CPU("batch: median µs of its thread", Summary.MEDIAN, 1.5, 0),
    WRITE_WALL("batch: p99 ms", Summary.P99),
    SEARCH_CPU("search: median µs of its thread", Summary.MEDIAN, 1.5, 0),
    SEARCH_WALL("search: median µs", Summary.MEDIAN, 2, 0),
    SEARCH_TAIL("search: p99 µs", Summary.P99),
    DISTANCES("search: distances", Summary.MEAN, 1.25, 0),
    RECALL("recall, %", Summary.MEAN),
    FOLLOWER_HEAP("follower: MB of live heap", Summary.MEDIAN, 1.15, 2),
    FOLLOWER_MEMORY("follower: MB resident", Summary.MEDIAN, 1.15, 8),
    FOLLOWER_DESCRIPTORS("follower: open files", Summary.MEDIAN, 1.25, 4),
    FOLLOWER_MAPPINGS("follower: mapped files", Summary.MEDIAN, 1.25, 4),
    FOLLOWER_THREADS("follower: threads", Summary.MEDIAN, 1, 2),
    REFRESH_CPU("follower: median µs of its thread to refresh", Summary.MEDIAN, 1.5, 0),
    FOLLOWER_RECALL("follower: recall, %", Summary.MEAN),
    CORES("both processes: % of a core", Summary.MEAN);

    /** Takes samples. */
    interface Sink {
        void add(Gauge gauge, double value);
    }

    enum Summary {
        SUM,
        MEAN,
        MEDIAN,
        P99;

        double of(double[] samples) {
            double[] sorted = Arrays.stream(samples).sorted().toArray();
            if (this != SUM && sorted.length == 0) {
                return Double.NaN;
            }
            return switch (this) {
                case SUM -> Arrays.stream(sorted).sum();
                case MEAN -> Arrays.stream(sorted).sum() / sorted.length;
                case MEDIAN -> sorted[sorted.length / 2];
                case P99 -> sorted[(int) (0.99 * sorted.length)];
            };
        }
    }

    final String title;
    final Summary summary;
    private final double ratio;
    private final double margin;

    /** Makes one that is only shown. */
    Gauge(String title, Summary summary) {
        this(title, summary, 1, Double.POSITIVE_INFINITY);
    }

    Gauge(String title, Summary summary, double ratio, double margin) {
        this.title = title;
        this.summary = summary;
        this.ratio = ratio;
        this.margin = margin;
    }

    boolean mustStayLevel() {
        return Double.isFinite(margin);
    }

    /** Returns false too if either figure is missing. */
    boolean isLevel(double early, double late) {
        return late <= ratio * early + margin;
    }

    /** Returns whether it tells of something that a new writer does not start afresh. */
    boolean outlivesKills() {
        return this == FILES || this == DISK || this == BACKUP_DISK || name().startsWith("FOLLOWER");
    }
}
