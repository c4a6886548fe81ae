package io.winnow.internal.collections;

import java.util.Arrays;

/** An immutable array of ints that starts as zeros. An edited one shares the pages that did not change. */
@SuppressWarnings("ReferenceEquality") // A page that is still shared is the same array.
public final class SharedInts {
    private static final int PAGE_SHIFT = 9;
    private static final int PAGE = 1 << PAGE_SHIFT;
    private static final int[] ZEROS = new int[PAGE];

    /** Zeros at every index. It holds nothing until it is edited. */
    public static final SharedInts EMPTY = new SharedInts(new int[0][]);

    private final int[][] pages;

    private SharedInts(int[][] pages) {
        this.pages = pages;
    }

    public int get(int index) {
        return get(pages, index);
    }

    private static int get(int[][] pages, int index) {
        return index >>> PAGE_SHIFT < pages.length ? pages[index >>> PAGE_SHIFT][index & (PAGE - 1)] : 0;
    }

    public long bytes() {
        return (long) Integer.BYTES
                * (pages.length
                        + PAGE
                                * Arrays.stream(pages)
                                        .filter(page -> page != ZEROS)
                                        .count());
    }

    public Editor edit() {
        return new Editor();
    }

    /** Makes a changed copy. It may not be used after {@link #finish}. */
    public final class Editor {
        private int[][] edited = pages;

        public int get(int index) {
            return SharedInts.get(edited, index);
        }

        public void set(int index, int value) {
            int page = index >>> PAGE_SHIFT;
            if (page >= edited.length) {
                int length = edited.length;
                edited = Arrays.copyOf(edited, page + 1 + page / 8);
                Arrays.fill(edited, length, edited.length, ZEROS);
            } else if (edited == pages) {
                edited = pages.clone();
            }
            if (edited[page] == ZEROS || (page < pages.length && edited[page] == pages[page])) {
                edited[page] = edited[page].clone();
            }
            edited[page][index & (PAGE - 1)] = value;
        }

        public SharedInts finish() {
            return edited == pages ? SharedInts.this : new SharedInts(edited);
        }
    }
}
