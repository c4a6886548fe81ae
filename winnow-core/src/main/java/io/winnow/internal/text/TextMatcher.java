package io.winnow.internal.text;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.filter.TextPattern;
import io.winnow.internal.slots.SlotSet;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes the documents of one namespace whose text fits a pattern. It tests slots by reading their tokens until that
 * has cost as much as listing all the matches from the postings would. Then it lists them, and tests by a bit.
 */
public final class TextMatcher implements Matcher {
    private static final double PER_DOCUMENT = 60;
    private static final double PER_WORD = 3;
    private static final double PER_POSTING = 1;
    private static final double PER_MATCH = 4;
    private static final double PER_BIT = 2;

    /** The share of the documents with all of a phrase's words that are taken to have the phrase. */
    private static final double ARRANGED = 0.3;

    private final Corpus corpus;
    private final SharedInts addresses;
    private final SlotSet live;

    /** By the segment's number. */
    private final @Nullable SegmentFilter[] filters;

    private double matches;
    private double readCost;
    private double listCost;
    private double spent;
    private @Nullable IntList listed;
    private long @Nullable [] bits;

    public TextMatcher(TextIndex index, String namespace, String name, TextPattern pattern, SlotSet live) {
        this.corpus = index.corpus(namespace);
        this.addresses = index.addresses();
        this.live = live;
        this.filters = new SegmentFilter[corpus.numbers()];
        List<SegmentField> fields = corpus.fields(name);
        if (!fields.isEmpty()) {
            this.readCost = PER_DOCUMENT
                    + PER_WORD
                            * (double) fields.stream()
                                    .mapToLong(SegmentField::words)
                                    .sum()
                            / fields.stream()
                                    .mapToInt(SegmentField::documentCount)
                                    .sum();
            bind(name, Sequence.of(pattern, index.analyzer(name)));
        }
    }

    private void bind(String name, Sequence sequence) {
        for (Segment segment : corpus.segments) {
            SegmentField field = segment.fields().get(name);
            if (field != null && !sequence.places().isEmpty()) {
                var filter = new SegmentFilter(sequence, field, segment.size());
                double candidates = filter.candidates();
                filters[segment.number()] = candidates == 0 ? null : filter;
                matches += sequence.ignoresPositions() ? candidates : ARRANGED * candidates;
                listCost += PER_POSTING * (double) filter.postings()
                        + candidates * (sequence.ignoresPositions() ? PER_MATCH : readCost);
            }
        }
    }

    @Override
    public boolean matches(int slot) {
        if (bits != null || spent > listCost + live.blocks()) {
            return (bits()[slot >>> 6] >>> slot & 1) != 0;
        }
        spent += readCost;
        int address = addresses.get(slot);
        SegmentFilter filter = corpus.holds(slot, address) ? filters[Segment.numberIn(address)] : null;
        return filter != null && filter.matches(Segment.documentIn(address));
    }

    @Override
    public long matches(int block, long candidates) {
        long passing = 0;
        for (long rest = candidates; rest != 0 && bits == null; rest &= rest - 1) {
            passing |= matches(block << 6 | Long.numberOfTrailingZeros(rest)) ? rest & -rest : 0;
        }
        return bits == null ? passing : candidates & bits[block];
    }

    @Override
    public void list(IntList out) {
        out.addAll(listed().array(), 0, listed().size());
    }

    private IntList listed() {
        if (listed == null) {
            listed = new IntList();
            for (Segment segment : corpus.segments) {
                SegmentFilter filter = filters[segment.number()];
                BitSet found = filter == null ? new BitSet() : filter.matches();
                int[] slots = found.isEmpty() ? new int[0] : segment.slots();
                for (int document = found.nextSetBit(0); document >= 0; document = found.nextSetBit(document + 1)) {
                    if (slots[document] != Slots.NONE) {
                        listed.add(slots[document]);
                    }
                }
            }
            matches = listed.size();
            listCost = 0;
        }
        return listed;
    }

    private long[] bits() {
        if (bits == null) {
            IntList slots = listed();
            bits = new long[live.blocks()];
            for (int i = 0; i < slots.size(); i++) {
                bits[slots.get(i) >>> 6] |= 1L << slots.get(i);
            }
        }
        return bits;
    }

    @Override
    public double passRate() {
        return Math.min(1, matches / Math.max(1, live.size()));
    }

    /** A walk tests about a thousand slots, which share the cost of a list. */
    @Override
    public double slotCost() {
        return PER_BIT + Math.min(readCost, listCost / 1000);
    }

    @Override
    public double blockCost() {
        return PER_BIT + 2 * listCost / Math.max(1, live.blocks());
    }

    @Override
    public double listCost() {
        return listCost + 0.5 * matches;
    }
}
