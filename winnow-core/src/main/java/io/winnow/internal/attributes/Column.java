package io.winnow.internal.attributes;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * The values of one name and kind: by slot in pages, and by key in runs of postings. Immutable. An edit replaces the
 * pages that it touches and adds a run, and runs merge so that each is several times the size of the next.
 */
public final class Column {
    public static final int BLOCKS_OF_PAGE = Page.BLOCKS;

    static final int RUN_RATIO = 4;

    private final Kind kind;
    private final Dictionary dictionary;
    private final Pages pages;
    private final List<Run> runs;

    /** Slots that have lost a value since the postings were built, which may still list them under it. */
    private final SlotSet changed;

    private Column(Kind kind, Dictionary dictionary, Pages pages, List<Run> runs, SlotSet changed) {
        this.kind = kind;
        this.dictionary = dictionary;
        this.pages = pages;
        this.runs = runs;
        this.changed = changed;
    }

    static Column empty(Kind kind, int capacity) {
        return new Column(kind, Dictionary.EMPTY, Pages.empty(capacity), List.of(), SlotSet.empty(capacity));
    }

    public Kind kind() {
        return kind;
    }

    public Dictionary dictionary() {
        return dictionary;
    }

    public boolean matches(int slot, KeyRanges wanted) {
        return pages.ofSlot(slot).matches(slot, wanted);
    }

    public long matchBlock(int block, KeyRanges wanted) {
        return pages.get(block >>> (Page.SHIFT - 6)).matchBlock(block, wanted);
    }

    /** Reads a byte of each cache line that holds the keys of a range of slots, and returns their sum. */
    public int touch(int from, int to) {
        int sum = 0;
        for (int page = from >>> Page.SHIFT, first; (first = page << Page.SHIFT) < to; page++) {
            if (pages.get(page) instanceof DensePage dense) {
                sum += dense.touch(Math.max(0, from - first), Math.min(Page.SLOTS, to - first));
            }
        }
        return sum;
    }

    /** Counts the postings of some keys: at least the matches, as those of deleted and changed slots linger. */
    public long count(KeyRanges wanted) {
        long count = 0;
        for (Run run : runs) {
            count += run.count(wanted);
        }
        return count;
    }

    /** Appends each slot that has one of the keys, once. Deleted slots may be among them. */
    public void list(KeyRanges wanted, IntList out) {
        int from = out.size();
        for (Run run : runs) {
            run.list(wanted, out);
        }
        if (changed.size() > 0) {
            out.retain(from, slot -> !changed.contains(slot) || matches(slot, wanted));
        }
        if (changed.size() > 0 || kind.isList()) {
            out.removeRepeats(from);
        }
    }

    public boolean has(int slot) {
        return matches(slot, KeyRanges.ALL);
    }

    /** Returns whether a slot that has a value passes a test. The test may be asked about other slots too. */
    public boolean hasAny(IntPredicate test) {
        // The first slots settle it for most columns, whose postings then need not be loaded.
        for (long first = pages.count() == 0 ? 0 : matchBlock(0, KeyRanges.ALL); first != 0; first &= first - 1) {
            if (test.test(Long.numberOfTrailingZeros(first))) {
                return true;
            }
        }
        return runs.stream().anyMatch(run -> run.anyMatch(slot -> test.test(slot) && has(slot)));
    }

    /** Returns a slot's keys, in the order of its list if it has one. */
    public long[] keysOf(int slot) {
        return pages.ofSlot(slot).keysOf(slot);
    }

    /** Appends the keys of those slots of a page whose bits are set. A key that a list repeats is appended once. */
    public void gather(int page, long[] words, LongList out) {
        pages.get(page).gather(words, out);
    }

    /** Appends the distinct keys of a slot. */
    public void gather(int slot, LongList out) {
        pages.ofSlot(slot).gather(slot, out);
    }

    /** Returns whether {@link #countAll} can tell how many slots have each key. */
    public boolean knowsItsCounts() {
        return changed.size() == 0 && !kind.isList();
    }

    /** Adds to {@code counts[key - least]} the number of slots that have the key, deleted ones too. */
    public void countAll(int[] counts, long least) {
        runs.forEach(run -> run.countAll(counts, least));
    }

    /** Returns a key that no slot's is below. */
    public long leastKey() {
        return runs.stream().mapToLong(Run::leastKey).min().orElse(0);
    }

    /** Returns a key that no slot's is above. */
    public long greatestKey() {
        return runs.stream().mapToLong(Run::greatestKey).max().orElse(0);
    }

    /** Returns the value that a key stands for. A timestamp is an {@code Instant}, whatever form it was given in. */
    public Object valueOf(long key) {
        return kind.isText() ? dictionary.tag(key) : SortKeys.valueOf(kind.type(), key);
    }

