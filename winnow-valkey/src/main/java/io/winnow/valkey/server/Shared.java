package io.winnow.valkey.server;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The struct that module.h shares with Java. */
@SuppressWarnings({"restricted", "EnumOrdinal"})
public final class Shared {
    /** The struct's first words. */
    private enum Word {
        JAVA,
        GET_API,
        DEFINITIONS,
        DEFINITIONS_LENGTH,
        INDEXES,
        INDEX_COUNT,
        MOVES,
        CLUSTER_COMMANDS,
        IS_SYNC_WANTED;

        long get() {
            return struct.getAtIndex(JAVA_LONG, ordinal());
        }

        void set(long value) {
            struct.setAtIndex(JAVA_LONG, ordinal(), value);
        }
    }

    /** The C functions that the server may be given, which follow in this order. */
    enum Callback {
        COMMAND,
        KEY_CHANGED,
        SERVER_EVENT,
        WAKE,
        INFO,
        MESSAGE,
        DISCONNECT,
        TIMEOUT,
        UNBLOCKED,
        GET_NUMBER,
        SET_NUMBER,
        GET_TEXT,
        SET_TEXT;

        long address() {
            return struct.getAtIndex(JAVA_LONG, WORDS + ordinal());
        }
    }

    /** What an RDB file holds of an index besides its definition. */
    public record SavedIndex(
            @Nullable KeySet members, @Nullable Path copy) {
        private LongStream words(Arena arena) {
            return LongStream.of(
                    members == null ? 0 : members.address(),
                    copy == null ? 0 : arena.allocateFrom(copy.toString()).address());
        }
    }

    private static final int WORDS = Word.values().length;

    private static MemorySegment struct = MemorySegment.NULL;

    /** Keeps alive the memory that the struct points to. */
    @SuppressWarnings("UnusedVariable")
    private static Arena saved = Arena.ofAuto();

    private Shared() {}

    public static void attach(long address, MemorySegment upcall) {
        struct = MemorySegment.ofAddress(address).reinterpret((long) Long.BYTES * (WORDS + Callback.values().length));
        Word.JAVA.set(upcall.address());
    }

    static long getApi() {
        return Word.GET_API.get();
    }

    /** Sets what a save writes, which is nothing if there is no index. */
    public static void setSaved(byte[] definitions, List<SavedIndex> indexes) {
        Arena arena = Arena.ofAuto();
        long[] words =
                indexes.stream().flatMapToLong(index -> index.words(arena)).toArray();
        Word.DEFINITIONS.set(arena.allocateFrom(JAVA_BYTE, definitions).address());
        Word.DEFINITIONS_LENGTH.set(definitions.length);
        Word.INDEXES.set(arena.allocateFrom(JAVA_LONG, words).address());
        Word.INDEX_COUNT.set(indexes.size());

        saved = arena;
    }

    /** Stops putting the indexes' copies in RDB files, once no replica waits for one. */
    public static void checkReplicas() {
        if (Word.IS_SYNC_WANTED.get() != 0 && !Server.ask("INFO", "replication").contains("state=wait_bgsave")) {
            Word.IS_SYNC_WANTED.set(0);
        }
    }

    /** Counts the commands that may have moved keys between nodes. */
    public static long moves() {
        return Word.MOVES.get();
    }

    /** Counts the commands that may have changed this node's slots. */
    public static long clusterCommands() {
        return Word.CLUSTER_COMMANDS.get();
    }
}
