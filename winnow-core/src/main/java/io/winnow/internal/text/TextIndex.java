package io.winnow.internal.text;

import io.winnow.TextAnalyzer;
import io.winnow.TextStats;
import io.winnow.Workers;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.collections.SharedMap;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.threads.Parallel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The searchable text of one state of an index. Immutable. Each write adds a small {@link Segment} to its namespace's
 * {@link Corpus}, and segments are {@linkplain Merge merged} as they pile up.
 */
public final class TextIndex {
    public static final TextIndex EMPTY = new TextIndex(Map.of(), SharedMap.empty(), SharedInts.EMPTY, Set.of());

    /** A write does a merge of up to this many words itself, in some milliseconds. Heavier ones are left to upkeep. */
    private static final long LIGHT_MERGE = 1 << 17;

    private final Map<String, String> analyzers;
    private final SharedMap<Corpus> corpora;
    private final SharedInts addresses;

    /** The namespaces that call for a heavy merge. */
    private final Set<String> awaitingMerge;

    private TextIndex(
            Map<String, String> analyzers, SharedMap<Corpus> corpora, SharedInts addresses, Set<String> awaitingMerge) {
        this.analyzers = analyzers;
        this.corpora = corpora;
        this.addresses = addresses;
        this.awaitingMerge = awaitingMerge;
    }

    /** Makes the postings of the segments that were read whole, which else the first search of text does. */
    public void invert(Workers workers) {
        List<Segment> segments =
                corpora.values().flatMap(corpus -> corpus.segments.stream()).toList();
        Parallel.forEach(workers, segments.size(), 1, () -> i -> segments.get(i).invert());
    }

    /** Returns the name of the analyzer of each field that was given one. */
    public Map<String, String> analyzers() {
        return analyzers;
    }

    private String analyzerName(String field) {
        return analyzers.getOrDefault(field, TextAnalyzer.STANDARD);
    }

    TextAnalyzer analyzer(String field) {
        return Analyzers.named(analyzerName(field));
    }

    SharedMap<Corpus> corpora() {
        return corpora;
    }

    Corpus corpus(String namespace) {
        return Objects.requireNonNullElse(corpora.get(namespace), Corpus.EMPTY);
    }

    /** Returns whether a live slot's text, if it has any, is among those of a namespace. */
    public boolean isIn(String namespace, int slot) {
        return !has(slot) || corpus(namespace).holds(slot, addresses.get(slot));
    }

    /** Returns the address of each live slot that has text, and 0 for the others. */
    SharedInts addresses() {
        return addresses;
    }

    /** Returns whether the document in a live slot has text. */
    public boolean has(int slot) {
        return addresses.get(slot) != 0;
    }

    /** Returns the index with a field's analyzer set. It cannot be changed while the field has terms. */
    public TextIndex withAnalyzer(String field, String analyzer) {
        if (!analyzer.equals(analyzerName(field))
                && corpora.values().anyMatch(corpus -> !corpus.fields(field).isEmpty())) {
            throw new IllegalArgumentException("the text field '" + field + "' holds text that the analyzer '"
                    + analyzerName(field) + "' has split, so it cannot take '" + analyzer + "'");
        }
        Map<String, String> changed = new HashMap<>(analyzers);
        changed.put(field, analyzer);
        return new TextIndex(Map.copyOf(changed), corpora, addresses, awaitingMerge);
    }

    TextIndex with(String namespace, Corpus corpus) {
        return with(namespace, corpus, addresses);
    }

    TextIndex with(String namespace, Corpus corpus, SharedInts newAddresses) {
        boolean awaitsMerge = Merge.dueIn(namespace, corpus, newAddresses) != null;
        Set<String> nowAwaiting = awaitingMerge;
        if (awaitsMerge != awaitingMerge.contains(namespace)) {
            nowAwaiting = new HashSet<>(awaitingMerge);
            boolean _ = awaitsMerge ? nowAwaiting.add(namespace) : nowAwaiting.remove(namespace);
        }
        return new TextIndex(
                analyzers,
                corpora.with(namespace, corpus.segments.isEmpty() ? null : corpus),
                newAddresses,
                nowAwaiting);
    }

    /** Returns the index with one more segment, whose slots are live or {@link Slots#NONE}. */
    TextIndex adding(String namespace, Segment unnumbered) {
        SharedInts.Editor edited = addresses.edit();
        Corpus corpus = add(corpus(namespace), unnumbered, edited);
        return with(namespace, corpus, edited.finish());
    }

    static Corpus add(Corpus corpus, Segment unnumbered, SharedInts.Editor addresses) {
        Segment segment = unnumbered.at(corpus.freeNumber(), unnumbered.slots());
        setAddresses(segment, addresses);
        return corpus.with(List.of(segment));
    }

