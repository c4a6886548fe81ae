package io.winnow.cli.cell;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the text of a cell may stand for. */
public final class Cells {
    private static final Set<String> MISSING =
            Set.of("", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "\\n", "-");
    private static final Set<String> NEVER_WORDS =
            Set.of("", "n/a", "N/A", "#N/A", "<NA>", "nan", "NaN", "NaT", "null", "NULL", "\\N");
    private static final Pattern INFINITY = Pattern.compile("(?i)[-+]?inf(inity)?");
    private static final Pattern NUMBER_START = Pattern.compile("[-+]?\\.?\\d");
    private static final Pattern VECTOR_START =
            Pattern.compile("(?i)[\\[({]\\s*([-+]?(\\.?\\d[\\d.]*(e[-+]?\\d+)?|nan|inf)\\s*[,;\\s]|np\\.float)");
    private static final Pattern NUMPY_SCALAR = Pattern.compile("np\\.float\\d+\\(([^)]*)\\)");
    private static final Pattern CODE = Pattern.compile("0\\d.*|\\+\\d{7,}");
    private static final Pattern BARE_EXPONENT = Pattern.compile("\\d+[eE]\\d+");
    private static final Pattern CURRENCY = Pattern.compile("(?<=^|^-)\\p{Sc}\\h?|\\h?\\p{Sc}$");
    private static final Pattern FORMATTED_NUMBER =
            Pattern.compile("-?[\\d.,\\h]+%|\\([\\d.,]+\\)|\\d[\\d.,]*-|#(DIV/0!|VALUE!|REF!|NUM!|NAME\\?|NULL!)");

    private Cells() {}

    /** Returns whether the text is a way to write "no value" in a column that is not text. */
    public static boolean isMissing(String text) {
        return text.length() <= 4 && MISSING.contains(text.toLowerCase(Locale.ROOT));
    }

    /** Returns whether such a text may be a value too, as a dash, the name Nan and Namibia's code NA are. */
    public static boolean mayBeWord(String missing) {
        return !NEVER_WORDS.contains(missing);
    }

    public static boolean isInfinite(String text) {
        return text.length() <= 9 && INFINITY.matcher(text).matches();
    }

    public static boolean isNonFinite(String text) {
        return text.equalsIgnoreCase("nan") || isInfinite(text);
    }

    public static boolean isBoolean(String text) {
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false");
    }

    /** Returns whether a number in Java's spelling has neither a fraction nor an exponent. */
    public static boolean isWhole(String plain) {
        return plain.indexOf('.') < 0 && plain.indexOf('e') < 0 && plain.indexOf('E') < 0;
    }

    /** Returns whether a number would lose something as a number: leading zeros, a telephone's plus, or digits. */
    public static boolean isCode(String plain) {
        char first = plain.charAt(0);
        return (((first == '0' && !plain.startsWith("0.")) || first == '+')
                        && CODE.matcher(plain).matches())
                || (plain.length() > 18
                        && isWhole(plain)
                        && (plain.length() > 20 || new BigInteger(plain).bitLength() >= Long.SIZE));
    }

    /** Returns whether a number has an exponent but neither a point nor a sign, as programs do not write one. */
    public static boolean hasBareExponent(String plain) {
        return BARE_EXPONENT.matcher(plain).matches();
    }

    /** Returns the first currency sign in a short text, or 0. */
    public static int currency(String text) {
        for (int i = 0; text.length() < 32 && i < text.length(); i++) {
            if (Character.getType(text.charAt(i)) == Character.CURRENCY_SYMBOL) {
                return text.charAt(i);
            }
        }
        return 0;
    }

    /** Drops a currency sign before or after an amount. */
    public static String withoutCurrency(String text) {
        return currency(text) == 0 ? text : CURRENCY.matcher(text).replaceFirst("");
    }

    /** Returns whether the text is a number as a spreadsheet shows it, or a spreadsheet's error in place of one. */
    public static boolean isFormattedNumber(String text) {
        return text.length() < 32 && FORMATTED_NUMBER.matcher(text).matches();
    }

    public static boolean looksLikeVector(String text) {
        return text.length() > 2
                && isBracketed(text)
                && VECTOR_START.matcher(text).lookingAt();
    }

    /** Returns the components of a vector written as JSON, Python, NumPy or PostgreSQL do, or without brackets. */
    public static List<String> components(String text) {
        String inside = (isBracketed(text) ? text.substring(1, text.length() - 1) : text).strip();
        if (inside.startsWith("np.")) {
            inside = NUMPY_SCALAR.matcher(inside).replaceAll("$1");
        }
        if (inside.isEmpty()) {
            return List.of();
        }
        if (inside.indexOf(';') >= 0) {
            return Arrays.asList(inside.replace(',', '.').split(";", -1));
        }
        return Arrays.asList(inside.split(inside.indexOf(',') >= 0 ? "," : "\\s+", -1));
    }

    /** Returns a cell's text without the space around it, or null if the cell is not text. */
    public static @Nullable String text(@Nullable Object cell) {
        return cell instanceof String || cell instanceof Untyped
                ? cell.toString().strip()
                : null;
    }

    /** Returns the elements of a cell that its file calls a list, or else null. */
    public static @Nullable List<?> elements(@Nullable Object cell) {
        return switch (cell) {
            case List<?> list -> list;
            case float[] numbers ->
                IntStream.range(0, numbers.length).mapToObj(i -> numbers[i]).toList();
            case null, default -> null;
        };
    }

    static boolean startsAsNumber(String text) {
        return NUMBER_START.matcher(text).lookingAt();
    }

    private static boolean isBracketed(String text) {
        return text.length() >= 2
                && "[({".indexOf(text.charAt(0)) >= 0
                && "])}".indexOf(text.charAt(text.length() - 1)) >= 0;
    }
}
