package io.winnow.internal.text;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The segments of one namespace, which are ranked by their common statistics. Immutable. */
final class Corpus {
    static final Corpus EMPTY = new Corpus(List.of());

    /** The largest first, since it has the most to tell a search about the score to beat. */
    final List<Segment> segments;

    private final @Nullable Segment[] byNumber;

    Corpus(List<Segment> segments) {
        this.segments = segments.stream()
                .sorted(Comparator.comparingInt(Segment::live).reversed())
                .toList();
        this.byNumber =
                new Segment[segments.stream().mapToInt(Segment::number).max().orElse(0) + 1];
        segments.forEach(segment -> byNumber[segment.number()] = segment);
    }

    /** Returns one more than the highest number of a segment. */
    int numbers() {
        return byNumber.length;
    }

    Segment segment(int number) {
        return Objects.requireNonNull(byNumber[number]);
    }

    /** Returns whether the address of a slot is one of this corpus, and not 0 or another namespace's. */
    boolean holds(int slot, int address) {
        int number = Segment.numberIn(address);
        Segment segment = number < byNumber.length ? byNumber[number] : null;
        int document = Segment.documentIn(address);
        return segment != null && document < segment.size() && segment.slots()[document] == slot;
    }

    int freeNumber() {
        int free = Arrays.asList(byNumber).subList(1, byNumber.length).indexOf(null) + 1;
        if (free == 0 && byNumber.length > Character.MAX_VALUE) {
            throw new IllegalArgumentException("a namespace may have " + (int) Character.MAX_VALUE + " text segments");
        }
        return free > 0 ? free : byNumber.length;
    }

    /** Returns a copy with these segments in place of any with their numbers. Those with no live document are dropped. */
    Corpus with(List<Segment> changed) {
        List<Segment> all = new ArrayList<>(segments);
        changed.forEach(segment -> all.removeIf(other -> other.number() == segment.number()));
        changed.stream().filter(segment -> segment.live() > 0).forEach(all::add);
        return new Corpus(all);
    }

    /** Returns a field of each segment in which a live document has a term in it. */
    List<SegmentField> fields(String name) {
        List<SegmentField> found = new ArrayList<>();
        for (Segment segment : segments) {
            SegmentField field = segment.fields().get(name);
            if (field != null && field.documentCount() > 0) {
                found.add(field);
            }
        }
        return found;
    }

    /** Returns the fields in which a live document has a term. */
    SortedSet<String> fieldNames() {
        SortedSet<String> names = new TreeSet<>();
        for (Segment segment : segments) {
            segment.fields().forEach((name, field) -> {
                if (field.documentCount() > 0) {
                    names.add(name);
                }
            });
        }
        return names;
    }
}
