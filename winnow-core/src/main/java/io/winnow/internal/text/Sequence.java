package io.winnow.internal.text;

import io.winnow.Limits;
import io.winnow.Terms;
import io.winnow.TextAnalyzer;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.TextPattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A text filter once its words are analyzed: places, each of which some term of the document must fill, and how they
 * must lie to each other.
 *
 * @param offsets for a phrase, the position of each place
 * @param slop for places that are near, the most other words among them
 */
record Sequence(List<Terms> places, Order order, int[] offsets, int slop) {
    enum Order {
        ANYWHERE,
        PHRASE,
        NEAR,
        NEAR_IN_ORDER
    }

    static Sequence of(TextPattern pattern, TextAnalyzer analyzer) {
        return switch (pattern) {
            case TextPattern.Near near ->
                new Sequence(near.places(), near.inOrder() ? Order.NEAR_IN_ORDER : Order.NEAR, new int[0], near.slop());
            case TextPattern.Words words -> of(words.form(), words.words(), analyzer);
        };
    }

    private static Sequence of(TextPattern.Form form, String words, TextAnalyzer analyzer) {
        List<Token> tokens = Token.allOf(words, analyzer);
        if (tokens.size() > Limits.MAX_FILTER_TERMS) {
            throw new IllegalArgumentException(
                    "a filter of text may have " + Limits.MAX_FILTER_TERMS + " terms, not " + tokens.size());
        }
        if (form == TextPattern.Form.PREFIX && tokens.size() <= 1 && isOneWord(words)) {
            // The start of a word may be a stop word, or have another stem than the word.
            var terms = new TextPattern.StartingWith(
                    analyzer.normalize(words), tokens.stream().map(Token::term).toList());
            return new Sequence(List.of(terms), Order.ANYWHERE, new int[0], 0);
        }
        List<Terms> places = new ArrayList<>();
        for (Token token : tokens) {
            boolean isOpen = form == TextPattern.Form.PREFIX
                    && token.position() == tokens.getLast().position();
            places.add(
                    isOpen
                            ? new TextPattern.StartingWith(token.term(), List.of())
                            : new TextPattern.AnyOf(List.of(token.term())));
        }
        return form == TextPattern.Form.WORDS
                ? new Sequence(places.stream().distinct().toList(), Order.ANYWHERE, new int[0], 0)
                : new Sequence(
                        places,
                        Order.PHRASE,
                        tokens.stream().mapToInt(Token::position).toArray(),
                        0);
    }

    private static boolean isOneWord(String words) {
        return !words.isEmpty() && words.codePoints().allMatch(Character::isLetterOrDigit);
    }

    /** Returns whether it is enough that each place is filled. */
    boolean ignoresPositions() {
        return order == Order.ANYWHERE || places.size() == 1;
    }

    /** Returns whether the places lie as they must, given the positions at which each is filled, ascending. */
    boolean isArranged(IntList[] positions) {
        IntList first = positions[0];
        return switch (order) {
            case ANYWHERE -> true;
            case NEAR -> isNear(positions);
            case PHRASE, NEAR_IN_ORDER -> {
                boolean found = false;
                for (int i = 0; i < first.size() && !found; i++) {
                    found = order == Order.PHRASE
                            ? hasPhraseAt(first.get(i), positions)
                            : hasRunFrom(first.get(i), positions);
                }
                yield found;
            }
        };
    }

    private boolean hasPhraseAt(int start, IntList[] positions) {
        for (int place = 1; place < positions.length; place++) {
            if (atOrAfter(positions[place], start + offsets[place]) != start + offsets[place]) {
                return false;
            }
        }
        return true;
    }

    private boolean hasRunFrom(int start, IntList[] positions) {
        long last = start;
        for (int place = 1; place < positions.length && last < Integer.MAX_VALUE; place++) {
            last = atOrAfter(positions[place], (int) last + 1);
        }
        return last < Integer.MAX_VALUE && last - start < (long) positions.length + slop;
    }

    /** Tries each position as the start of a window, in which every place must get a word of its own. */
    private boolean isNear(IntList[] positions) {
        int[] taken = new int[positions.length];
        for (int start = nextOfAny(positions, 0); start < Integer.MAX_VALUE; start = nextOfAny(positions, start + 1)) {
            long end = Math.min((long) start + positions.length + slop, Integer.MAX_VALUE);
            int filled = 0;
            if (hasEach(positions, start, end)) {
                while (filled < taken.length
                        && fill(filled, filled, positions, start, end, taken, new boolean[filled])) {
                    filled++;
                }
            }
            if (filled == taken.length || end == Integer.MAX_VALUE) {
                return filled == taken.length;
            }
        }
        return false;
    }

    private static int nextOfAny(IntList[] positions, int from) {
        int next = Integer.MAX_VALUE;
        for (IntList place : positions) {
            next = Math.min(next, atOrAfter(place, from));
        }
        return next;
    }

    private static boolean hasEach(IntList[] positions, int start, long end) {
        return Arrays.stream(positions).allMatch(place -> atOrAfter(place, start) < end);
    }

    /** Finds a place a position in the window, moving others of the {@code filled} ones aside: bipartite matching. */
    private static boolean fill(
            int place, int filled, IntList[] positions, int start, long end, int[] taken, boolean[] asked) {
        for (int at = atOrAfter(positions[place], start); at < end; at = atOrAfter(positions[place], at + 1)) {
            int holder = 0;
            while (holder < filled && taken[holder] != at) {
                holder++;
            }
            boolean isFree = holder == filled;
            if (!isFree && !asked[holder]) {
                asked[holder] = true;
                isFree = fill(holder, filled, positions, start, end, taken, asked);
            }
            if (isFree) {
                taken[place] = at;
                return true;
            }
        }
        return false;
    }

    private static int atOrAfter(IntList positions, int position) {
        int found = Arrays.binarySearch(positions.array(), 0, positions.size(), position);
        int index = found >= 0 ? found : -found - 1;
        return index < positions.size() ? positions.get(index) : Integer.MAX_VALUE;
    }
}
