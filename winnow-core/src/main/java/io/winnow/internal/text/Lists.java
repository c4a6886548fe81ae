package io.winnow.internal.text;

import io.winnow.internal.memory.Integrity;

/** Lists that lie end to end in one array. Their <em>starts</em> say where each starts, and then where the last one ends. */
final class Lists {
    private Lists() {}

    /** Returns the starts that some of the lists have once they are {@linkplain #gather gathered}. */
    static int[] startsOf(int[] lists, int[] starts) {
        int[] gathered = new int[lists.length + 1];
        for (int i = 0; i < lists.length; i++) {
            gathered[i + 1] = gathered[i] + starts[lists[i] + 1] - starts[lists[i]];
        }
        return gathered;
    }

    /** Copies some of the lists from one array to another, and returns that. */
    static <A> A gather(int[] lists, int[] starts, A source, A target) {
        int end = 0;
        for (int list : lists) {
            int length = starts[list + 1] - starts[list];
            System.arraycopy(source, starts[list], target, end, length);
            end += length;
        }
        return target;
    }

    /** Refuses saved starts that do not fit an array of this length. */
    static void requireStarts(int[] starts, int length) {
        boolean isInOrder = starts.length > 0 && starts[0] == 0 && starts[starts.length - 1] == length;
        for (int i = 1; i < starts.length; i++) {
            isInOrder &= starts[i - 1] <= starts[i];
        }
        Integrity.require(isInOrder, "the parts of a text field are out of order");
    }
}
