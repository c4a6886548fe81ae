package io.winnow.internal.text;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Slots;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The text of some documents, under numbers of its own. Immutable. When the index is laid out afresh only its table of
 * slots changes. The way back from a slot is an <em>address</em>: the segment's number and the document's, in one int.
 *
 * @param number from 1, and distinct within a namespace
 * @param identity the same object for as long as the documents keep their numbers
 * @param slotTable the slot of each document. That of a deleted one is dead, or {@link Slots#NONE}
 * @param size the documents, deleted ones included
 * @param live the documents that are not deleted
 */
record Segment(
        int number, Object identity, Map<String, SegmentField> fields, Lazy<int[]> slotTable, int size, int live) {
    static final int MAX_DOCUMENTS = 1 << 16;

    /** Segments of long documents stop at about this many words, which bounds the work of a merge. */
    static final long MAX_WORDS = 1 << 23;

    /** Returns a segment that has no number yet. */
    static Segment of(Map<String, ForwardIndex> texts, int[] slots) {
        Map<String, SegmentField> fields = new HashMap<>();
        texts.forEach((name, field) -> fields.put(name, SegmentField.of(field)));
        var segment = new Segment(0, new Object(), Map.copyOf(fields), Lazy.of(slots), slots.length, slots.length);
        segment.invert();
        return segment;
    }

    int[] slots() {
        return slotTable.get();
    }

    void invert() {
        fields.values().forEach(SegmentField::postings);
    }

    static int numberIn(int address) {
        return address >>> 16;
    }

    static int documentIn(int address) {
        return address & 0xFFFF;
    }

    static int address(int number, int document) {
        return number << 16 | document;
    }

    int addressOf(int document) {
        return address(number, document);
    }

    boolean isLive(int document, SharedInts addresses) {
        int slot = slots()[document];
        return slot != Slots.NONE && addresses.get(slot) != 0;
    }

    Segment at(int newNumber, int[] newSlots) {
        return new Segment(newNumber, identity, fields, Lazy.of(newSlots), size, live);
    }

    /** Returns the segment of the next generation, which outlives the mapping of this one's checkpoint. */
    Segment moved(IntUnaryOperator newSlot, SharedInts addresses) {
        int[] slots = slots();
        int[] moved = new int[slots.length];
        Arrays.setAll(
                moved, document -> isLive(document, addresses) ? newSlot.applyAsInt(slots[document]) : Slots.NONE);
        Map<String, SegmentField> loaded = new HashMap<>(fields);
        loaded.replaceAll((_, field) -> field.inMemory());
        return new Segment(number, identity, Map.copyOf(loaded), Lazy.of(moved), size, live);
    }

    /** Returns the segment once these live documents are deleted. */
    Segment without(IntList documents) {
        if (documents.size() == live) {
            return new Segment(number, identity, Map.of(), slotTable, size, 0);
        }
        Map<String, SegmentField> left = new HashMap<>(fields);
        left.replaceAll((_, field) -> field.without(documents));
        return new Segment(number, identity, Map.copyOf(left), slotTable, size, live - documents.size());
    }

    /** Returns the words of its live documents, and one more for each: a measure of the work of copying them. */
    long weight() {
        long weight = live;
        for (SegmentField field : fields.values()) {
            weight += field.words();
        }
        return weight;
    }

    long bytes() {
        return (slotTable.ifLoaded() == null ? 0 : (long) Integer.BYTES * size)
                + fields.values().stream().mapToLong(SegmentField::bytes).sum();
    }
}
