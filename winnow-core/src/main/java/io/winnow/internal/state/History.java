package io.winnow.internal.state;

import io.winnow.Limits;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;

/**
 * What an index remembers of its writes.
 *
 * @param changes puts and deletes since the calibration
 * @param deadBytes bytes of deleted keys and payloads in this generation
 * @param unclustered puts and deletes since the cells were made
 * @param isAmended whether attributes have been changed in this generation, whose old values may linger
 * @param spare the spare slots that this generation began with
 */
public record History(IdCounters ids, long changes, long deadBytes, long unclustered, boolean isAmended, int spare) {
    public static final History NONE = new History(IdCounters.NONE, 0, 0, 0, false, 0);

    public History withChanges(long count) {
        return new History(ids, count, deadBytes, unclustered, isAmended, spare);
    }

    public History withIds(IdCounters newIds) {
        return new History(newIds, changes, deadBytes, unclustered, isAmended, spare);
    }

    /** Returns the history after a batch with this many puts and deletes, that freed this many bytes. */
    public History after(long turnover, long freedBytes, boolean amends) {
        return new History(
                ids, changes + turnover, deadBytes + freedBytes, unclustered + turnover, isAmended || amends, spare);
    }

    /** Returns the history of a new generation. If it was clustered, its cells already allow for the incoming puts. */
    public History renewed(boolean isClustered, int incoming, int newSpare) {
        return new History(ids, changes, 0, isClustered ? -incoming : unclustered, false, newSpare);
    }

    public void writeTo(Sink sink) {
        ids.writeTo(sink);
        sink.putLong(changes);
        sink.putLong(deadBytes);
        sink.putLong(unclustered);
        sink.putInt(isAmended ? 1 : 0);
        sink.putInt(spare);
    }

    public static History readFrom(Source source) {
        IdCounters ids = IdCounters.readFrom(source);
        long changes = source.getLong();
        long deadBytes = source.getLong();
        // The first format's codes are due for a fresh fit, which comes with fresh cells.
        return source.version() < 2
                ? new History(ids, changes, deadBytes, Limits.MAX_VECTORS, true, 0)
                : new History(
                        ids,
                        changes,
                        deadBytes,
                        source.getLong(),
                        source.getInt("the mark of changed attributes", 0, 1) == 1,
                        source.getInt("the spare slots", 0, Generation.MAX_SLOTS));
    }
}
