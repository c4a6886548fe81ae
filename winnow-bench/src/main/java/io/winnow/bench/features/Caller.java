package io.winnow.bench.features;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the interfaces that users call. It outlasts the indexes, so that its JVM stays warm. */
public interface Caller extends Closeable {
    /** Turns to an index of the corpus, in a directory that the caller may change, and lets go of the one before. */
    void open(Corpus corpus, Path directory) throws IOException;

    /** Returns a job that makes the calls in turn, or null if the interface has no such call. */
    @Nullable
    Job prepare(List<Call> calls) throws IOException;

    /** Returns the compilers of the JVM in which the calls run. */
    default Compilers compilers() {
        return Compilers.OWN;
    }

    /** Returns what any call costs here, such as a round trip, or null if that is next to nothing. */
    default Feature.@Nullable Reference floor() {
        return null;
    }
}
