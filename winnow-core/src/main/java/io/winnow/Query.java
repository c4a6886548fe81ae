package io.winnow;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to search for. Immutable: each option returns a changed copy. Of {@link #recall(double)}, {@link #window(int)}
 * and {@link #exact()}, the last one given counts.
 */
public final class Query {
    /** The mean recall that a search meets unless it asks for another. */
    public static final double DEFAULT_RECALL = 0.98;

    /** One way to rank documents. A query with several {@linkplain #fusedBy fuses} their rankings. */
    public sealed interface Part {}

    /** Ranks by the distance from a vector, in a named field or, if that is null, among the main vectors. */
    public record Nearest(@Nullable String field, float[] vector) implements Part {
        /** Checks the field's name. */
        public Nearest {
            field = field == null ? null : Attributes.requireField(field);
            Objects.requireNonNull(vector, "vector");
        }
    }

    /** Ranks the documents that have any of the words in a text field, by BM25. */
    public record Words(String field, String words) implements Part {
        /** Checks the lengths. */
        public Words {
            Attributes.requireField(field);
            IndexSettings.requireRange("the length of a query's words", words.length(), 0, Limits.MAX_TEXT_LENGTH);
        }
    }

    /**
     * A stored document that results should be like or unlike.
     *
     * @param name its id as a {@link Long}, or its key as a {@link String}
     */
    public record Example(Object name, boolean isLiked) {}

    private List<Part> parts;
    private Fusion fusion = Fusion.reciprocalRank();
    private final int k;
    private final float radius;
    private Filter filter = Filter.all();
    private double recall = DEFAULT_RECALL;
    private int window;
    private @Nullable Plan plan;
    private @Nullable String distinctBy;
    private @Nullable String groupBy;
    private int groupSize;
    private double relevanceWeight = 1;
    private int candidates;
    private List<Example> examples = List.of();
    private @Nullable Fields fields;
    private @Nullable Duration timeout;
    private @Nullable BooleanSupplier cancelled;

    private Query(float[] vector, int k, float radius) {
        this(List.of(new Nearest(null, vector)), k, radius);
    }

    private Query(List<Part> parts, int k, float radius) {
        this.parts = parts;
        this.k = k;
        this.radius = radius;
    }

    /** Asks for the {@code k} nearest vectors. The array is read during the search, not copied. */
    public static Query nearest(float[] vector, int k) {
        return new Query(vector, IndexSettings.requireRange("k", k, 1, Limits.MAX_K), Float.POSITIVE_INFINITY);
    }

    /** Asks for the vectors at a distance of at most {@code radius}, in the units of the index's {@link Metric}. */
    public static Query within(float[] vector, float radius) {
        if (!Float.isFinite(radius)) {
            throw new IllegalArgumentException("the radius must be a finite number, not " + radius);
        }
        return new Query(vector, Limits.MAX_K, radius);
    }

    /**
     * Asks for the {@code k} documents whose text best fits the words, by BM25. A document needs only one of them. The
     * field's {@link TextAnalyzer} splits the words, and no character in them is syntax.
     */
    public static Query text(String field, String words, int k) {
        return new Query(
                List.of(new Words(field, words)),
                IndexSettings.requireRange("k", k, 1, Limits.MAX_K),
                Float.POSITIVE_INFINITY);
    }

    /**
     * Asks for the {@code k} documents nearest to a stored one, other than itself. {@link #andLike} and {@link #unlike} add
     * more examples. They are read from the same state of the index as the results, and need not pass the query's filter.
     */
    public static Query like(long id, int k) {
        return nearest(new float[0], k).andLike(id);
    }

    /** Asks as {@link #like(long, int)} does, for the document with a key. */
    public static Query like(String key, int k) {
        return nearest(new float[0], k).andLike(key);
    }

    /**
     * Adds a document that results should be like, and leaves it out of them. The search starts from the mean of the
     * liked vectors and the query's own.
     */
    public Query andLike(long id) {
        return with(new Example(id, true));
    }

    /** Adds an example as {@link #andLike(long)} does, by its key. */
    public Query andLike(String key) {
        return with(new Example(Attributes.requireText("a key", key), true));
    }

    /**
     * Adds a document that results should be unlike, and leaves it out of them. The search starts from {@code 2 *
     * mean(liked) - mean(unliked)}.
     */
    public Query unlike(long id) {
        return with(new Example(id, false));
    }

    /** Adds an example as {@link #unlike(long)} does, by its key. */
    public Query unlike(String key) {
        return with(new Example(Attributes.requireText("a key", key), false));
    }

    private Query with(Example example) {
        requireVectorFirst();
        IndexSettings.requireRange("the number of examples", examples.size() + 1, 1, Limits.MAX_EXAMPLES);
        Query copy = copy();
        copy.examples = Stream.concat(examples.stream(), Stream.of(example)).toList();
        return copy;
    }

    /** Returns the same query for another vector, in place of its first part and its examples. */
    public Query nearestTo(float[] vector) {
        Query copy = withFirst(new Nearest(parts.getFirst() instanceof Nearest first ? first.field() : null, vector));
        copy.examples = List.of();
        return copy;
    }

    /** Compares the query's first vector, or its examples, with those of a named field and not with the main ones. */
    public Query on(String field) {
        return withFirst(new Nearest(
                Objects.requireNonNull(field, "field"), requireVectorFirst().vector()));
    }

    private Query withFirst(Part part) {
        Query copy = copy();
        copy.parts = Stream.concat(Stream.of(part), parts.stream().skip(1)).toList();
        return copy;
    }

    /** Adds a part that ranks by the distance from a vector in a named field. */
    public Query withVector(String field, float[] vector) {
        return with(new Nearest(Objects.requireNonNull(field, "field"), vector));
    }

    private Nearest requireVectorFirst() {
        if (!(parts.getFirst() instanceof Nearest first)) {
            throw new IllegalArgumentException(
                    "this query began with words; begin with nearest or like, and add the words with withText");
        }
        return first;
    }

    /** Adds a part that ranks as {@link #text} does. Added to a search for a vector, it makes a hybrid query. */
    public Query withText(String field, String words) {
        return with(new Words(field, words));
    }

    private Query with(Part part) {
        if (Float.isFinite(radius)) {
            throw new IllegalArgumentException("a search within a radius has one part only");
        }
        IndexSettings.requireRange("the number of a query's parts", parts.size() + 1, 1, Limits.MAX_QUERY_PARTS);
        Query copy = copy();
        copy.parts = Stream.concat(parts.stream(), Stream.of(part)).toList();
        return copy;
    }

    /** Sets how the rankings of several parts become one. The default is {@link Fusion#reciprocalRank}. */
    public Query fusedBy(Fusion fusion) {
        Query copy = copy();
        copy.fusion = Objects.requireNonNull(fusion, "fusion");
        return copy;
    }

    /** Returns only documents that pass this filter, as well as any given before. */
    public Query where(Filter filter) {
        Query copy = copy();
        copy.filter = this.filter.and(filter);
        return copy;
    }

    /** Asks for this mean recall, above 0 and at most 1. A recall of 1 is an exact search. */
    public Query recall(double recall) {
        if (!(recall > 0 && recall <= 1)) {
            throw new IllegalArgumentException("recall must be above 0 and at most 1, not " + recall);
        }
        Query copy = copy();
        copy.recall = recall;
        copy.window = 0;
        return copy;
    }

    /**
     * Sets the effort by hand, in place of a recall target. On the graph the window is the least number of results that
     * the walk gathers; a hard query goes on to as many as six times that. The other plans spend an effort that gives
     * about the same recall.
     */
    public Query window(int window) {
        Query copy = copy();
        copy.recall = DEFAULT_RECALL;
        copy.window = IndexSettings.requireRange("the window", window, 1, Limits.MAX_K);
        return copy;
    }

    /** Scores every match against its stored vector, whatever plan is forced. */
    public Query exact() {
        return recall(1);
    }

    /** Forces a plan, for tests and benchmarks. A forced plan never hands over, so its cost has no bound. */
    public Query plan(Plan plan) {
        Query copy = copy();
        copy.plan = Objects.requireNonNull(plan, "plan");
        return copy;
    }

    /**
     * Returns only the best hit for each value of an attribute: the nearest files, say, if the documents are their
     * chunks. Documents that lack the attribute are left out. A document with a list stands for all its values.
     */
    public Query distinctBy(String attribute) {
        Query copy = copy();
        copy.distinctBy = Attributes.requireName(attribute);
        copy.groupBy = null;
        return copy;
    }

    /**
     * Returns k {@linkplain SearchResult#groups() groups} in the order of their best hits, one for each value of an
     * attribute: the best files with their best passages, say. A document that lacks the attribute is left out, and one
     * with a list is in the group of each value. Of this and {@link #distinctBy}, the last one given counts.
     *
     * @param hits the most hits in a group; it has fewer only if no more of its documents match
     */
    public Query groupBy(String attribute, int hits) {
        Query copy = copy();
        copy.groupBy = Attributes.requireName(attribute);
        copy.groupSize = IndexSettings.requireRange("the number of hits in a group", hits, 1, Limits.MAX_K);
        copy.distinctBy = null;
        return copy;
    }

    /** Picks as {@link #diversify(double, int)} does, among the best 4 k results and at least 100. */
    public Query diversify(double lambda) {
        return diversify(lambda, 1).withCandidates(0);
    }

    /**
     * Picks results that differ from each other, by maximal marginal relevance, and returns them in the order picked.
     * Groups are picked by their best hits. The cost grows with k times the candidates.
     *
     * @param lambda from 0 to 1: how much relevance counts, against distance from the earlier picks; 0.5 weighs them alike
     * @param candidates how many of the best results to pick from, or k if that is more
     */
    public Query diversify(double lambda, int candidates) {
        if (!(lambda >= 0 && lambda <= 1)) {
            throw new IllegalArgumentException("lambda must be from 0 to 1, not " + lambda);
        }
        Query copy =
                withCandidates(IndexSettings.requireRange("the number of candidates", candidates, 1, Limits.MAX_K));
        copy.relevanceWeight = lambda;
        return copy;
    }

    private Query withCandidates(int count) {
        Query copy = copy();
        copy.candidates = count;
        return copy;
    }

    /** Fills in {@link Hit#document()}, from the same state of the index that the search saw. */
    public Query withDocuments() {
        return withDocuments(Fields.all());
    }

    /** Fills in {@link Hit#document()} with only some of its parts. Putting such a document back would lose the others. */
    public Query withDocuments(Fields fields) {
        Query copy = copy();
        copy.fields = Objects.requireNonNull(fields, "fields");
        return copy;
    }

    /** Ends the search after this long, with the best found so far; see {@link SearchResult#isCutShort()}. */
    public Query timeout(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("the timeout may not be negative: " + timeout);
        }
        Query copy = copy();
        copy.timeout = timeout;
        return copy;
    }

    /** Ends the search soon after the condition turns true; see {@link SearchResult#isCutShort()}. */
    public Query cancelWhen(BooleanSupplier cancelled) {
        Query copy = copy();
        copy.cancelled = Objects.requireNonNull(cancelled, "cancelled");
        return copy;
    }

    /** Returns the query vector, which is empty if the query began with words or with an example. */
    public float[] vector() {
        return parts.getFirst() instanceof Nearest nearest ? nearest.vector() : new float[0];
    }

    /** Returns the vectors and words that documents are ranked by, in the order in which they were given. */
    public List<Part> parts() {
        return parts;
    }

    /** Returns how several parts are fused. */
    public Fusion fusion() {
        return fusion;
    }

    /** Returns the most results to return. */
    public int k() {
        return k;
    }

    /** Returns the greatest distance to return, which is infinite unless this is a range search. */
    public float radius() {
        return radius;
    }

    /** Returns the filter. */
    public Filter filter() {
        return filter;
    }

    /** Returns the recall target, which counts only if there is no window. */
    public double targetRecall() {
        return recall;
    }

    /** Returns the window set by hand, or 0 if there is none. */
    public int explicitWindow() {
        return window;
    }

    /** Returns the forced plan, or null if the planner chooses. */
    public @Nullable Plan forcedPlan() {
        return plan;
    }

    /** Returns the attribute whose values must differ among the results, or null. */
    public @Nullable String distinctAttribute() {
        return distinctBy;
    }

    /** Returns whether hits carry their documents. */
    public boolean wantsDocuments() {
        return fields != null;
    }

    /** Returns the parts of their documents that hits carry, or null if they carry none. */
    public @Nullable Fields fields() {
        return fields;
    }

    /** Returns the attribute that hits are grouped by, or null. */
    public @Nullable String groupAttribute() {
        return groupBy;
    }

    /** Returns the most hits in a group. */
    public int groupSize() {
        return groupSize;
    }

    /** Returns the lambda of {@link #diversify}, which is 1 if only relevance counts. */
    public double relevanceWeight() {
        return relevanceWeight;
    }

    /** Returns how many of the best results are looked at in order to return this many. */
    public int candidatesFor(int results) {
        return relevanceWeight == 1
                ? results
                : Math.clamp(candidates > 0 ? candidates : Math.max(100, 4L * results), results, Integer.MAX_VALUE);
    }

    /** Returns the stored documents that results should be like or unlike. */
    public List<Example> examples() {
        return examples;
    }

    /** Returns how long the search may take, or null if there is no limit. */
    public @Nullable Duration timeLimit() {
        return timeout;
    }

    /** Returns the condition that cancels the search, or null. */
    public @Nullable BooleanSupplier cancellation() {
        return cancelled;
    }

    private Query copy() {
        Query copy = new Query(parts, k, radius);
        copy.fusion = fusion;
        copy.filter = filter;
        copy.recall = recall;
        copy.window = window;
        copy.plan = plan;
        copy.distinctBy = distinctBy;
        copy.groupBy = groupBy;
        copy.groupSize = groupSize;
        copy.relevanceWeight = relevanceWeight;
        copy.candidates = candidates;
        copy.examples = examples;
        copy.fields = fields;
        copy.timeout = timeout;
        copy.cancelled = cancelled;
        return copy;
    }
}
