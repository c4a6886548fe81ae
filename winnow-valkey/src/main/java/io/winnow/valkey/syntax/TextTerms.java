package io.winnow.valkey.syntax;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.winnow.Filter;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the terms of a query that search text, and makes neighbouring ones positional under SLOP or INORDER. */
final class TextTerms {
    /** A slop of -1 is no limit. */
    record Options(boolean isVerbatim, int slop, boolean isInOrder) {
        boolean isPositional() {
            return slop >= 0 || isInOrder;
        }
    }

    /** A condition that one word satisfies, and which therefore has a position. */
    private record Term(Map<TextField, WordPattern> patterns) implements Condition {
        @Override
        public Filter toFilter(Function<VectorRange, Filter> ranges) {
            return Filter.anyOf(patterns.entrySet().stream()
                    .map(entry -> entry.getKey().has(entry.getValue()))
                    .toList());
        }
    }

    private static final String SYNTAX = "()|@\"%*";
    private static final String MISPLACED = "{}[]:;$";

    private final QueryText text;
    private final Schema schema;
    private final Lexer lexer;
    private final Parameters parameters;
    private final Options options;
    private final Runnable onFurtherTerm;

    TextTerms(QueryText text, Schema schema, Parameters parameters, Options options, Runnable onFurtherTerm) {
        this.onFurtherTerm = onFurtherTerm;
        this.text = text;
        this.schema = schema;
        this.lexer = schema.lexer();
        this.parameters = parameters;
        this.options = options;
        CommandError.require(lexer.hasOffsets() || !options.isPositional(), "Index does not support offsets");
    }

    /** Reads a phrase, a parameter, or words that only punctuation separates. Stop words give no condition. */
    List<Condition> read(List<TextField> scope) {
        List<TextField> fields = scope.isEmpty() ? schema.all(TextField.class) : scope;
        text.expect(!fields.isEmpty(), "`@field:`, since the index has no text field,");
        if (text.take("\"")) {
            return phrase(fields, quoted());
        }
        if (text.take("$")) {
            return phrase(fields, parameters.resolve("$" + text.name()));
        }
        List<Condition> terms = new ArrayList<>();
        do {
            if (!terms.isEmpty()) {
                onFurtherTerm.run();
            }
            terms.addAll(term(fields));
        } while (text.ahead(0) > ' ' && "()|@\"".indexOf(text.ahead(0)) < 0 && !isAtArrow());
        return terms.size() < 2 ? terms : List.of(allOf(terms));
    }

    private String quoted() {
        var inside = new StringBuilder();
        for (char letter; (letter = text.next("`\"`")) != '"'; ) {
            inside.append(letter);
            if (letter == '\\') {
                inside.append(text.next("`\"`"));
            }
        }
        return inside.toString();
    }

    private List<Condition> phrase(List<TextField> fields, String written) {
        List<WordPattern> words = Objects.requireNonNullElse(lexer.split(written), List.<String>of()).stream()
                .map(WordPattern::exactly)
                .toList();
        if (words.size() < 2) {
            return words.stream().map(word -> inEach(fields, _ -> word)).toList();
        }
        CommandError.require(lexer.hasOffsets(), "Index does not support offsets");
        return List.of(Condition.of(Filter.anyOf(
                fields.stream().map(field -> field.near(words, 0, true)).toList())));
    }

    private List<Condition> term(List<TextField> fields) {
        int edits = text.takeRun('%', Integer.MAX_VALUE);
        boolean isSuffix = text.takeRun('*', 1) > 0;
        String word = word();
        boolean isPrefix = text.takeRun('*', 1) > 0;
        if (edits > 0) {
            CommandError.require(
                    text.takeRun('%', Integer.MAX_VALUE) == edits
                            && edits <= Setting.FUZZY_MAX_DISTANCE.get()
                            && !(word.isEmpty() || isPrefix || isSuffix),
                    "Invalid fuzzy '%' markers");
            return List.of(inEach(fields, _ -> WordPattern.near(word, edits)));
        }
        if (isPrefix || isSuffix) {
            CommandError.require(!word.isEmpty() && isPrefix != isSuffix, "Invalid wildcard '*' markers");
            return List.of(isSuffix ? suffix(fields, word) : inEach(fields, _ -> WordPattern.startingWith(word)));
        }
        skipSeparator();
        if (word.isEmpty() || lexer.stopWords().contains(word)) {
            return List.of();
        }
        return List.of(inEach(
                fields,
                field -> field.stems() && !options.isVerbatim()
                        ? WordPattern.stemmed(word, lexer)
                        : WordPattern.exactly(word)));
    }

