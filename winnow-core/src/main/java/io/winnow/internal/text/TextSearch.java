package io.winnow.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.Packed;
import io.winnow.internal.collections.SharedInts;
import io.winnow.internal.collections.TopK;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.slots.SlotSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the documents of one namespace that have any of a query's terms, exactly, by BM25. For one thread.
 *
 * <p>Scores are summed as integers. Their order of addition then does not matter, so equal documents tie exactly, in
 * whichever segments they lie.
 */
public final class TextSearch {
    /** All the weights together come to less than 2 to this power, so that any score is exact as a float. */
    private static final int SCORE_BITS = 23;

    /** The cost in nanoseconds of finding one match's document, and what ranking costs for each posting it might read. */
    private static final double PER_MATCH = 4;

    private static final double PER_POSTING = 0.5;

    /** A search with this many postings starts from a sample of this many matches for each result. */
    private static final int WORTH_PRIMING = 2048;

    private static final int SAMPLE = 8;

    /** The query's terms in one segment, with null for those that it lacks. It has at least one. */
    private record Source(Segment segment, @Nullable Term[] terms) {
        Postings anyPostings() {
            int term = 0;
            while (terms[term] == null) {
                term++;
            }
            return Objects.requireNonNull(terms[term]).postings();
        }
    }

    private final Corpus corpus;
    private final SharedInts addresses;
    private final Slots slots;
    private final List<Source> sources = new ArrayList<>();
    private final long[] having;
    private final float[] weights;
    private final float unit;
    private final float perWord;
    private long postings;
    private long scored;
    private long filtered;

    public TextSearch(TextIndex index, String namespace, String name, String words, Slots slots) {
        this.corpus = index.corpus(namespace);
        this.addresses = index.addresses();
        this.slots = slots;
        List<SegmentField> fields = corpus.fields(name);
        Map<String, Integer> repeats = new LinkedHashMap<>();
        if (!fields.isEmpty()) {
            Token.allOf(words, index.analyzer(name)).forEach(token -> repeats.merge(token.term(), 1, Integer::sum));
        }
        this.having = lookUp(
                name,
                repeats.keySet().stream().map(term -> term.getBytes(UTF_8)).toList());
        long documents = 0;
        long length = 0;
        for (SegmentField field : fields) {
            documents += field.documentCount();
            length += field.words();
        }
        this.perWord = Bm25.perWord(length, documents);
        this.weights = new float[having.length];
        double sum = 0;
        int term = 0;
        for (int times : repeats.values()) {
            weights[term] = having[term] == 0 ? 0 : (float) (times * Bm25.weight(having[term], documents));
            sum += weights[term++];
        }
        this.unit = Math.scalb(1f, Math.getExponent((float) sum) + 1 - SCORE_BITS);
        for (term = 0; term < weights.length; term++) {
            weights[term] /= unit;
        }
    }

    /** Finds the terms in each segment, and returns how many live documents have each. */
    private long[] lookUp(String name, List<byte[]> terms) {
        long[] counts = new long[terms.size()];
        for (Segment segment : corpus.segments) {
            SegmentField field = segment.fields().get(name);
            if (field != null) {
                long before = postings;
                @Nullable Term[] found = new Term[counts.length];
                for (int i = 0; i < found.length; i++) {
                    Term term = field.find(terms.get(i));
                    found[i] = term;
                    int count = term == null ? 0 : field.count(term);
                    counts[i] += count;
                    postings += count;
                }
                if (postings > before) {
                    sources.add(new Source(segment, found));
                }
            }
        }
        return counts;
    }

