package io.winnow.bench.data;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The exact neighbours of some queries among the rows that have streamed past, for each of some limits on the bucket. */
public final class StreamedTruth {
    private static final int ROWS_IN_CACHE = 64;

    private record Neighbour(float distance, long id) {}

    private final List<float[]> queries;
    private final List<Integer> limits;

    /** For each query and limit, the nearest so far with the farthest of them first. */
    private final List<List<PriorityQueue<Neighbour>>> nearest;

    public StreamedTruth(List<float[]> queries, List<Integer> limits) {
        this.queries = queries;
        this.limits = limits;
        Comparator<Neighbour> farthestFirst =
                Comparator.comparingDouble(Neighbour::distance).reversed();
        this.nearest = queries.stream()
                .map(_ -> limits.stream()
                        .map(_ -> new PriorityQueue<>(farthestFirst))
                        .toList())
                .toList();
    }

    /** Takes in the rows from one on. */
    public void add(Vectors slice, int firstRow) {
        for (int from = 0; from < slice.size(); from += ROWS_IN_CACHE) {
            int start = from;
            IntStream.range(0, queries.size()).parallel().forEach(query -> {
                for (int row = start; row < Math.min(start + ROWS_IN_CACHE, slice.size()); row++) {
                    offer(query, slice.distance(queries.get(query), row), firstRow + row);
                }
            });
        }
    }

    private void offer(int query, float distance, int row) {
        for (int i = 0; i < limits.size(); i++) {
            PriorityQueue<Neighbour> best = nearest.get(query).get(i);
            if ((best.size() < Workload.K || distance < best.element().distance())
                    && WideStream.bucket(row) < limits.get(i)) {
                best.add(new Neighbour(distance, row));
                if (best.size() > Workload.K) {
                    best.remove();
                }
            }
        }
    }

    /** Notes the neighbours so far. */
    public void saveTo(Properties properties) {
        for (int query = 0; query < queries.size(); query++) {
            properties.setProperty(
                    "neighbours." + query,
                    nearest.get(query).stream()
                            .flatMap(PriorityQueue::stream)
                            .distinct()
                            .map(neighbour -> neighbour.id() + "@" + neighbour.distance())
                            .collect(Collectors.joining(" ")));
        }
    }

    /** Takes in what {@link #saveTo} noted, if anything. */
    public void restoreFrom(Properties properties) {
        for (int query = 0; query < queries.size(); query++) {
            var words = new StringTokenizer(properties.getProperty("neighbours." + query, ""));
            while (words.hasMoreTokens()) {
                String saved = words.nextToken();
                int at = saved.indexOf('@');
                offer(query, Float.parseFloat(saved.substring(at + 1)), Integer.parseInt(saved.substring(0, at)));
            }
        }
    }

    /** Returns the share of a query's neighbours below a limit that are among some ids. */
    public double recall(int query, int limit, long[] ids) {
        PriorityQueue<Neighbour> best = nearest.get(query).get(limits.indexOf(limit));
        return (double) best.stream()
                        .filter(neighbour -> Arrays.stream(ids).anyMatch(id -> id == neighbour.id()))
                        .count()
                / best.size();
    }
}
