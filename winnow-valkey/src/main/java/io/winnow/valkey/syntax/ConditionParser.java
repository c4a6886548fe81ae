package io.winnow.valkey.syntax;

import io.winnow.Filter;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Setting;
import java.util.ArrayList;
import java.util.List;

/** Reads the filter of a query: {@code -} binds tightest, then adjacency for AND, then {@code |} for OR. */
final class ConditionParser {
    /** One end of a range of numbers, as it was written. */
    private record Bound(boolean isOpen, String number) {
        static Bound read(QueryText text) {
            return new Bound(text.take("("), text.upToSpaceOr(','));
        }
    }

    private final QueryText text;
    private final Schema schema;
    private final Parameters parameters;
    private final TextTerms textTerms;
    private final List<VectorRange> ranges = new ArrayList<>();
    private int depth;
    private int terms;

    ConditionParser(QueryText text, Schema schema, Parameters parameters, TextTerms.Options options) {
        this.text = text;
        this.schema = schema;
        this.parameters = parameters;
        this.textTerms = new TextTerms(text, schema, parameters, options, this::countTerm);
    }

    /** Reads up to the end, or to the arrow before a KNN clause. A query of nothing but stop words matches nothing. */
    Condition parse() {
        List<Condition> whole = anyOf(List.of());
        text.expect(text.peek() == QueryText.END || text.isAt("=>"), "the end");
        return whole.isEmpty() ? Condition.NONE : whole.getFirst();
    }

    /** Returns the vector ranges that were read. */
    List<VectorRange> ranges() {
        return ranges;
    }

    /** Returns one condition, or none if there were only stop words. The scope is the text field named, if any. */
    private List<Condition> anyOf(List<TextField> scope) {
        List<Condition> alternatives = new ArrayList<>();
        do {
            List<Condition> parts = new ArrayList<>();
            do {
                boolean isNegated = text.take("-");
                operand(scope).forEach(part -> parts.add(isNegated ? part.negate() : part));
                text.attributes(parameters);
            } while (!isAtEndOfOperands());
            if (!parts.isEmpty()) {
                alternatives.add(textTerms.allOf(parts));
            }
        } while (text.take("|"));
        return alternatives.isEmpty() ? List.of() : List.of(TextTerms.anyOf(alternatives));
    }

    private boolean isAtEndOfOperands() {
        return text.peek() == QueryText.END || text.peek() == '|' || text.peek() == ')' || text.isAt("=>");
    }

    private List<Condition> operand(List<TextField> scope) {
        text.expect(!isAtEndOfOperands(), "a term");
        if (text.take("(")) {
            requireWithin(++depth, Setting.QUERY_STRING_DEPTH);
            List<Condition> group = anyOf(scope);
            text.expect(")");
            depth--;
            return group;
        }
        countTerm();
        if (text.peek() == '*' && (text.ahead(1) <= ' ' || text.ahead(1) == ')' || text.ahead(1) == '=')) {
            text.take("*");
            return List.of(Condition.ALL);
        }
        if (text.take("ismissing(")) {
            text.expect("@");
            Field field = schema.require(text.upTo(')').strip(), Field.class, "known");
            return List.of(Condition.of(Filter.not(Schema.isPresent(field))));
        }
        return text.take("@") ? field(text.upTo(':').strip()) : textTerms.read(scope);
    }

    private void countTerm() {
        requireWithin(++terms, Setting.QUERY_STRING_TERMS_COUNT);
    }

    private static void requireWithin(int count, Setting limit) {
        if (count > limit.get()) {
            throw new CommandError("Query string is too complex: " + limit + " is " + limit.get());
        }
    }

    private List<Condition> field(String alias) {
        if (text.take("{")) {
            return List.of(Condition.of(tags(schema.require(alias, Field.Tag.class, "tag"))));
        }
        if (!text.take("[")) {
            // One field's name may follow another's, and each takes some of the stack.
            int level = text.peek() == '@' ? 1 : 0;
            depth += level;
            requireWithin(depth, Setting.QUERY_STRING_DEPTH);
            List<Condition> scoped = operand(List.of(schema.require(alias, TextField.class, "text")));
            depth -= level;
            return scoped;
        }
        String inside = text.upTo(']');
        Words words = QueryText.words(inside);
        if (!words.take("VECTOR_RANGE")) {
            return List.of(
                    Condition.of(range(schema.require(alias, Field.Numeric.class, "numeric"), inside, parameters)));
        }
        VectorField field = schema.require(alias, VectorField.class, "vector");
        VectorRange range = VectorRange.parse(field, words, text.attributes(parameters), parameters);
        ranges.add(range);
        return List.of(found -> found.apply(range));
    }

    private Filter tags(Field.Tag field) {
        List<String> whole = new ArrayList<>();
        List<Filter> alternatives = new ArrayList<>();
        var piece = new StringBuilder();
        boolean isEscaped = false;
        int stars = 0;
        for (char letter = 0; letter != '}'; ) {
            letter = text.next("`}`");
            if (letter == '|' || letter == '}') {
                String written = piece.toString().strip();
                boolean isParameter = !isEscaped && parameters.has(written);
                String tag = field.normalize(isParameter ? parameters.resolve(written) : piece.toString());
                if (stars > 0 && !isParameter) {
                    int shortest = Setting.TAG_MIN_PREFIX_LENGTH.get();
                    CommandError.require(
                            stars == 1 && tag.length() > shortest,
                            "A tag prefix needs " + shortest + " characters and one `*`");
                    countTerm();
                    alternatives.add(Filter.startsWith(field.alias(), tag.substring(0, tag.length() - 1)));
                } else if (!tag.isEmpty()) {
                    whole.add(tag);
                }
                piece.setLength(0);
                isEscaped = false;
                stars = 0;
            } else if (letter == '\\') {
                piece.append(text.next("`}`"));
                isEscaped = true;
                stars = 0;
            } else {
                piece.append(letter);
                stars = letter == '*' ? stars + 1 : Field.Tag.isSpace(letter) ? stars : 0;
            }
        }
        alternatives.add(Filter.in(field.alias(), whole));
        return Filter.anyOf(alternatives);
    }

    /** One bound alone is accepted too, since clients send it for equality. */
    static Filter range(Field.Numeric field, String bounds, Parameters parameters) {
        var text = new QueryText(bounds);
        Bound first = Bound.read(text);
        boolean hasSecond = text.peek() != QueryText.END;
        while (text.take(",")) {
            // Spaces and commas both separate the bounds.
        }
        Bound last = hasSecond ? Bound.read(text) : first;
        if (first.number.isEmpty() || last.number.isEmpty() || text.peek() != QueryText.END) {
            throw new CommandError("Expected two bounds in `[" + bounds + "]`");
        }
        double low = bound(parameters.resolve(first.number));
        double high = bound(parameters.resolve(last.number));
        CommandError.require(
                low < high || (low == high && !first.isOpen && !last.isOpen),
                "Start and end values of a numeric field indicate an empty range");
        if (low == high) {
            // Clients spell a list of numbers as alternatives of these, and the library joins equalities into one list.
            return Filter.eq(field.alias(), Field.Numeric.compact(low));
        }
        return Filter.between(
                field.alias(), first.isOpen ? Math.nextUp(low) : low, last.isOpen ? Math.nextDown(high) : high);
    }

    private static double bound(String word) {
        Double number = Field.Numeric.toDouble(word);
        if (number == null || (word.startsWith("+") && Double.isFinite(number))) {
            throw new CommandError("Invalid number: " + word);
        }
        return number;
    }
}
