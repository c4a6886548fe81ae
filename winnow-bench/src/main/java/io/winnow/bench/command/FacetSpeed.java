package io.winnow.bench.command;

import io.winnow.Attributes;
import io.winnow.Document;
import io.winnow.Facets;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.VectorIndex;
import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Product;
import io.winnow.bench.measure.InTurns;
import io.winnow.bench.peer.LuceneFacets;
import io.winnow.bench.report.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.Uncheck;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Facets of a generated catalogue, beside Lucene's. Each timing includes the filter, and both must give one answer. */
@Command(name = "facets", description = "Counts by value and by range, and a maximum, under filters.")
public final class FacetSpeed implements Callable<Integer> {
    private static final int TOP = 10;
    private static final long[] EDGES = {500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000, 500_000};

    /** A filter passes one product in each of these many. */
    private static final List<Integer> SHARES = List.of(1, 2, 10, 100, 1000);

    @Option(names = "--cache", description = "Where Lucene's index is kept (default: ${DEFAULT-VALUE}).")
    private Path cacheRoot = Benchmark.DEFAULT_CACHE;

    @Option(names = "--size", description = "Products (default: ${DEFAULT-VALUE}).")
    private int size = 1_000_000;

    @Override
    public Integer call() throws IOException {
        Path folder = new Cache(cacheRoot).folder("lucene", "facets-" + size);
        try (VectorIndex index = VectorIndex.builder(1, Metric.EUCLIDEAN).inMemory();
                var lucene = new LuceneFacets(folder, size, SHARES)) {
            index.putAll(() ->
                    IntStream.range(0, size).mapToObj(FacetSpeed::document).iterator());
            var table = new Table(
                    "Microseconds for a facet of %,d products, Winnow / Lucene".formatted(size),
                    "passing",
                    SHARES.stream()
                            .map(share -> share == 1 ? "all" : filterName(share))
                            .toList());
            for (String field : List.of("brand", "seller", "tags")) {
                var state = lucene.prepare(field);
                table.add(
                        "top " + TOP + " by " + field,
                        compare(
                                index,
                                facets -> top(facets, field),
                                share -> lucene.topTags(state, field, share, TOP)));
            }
            table.add(
                    "top " + TOP + " by year",
                    compare(index, facets -> top(facets, "year"), share -> lucene.topNumbers("year", share, TOP)));
            table.add(
                    (EDGES.length + 1) + " ranges of price",
                    compare(index, FacetSpeed::ranges, share -> lucene.ranges("cents", share, EDGES)));
            table.add(
                    "highest price",
                    compare(
                            index,
                            facets -> List.of((Long) Objects.requireNonNull(facets.max("cents"))),
                            share -> lucene.max("cents", share)));
            table.print();
        }
        return 0;
    }

    private static Document document(int id) {
        Product product = Product.of(id);
        Map<String, Object> values = new HashMap<>(Map.of(
                "brand", product.brand(),
                "seller", product.seller(),
                "tags", product.tags(),
                "year", product.year(),
                "cents", product.cents()));
        SHARES.forEach(share -> values.put(filterName(share), product.draw() % share == 0));
        return Document.of(id).withAttributes(Attributes.from(values));
    }

    private static String filterName(int share) {
        return "1 in " + share;
    }

    private static List<Long> top(Facets facets, String field) {
        return facets.values(field, TOP).stream()
                .map(value -> (long) value.count())
                .toList();
    }

    private static List<Long> ranges(Facets facets) {
        return Arrays.stream(facets.ranges("cents", Arrays.stream(EDGES).boxed().toArray()))
                .asLongStream()
                .boxed()
                .toList();
    }

    private static List<String> compare(
            VectorIndex index, Function<Facets, List<Long>> ours, IOFunction<Integer, List<Long>> theirs) {
        List<String> cells = new ArrayList<>();
        for (int share : SHARES) {
            Filter filter = share == 1 ? Filter.all() : Filter.eq(filterName(share), true);
            if (!ours.apply(index.facets(filter)).equals(Uncheck.apply(theirs, share))) {
                throw new IllegalStateException("the answers differ where " + filterName(share) + " passes");
            }
            double[] micros = InTurns.micros(
                    4 * share, List.of(_ -> ours.apply(index.facets(filter)), _ -> Uncheck.apply(theirs, share)));
            cells.add(Table.text(micros[0]) + " / " + Table.text(micros[1]));
        }
        return cells;
    }
}
