package io.winnow.internal.state;

import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Where new ids come from. Documents that have only a key take theirs from a range of their own, so that an id which a
 * user picks later does not replace them.
 *
 * @param highest the highest id ever held that {@link #counts}, and at least -1
 * @param automatic the next id for a document that has only a key
 */
public record IdCounters(long highest, long automatic) {
    /** The automatic ids are those from here to twice this, which a double still holds exactly. */
    private static final long FIRST_AUTOMATIC = 1L << 52;

    /** Past this an id counts only if it is close to the last, so that no single put can leave none for the others. */
    private static final long HIGH = 1L << 62;

    private static final long CLOSE = 1 << 20;

    public static final IdCounters NONE = new IdCounters(-1, FIRST_AUTOMATIC);

    private static boolean isAutomatic(long id) {
        return id >= FIRST_AUTOMATIC && id < 2 * FIRST_AUTOMATIC;
    }

    private boolean counts(long id) {
        return id > highest && !isAutomatic(id) && (id < HIGH || id - CLOSE <= highest);
    }

    /** Returns the counters once a user has given a document this id. */
    public IdCounters given(long id) {
        return counts(id) ? new IdCounters(id, automatic) : this;
    }

    /** Returns the id for a document that has only a key. */
    public long nextAutomatic(LongPredicate isTaken) {
        return firstFree(automatic, isTaken);
    }

    /** Returns the counters once {@link #nextAutomatic} has been used. */
    public IdCounters handedOut(long id) {
        return new IdCounters(highest, id + 1);
    }

    /** Returns an id for a user to give. */
    public long next(LongPredicate isTaken) {
        return firstFree(isAutomatic(highest + 1) ? 2 * FIRST_AUTOMATIC : highest + 1, isTaken);
    }

    private static long firstFree(long from, LongPredicate isTaken) {
        long id = from;
        while (isTaken.test(id)) {
            id++;
        }
        return id;
    }

    /** Returns the id that the first format's log means by a put with only a key. */
    public long nextInFirstFormat(byte[] key, LongPredicate isTaken) {
        return firstFree(highest < Long.MAX_VALUE ? highest + 1 : Snapshot.hash(key), isTaken);
    }

    /** In the first format every id counted. */
    public IdCounters givenInFirstFormat(long id) {
        return new IdCounters(Math.max(highest, id), automatic);
    }

    /** Returns counters of the first format without an id that has used them up, given the ids that are live. */
    public IdCounters recovered(Supplier<LongStream> liveIds) {
        return highest < HIGH + HIGH / 2
                ? this
                : new IdCounters(liveIds.get().filter(NONE::counts).max().orElse(-1), automatic);
    }

    public void writeTo(Sink sink) {
        sink.putLong(highest);
        sink.putLong(automatic);
    }

    public static IdCounters readFrom(Source source) {
        return new IdCounters(source.getLong(), source.version() >= 2 ? source.getLong() : FIRST_AUTOMATIC);
    }
}
