package io.winnow.bench.server;

import io.winnow.bench.data.Dataset;
import io.winnow.bench.data.Partition;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.measure.Searcher;
import io.winnow.bench.subject.FilterForm;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.BiFunction;

/** A server that holds a data set, with a tag for each partition and the bucket as a number. */
public interface Store extends Closeable {
    /** One way to search, of which each client gets its own. */
    record Way(String name, int leastWindow, BiFunction<Partition, FilterForm, Searcher> connect) {}

    String name();

    /** Returns when every vector is searchable and fully indexed. */
    void load(Dataset data, List<Partition> tagged) throws IOException;

    /** Returns the processor time that the server has used. */
    double processorSeconds() throws IOException;

    /** Loads, and returns the time by the clock and the server's processor time. */
    default Elapsed timeLoad(Dataset data, List<Partition> tagged) throws IOException {
        double before = processorSeconds();
        return new Elapsed(Elapsed.of(() -> load(data, tagged)).wallSeconds(), processorSeconds() - before);
    }

    List<Way> ways();

    /** Closes the connections of searchers. */
    void disconnect();
}
