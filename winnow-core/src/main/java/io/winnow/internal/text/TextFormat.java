package io.winnow.internal.text;

import io.winnow.internal.collections.Lazy;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The text index in a saved index. A reader of a directory loads only the parts that it uses. */
public final class TextFormat {
    private TextFormat() {}

    public static void write(TextIndex index, Sink sink) {
        sink.putInt(index.analyzers().size());
        new TreeMap<>(index.analyzers()).forEach((field, analyzer) -> {
            sink.putString(field);
            sink.putString(analyzer);
        });
        sink.putInt(index.corpora().size());
        SharedInts.Editor addresses = SharedInts.EMPTY.edit();
        index.corpora().sorted().forEach((namespace, corpus) -> {
            sink.putString(namespace);
            sink.putInt(corpus.segments.size());
            int number = 0;
            for (Segment segment : corpus.segments) {
                var merge = new Merge(namespace, List.of(segment), index.addresses());
                int[] slots = merge.slots();
                write(segment, slots, merge, sink);
                number++;
                for (int document = 0; document < slots.length; document++) {
                    addresses.set(slots[document], Segment.address(number, document));
                }
            }
        });
        if (index.corpora().size() > 0) {
            sink.putSharedInts(addresses.finish());
        }
    }

    /** Leaves out deleted documents, so that no word of theirs is in the file. */
    private static void write(Segment segment, int[] liveSlots, Merge merge, Sink sink) {
        Map<String, SegmentField> fields = new TreeMap<>();
        if (segment.live() == segment.size()) {
            fields.putAll(segment.fields());
        } else {
            merge.texts().forEach((name, texts) -> fields.put(name, SegmentField.of(texts)));
        }
        sink.putInt(liveSlots.length);
        sink.putPart(part -> part.putInts(liveSlots));
        sink.putInt(fields.size());
        fields.forEach((name, field) -> {
            sink.putString(name);
            field.writeTo(sink);
        });
    }

    public static TextIndex read(Source source, int capacity) {
        TextIndex index = TextIndex.EMPTY;
        for (int left = source.getInt(); left > 0; left--) {
            index = index.withAnalyzer(source.getString(), source.getString());
        }
        Map<String, Corpus> corpora = new HashMap<>();
        for (int left = source.getInt(); left > 0; left--) {
            String namespace = source.getString();
            int count = source.getInt("the number of text segments", 1, Character.MAX_VALUE);
            List<Segment> segments = new ArrayList<>();
            while (segments.size() < count) {
                segments.add(readSegment(source, segments.size() + 1, capacity));
            }
            Integrity.require(
                    corpora.put(namespace, new Corpus(segments)) == null, "a namespace's text is there twice");
        }
        SharedInts addresses = corpora.isEmpty() ? SharedInts.EMPTY : source.getSharedInts();
        for (Map.Entry<String, Corpus> corpus : corpora.entrySet()) {
            index = index.with(corpus.getKey(), corpus.getValue(), addresses);
        }
        return index;
    }

    private static Segment readSegment(Source source, int number, int capacity) {
        int size = source.getInt("the size of a text segment", 1, Segment.MAX_DOCUMENTS);
        Lazy<int[]> slots = source.getPart(part -> {
            int[] read = part.getInts();
            Integrity.require(
                    read.length == size && Source.areWithin(read, capacity - 1), "a text belongs to no document");
            return read;
        });
        Map<String, SegmentField> fields = new HashMap<>();
        for (int left = source.getInt(); left > 0; left--) {
            fields.put(source.getString(), SegmentField.readFrom(source, size));
        }
        return new Segment(number, new Object(), Map.copyOf(fields), slots, size, size);
    }
}
