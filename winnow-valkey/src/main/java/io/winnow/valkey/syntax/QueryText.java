package io.winnow.valkey.syntax;

import io.winnow.valkey.server.CommandError;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A place in a query or an expression that is being read. */
public final class QueryText {
    public static final int END = -1;

    /** Only the name of a score changes an answer. The rest are hints. */
    private static final Set<String> ATTRIBUTES = Set.of(
            "YIELD_DISTANCE_AS",
            "EF_RUNTIME",
            "SEARCH_WINDOW_SIZE",
            "EPSILON",
            "HYBRID_POLICY",
            "BATCH_SIZE",
            "WEIGHT");

    private final String text;
    private int at;

    public QueryText(String text) {
        this.text = text;
    }

    /** Returns a char so far ahead, spaces included. */
    public int ahead(int distance) {
        return at + distance < text.length() ? text.charAt(at + distance) : END;
    }

    /** Skips spaces, and returns the next char. */
    public int peek() {
        while (at < text.length() && Field.Tag.isSpace(text.charAt(at))) {
            at++;
        }
        return ahead(0);
    }

    /** Takes the next char, even a space. */
    public char next(String expected) {
        expect(at < text.length(), expected);
        return text.charAt(at++);
    }

    boolean isAt(String symbols) {
        return peek() != END && text.startsWith(symbols, at);
    }

    /** Skips spaces, and takes these chars if they are next. */
    public boolean take(String symbols) {
        boolean isNext = isAt(symbols);
        at += isNext ? symbols.length() : 0;
        return isNext;
    }

    /** Takes as many of this char as follow without a space, up to a limit, and returns how many that was. */
    int takeRun(char letter, int most) {
        int from = at;
        while (at - from < most && ahead(0) == letter) {
            at++;
        }
        return at - from;
    }

    /** Takes letters, digits and underscores. */
    public String name() {
        int from = at;
        while (ahead(0) == '_' || ahead(0) > 0x7f || Character.isLetterOrDigit(ahead(0))) {
            at++;
        }
        return text.substring(from, at);
    }

    public void expect(boolean isThere, String what) {
        if (!isThere) {
            throw new CommandError("Expected " + what + " at position " + (at + 1));
        }
    }

    public void expect(String symbols) {
        if (!take(symbols)) {
            expect(false, "`" + symbols + "`");
        }
    }

    /** Takes all up to a char and that char, and returns the former. */
    String upTo(char end) {
        int from = at;
        int found = text.indexOf(end, at);
        if (found < 0) {
            expect(false, "`" + end + "` after what is");
        }
        at = found + 1;
        return text.substring(from, found);
    }

    /** Skips spaces, and takes all up to the next space, the given char or the end. */
    String upToSpaceOr(char end) {
        peek();
        int from = at;
        while (at < text.length() && text.charAt(at) != end && !Field.Tag.isSpace(text.charAt(at))) {
            at++;
        }
        return text.substring(from, at);
    }

    /** Splits a text at its spaces. */
    static Words words(String text) {
        List<String> words = new ArrayList<>();
        for (int from = 0, to; from < text.length(); from = to + 1) {
            for (to = from; to < text.length() && !Field.Tag.isSpace(text.charAt(to)); ) {
                to++;
            }
            if (to > from) {
                words.add(text.substring(from, to));
            }
        }
        return new Words(words);
    }

    /** Takes {@code =>{$name: value; ...}} if it is next. Returns the values by their names in capitals. */
    Map<String, String> attributes(Parameters parameters) {
        int from = at;
        if (!take("=>") || !take("{")) {
            at = from;
            return Map.of();
        }
        Map<String, String> attributes = new HashMap<>();
        for (String pair : upTo('}').split(";", -1)) {
            String[] sides = pair.strip().split(":", 2);
            if (!pair.isBlank()) {
                String name = sides[0].strip().replaceFirst("^\\$", "").toUpperCase(Locale.ROOT);
                CommandError.require(
                        sides.length == 2 && ATTRIBUTES.contains(name), "Unknown attribute `" + pair.strip() + "`");
                attributes.put(name, parameters.resolve(sides[1].strip()));
            }
        }
        return attributes;
    }
}
