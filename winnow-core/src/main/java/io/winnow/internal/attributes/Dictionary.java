package io.winnow.internal.attributes;

import io.winnow.internal.collections.LazyList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the tags of a column. Immutable, so a write that is refused leaves no tag behind. An edit adds a run of the
 * next numbers, and runs merge as a column's postings do.
 */
public final class Dictionary {
    /** The number of a tag that is not there. */
    public static final int NONE = -1;

    static final Dictionary EMPTY = new Dictionary(List.of());

    private static final int TAGS_PER_PART = 256;

    private final List<TagRun> runs;

    private Dictionary(List<TagRun> runs) {
        this.runs = runs;
    }

    /** Orders by code point, which differs from the order of chars where surrogates meet the chars above them. */
    public static int compare(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return a.codePointAt(i) - b.codePointAt(i);
            }
        }
        return a.length() - b.length();
    }

    /** Returns the runs, in the order of their numbers. */
    public List<TagRun> runs() {
        return runs;
    }

    public int size() {
        return runs.isEmpty() ? 0 : runs.getLast().end();
    }

    /** Returns a key as the number of a tag, which it is unless the index is damaged. */
    int require(long key) {
        Integrity.require(key >= 0 && key < size(), "a tag is not in its dictionary");
        return (int) key;
    }

    public String tag(long key) {
        int number = require(key);
        int run = 0;
        while (number >= runs.get(run).end()) {
            run++;
        }
        return runs.get(run).tag(number);
    }

    /** Returns a few ranges that hold the numbers of the tags from one text to another, among others. A null end is open. */
    public KeyRanges cover(@Nullable String low, @Nullable String high) {
        KeyRanges keys = KeyRanges.NONE;
        for (TagRun run : runs) {
            keys = keys.followedBy(run.cover(low, high));
        }
        return keys;
    }

    private int numberOf(String tag) {
        int number = NONE;
        for (int run = 0; run < runs.size() && number == NONE; run++) {
            number = runs.get(run).numberOf(tag);
        }
        return number;
    }

    /** Returns the dictionary of some of the tags, numbered in their order, and fills in each one's new number. */
    Dictionary retaining(BitSet numbers, int[] newNumbers) {
        if (numbers.isEmpty()) {
            return EMPTY;
        }
        List<Integer> kept = numbers.stream()
                .boxed()
                .sorted((a, b) -> compare(tag(a), tag(b)))
                .toList();
        for (int rank = 0; rank < kept.size(); rank++) {
            newNumbers[kept.get(rank)] = rank;
        }
        var run = new TagRun(0, kept.stream().map(this::tag).toArray(String[]::new));
        // Here it is made in the background. Otherwise the next write would wait for it.
        run.table();
        return new Dictionary(List.of(run));
    }

    private Dictionary with(List<String> added) {
        if (added.isEmpty()) {
            return this;
        }
        List<TagRun> merged = new ArrayList<>(runs);
        TagRun last = new TagRun(size(), added.toArray(String[]::new));
        while (!merged.isEmpty() && merged.getLast().size() <= (long) Column.RUN_RATIO * last.size()) {
            last = merged.removeLast().followedBy(last);
        }
        merged.add(last);
        return new Dictionary(List.copyOf(merged));
    }

    long bytes() {
        return runs.stream().mapToLong(TagRun::bytes).sum();
    }

    void writeTo(Sink sink) {
        sink.putInt(size());
        if (sink.putParts(size(), TAGS_PER_PART, (part, number) -> part.putString(tag(number)))) {
            sink.putInt(runs.getFirst().sorted());
        }
    }

    /** A reader of a directory gets a run of the first tags that ascend, and one of the rest. It loads neither yet. */
    static Dictionary readFrom(Source source) {
        int size = source.getInt("the number of tags", 0, Integer.MAX_VALUE);
        boolean liesApart = size > 0 && source.isAtParts();
        LazyList<String> tags = source.getParts(size, Source::getString);
        int sorted = liesApart ? source.getInt("the number of sorted tags", 1, size) : 0;
        if (tags.isInMemory()) {
            return EMPTY.with(tags.stream().toList());
        }
        TagRun first = TagRun.saved(tags, 0, sorted, true);
        return new Dictionary(
                sorted == size ? List.of(first) : List.of(first, TagRun.saved(tags, sorted, size, false)));
    }

    void check() {
        runs.forEach(TagRun::check);
        for (int number = 0; number < size(); number++) {
            Integrity.require(numberOf(tag(number)) == number, "a dictionary holds a tag twice");
        }
    }

    /** Makes a copy with more tags. */
    final class Editor {
        private final Map<String, Integer> met = new HashMap<>();
        private final List<String> added = new ArrayList<>();

        int intern(String tag) {
            return met.computeIfAbsent(tag, _ -> {
                int known = numberOf(tag);
                if (known != NONE) {
                    return known;
                }
                added.add(tag);
                return size() + added.size() - 1;
            });
        }

        /** Numbers the new tags afresh, in their order, and gives the entries that have them their new numbers. */
        Dictionary finish(Entries entries) {
            List<String> sorted = added.stream().sorted(Dictionary::compare).toList();
            int first = size();
            int[] numbers = new int[sorted.size()];
            for (int rank = 0; rank < numbers.length; rank++) {
                numbers[intern(sorted.get(rank)) - first] = first + rank;
            }
            entries.replaceKeys(key -> key < first ? key : numbers[(int) key - first]);
            return with(sorted);
        }
    }
}
