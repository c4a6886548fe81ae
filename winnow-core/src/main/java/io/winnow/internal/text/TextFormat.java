package io.winnow.internal.text;

import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The text index in a saved index. Postings are not saved, but made again from the texts. */
public final class TextFormat {
    private TextFormat() {}

    public static void write(TextIndex index, Sink sink) {
        sink.putInt(index.analyzers().size());
        new TreeMap<>(index.analyzers()).forEach((field, analyzer) -> {
            sink.putString(field);
            sink.putString(analyzer);
        });
        sink.putInt(index.corpora().size());
        index.corpora().sorted().forEach((namespace, corpus) -> {
            sink.putString(namespace);
            sink.putInt(corpus.segments.size());
            corpus.segments.forEach(segment -> write(namespace, segment, index.addresses(), sink));
        });
    }

    /** Leaves out deleted documents, so that no word of theirs is in the file. */
    private static void write(String namespace, Segment segment, SharedInts addresses, Sink sink) {
        var merge = new Merge(namespace, List.of(segment), addresses);
        Map<String, ForwardIndex> fields = new TreeMap<>();
        if (segment.live() == segment.slots().length) {
            segment.fields().forEach((name, field) -> fields.put(name, field.texts()));
        } else {
            fields.putAll(merge.texts());
        }
        sink.putInts(merge.slots());
        sink.putInt(fields.size());
        fields.forEach((name, texts) -> {
            sink.putString(name);
            texts.writeTo(sink);
        });
    }

    public static TextIndex read(Source source, SlotSet live) {
        TextIndex index = TextIndex.EMPTY;
        for (int left = source.getInt(); left > 0; left--) {
            index = index.withAnalyzer(source.getString(), source.getString());
        }
        SharedInts.Editor addresses = SharedInts.EMPTY.edit();
        Map<String, Corpus> corpora = new HashMap<>();
        for (int left = source.getInt(); left > 0; left--) {
            String namespace = source.getString();
            Corpus corpus = Corpus.EMPTY;
            for (int i = source.getInt("the number of text segments", 1, Character.MAX_VALUE); i > 0; i--) {
                corpus = TextIndex.add(corpus, readSegment(source, live, addresses), addresses);
            }
            Integrity.require(corpora.put(namespace, corpus) == null, "a namespace's text is there twice");
        }
        SharedInts all = addresses.finish();
        for (Map.Entry<String, Corpus> corpus : corpora.entrySet()) {
            index = index.with(corpus.getKey(), corpus.getValue(), all);
        }
        return index;
    }

    private static Segment readSegment(Source source, SlotSet live, SharedInts.Editor addresses) {
        int[] slots = source.getInts();
        Integrity.require(slots.length <= Segment.MAX_DOCUMENTS, "a text segment has too many documents");
        for (int slot : slots) {
            Integrity.require(
                    slot >>> 6 < live.blocks() && live.contains(slot) && addresses.get(slot) == 0,
                    "a text belongs to no document");
            // Taken, until the segment has its number.
            addresses.set(slot, -1);
        }
        Map<String, ForwardIndex> fields = new HashMap<>();
        for (int left = source.getInt(); left > 0; left--) {
            fields.put(source.getString(), ForwardIndex.readFrom(source, slots.length));
        }
        return Segment.uninverted(fields, slots);
    }
}
