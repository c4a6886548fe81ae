package io.winnow.internal.filter;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pattern of a LIKE: {@code %} stands for any text and {@code _} for any one code point. */
public final class LikePattern {
    static final int NO_ESCAPE = -1;

    private static final int ANY_TEXT = -2;
    private static final int ANY_POINT = -3;

    private final int[] points;
    private final String prefix;
    private final int prefixPoints;

    /** The text of a pattern of the form {@code %text%}, which the JDK finds faster. */
    private final @Nullable String infix;

    private LikePattern(int[] points) {
        this.points = points;
        prefixPoints = nextWildcard(0);
        prefix = new String(points, 0, prefixPoints);
        int last = points.length - 1;
        boolean contains = last > 0 && points[0] == ANY_TEXT && points[last] == ANY_TEXT && nextWildcard(1) == last;
        infix = contains ? new String(points, 1, last - 1) : null;
    }

    public static LikePattern startingWith(String prefix) {
        return new LikePattern(
                IntStream.concat(prefix.codePoints(), IntStream.of(ANY_TEXT)).toArray());
    }

    public static LikePattern containing(String text) {
        return new LikePattern(IntStream.concat(IntStream.of(ANY_TEXT), Arrays.stream(startingWith(text).points))
                .toArray());
    }

    /** Reads a pattern in which the code point {@code escape} makes the next one literal. */
    static LikePattern parse(String pattern, int escape) {
        int[] points = pattern.codePoints().toArray();
        int size = 0;
        int at = 0;
        while (at < points.length) {
            int point = points[at++];
            if (Character.getType(point) == Character.SURROGATE) {
                throw new IllegalArgumentException("the pattern has half a surrogate pair");
            }
            if (point != escape) {
                points[size++] = point == '%' ? ANY_TEXT : point == '_' ? ANY_POINT : point;
            } else if (at < points.length) {
                points[size++] = points[at++];
            } else {
                throw new IllegalArgumentException("the pattern ends with its escape character");
            }
        }
        return new LikePattern(Arrays.copyOf(points, size));
    }

    /** Returns the text with which every match starts. */
    String prefix() {
        return prefix;
    }

    /** Returns the pattern without its wildcards. */
    String literals() {
        int[] literals = Arrays.stream(points).filter(point -> point >= 0).toArray();
        return new String(literals, 0, literals.length);
    }

    /** Returns the longest text between wildcards, which every match contains. */
    String longestPiece() {
        String longest = "";
        for (int from = 0, to; from < points.length; from = to + 1) {
            to = nextWildcard(from);
            longest = to - from > longest.length() ? new String(points, from, to - from) : longest;
        }
        return longest;
    }

    /** Returns whether everything that starts with the prefix matches. */
    boolean isPrefix() {
        return prefixPoints == points.length - 1 && points[prefixPoints] == ANY_TEXT;
    }

    boolean matches(String text) {
        if (infix != null) {
            return text.contains(infix);
        }
        // Only the latest % ever needs to take more, so there is one place to go back to.
        int retryPoint = -1;
        int retryAt = 0;
        int point = 0;
        int at = 0;
        while (at < text.length()) {
            int next = text.codePointAt(at);
            if (point < points.length && points[point] == ANY_TEXT) {
                if (++point == points.length) {
                    return true;
                }
                retryPoint = point;
                retryAt = at;
            } else if (point < points.length && (points[point] == next || points[point] == ANY_POINT)) {
                point++;
                at += Character.charCount(next);
            } else if (retryPoint >= 0) {
                retryAt += Character.charCount(text.codePointAt(retryAt));
                at = retryAt;
                point = retryPoint;
            } else {
                return false;
            }
        }
        while (point < points.length && points[point] == ANY_TEXT) {
            point++;
        }
        return point == points.length;
    }

    boolean needsEscape() {
        return Arrays.stream(points).anyMatch(point -> point == '%' || point == '_');
    }

    /** Returns the pattern as it is written, with backslash as the escape if it {@link #needsEscape}. */
    @Override
    public String toString() {
        boolean escaped = needsEscape();
        var text = new StringBuilder();
        for (int point : points) {
            if (escaped && (point == '%' || point == '_' || point == '\\')) {
                text.append('\\');
            }
            text.appendCodePoint(point == ANY_TEXT ? '%' : point == ANY_POINT ? '_' : point);
        }
        return text.toString();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LikePattern that && Arrays.equals(points, that.points);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(points);
    }

    private int nextWildcard(int from) {
        int at = from;
        while (at < points.length && points[at] >= 0) {
            at++;
        }
        return at;
    }
}
