package io.winnow.valkey.syntax;

import io.winnow.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A field of a schema. Its identifier names it in a hash or is a JSON path, and its alias in queries. */
public sealed interface Field permits Field.Tag, Field.Numeric, TextField, VectorField {
    String identifier();

    String alias();

    /** Returns what the index holds for a hash's value, or null if that is empty or invalid. */
    @Nullable
    Object parse(String value);

    /** Does the same for the JSON text that the field's path selected. */
    @Nullable
    Object parseJson(String matches);

    /** Text that is split into tags. */
    record Tag(String identifier, String alias, char separator, boolean isCaseSensitive) implements Field {
        @Override
        public @Nullable Object parse(String value) {
            List<String> tags = new ArrayList<>(1);
            for (int from = 0; from < value.length(); ) {
                int end = value.indexOf(separator, from);
                String tag = normalize(value.substring(from, end < 0 ? value.length() : end));
                if (!tag.isEmpty()) {
                    tags.add(tag);
                }
                from = end < 0 ? value.length() : end + 1;
            }
            boolean fits = value.length() <= Limits.MAX_TEXT_LENGTH && tags.size() <= Limits.MAX_TAG_VALUES;
            return tags.isEmpty() || !fits ? null : tags.size() == 1 ? tags.getFirst() : tags;
        }

        /** Takes strings, booleans and numbers, alone or in arrays. */
        @Override
        public @Nullable Object parseJson(String matches) {
            return parse(String.join(String.valueOf(separator), Json.scalars(matches)));
        }

        /** Trims a tag and folds its case, both in ASCII only: the other chars are bytes of UTF-8, or of anything. */
        String normalize(String tag) {
            int from = 0;
            int to = tag.length();
            while (from < to && isSpace(tag.charAt(from))) {
                from++;
            }
            while (from < to && isSpace(tag.charAt(to - 1))) {
                to--;
            }
            char[] chars = tag.substring(from, to).toCharArray();
            for (int i = 0; !isCaseSensitive && i < chars.length; i++) {
                chars[i] = chars[i] >= 'A' && chars[i] <= 'Z' ? Character.toLowerCase(chars[i]) : chars[i];
            }
            return new String(chars);
        }

        static boolean isSpace(char letter) {
            return letter == ' ' || (letter >= '\t' && letter <= '\r');
        }
    }

    /** Decimal text that is read as a double. */
    record Numeric(String identifier, String alias) implements Field {
        private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");
        private static final Pattern INFINITE = Pattern.compile("[-+]?inf(inity)?", Pattern.CASE_INSENSITIVE);

        @Override
        public @Nullable Object parse(String value) {
            Double number = toDouble(value.strip());
            return number == null ? null : compact(number);
        }

        /** A whole number is held as a long, which equals it and packs far smaller. */
        static Object compact(double number) {
            return Math.rint(number) == number && Math.abs(number) < 0x1p62 ? (Object) (long) number : (Object) number;
        }

        @Override
        public @Nullable Object parseJson(String matches) {
            List<String> values = Json.scalars(matches);
            return values.size() == 1 ? parse(values.getFirst()) : null;
        }

        /** Returns null unless the text is a decimal number or an infinity. */
        public static @Nullable Double toDouble(String text) {
            if (isDigits(text) || DECIMAL.matcher(text).matches()) {
                return Double.parseDouble(text) + 0.0;
            }
            return INFINITE.matcher(text).matches()
                    ? Double.valueOf((text.startsWith("-") ? -1 : 1) * Double.POSITIVE_INFINITY)
                    : null;
        }

        /** The usual case. Matching the pattern was a fifth of what a long list of numbers cost. */
        private static boolean isDigits(String text) {
            for (int i = 0; i < text.length(); i++) {
                if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                    return false;
                }
            }
            return !text.isEmpty();
        }
    }
}
