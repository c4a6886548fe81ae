package io.winnow.internal.collections;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable array of ints that starts as zeros. An edited one shares the pages that did not change. */
@SuppressWarnings("ReferenceEquality") // A page that is still shared is the same array.
public final class SharedInts {
    private static final int PAGE_SHIFT = 9;
    public static final int PAGE = 1 << PAGE_SHIFT;
    private static final int[] ZEROS = new int[PAGE];

    /** Zeros at every index. It holds nothing until it is edited. */
    public static final SharedInts EMPTY = new SharedInts(new int[0][], LazyList.empty());

    /** A page that is null here is in {@link #saved}. Readers may race to fill it in, always with the same array. */
    private final int[] @Nullable [] pages;

    private final LazyList<int[]> saved;

    private SharedInts(int[] @Nullable [] pages, LazyList<int[]> saved) {
        this.pages = pages;
        this.saved = saved;
    }

    /** Returns the array with these pages. */
    public static SharedInts of(LazyList<int[]> saved) {
        int[][] pages = new int[saved.size()][];
        return new SharedInts(pages, saved.moveTo(pages));
    }

    public int get(int index) {
        return get(pages, index);
    }

    private int get(int[] @Nullable [] from, int index) {
        return index >>> PAGE_SHIFT < from.length ? page(from, index >>> PAGE_SHIFT)[index & (PAGE - 1)] : 0;
    }

    private int[] page(int[] @Nullable [] from, int number) {
        int[] page = from[number];
        return page != null ? page : load(from, number);
    }

    private int[] load(int[] @Nullable [] into, int number) {
        int[] page = saved.get(number);
        VarHandle.releaseFence();
        into[number] = page;
        return page;
    }

    public long bytes() {
        long held = Stream.concat(Arrays.stream(pages), saved.loaded())
                .filter(page -> page != null && page != ZEROS)
                .distinct()
                .count();
        return Integer.BYTES * (pages.length + PAGE * held);
    }

    public int pageCount() {
        return pages.length;
    }

    /** Returns the ints of a page, which may not be changed, or none if it was never written. */
    public int[] savedForm(int number) {
        int[] page = page(pages, number);
        return page == ZEROS ? new int[0] : page;
    }

    /** Returns the page that has a {@link #savedForm}. */
    public static int[] pageOf(int[] savedForm) {
        return savedForm.length == 0 ? ZEROS : savedForm;
    }

    public Editor edit() {
        return new Editor();
    }

    /** Makes a changed copy. It may not be used after {@link #finish}. */
    public final class Editor {
        private int[] @Nullable [] edited = pages;

        public int get(int index) {
            return SharedInts.this.get(edited, index);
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
            int[] target = page(edited, page);
            if (target == ZEROS || (page < pages.length && target == page(pages, page))) {
                target = target.clone();
                edited[page] = target;
            }
            target[index & (PAGE - 1)] = value;
        }

        public SharedInts finish() {
            return edited == pages ? SharedInts.this : new SharedInts(edited, saved);
        }
    }
}