    Page page(int number) {
        return pages.get(number);
    }

    /** Returns a copy in which some slots have lost their values, and then the entries were added. */
    Column edited(Entries cleared, Entries added, Dictionary newDictionary) {
        Entries sorted = added.sortedBySlot();
        Pages newPages = pages.edited(cleared, sorted, kind);
        return new Column(kind, newDictionary, newPages, runsWith(sorted), changedWith(cleared));
    }

    private SlotSet changedWith(Entries cleared) {
        if (cleared.size() == 0) {
            return changed;
        }
        SlotSet.Editor editor = changed.edit();
        for (int i = 0; i < cleared.size(); i++) {
            editor.set(cleared.slot(i), true);
        }
        return editor.finish();
    }

    private List<Run> runsWith(Entries added) {
        List<Run> merged = new ArrayList<>(runs);
        while (!merged.isEmpty() && merged.getLast().size() <= (long) RUN_RATIO * added.size()) {
            merged.removeLast().addTo(added);
        }
        if (added.size() > 0) {
            merged.add(Run.of(Postings.of(added)));
        }
        return List.copyOf(merged);
    }

    /** Returns whether changes have left so much behind in the postings or the dictionary that a rebuild pays. */
    boolean needsRebuild() {
        if (changed.size() == 0) {
            return false;
        }
        long values = 0;
        for (int page = 0; page < pages.count(); page++) {
            values += pages.get(page).size();
        }
        return Math.max(count(KeyRanges.ALL), dictionary.size()) > values + values / 4 + 64;
    }

    /** Returns the column built afresh, with each slot at its new place. Those whose place is negative are left out. */
    Column moved(IntUnaryOperator newSlot, int capacity) {
        var old = new Entries();
        for (int page = 0; page < pages.count(); page++) {
            pages.get(page).addTo(old, page << Page.SHIFT, slot -> newSlot.applyAsInt(slot) >= 0);
        }
        var used = new BitSet();
        for (int i = 0; kind.isText() && i < old.size(); i++) {
            used.set(dictionary.require(old.key(i)));
        }
        int[] newNumbers = new int[dictionary.size()];
        Dictionary kept = dictionary.retaining(used, newNumbers);
        var entries = new Entries(old.size());
        for (int i = 0; i < old.size(); i++) {
            entries.add(newSlot.applyAsInt(old.slot(i)), kind.isText() ? newNumbers[(int) old.key(i)] : old.key(i));
        }
        return empty(kind, capacity).edited(new Entries(), entries, kept);
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    long bytes() {
        return dictionary.bytes()
                + pages.bytes()
                + runs.stream().mapToLong(Run::bytes).sum();
    }

    /** Verifies that the postings list every value, and no other unless its slot is marked as changed. */
    void check() {
        dictionary.check();
        runs.forEach(Run::check);
        var stored = new Entries();
        for (int page = 0; page < pages.count(); page++) {
            pages.get(page).addTo(stored, page << Page.SHIFT, _ -> true);
        }
        var all = new Entries();
        runs.forEach(run -> run.addTo(all));
        Entries posted = all.sortedBySlot();
        var keys = new LongList();
        int next = 0;
        for (int at = 0; at < posted.size(); ) {
            int slot = posted.slot(at);
            for (keys.clear(); at < posted.size() && posted.slot(at) == slot; at++) {
                keys.add(posted.key(at));
            }
            KeyRanges listed = KeyRanges.of(keys);
            int first = next;
            for (; next < stored.size() && stored.slot(next) == slot; next++) {
                Integrity.require(listed.contains(stored.key(next)), "an attribute's index has a wrong value");
            }
            Integrity.require(
                    changed.contains(slot) || next - first == keys.size(), "an attribute's index has a stray value");
        }
        Integrity.require(next == stored.size(), "an attribute's index lacks a value");
    }

    void writeTo(Sink sink) {
        sink.putInt(kind.code());
        dictionary.writeTo(sink);
        pages.writeTo(sink);
        sink.putInt(runs.size());
        runs.forEach(run -> run.writeTo(sink));
        changed.writeTo(sink);
    }

    static Column readFrom(Source source, int capacity) {
        Kind kind = Kind.ALL.get(source.getInt("an attribute's type", 0, Kind.ALL.size() - 1));
        Dictionary dictionary = Dictionary.readFrom(source);
        Pages pages = Pages.readFrom(source, capacity);
        var runs = new Run[source.getInt("the number of an attribute's runs", 0, Integer.SIZE)];
        Arrays.setAll(runs, _ -> Run.readFrom(source, capacity));
        return new Column(kind, dictionary, pages, List.of(runs), SlotSet.readFrom(source, capacity));
    }
}
