package io.winnow.valkey.syntax;

import io.winnow.Terms;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The words of a text field that one term of a query stands for.
 *
 * @param terms the same words as the test passes, in the form that the library finds fastest
 * @param stems if there are any, the words are just those with these stems
 */
record WordPattern(Predicate<String> test, Terms terms, List<String> stems) {
    private static WordPattern passing(Predicate<String> test) {
        return new WordPattern(test, Terms.matching(test), List.of());
    }

    static WordPattern exactly(String word) {
        return new WordPattern(word::equals, Terms.of(List.of(word)), List.of());
    }

    static WordPattern startingWith(String prefix) {
        return new WordPattern(word -> word.startsWith(prefix), Terms.startingWith(prefix), List.of());
    }

    static WordPattern endingWith(String suffix) {
        return passing(word -> word.endsWith(suffix));
    }

    /** The word, its stem, and the words that are long enough to be stemmed and have that stem. */
    static WordPattern stemmed(String word, Lexer lexer) {
        String stem = Lexer.stem(word);
        List<String> stems = Stream.of(stem, lexer.indexedStem(word), lexer.indexedStem(stem))
                .distinct()
                .toList();
        Predicate<String> test = other -> other.charAt(0) == word.charAt(0) && stems.contains(lexer.indexedStem(other));
        return new WordPattern(test, Terms.matching(test), stems);
    }

    /** The words that this many insertions, deletions, changes and swaps of neighbours can reach. */
    static WordPattern near(String word, int edits) {
        int[] letters = word.codePoints().toArray();
        return passing(other -> Math.abs(other.codePointCount(0, other.length()) - letters.length) <= edits
                && distance(letters, other.codePoints().toArray()) <= edits);
    }

    private static int distance(int[] a, int[] b) {
        int[][] rows = new int[3][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            int[] row = rows[i % 3];
            int[] above = rows[(i + 2) % 3];
            int[] twoAbove = rows[(i + 1) % 3];
            for (int j = 0; j <= b.length; j++) {
                if (i == 0 || j == 0) {
                    row[j] = i + j;
                    continue;
                }
                row[j] = Math.min(Math.min(row[j - 1], above[j]) + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    row[j] = Math.min(row[j], twoAbove[j - 2] + 1);
                }
            }
        }
        return rows[a.length % 3][b.length];
    }

    static WordPattern anyOf(List<WordPattern> patterns) {
        return patterns.size() == 1
                ? patterns.getFirst()
                : passing(word -> patterns.stream().anyMatch(pattern -> pattern.test.test(word)));
    }
}