    /** Returns the k best matches, best first and ties by id, each {@link Packed} with the negative of its score. */
    public long[] top(int k, Matcher filter, BooleanSupplier isTimeUp) {
        filtered = 0;
        scored = 0;
        if (sources.isEmpty()) {
            return new long[0];
        }
        var terms = new TermCursor[weights.length];
        Arrays.setAll(
                terms,
                i -> new TermCursor(weights[i], perWord, sources.getFirst().anyPostings()));
        SlotSet live = slots.live();
        long[][] passing = isWorthListing(filter) ? listByDocument(filter) : null;
        IntPredicate isWanted = passing != null
                ? _ -> true
                : slot -> {
                    filtered++;
                    return slot != Slots.NONE && live.contains(slot) && filter.matches(slot);
                };
        var top = new TopScores(k, prime(k, terms, filter.passRate(), passing, isWanted), slots);
        var ranker = new MaxScore(terms, top);
        for (Source source : sources) {
            long[] allowed = passing == null ? null : passing[source.segment.number()];
            if (allowed == null || allowed.length > 0) {
                for (int i = 0; i < terms.length; i++) {
                    terms[i].start(source.terms[i]);
                }
                ranker.rank(source.segment.slots(), allowed, isWanted, isTimeUp);
            }
        }
        scored += ranker.scored();
        return top.drain(unit);
    }

    /**
     * Returns a score that k matches reach, from a sample of the rarest term that has enough of them. Without it, common
     * terms would be scored in full until k documents with a rare one had come by.
     */
    private int prime(int k, TermCursor[] terms, double passRate, long @Nullable [][] passing, IntPredicate isWanted) {
        int rarest = -1;
        for (int i = 0; i < terms.length; i++) {
            if ((double) having[i] * passRate >= 1.25 * k && (rarest < 0 || having[i] < having[rarest])) {
                rarest = i;
            }
        }
        if (rarest < 0 || having[rarest] > postings / 2 || postings < WORTH_PRIMING) {
            return 1;
        }
        long sampled = Math.min(having[rarest], (long) (SAMPLE * (double) k / passRate));
        if (sampled > passRate * slots.live().size()) {
            // Scoring every match would be cheaper.
            return 1;
        }
        TermCursor term = terms[rarest];
        var best = new TopK();
        best.reset(k);
        for (int next = 0; next < sources.size() && scored < sampled; next++) {
            Source source = sources.get(next);
            long[] allowed = passing == null ? null : passing[source.segment.number()];
            term.start(source.terms[rarest]);
            if ((allowed == null || allowed.length > 0) && term.nextWindow(source.segment.size())) {
                for (int i = term.from; i < term.to && scored++ < sampled; i++) {
                    int document = term.postings.documents[i];
                    if (Candidates.isAllowed(allowed, document)) {
                        int score = term.score(i, document);
                        if (-score < best.worst()
                                && isWanted.test(source.segment.slots()[document])) {
                            best.offer(Packed.of(-score, 0));
                        }
                    }
                }
            }
        }
        return best.isFull() ? (int) -best.worst() : 1;
    }

    /**
     * Otherwise only the documents that beat the k-th best are tested. That is few tests, but if little passes then the
     * k-th best is low, and little is skipped.
     */
    private boolean isWorthListing(Matcher filter) {
        SlotSet live = slots.live();
        double rate = filter.passRate();
        return filter.selectCost(live) + PER_MATCH * rate * live.size() < PER_POSTING * (1 - rate) * (double) postings;
    }

    /** Returns for each segment's number a bit for each of its documents that pass, or no words if none does. */
    private long[][] listByDocument(Matcher filter) {
        IntList matches = filter.select(slots.live());
        filtered += matches.size();
        long[][] passing = new long[corpus.numbers()][];
        Arrays.fill(passing, new long[0]);
        for (int i = 0; i < matches.size(); i++) {
            int address = addresses.get(matches.get(i));
            int number = Segment.numberIn(address);
            if (address != 0) {
                if (passing[number].length == 0) {
                    passing[number] =
                            new long[Math.ceilDiv(corpus.segment(number).size(), Long.SIZE)];
                }
                passing[number][Segment.documentIn(address) >>> 6] |= 1L << address;
            }
        }
        return passing;
    }

    /** Returns the postings that the last search scored or looked for. */
    public long scored() {
        return scored;
    }

    /** Returns the slots that the last search tested or listed. */
    public long filtered() {
        return filtered;
    }
}
