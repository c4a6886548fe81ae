package io.winnow.internal.text;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Slots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes one segment of the live documents of several. It needs no lock: its outcome can be applied to any later state,
 * whatever was deleted or moved meanwhile.
 */
public final class Merge {
    /** Segments of about one weight are merged once there are this many. */
    private static final int FAN_IN = 8;

    private final String namespace;
    private final List<Segment> sources;
    private final SharedInts addresses;

    Merge(String namespace, List<Segment> sources, SharedInts addresses) {
        this.namespace = namespace;
        this.sources = sources;
        this.addresses = addresses;
    }

    /** Returns the lightest merge that a corpus calls for, or null. */
    static @Nullable Merge dueIn(String namespace, Corpus corpus, SharedInts addresses) {
        List<Segment> lightestFirst = new ArrayList<>(corpus.segments);
        lightestFirst.sort(Comparator.comparingLong(Segment::weight));
        List<Segment> peers = new ArrayList<>();
        for (Segment segment : lightestFirst) {
            peers.removeIf(peer -> FAN_IN * peer.weight() < segment.weight());
            peers.add(segment);
            if (peers.size() > 2 && !fit(peers)) {
                return new Merge(namespace, peers.subList(0, peers.size() - 1), addresses);
            } else if (!fit(peers)) {
                peers.removeFirst();
            } else if (peers.size() == FAN_IN) {
                return new Merge(namespace, peers, addresses);
            }
            if (4L * segment.live() < 3L * segment.size()) {
                return new Merge(namespace, List.of(segment), addresses);
            }
        }
        return null;
    }

    /** Returns the merges that leave a corpus in few segments, and with no deleted document. */
    static List<Merge> compacting(String namespace, Corpus corpus, SharedInts addresses) {
        List<List<Segment>> groups = new ArrayList<>();
        for (Segment segment : corpus.segments) {
            List<Segment> grown = new ArrayList<>(groups.isEmpty() ? List.of() : groups.getLast());
            grown.add(segment);
            if (grown.size() > 1 && fit(grown)) {
                groups.set(groups.size() - 1, grown);
            } else {
                groups.add(List.of(segment));
            }
        }
        return groups.stream()
                .filter(group -> group.size() > 1
                        || group.getFirst().live() < group.getFirst().size())
                .map(group -> new Merge(namespace, group, addresses))
                .toList();
    }

    private static boolean fit(List<Segment> segments) {
        return segments.size() == 1
                || (segments.stream().mapToLong(Segment::live).sum() <= Segment.MAX_DOCUMENTS
                        && segments.stream().mapToLong(Segment::weight).sum() <= Segment.MAX_WORDS);
    }

    long weight() {
        return sources.stream().mapToLong(Segment::weight).sum();
    }

    /** Returns the texts of the live documents, in order. No term of a deleted one is in them. */
    Map<String, ForwardIndex> texts() {
        Map<String, ForwardIndex.Builder> builders = new HashMap<>();
        int documents = 0;
        for (Segment source : sources) {
            for (Map.Entry<String, SegmentField> field : source.fields().entrySet()) {
                if (field.getValue().documentCount() > 0) {
                    builders.computeIfAbsent(field.getKey(), _ -> new ForwardIndex.Builder())
                            .addAll(documents, field.getValue().texts(), d -> source.isLive(d, addresses));
                }
            }
            documents += source.live();
        }
        Map<String, ForwardIndex> texts = new TreeMap<>();
        for (Map.Entry<String, ForwardIndex.Builder> builder : builders.entrySet()) {
            texts.put(builder.getKey(), builder.getValue().finish(documents));
        }
        return texts;
    }

    /** Returns the slots of the live documents, in order. */
    int[] slots() {
        return sources.stream()
                .flatMapToInt(source -> kept(source).map(document -> source.slots()[document]))
                .toArray();
    }

    private IntStream kept(Segment source) {
        return IntStream.range(0, source.size()).filter(document -> source.isLive(document, addresses));
    }

    /** Does the work, and returns what puts the new segment into a state. */
    public UnaryOperator<TextIndex> run() {
        Segment merged = Segment.of(texts(), slots());
        return index -> apply(merged, index);
    }

    /** Returns the index as it is if another merge has taken one of the sources. */
    private TextIndex apply(Segment merged, TextIndex index) {
        Corpus corpus = index.corpus(namespace);
        List<Segment> left = new ArrayList<>(corpus.segments);
        var slots = new IntList();
        var deleted = new IntList();
        for (Segment source : sources) {
            Segment now = left.stream()
                    .filter(segment -> segment.identity().equals(source.identity()))
                    .findAny()
                    .orElse(null);
            if (now == null) {
                return index;
            }
            left.removeIf(segment -> segment.number() == now.number());
            kept(source).forEach(document -> {
                boolean isLive = now.isLive(document, index.addresses());
                if (!isLive) {
                    deleted.add(slots.size());
                }
                slots.add(isLive ? now.slots()[document] : Slots.NONE);
            });
        }
        return index.with(namespace, new Corpus(left))
                .adding(namespace, merged.at(0, slots.toArray()).without(deleted));
    }
}
