package io.winnow.internal.cells;

import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.Codes;
import io.winnow.internal.storage.ScalarCodes;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cell centres as search codes. They are clustered in turn into groups of neighbouring numbers, so that a near cell is
 * found without scoring them all. The groups' centres follow the cells' in the same rows.
 */
public final class Centroids {
    /** Up to this many centres form one group. */
    private static final int FEW = 64;

    private final ScalarCodes codes;

    /** Where each group's cells start, and then where the last one's end. */
    private final int[] groupStarts;

    private @Nullable Codes likeSearchCodes;

    private Centroids(ScalarCodes codes, int[] groupStarts) {
        this.codes = codes;
        this.groupStarts = groupStarts;
    }

    /** Numbers the centres in an order of its own. */
    static Centroids of(List<float[]> centres, int dimension, Arena arena, Workers workers) {
        Points points = Points.of(centres, dimension);
        List<float[]> rows = new ArrayList<>();
        var starts = new IntList();
        starts.add(0);
        if (centres.size() <= FEW) {
            rows.addAll(centres);
            starts.add(rows.size());
        } else {
            List<float[]> groups = KMeans.centres(points, (int) Math.sqrt(centres.size()), workers);
            Centroids coarse = ungrouped(groups, dimension);
            List<float[]> kept = new ArrayList<>();
            int[][] members = Assignment.of(points, coarse, workers).members(groups.size());
            for (int group = 0; group < members.length; group++) {
                if (members[group].length > 0) {
                    Arrays.stream(members[group]).mapToObj(centres::get).forEach(rows::add);
                    starts.add(rows.size());
                    kept.add(groups.get(group));
                }
            }
            rows.addAll(kept.size() > 1 ? kept : List.of());
        }
        return new Centroids(encode(rows, dimension, arena), starts.toArray());
    }

    private static Centroids ungrouped(List<float[]> centres, int dimension) {
        return new Centroids(encode(centres, dimension, Arena.ofAuto()), new int[] {0, centres.size()});
    }

    private static ScalarCodes encode(List<float[]> rows, int dimension, Arena arena) {
        ScalarCodes codes =
                ScalarCodes.fit(Points.of(rows, dimension).sample(FEW).toList(), dimension, rows.size(), arena);
        for (int i = 0; i < rows.size(); i++) {
            codes.write(i, rows.get(i));
        }
        return codes;
    }

    static Centroids readFrom(Source source, int dimension, int capacity) {
        int[] starts = source.getInts();
        Integrity.require(
                starts.length >= 2
                        && starts[0] == 0
                        && starts[starts.length - 1] <= capacity
                        && IntStream.range(1, starts.length).allMatch(i -> starts[i - 1] <= starts[i]),
                "the groups of cells are out of order");
        int rows = starts[starts.length - 1] + (starts.length > 2 ? starts.length - 1 : 0);
        return new Centroids(ScalarCodes.readFrom(source, dimension, rows), starts);
    }

    void writeTo(Sink sink) {
        sink.putInts(groupStarts);
        codes.writeTo(sink, _ -> true);
    }

    public int count() {
        return groupStarts[groups()];
    }

    private int groups() {
        return groupStarts.length - 1;
    }

    /** Returns how many groups to look in for the cell that will hold a point. */
    int groupsToAssign() {
        return Math.max(6, groups() / 4);
    }

    long bytes() {
        return codes.bytes();
    }

    public Ranker ranker(Metric measure) {
        CodeScorer scorer = codes.pointScorer(measure);
        return new Ranker(scorer::setQuery, scorer::scoreCached);
    }

    /**
     * Returns a ranker that scores the centres with the query that a scorer of search codes already has, and so ignores
     * the points that it is given. Returns null if those codes are no faster than the centres' own.
     */
    public @Nullable Ranker rankerBeside(Codes searched, CodeScorer scorer) {
        Codes alike = likeSearchCodes(searched);
        return alike == null
                ? null
                : new Ranker(_ -> {}, (rows, count, distances) -> scorer.scoreAmong(alike, rows, count, distances));
    }

    /** Centres and search codes are of one generation, so this is the same for every caller. */
    private synchronized @Nullable Codes likeSearchCodes(Codes searched) {
        if (likeSearchCodes == null) {
            likeSearchCodes = searched.encodeAlike(rows(), codes::point);
        }
        return likeSearchCodes;
    }

    /** Writes the centres in the format of the search codes. Encoding them takes a new process longer than a search. */
    public void writeLike(Codes searched, Sink sink) {
        searched.writeAlike(likeSearchCodes(searched), sink);
    }

    public synchronized void readLike(Codes searched, Source source) {
        likeSearchCodes = searched.readAlike(rows(), source);
    }

    /** Returns the number of centres, those of groups included. */
    private int rows() {
        return count() + (groups() > 1 ? groups() : 0);
    }

    private interface RowScorer {
        void score(int[] rows, int count, float[] distances);
    }

    /** Scores centres for one thread. */
    public final class Ranker {
        private final Consumer<float[]> queries;
        private final RowScorer scorer;
        private final int[] allCells = IntStream.range(0, count()).toArray();
        private final int[] allGroups =
                IntStream.range(count(), count() + groups()).toArray();
        private final int[] cells = new int[count()];
        private final float[] cellDistances = new float[count()];
        private final float[] groupDistances = new float[groups()];
        private int scored;

        private Ranker(Consumer<float[]> queries, RowScorer scorer) {
            this.queries = queries;
            this.scorer = scorer;
        }

        /** Returns the distance to every centre, in an array that the next call overwrites. */
        public float[] all(float[] point) {
            queries.accept(point);
            scorer.score(allCells, allCells.length, cellDistances);
            scored = allCells.length;
            return cellDistances;
        }

        /** Returns the nearest cell of this many nearest groups, {@link Packed} with its distance. There must be one. */
        public long nearest(float[] point, int groupsToTry) {
            queries.accept(point);
            boolean triesAll = groupsToTry >= groups();
            int[] tried = triesAll ? allCells : cells;
            int count = triesAll ? allCells.length : cellsOfNearestGroups(groupsToTry);
            scorer.score(tried, count, cellDistances);
            scored = count + (triesAll ? 0 : groups());
            int best = indexOfLeast(cellDistances, count);
            return Packed.of(cellDistances[best], tried[best]);
        }

        private int cellsOfNearestGroups(int groupsToTry) {
            scorer.score(allGroups, allGroups.length, groupDistances);
            int count = 0;
            for (int i = 0; i < groupsToTry; i++) {
                int group = indexOfLeast(groupDistances, groupDistances.length);
                int size = groupStarts[group + 1] - groupStarts[group];
                System.arraycopy(allCells, groupStarts[group], cells, count, size);
                count += size;
                groupDistances[group] = Float.POSITIVE_INFINITY;
            }
            return count;
        }

        /** Returns how many distances the last call computed. */
        public int scored() {
            return scored;
        }

        private static int indexOfLeast(float[] values, int count) {
            long least = Packed.FARTHEST;
            for (int i = 0; i < count; i++) {
                least = Math.min(least, Packed.of(values[i], i));
            }
            return Packed.slot(least);
        }
    }
}
