package io.winnow.bench.peer;

import static io.winnow.bench.data.Workload.K;

import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.measure.Contender;
import io.winnow.bench.measure.CostlyPredicate;
import io.winnow.bench.measure.Elapsed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The peers that are written in C++. */
final class NativeLibraries {
    private NativeLibraries() {}

    private record Opened(NativeDriver.Index index, List<Contender> contenders, List<Contender> costlyContenders)
            implements PeerIndex {
        @Override
        public void close() {
            index.close();
        }
    }

    private static Optional<String> unlessExists(Path path, String what) {
        return Files.exists(path) ? Optional.empty() : Optional.of(what + " at " + path);
    }

    record Hnswlib() implements Library {
        @Override
        public Elapsed build(String title, Cache cache, Dataset data, Path folder) throws IOException {
            return new NativeDriver(cache, "hnswlib", title).build(data, folder, buildThreads(), "");
        }

        @Override
        public PeerIndex open(String title, Cache cache, Dataset data, Path folder) throws IOException {
            NativeDriver.Index index = new NativeDriver(cache, "hnswlib", title).open(data, folder);
            String costly = title + ", " + CostlyPredicate.NANOS + " ns predicate";
            return new Opened(index, index.contenders(), List.of(index.contender(costly, K, CostlyPredicate.ROUNDS)));
        }
    }

    /** Faiss's inverted file, with as many lists as the power of two nearest the square root of the size, or four times that. */
    enum Faiss implements Library {
        FLAT,
        PQ_OF_PAIRS,
        PQ_OF_FOURS,
        PQ_OF_PAIRS_FINE,
        RABITQ;

        /** How many times k results are reranked on float32. */
        private static final List<Integer> K_FACTORS = List.of(4, 10, 30);

        private String form(Dataset data) {
            int usual = 1 << Math.round(Math.log(data.size()) / Math.log(4));
            String lists = "IVF" + (this == PQ_OF_PAIRS_FINE ? 4 * usual : usual);
            return switch (this) {
                case FLAT -> lists + ",Flat";
                case PQ_OF_PAIRS, PQ_OF_PAIRS_FINE -> lists + ",PQ" + data.dimension() / 2 + "x4fs,RFlat";
                // These codes are too coarse unless they are of residuals, which cost a table for each list.
                case PQ_OF_FOURS -> lists + ",PQ" + data.dimension() / 4 + "x4fsr,RFlat";
                case RABITQ -> "HR," + lists + ",RaBitQfs,RFlat";
            };
        }

        /** FastScan is emulated in conda-forge's generic build, which would make it a straw man. */
        @Override
        public Optional<String> lack(Cache cache) {
            return this == FLAT
                    ? Optional.empty()
                    : unlessExists(cache.folder("peers").resolve("faiss-own"), "Faiss 1.15, installed with SIMD,");
        }

        @Override
        public Elapsed build(String title, Cache cache, Dataset data, Path folder) throws IOException {
            return new NativeDriver(cache, "faiss", title).build(data, folder, buildThreads(), form(data));
        }

        @Override
        public PeerIndex open(String title, Cache cache, Dataset data, Path folder) throws IOException {
            NativeDriver.Index index = new NativeDriver(cache, "faiss", title).open(data, folder);
            Stream<Contender> contenders = this == FLAT
                    ? Stream.of(index.contender(title, 1, 0))
                    : K_FACTORS.stream().map(factor -> index.contender(title + ", reranks " + factor * K, 1, factor));
            return new Opened(index, contenders.toList(), List.of());
        }
    }

    /** A peer that is to be had only as source, so the user compiles its driver. It may return nothing for a filter. */
    record Supplied(String name) implements Library {
        @Override
        public Optional<String> lack(Cache cache) {
            return unlessExists(NativeDriver.fileOf(cache, name), "a library with the functions of driver.h");
        }

        @Override
        public Elapsed build(String title, Cache cache, Dataset data, Path folder) throws IOException {
            return new NativeDriver(NativeDriver.fileOf(cache, name), title).build(data, folder, buildThreads(), "");
        }

        @Override
        public PeerIndex open(String title, Cache cache, Dataset data, Path folder) throws IOException {
            return new NativeDriver(NativeDriver.fileOf(cache, name), title).open(data, folder);
        }
    }
}
