package io.winnow.internal.serial;

import io.winnow.CorruptIndexException;
import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.LazyList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.memory.Chunk;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a {@link Sink} wrote. Bytes are verified before they are returned, an array's length is checked against
 * what is left before it is allocated, and every fault is a {@link CorruptIndexException}.
 */
public interface Source {
    /** The version of the format that this release writes. It reads every earlier one too. */
    int LATEST_VERSION = 2;

    /** Returns the version of the format that is being read. */
    int version();

    int getInt();

    long getLong();

    String getString();

    default char[] getChars() {
        return getString().toCharArray();
    }

    byte[] getBytes();

    int[] getInts();

    long[] getLongs();

    float[] getFloats();

    /** Returns whether what comes next is a list that {@linkplain Sink#putParts lies apart}. Some field must come next. */
    boolean isAtParts();

    /**
     * Reads what {@link Sink#putParts} wrote. If the list lies apart in a mapped file, each part is verified and read at its
     * first use, which must come before the region is closed.
     */
    <T> LazyList<T> getParts(int count, Function<Source, T> item);

    default <T> Lazy<T> getPart(Function<Source, T> item) {
        LazyList<T> list = getParts(1, item);
        return list.isInMemory() ? Lazy.of(list.get(0)) : new Lazy<>(() -> list.get(0));
    }

    default SharedInts getSharedInts() {
        return SharedInts.of(getParts(getInt("the length of an array", 0, Integer.MAX_VALUE), part -> {
            int[] page = SharedInts.pageOf(part.getInts());
            Integrity.require(page.length == SharedInts.PAGE, "a page of an array has the wrong length");
            return page;
        }));
    }

    /** Reads or maps rows of the expected shape, in memory that lives as long as the index being read. */
    Rows getRows(int stride, int capacity);

    /** Returns whether cold rows lie in files of their own, as they do in a directory from version 2 on. */
    boolean hasColdFiles();

    /** Maps the cold file that is named next. The caller is its one holder. */
    Chunk getChunk();

    /** Returns where rows are read to. */
    Region region();

    /** Returns this source, with rows read to another region. */
    Source in(Region region);

    default int getInt(String what, int least, int most) {
        int value = getInt();
        Integrity.require(value >= least && value <= most, what + " is out of range");
        return value;
    }

    default float[] getFloats(String what, int length) {
        float[] values = getFloats();
        Integrity.require(values.length == length, what + " has the wrong length");
        return values;
    }

    /** Reads this many items. The list grows as they come, so a damaged count ends at the end of the file. */
    default <T> List<T> getList(int count, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(item.get());
        }
        return List.copyOf(items);
    }

    /**
     * Returns whether all values are from 0 to {@code most}. A new process runs this on every slot before anything is
     * compiled, so it has no call and no branch: a value outside makes one of the two terms negative.
     */
    static boolean areWithin(int[] values, int most) {
        int signs = 0;
        for (int value : values) {
            signs |= value | (most - value);
        }
        return signs >= 0;
    }

    /**
     * Refuses an index on which a step fails that no sound index can fail. Fields that are each in range may still
     * contradict each other, and only the step that uses them together finds that out.
     */
    static <T extends @Nullable Object> T requireSuccess(String fault, Supplier<T> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | NullPointerException
                | ArithmeticException cause) {
            var damage = new CorruptIndexException("the index is damaged: " + fault + " (" + cause + ")");
            damage.addSuppressed(cause);
            throw damage;
        }
    }
}