    private static Condition suffix(List<TextField> fields, String word) {
        List<TextField> able = fields.stream().filter(TextField::hasSuffixes).toList();
        CommandError.require(!able.isEmpty(), "Field does not support suffix search: it needs WITHSUFFIXTRIE");
        return inEach(able, _ -> WordPattern.endingWith(word));
    }

    private String word() {
        var word = new StringBuilder();
        for (int next; (next = text.ahead(0)) != QueryText.END; ) {
            text.expect(MISPLACED.indexOf(next) < 0, "a backslash before `" + (char) next + "`");
            if (next == '\\' && text.ahead(1) != QueryText.END && lexer.isEscapable((char) text.ahead(1))) {
                text.next("");
            } else if (SYNTAX.indexOf(next) >= 0 || lexer.splitsAt((char) next) || isAtArrow()) {
                break;
            } else if (next == '\\') {
                text.next("");
            }
            word.append(text.next("a character after the backslash"));
        }
        return Lexer.fold(word.toString());
    }

    private boolean isAtArrow() {
        return text.ahead(0) == '=' && text.ahead(1) == '>';
    }

    /** Takes the punctuation that ended a word, unless it means something. */
    private void skipSeparator() {
        int next = text.ahead(0);

        if (next != QueryText.END && !Field.Tag.isSpace((char) next) && SYNTAX.indexOf(next) < 0 && !isAtArrow()) {
            text.next("");
            text.takeRun('"', next == '\\' ? 1 : 0);
        }
    }

    private static Condition inEach(List<TextField> fields, Function<TextField, WordPattern> pattern) {
        Map<TextField, WordPattern> patterns = new LinkedHashMap<>();
        fields.forEach(field -> patterns.put(field, pattern.apply(field)));
        return new Term(patterns);
    }

    /** Under SLOP or INORDER, the parts that have positions must lie together in one field. */
    Condition allOf(List<Condition> parts) {
        if (!options.isPositional()) {
            return Condition.allOf(parts);
        }
        List<Term> terms = parts.stream()
                .flatMap(part -> part instanceof Either either ? Stream.of(either.merged()) : Stream.of(part))
                .filter(Term.class::isInstance)
                .map(Term.class::cast)
                .toList();
        if (terms.size() < 2) {
            return Condition.allOf(parts);
        }
        List<Filter> inOneField = new ArrayList<>();
        for (TextField field : schema.all(TextField.class)) {
            List<WordPattern> patterns = terms.stream()
                    .flatMap(term -> Stream.ofNullable(term.patterns.get(field)))
                    .toList();
            if (patterns.size() == terms.size()) {
                inOneField.add(field.near(patterns, options.slop, options.isInOrder));
            }
        }
        return Condition.allOf(List.of(Condition.allOf(parts), Condition.of(Filter.anyOf(inOneField))));
    }

    /** Alternatives that are all terms. They are filtered one by one, but have a position as one. */
    private record Either(List<Term> terms) implements Condition {
        @Override
        public Filter toFilter(Function<VectorRange, Filter> ranges) {
            return Condition.anyOf(List.copyOf(terms)).toFilter(ranges);
        }

        Condition merged() {
            Map<TextField, WordPattern> patterns = terms.stream()
                    .flatMap(term -> term.patterns.entrySet().stream())
                    .collect(groupingBy(
                            Map.Entry::getKey,
                            LinkedHashMap::new,
                            mapping(Map.Entry::getValue, collectingAndThen(toList(), WordPattern::anyOf))));
            return new Term(patterns);
        }
    }

    static Condition anyOf(List<Condition> alternatives) {
        List<Term> terms = new ArrayList<>();
        for (Condition alternative : alternatives) {
            switch (alternative) {
                case Term term -> terms.add(term);
                case Either either -> terms.addAll(either.terms);
                default -> {
                    return Condition.anyOf(alternatives);
                }
            }
        }
        return terms.size() == 1 ? terms.getFirst() : new Either(terms);
    }
}