    private static void setAddresses(Segment segment, SharedInts.Editor addresses) {
        for (int document = 0; document < segment.size(); document++) {
            if (segment.slots()[document] != Slots.NONE) {
                addresses.set(segment.slots()[document], segment.addressOf(document));
            }
        }
    }

    /** Returns the index after the light merges that a namespace calls for. */
    TextIndex withLightMerges(String namespace) {
        TextIndex index = this;
        for (Merge merge; (merge = index.dueIn(namespace)) != null && merge.weight() <= LIGHT_MERGE; ) {
            index = merge.run().apply(index);
        }
        return index;
    }

    private @Nullable Merge dueIn(String namespace) {
        return awaitingMerge.contains(namespace) ? Merge.dueIn(namespace, corpus(namespace), addresses) : null;
    }

    /** Returns a merge for upkeep to run, or null if none is due. */
    public @Nullable Merge dueMerge() {
        return awaitingMerge.isEmpty() ? null : dueIn(awaitingMerge.iterator().next());
    }

    /** Returns the index in few segments, and without the terms of deleted documents. */
    public TextIndex compacted() {
        TextIndex index = this;
        for (Merge merge : compactingMerges()) {
            index = merge.run().apply(index);
        }
        return index;
    }

    /** Returns the merges that make it {@link #compacted}. */
    public List<Merge> compactingMerges() {
        List<Merge> merges = new ArrayList<>();
        corpora.sorted().forEach((namespace, corpus) -> merges.addAll(Merge.compacting(namespace, corpus, addresses)));
        return merges;
    }

    /** Returns the index with each live slot at its new place. No posting is touched. */
    public TextIndex moved(IntUnaryOperator newSlot) {
        if (corpora.size() == 0) {
            return new TextIndex(analyzers, corpora, SharedInts.EMPTY, awaitingMerge);
        }
        SharedMap<Corpus> moved = corpora.map(corpus -> new Corpus(corpus.segments.stream()
                .map(segment -> segment.moved(newSlot, addresses))
                .toList()));
        SharedInts.Editor edited = SharedInts.EMPTY.edit();
        moved.values().forEach(corpus -> corpus.segments.forEach(segment -> setAddresses(segment, edited)));
        return new TextIndex(analyzers, moved, edited.finish(), awaitingMerge);
    }

    /** Returns the fields that were given an analyzer, or in which a document of the namespace has a term. */
    public SortedSet<String> fieldNames(String namespace) {
        SortedSet<String> names = corpus(namespace).fieldNames();
        names.addAll(analyzers.keySet());
        return names;
    }

    public TextStats stats(String namespace, String name) {
        List<SegmentField> fields = corpus(namespace).fields(name);
        var distinct = new Vocabulary();
        for (SegmentField field : fields) {
            for (int term = 0; term < field.vocabulary().size(); term++) {
                if (field.count(term) > 0) {
                    distinct.add(field.vocabulary(), term);
                }
            }
        }
        return new TextStats(
                analyzerName(name),
                fields.stream().mapToInt(SegmentField::documentCount).sum(),
                fields.stream().mapToLong(SegmentField::words).sum(),
                distinct.size());
    }

    public long bytes() {
        return addresses.bytes()
                + corpora.values()
                        .flatMap(corpus -> corpus.segments.stream())
                        .mapToLong(Segment::bytes)
                        .sum();
    }

    /** Verifies that segments and addresses lead to each other, and that the statistics are those of the live slots. */
    public void check(SlotSet live) {
        long documents = 0;
        for (Corpus corpus : corpora.values().toList()) {
            for (Segment segment : corpus.segments) {
                check(segment, live);
                documents += segment.live();
            }
        }
        long addressed = 0;
        for (int slot = 0; documents > 0 && slot < live.blocks() * Long.SIZE; slot++) {
            addressed += has(slot) ? 1 : 0;
        }
        Integrity.require(addressed == documents, "a slot's text is in no segment");
    }

    private void check(Segment segment, SlotSet live) {
        int documents = 0;
        for (int document = 0; document < segment.size(); document++) {
            int slot = segment.slots()[document];
            boolean isLive = slot != Slots.NONE && live.contains(slot);
            Integrity.require(
                    isLive ? addresses.get(slot) == segment.addressOf(document) : !segment.isLive(document, addresses),
                    "a text and its slot do not lead to each other");
            documents += isLive ? 1 : 0;
        }
        Integrity.require(documents == segment.live(), "a text segment miscounts its documents");
        for (SegmentField field : segment.fields().values()) {
            if (field.saved() != null) {
                field.saved().terms().check(field.whole().get());
            }
            Postings postings = field.postings();
            for (int term = 0; term < field.vocabulary().size(); term++) {
                int having = 0;
                for (int i = postings.starts[term]; i < postings.starts[term + 1]; i++) {
                    having += segment.isLive(postings.documents[i], addresses) ? 1 : 0;
                }
                Integrity.require(having == field.count(term), "a term's documents are miscounted");
            }
        }
    }
}
