package io.winnow.internal.attributes;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Some tags joined into one string. The JDK finds a piece of text in that with SIMD, several times faster than it does in
 * as many short strings that lie all over the heap.
 */
public final class JoinedTags {
    /** The most tags in one. */
    public static final int SIZE = 512;

    /** Longer tags are searched almost as fast one by one, so a copy of them would only take memory. */
    private static final int MAX_MEAN_LENGTH = 64;

    private final int first;
    private final int count;
    private final String text;

    /** Where each tag ends in the text. It is empty if the tags are too long to be joined. */
    private final int[] ends;

    /** Takes the number of the first tag. */
    JoinedTags(int first, String[] tags) {
        int[] sums = Arrays.stream(tags).mapToInt(String::length).toArray();
        Arrays.parallelPrefix(sums, Integer::sum);
        boolean areShort = sums[sums.length - 1] <= MAX_MEAN_LENGTH * tags.length;
        this.first = first;
        this.count = tags.length;
        this.text = areShort ? String.join("", tags) : "";
        this.ends = areShort ? sums : new int[0];
    }

    /** Gives the numbers of all the tags that contain a piece of text, which is not empty, and perhaps those of others. */
    public void forEachThatMayContain(String piece, IntConsumer action) {
        if (ends.length == 0) {
            IntStream.range(first, first + count).forEach(action);
            return;
        }
        for (int tag = 0, at = text.indexOf(piece); at >= 0; at = text.indexOf(piece, ends[tag])) {
            while (ends[tag] <= at) {
                tag++;
            }
            action.accept(first + tag);
        }
    }

    long bytes() {
        return 64L + text.length() + (long) Integer.BYTES * ends.length;
    }
}
