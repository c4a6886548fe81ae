package io.winnow.valkey.syntax;

import io.winnow.Filter;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Setting;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of FT.SEARCH. */
public final class SearchRequest {
    /** A name that RETURN asks for, and what to call it in the reply. */
    public record Returned(String name, String shownAs) {}

    public final List<String> words;
    public final Schema schema;
    public final Condition condition;
    public final List<VectorRange> ranges;
    public final @Nullable Knn knn;
    private final Parameters parameters = new Parameters();
    private final List<Filter> numericFilters = new ArrayList<>();
    private int offset;
    private int count = 10;
    private int timeoutMillis;
    private @Nullable List<Returned> returned;
    private boolean hasContent = true;
    private @Nullable String sortName;
    private boolean isDescending;
    private boolean showsSortKeys;
    private boolean showsScores;
    private boolean isLocal;
    private boolean allowsSomeShards = Setting.ENABLE_PARTIAL_RESULTS.isOn();
    private boolean isVerbatim;
    private boolean isInOrder;
    private int slop = -1;

    /** Takes all the arguments, from the index's name on. */
    public SearchRequest(List<String> arguments, Schema schema) {
        this.words = arguments;
        this.schema = schema;
        String query = arguments.get(1);
        if (query.length() > Setting.QUERY_STRING_BYTES.get()) {
            throw new CommandError(
                    "Query string is too long, max length is " + Setting.QUERY_STRING_BYTES.get() + " bytes.");
        }
        for (var options = new Words(arguments.subList(2, arguments.size())); options.hasNext(); ) {
            readOption(options);
        }
        var text = new QueryText(query);
        var parser = new ConditionParser(text, schema, parameters, new TextTerms.Options(isVerbatim, slop, isInOrder));
        this.condition = filtered(parser, query);
        this.ranges = parser.ranges();
        this.knn = text.take("=>")
                ? CommandError.prefixed(
                        "Error parsing vector similarity parameters: ", () -> Knn.parse(text, schema, parameters))
                : null;
        if (sortName != null && knn != null && sortName.equals(knn.scoreName()) && !isDescending) {
            sortName = null;
        }
        if (sortName != null && !isScoreName(sortName) && (sortField() == null || sortField() instanceof VectorField)) {
            throw new CommandError("Index field `" + sortName + "` does not exist, or is a vector");
        }
        Setting most = Setting.MAX_NONVECTOR_SEARCH_RESULTS_FETCHED;
        if (knn == null && end() > most.get()) {
            throw new CommandError("LIMIT may reach " + most.get() + " rows (" + most + ")");
        }
    }

    private Condition filtered(ConditionParser parser, String query) {
        try {
            Condition parsed = parser.parse();
            return numericFilters.isEmpty()
                    ? parsed
                    : Condition.allOf(List.of(parsed, Condition.of(Filter.allOf(numericFilters))));
        } catch (CommandError | IllegalArgumentException refusal) {
            String filter = query.split("=>", 2)[0].strip();
            throw new CommandError("Invalid filter expression: `" + filter + "`. " + refusal.getMessage());
        }
    }

    private void readOption(Words options) {
        switch (options.keyword()) {
            case "PARAMS" -> parameters.read(options);
            case "LIMIT" -> {
                offset = options.integer("The offset of LIMIT", 0, Integer.MAX_VALUE);
                count = options.integer("The count of LIMIT", 0, Integer.MAX_VALUE);
            }
            case "RETURN" -> readReturn(new Words(options.counted("RETURN")));
            case "SORTBY" -> {
                sortName = options.next().replaceFirst("^@", "");
                isDescending = !options.take("ASC") && options.take("DESC");
            }
            case "FILTER" ->
                numericFilters.add(ConditionParser.range(
                        schema.require(options.next(), Field.Numeric.class, "numeric"),
                        options.next() + " " + options.next(),
                        parameters));
            case "DIALECT" -> options.integer("DIALECT", 1, 4);
            case "TIMEOUT" -> timeoutMillis = options.integer("TIMEOUT", 0, 60_000);
            case "NOCONTENT" -> hasContent = false;
            case "WITHSORTKEYS" -> showsSortKeys = true;
            case "WITHSCORES" -> showsScores = true;
            case "LOCALONLY" -> isLocal = true;
            case "SOMESHARDS" -> allowsSomeShards = true;
            case "ALLSHARDS" -> allowsSomeShards = false;
            case "VERBATIM" -> isVerbatim = true;
            case "INORDER" -> isInOrder = true;
            case "SLOP" -> slop = options.integer("SLOP", 0, Integer.MAX_VALUE);
            case "SCORER" -> options.next();
            case "CONSISTENT", "INCONSISTENT" -> {}
            default -> throw options.unexpected();
        }
    }

    private void readReturn(Words names) {
        List<Returned> list = new ArrayList<>();
        while (names.hasNext()) {
            String name = names.next();
            list.add(new Returned(name, names.take("AS") ? names.next() : name));
        }
        returned = list;
        hasContent &= !list.isEmpty();
    }

    /** Returns whether this is what the KNN clause, or a vector range, calls its score. */
    public boolean isScoreName(String name) {
        return (knn != null && name.equals(knn.scoreName()))
                || ranges.stream().anyMatch(range -> name.equals(range.scoreName()));
    }

    public int offset() {
        return offset;
    }

    /** Returns how many rows there are up to the end of the page. */
    public int end() {
        return count == 0 ? 0 : Math.clamp((long) offset + count, 0, Integer.MAX_VALUE);
    }

    public int timeoutMillis() {
        return timeoutMillis == 0 ? Setting.DEFAULT_TIMEOUT_MS.get() : timeoutMillis;
    }

    /** Returns what RETURN lists, or null for every field. */
    public @Nullable List<Returned> returned() {
        return returned;
    }

    public boolean hasContent() {
        return hasContent;
    }

    /** Returns the field or score of SORTBY, or null if the rows keep the order in which they are found. */
    public @Nullable String sortName() {
        return sortName;
    }

    /** Returns the field of SORTBY, or null if there is none or it names a score. */
    public @Nullable Field sortField() {
        return sortName == null || isScoreName(sortName)
                ? null
                : schema.field(sortName).orElse(null);
    }

    /** Returns whether SORTBY compares strings, as the keys hold them. */
    public boolean sortsByString() {
        return sortField() instanceof Field.Tag || sortField() instanceof TextField;
    }

    public boolean isDescending() {
        return isDescending;
    }

    public boolean showsSortKeys() {
        return showsSortKeys && knn == null;
    }

    public boolean showsScores() {
        return showsScores;
    }

    public boolean isLocal() {
        return isLocal;
    }

    public boolean allowsSomeShards() {
        return allowsSomeShards;
    }
}
