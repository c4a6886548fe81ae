package io.winnow.bench.peer;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.winnow.bench.data.Cache;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.peer.NativeLibraries.Faiss;
import io.winnow.bench.peer.NativeLibraries.Hnswlib;
import io.winnow.bench.peer.NativeLibraries.Supplied;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.apache.commons.io.file.PathUtils;

/** The other libraries. Their indexes are slow to build, so each is built once and kept in the cache. */
public enum Peer {
    HNSWLIB("hnswlib", new Hnswlib()),
    FAISS("Faiss IVF", Faiss.FLAT),
    FAISS_PQ2("Faiss FastScan, 2 bits", Faiss.PQ_OF_PAIRS),
    FAISS_PQ1("Faiss FastScan, 1 bit", Faiss.PQ_OF_FOURS),
    FAISS_PQ2_FINE("Faiss FastScan, 2 bits, more lists", Faiss.PQ_OF_PAIRS_FINE),
    FAISS_RABITQ("Faiss RaBitQ", Faiss.RABITQ),
    SYMPHONYQG("SymphonyQG", new Supplied("symphonyqg")),
    LUCENE("Lucene", LuceneIndex.Form.FLOAT32),
    LUCENE_SCALAR("Lucene, 7 bits", LuceneIndex.Form.SCALAR),
    LUCENE_BINARY("Lucene, 1 bit", LuceneIndex.Form.BINARY),
    JVECTOR("JVector", new JVectorIndex.Graph());

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker") // Each is a record or a constant.
    private final Library library;

    Peer(String title, Library library) {
        this.title = title;
        this.library = library;
    }

    /** Returns those of some peers that can run here, and says what each of the others lacks. */
    public static List<Peer> available(Cache cache, List<Peer> wanted) {
        List<Peer> available = new ArrayList<>();
        for (Peer peer : wanted) {
            peer.library
                    .lack(cache)
                    .ifPresentOrElse(
                            lack -> System.err.println("Leaving out " + peer.title + ", which needs " + lack),
                            () -> available.add(peer));
        }
        return available;
    }

    public String title() {
        return title;
    }

    public int buildThreads() {
        return library.buildThreads();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Builds the index unless the cache has it, and returns how long its build took. */
    public Elapsed build(Cache cache, Dataset data, boolean afresh) throws IOException {
        Path folder = folder(cache, data);
        Path record = folder.resolve("build.properties");
        try (FileChannel lock = FileChannel.open(folder.resolveSibling(this + ".lock"), CREATE, WRITE);
                FileLock _ = lock.lock()) {
            if (afresh || !Files.exists(record)) {
                System.err.println("Building the " + title + " index of " + data.key());
                PathUtils.cleanDirectory(folder);
                Elapsed elapsed = library.build(title, cache, data, folder);
                Properties properties = new Properties();
                properties.setProperty("wallSeconds", String.valueOf(elapsed.wallSeconds()));
                properties.setProperty("cpuSeconds", String.valueOf(elapsed.cpuSeconds()));
                Cache.write(record, properties);
            }
        }
        Properties properties = Cache.read(record);
        return new Elapsed(
                Double.parseDouble(properties.getProperty("wallSeconds")),
                Double.parseDouble(properties.getProperty("cpuSeconds")));
    }

    /** Opens the index, which it builds first if need be. */
    public PeerIndex open(Cache cache, Dataset data) throws IOException {
        build(cache, data, false);
        return library.open(title, cache, data, folder(cache, data));
    }

    private Path folder(Cache cache, Dataset data) {
        return cache.folder("indexes", data.key(), toString());
    }
}
