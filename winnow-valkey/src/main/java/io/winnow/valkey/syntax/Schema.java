package io.winnow.valkey.syntax;

import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An index's definition.
 *
 * @param words the arguments of FT.CREATE, which are what is saved and sent
 * @param prefixes at least one, which is empty if the index takes every key
 */
public record Schema(
        List<String> words,
        boolean isJson,
        List<String> prefixes,
        boolean skipsInitialScan,
        String score,
        String scoreField,
        Lexer lexer,
        List<Field> fields) {
    /** The attribute that lists the text and vector fields of which a key has no valid value. No alias can spell it. */
    public static final String ABSENT = "@absent";

    /** The attribute that lists the vector fields in which a key has a zero vector under the cosine. */
    public static final String DIRECTIONLESS = "@directionless";

    /** The attribute that holds a checksum of a key's name and values, by which a saved index is compared with the keys. */
    public static final String DIGEST = "@digest";

    private static final int MAX_FIELDS = 1000;
    private static final int MAX_TEXT_FIELDS = 64;
    private static final int LONGEST_NAME = 1000;
    private static final Pattern PUNCTUATION = Pattern.compile("[,.<>{}\\[\\]\"':;!@#$%^&*()\\-+=~/\\\\?|]");

    /** Words after a field's type that change nothing, since every field can be sorted and tested for absence. */
    private static final List<String> NEEDLESS = List.of("SORTABLE", "UNF", "INDEXMISSING");

    /** Reads a definition. Saved ones are read too, so this must go on taking all that any release took. */
    public static Schema parse(List<String> arguments) {
        var words = new Words(arguments);
        String name = words.next();
        CommandError.require(name.length() <= LONGEST_NAME, "An index's name may have " + LONGEST_NAME + " bytes");
        List<String> prefixes = List.of();
        boolean isJson = false;
        boolean skipsInitialScan = false;
        String score = "1";
        String scoreField = "";
        var lexer = new Lexer.Builder();
        while (!words.take("SCHEMA")) {
            String keyword = words.keyword();
            switch (keyword) {
                case "ON" -> {
                    isJson = words.take("JSON");
                    CommandError.require(isJson || words.take("HASH"), "ON must be followed by HASH or JSON");
                }
                case "PREFIX" -> prefixes = List.copyOf(words.counted("PREFIX"));
                case "SKIPINITIALSCAN" -> skipsInitialScan = true;
                case "SCORE" -> score = words.next();
                case "SCORE_FIELD" -> scoreField = words.next();
                // Hints to save memory that Winnow never spends.
                case "NOHL", "NOFIELDS", "NOFREQS", "MAXTEXTFIELDS" -> {}
                default -> lexer.read(keyword, words);
            }
        }
        List<String> effective = prefixes.isEmpty() ? List.of("") : prefixes;
        CommandError.require(
                effective.stream().allMatch(prefix -> hashTag(prefix).equals(hashTag(name))),
                "Each PREFIX must have the same {tag} as the index's name, or like it none");
        Lexer built = lexer.build();
        List<Field> fields = fields(words, built);
        if (fields.stream().anyMatch(TextField.class::isInstance)) {
            lexer.check();
        }
        return new Schema(arguments, isJson, effective, skipsInitialScan, score, scoreField, built, fields);
    }

    /** Refuses a new index that is past the limits in the settings. They do not bind those that are there already. */
    public void requireWithinLimits() {
        requireAtMost(prefixes.size(), Setting.MAX_PREFIXES, "prefixes");
        requireAtMost(fields.size(), Setting.MAX_ATTRIBUTES, "attributes");
        for (VectorField field : all(VectorField.class)) {
            requireAtMost(field.settings().dimension(), Setting.MAX_VECTOR_DIMENSIONS, "dimensions");
        }
        CommandError.require(
                all(TextField.class).size() <= MAX_TEXT_FIELDS,
                "An index may have " + MAX_TEXT_FIELDS + " text fields");
        CommandError.require(
                all(VectorField.class).size() <= Limits.MAX_VECTOR_FIELDS,
                "An index may have " + Limits.MAX_VECTOR_FIELDS + " vector fields");
        Double weight = Field.Numeric.toDouble(score);
        CommandError.require(weight != null && weight >= 0 && weight <= 1, "SCORE must be a number from 0 to 1");
    }

    private static void requireAtMost(int count, Setting limit, String what) {
        CommandError.require(
                count <= limit.get(), "The number of " + what + " cannot exceed " + limit.get() + " (" + limit + ")");
    }

    private static List<Field> fields(Words words, Lexer lexer) {
        List<Field> fields = new ArrayList<>();
        while (words.hasNext()) {
            CommandError.require(fields.size() < MAX_FIELDS, "An index may have " + MAX_FIELDS + " fields");
            String identifier = words.next();
            Field field = CommandError.prefixed(
                    "Invalid field type for field `" + identifier + "`: ", () -> field(identifier, words, lexer));
            CommandError.require(
                    fields.stream()
                            .noneMatch(other -> other.identifier().equals(identifier)
                                    || other.alias().equals(field.alias())),
                    "Duplicate field in schema - " + identifier);
            fields.add(field);
        }
        CommandError.require(!fields.isEmpty(), "Index schema must have at least one attribute");
        return fields;
    }

    private static Field field(String identifier, Words words, Lexer lexer) {
        String alias = words.take("AS") ? words.next() : identifier;
        CommandError.require(
                !alias.isEmpty()
                        && alias.length() <= LONGEST_NAME
                        && !PUNCTUATION.matcher(alias).find(),
                "An alias has 1 to " + LONGEST_NAME + " bytes and no punctuation but the underscore; AS gives one");
        String type = words.keyword();
        Field field = switch (type) {
            case "NUMERIC" -> new Field.Numeric(identifier, alias);
            case "TAG" -> tag(identifier, alias, words);
            case "TEXT" -> TextField.parse(identifier, alias, words, lexer);
            case "VECTOR" -> VectorField.parse(identifier, alias, words);
            case "GEO", "GEOSHAPE" -> throw new CommandError(type + " fields are not supported");
            default -> throw new CommandError("Unknown argument `" + type + "`");
        };
        while (takesNeedless(words)) {
            // They come in any order.
        }
        return field;
    }

    static boolean takesNeedless(Words words) {
        return NEEDLESS.stream().anyMatch(words::take);
    }

    private static Field tag(String identifier, String alias, Words words) {
        boolean isCaseSensitive = words.take("CASESENSITIVE");
        String separator = words.take("SEPARATOR") ? words.next() : ",";
        CommandError.require(separator.length() == 1, "The separator must be a single character");
        return new Field.Tag(identifier, alias, separator.charAt(0), words.take("CASESENSITIVE") || isCaseSensitive);
    }

    /** Returns the part of a name that decides its slot in a cluster, or nothing if it has no such part. */
    public static String hashTag(String name) {
        int open = name.indexOf('{');
        int close = open < 0 ? -1 : name.indexOf('}', open);
        return close < 0 ? "" : name.substring(open + 1, close);
    }

    public String name() {
        return words.getFirst();
    }

    public boolean covers(String key) {
        for (String prefix : prefixes) {
            if (key.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    /** Returns what the index holds for a value as it was read from a key, or null if it is empty or invalid. */
    public @Nullable Object parse(Field field, String raw) {
        return isJson ? field.parseJson(raw) : field.parse(raw);
    }

    /** Passes the keys that have a valid value of a field. */
    public static Filter isPresent(Field field) {
        boolean isAttribute = field instanceof Field.Tag || field instanceof Field.Numeric;
        return Filter.not(isAttribute ? Filter.isNull(field.alias()) : Filter.eq(ABSENT, field.alias()));
    }

    /** Returns whether this is the alias of the first vector field, which the library's index holds without a name. */
    public boolean isMainVector(String alias) {
        for (Field field : fields) {
            if (field instanceof VectorField) {
                return field.alias().equals(alias);
            }
        }
        return false;
    }

    public <T extends Field> List<T> all(Class<T> type) {
        return fields.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public Optional<Field> field(String alias) {
        for (Field field : fields) {
            if (field.alias().equals(alias)) {
                return Optional.of(field);
            }
        }
        return Optional.empty();
    }

    /** Returns the hash field or JSON path that a name in a query stands for: that of an alias, or else the name itself. */
    public String identifierOf(String name) {
        return field(name).map(Field::identifier).orElse(name);
    }

    <T extends Field> T require(String alias, Class<T> type, String typeName) {
        return field(alias)
                .filter(type::isInstance)
                .map(type::cast)
                .orElseThrow(() -> new CommandError("`" + alias + "` is not indexed as a " + typeName + " field"));
    }
}
