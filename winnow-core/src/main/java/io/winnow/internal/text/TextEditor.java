package io.winnow.internal.text;

import io.winnow.Limits;
import io.winnow.TextAnalyzer;
import io.winnow.Workers;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.threads.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a changed copy of one namespace's text. A large batch is analyzed in parallel, a segment on each worker. */
public final class TextEditor {
    /** The most segments whose text waits on the heap. */
    private static final int MAX_WAITING = 8;

    /** A segment's worth of text, at a few characters a word. */
    private static final long MAX_CHARACTERS = 4 * Segment.MAX_WORDS;

    private record Added(int slot, Map<String, String> texts) {}

    private final TextIndex base;
    private final String namespace;
    private final Workers workers;
    private final SharedInts.Editor addresses;
    private final List<List<Added>> waiting = new ArrayList<>();
    private final IntList removed = new IntList();
    private Corpus corpus;
    private long characters;
    private boolean hasAdded;

    /** The fields that the namespace has or is given, once text is added. Each costs every segment a table. */
    private final Set<String> fields = new HashSet<>();

    private final int mostFields;

    public TextEditor(TextIndex base, String namespace, Workers workers, boolean enforcesLimits) {
        this.mostFields = enforcesLimits ? Limits.MAX_TEXT_FIELDS : Integer.MAX_VALUE;
        this.base = base;
        this.namespace = namespace;
        this.workers = workers;
        this.addresses = base.addresses().edit();
        this.corpus = base.corpus(namespace);
    }

    /** Gives text to a slot that has never had any. */
    public void add(int slot, Map<String, String> texts) {
        if (!hasAdded) {
            fields.addAll(corpus.fieldNames());
        }
        if (fields.addAll(texts.keySet()) && fields.size() > mostFields) {
            throw new IllegalArgumentException("the documents of a namespace may have " + mostFields + " text fields");
        }
        if (waiting.isEmpty() || waiting.getLast().size() == Segment.MAX_DOCUMENTS || characters > MAX_CHARACTERS) {
            if (waiting.size() >= Math.min(workers.count(), MAX_WAITING)) {
                buildSegments();
            }
            waiting.add(new ArrayList<>());
            characters = 0;
        }
        waiting.getLast().add(new Added(slot, texts));
        texts.values().forEach(text -> characters += text.length());
        hasAdded = true;
    }

    /** Deletes the text of a live slot, if it has any. */
    public void remove(int slot) {
        if (hasAdded || base.has(slot)) {
            removed.add(slot);
        }
    }

    private void buildSegments() {
        var built = new Segment[waiting.size()];
        Parallel.forEach(workers, built.length, 1, () -> i -> built[i] = build(waiting.get(i)));
        for (Segment segment : built) {
            corpus = TextIndex.add(corpus, segment, addresses);
        }
        waiting.clear();
    }

    private Segment build(List<Added> documents) {
        Map<String, ForwardIndex.Builder> builders = new HashMap<>();
        Map<String, TextAnalyzer> analyzers = new HashMap<>();
        for (int document = 0; document < documents.size(); document++) {
            for (Map.Entry<String, String> text : documents.get(document).texts.entrySet()) {
                builders.computeIfAbsent(text.getKey(), _ -> new ForwardIndex.Builder())
                        .add(document, text.getValue(), analyzers.computeIfAbsent(text.getKey(), base::analyzer));
            }
        }
        Map<String, ForwardIndex> texts = new HashMap<>();
        builders.forEach((name, builder) -> texts.put(name, builder.finish(documents.size())));
        return Segment.of(texts, documents.stream().mapToInt(Added::slot).toArray());
    }

    public TextIndex finish() {
        if (!hasAdded && removed.size() == 0) {
            return base;
        }
        buildSegments();
        Map<Integer, IntList> deleted = new HashMap<>();
        for (int i = 0; i < removed.size(); i++) {
            int address = addresses.get(removed.get(i));
            if (address != 0) {
                deleted.computeIfAbsent(Segment.numberIn(address), _ -> new IntList())
                        .add(Segment.documentIn(address));
                addresses.set(removed.get(i), 0);
            }
        }
        List<Segment> changed = deleted.entrySet().stream()
                .map(documents -> corpus.segment(documents.getKey()).without(documents.getValue()))
                .toList();
        return base.with(namespace, corpus.with(changed), addresses.finish()).withLightMerges(namespace);
    }
}
