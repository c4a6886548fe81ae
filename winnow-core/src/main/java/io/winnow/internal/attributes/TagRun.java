package io.winnow.internal.attributes;

import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The tags of a range of a dictionary's numbers. A tag's <em>rank</em> is its place among them in sorted order. The tags
 * of one write, or of one relayout, are numbered in that order, so a run is often sorted already.
 *
 * <p>The means to find a tag are made when first needed, so opening an index pays for neither. Threads may race to do so.
 */
public final class TagRun {
    /** What a tag costs besides its characters: the string, its array, and its places in this run. */
    private static final int OVERHEAD = 58;

    /** Searching for one tag in this many costs about as much as loading them all into a table. */
    private static final int TAGS_PER_SEARCH = 64;

    private final int first;
    private final int size;

    /** The tags of the whole dictionary in a mapped file, if that is where this run's are. */
    private final LazyList<String> saved;

    /** Null until all the saved tags are needed at once. */
    private volatile String @Nullable [] tags;

    private long bytes;
    private int searches;

    /** How many of the first tags ascend, or 0 until that is known. */
    private int sorted;

    /** For each rank, an index into {@link #tags}. A run that is all sorted needs none. */
    private volatile int @Nullable [] order;

    private volatile @Nullable TagTable table;
    private volatile @Nullable List<JoinedTags> joined;

    private TagRun(int first, int size, LazyList<String> saved) {
        this.first = first;
        this.size = size;
        this.saved = saved;
    }

    TagRun(int first, String[] tags) {
        this(first, tags.length, LazyList.empty());
        hold(tags);
    }

    /** Returns a run of some of a saved dictionary's tags. */
    static TagRun saved(LazyList<String> dictionary, int first, int end, boolean isSorted) {
        var run = new TagRun(first, end - first, dictionary);
        run.sorted = isSorted ? run.size : 0;
        return run;
    }

    private String[] hold(String[] all) {
        long sum = 0;
        for (String tag : all) {
            sum += OVERHEAD + tag.length();
        }
        bytes = sum;
        tags = all;
        return all;
    }

    private String[] all() {
        String[] known = tags;
        return known != null
                ? known
                : hold(IntStream.range(first, end()).mapToObj(saved::get).toArray(String[]::new));
    }

    private String tagOfIndex(int index) {
        String[] known = tags;
        return known != null ? known[index] : saved.get(first + index);
    }

    /** Returns one run of this and the run whose numbers come next. If this one's ranks were needed, it merges them. */
    TagRun followedBy(TagRun next) {
        String[] both = Arrays.copyOf(all(), size() + next.size());
        System.arraycopy(next.all(), 0, both, size(), next.size());
        var run = new TagRun(first, both);
        if (order != null) {
            int[] merged = new int[both.length];
            for (int mine = 0, theirs = 0; mine + theirs < merged.length; ) {
                int rank = mine + theirs;
                boolean isMine = theirs == next.size()
                        || (mine < size() && Dictionary.compare(tagAt(mine), next.tagAt(theirs)) < 0);
                merged[rank] = isMine ? indexAt(mine++) : size() + next.indexAt(theirs++);
            }
            run.order = merged;
        }
        return run;
    }

    public int size() {
        return size;
    }

    public int first() {
        return first;
    }

    /** Returns the number after the last. */
    public int end() {
        return first + size;
    }

    public String tag(int number) {
        return tagOfIndex(number - first);
    }

    public String tagAt(int rank) {
        return tagOfIndex(indexAt(rank));
    }

    public int numberAt(int rank) {
        return first + indexAt(rank);
    }

    /** Returns whether the numbers are in the order of the tags. */
    public boolean isSorted() {
        return sorted() == size;
    }

    int sorted() {
        int count = sorted;
        if (count == 0) {
            do {
                count++;
            } while (count < size && Dictionary.compare(tagOfIndex(count - 1), tagOfIndex(count)) < 0);
            sorted = count;
        }
        return count;
    }

    private int indexAt(int rank) {
        if (isSorted()) {
            return rank;
        }
        int[] indexes = order;
        if (indexes == null) {
            indexes = IntStream.range(0, size)
                    .boxed()
                    .sorted((a, b) -> Dictionary.compare(tagOfIndex(a), tagOfIndex(b)))
                    .mapToInt(Integer::intValue)
                    .toArray();
            order = indexes;
        }
        return indexes[rank];
    }

    /** Returns how many tags are less than a text, or with {@code orEqual} how many are not greater. */
    public int countBelow(String text, boolean orEqual) {
        return countWhile(size, rank -> Dictionary.compare(tagAt(rank), text) < (orEqual ? 1 : 0));
    }

    /** Returns the rank after the last tag that starts with a prefix. */
    public int endOfPrefix(String prefix) {
        return countWhile(size, rank -> tagAt(rank).startsWith(prefix) || Dictionary.compare(tagAt(rank), prefix) < 0);
    }

    /** Returns at most two ranges that hold the numbers of the tags from one text to another. A null end is open. */
    KeyRanges cover(@Nullable String low, @Nullable String high) {
        int from = low == null ? 0 : countWhile(sorted(), i -> Dictionary.compare(tagOfIndex(i), low) < 0);
        int to = high == null ? sorted() : countWhile(sorted(), i -> Dictionary.compare(tagOfIndex(i), high) <= 0);
        return KeyRanges.between((long) first + from, first + to - 1L)
                .followedBy(KeyRanges.between((long) first + sorted(), end() - 1L));
    }

    /** Counts the places before an end that pass a test, which must be the first ones. */
    private static int countWhile(int end, IntPredicate test) {
        int low = 0;
        for (int high = end; low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Returns a tag's number, or {@link Dictionary#NONE}. */
    public int numberOf(String tag) {
        if (tags == null && sorted == size && searches++ < size / TAGS_PER_SEARCH) {
            int rank = countBelow(tag, false);
            return rank < size && tagAt(rank).equals(tag) ? first + rank : Dictionary.NONE;
        }
        int index = table().indexOf(tag);
        return index < 0 ? Dictionary.NONE : first + index;
    }

    TagTable table() {
        TagTable known = table;
        if (known == null) {
            known = new TagTable(all());
            table = known;
        }
        return known;
    }

    /** Returns all the tags, in the form in which a piece of text is found fastest. */
    public List<JoinedTags> joined() {
        List<JoinedTags> known = joined;
        if (known == null) {
            String[] all = all();
            known = IntStream.iterate(0, from -> from < size, from -> from + JoinedTags.SIZE)
                    .mapToObj(from -> new JoinedTags(
                            first + from, Arrays.copyOfRange(all, from, Math.min(size, from + JoinedTags.SIZE))))
                    .toList();
            joined = known;
        }
        return known;
    }

    /** Verifies the order that a file has claimed. */
    void check() {
        for (int index = 1; index < sorted(); index++) {
            Integrity.require(
                    Dictionary.compare(tagOfIndex(index - 1), tagOfIndex(index)) < 0, "a dictionary is out of order");
        }
    }

    /** Returns the memory of the tags that are loaded. */
    long bytes() {
        List<JoinedTags> copies = joined;
        return tags != null
                ? bytes
                        + (copies == null
                                ? 0
                                : copies.stream().mapToLong(JoinedTags::bytes).sum())
                : saved.loaded(first, end())
                        .mapToLong(tag -> OVERHEAD + tag.length())
                        .sum();
    }
}
