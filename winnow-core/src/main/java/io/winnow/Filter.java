package io.winnow;

import io.winnow.internal.attributes.Times;
import io.winnow.internal.filter.Area;
import io.winnow.internal.filter.Expression;
import io.winnow.internal.filter.FilterParser;
import io.winnow.internal.filter.LikePattern;
import io.winnow.internal.filter.LongSet;
import io.winnow.internal.filter.TextPattern;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Which documents a call applies to. Immutable; {@code toString()} gives the text form, which {@link #parse} reads
 * unless the filter holds a predicate.
 *
 * <p>A comparison is false on a missing value. {@link #not}, {@link #ne} and {@link #notIn} are the plain complement,
 * so they pass missing values. A list passes if any of its elements does. Integers and doubles compare as numbers. Text
 * matches exactly and orders by code point. Dates and times compare as instants, to the microsecond: a date is its
 * midnight, and a time without an offset is in UTC. Text that spells an ISO date or time also compares with them.
 *
 * <p>A call whose filter has a value that compares with none of the types that the attribute holds is refused with an
 * {@link IllegalArgumentException}. Through a view, only the view's documents count. Where an attribute holds several
 * types, a value of another type than the filter's counts as missing.
 *
 * <p>A value is a single one of those that {@link Attributes} takes. Anything else, and a filter past the {@link
 * Limits}, is refused with an {@link IllegalArgumentException}.
 */
public sealed interface Filter permits Expression {
    /** Returns the filter that passes everything. */
    static Filter all() {
        return Expression.Constant.TRUE;
    }

    /** Reads a filter written like SQL's WHERE clause. An error gives the position of the fault. */
    static Filter parse(String text) {
        return FilterParser.parse(text, List.of());
    }

    /**
     * Reads a filter in which each {@code ?} stands for the next parameter. A parameter is always a value and is never
     * read as syntax, so it may come from anyone. After {@code IN} it may be a collection.
     *
     * {@snippet :
     * Filter.parse("brand IN ? AND price < ?", List.of("acme", "o'neil"), 50)
     * }
     */
    static Filter parse(String text, @Nullable Object... parameters) {
        return FilterParser.parse(text, Arrays.asList(parameters));
    }

    /** Passes the given ids. */
    static Filter ids(long... ids) {
        return new Expression.Ids(LongSet.of(ids));
    }

    /** Passes the documents with the given keys. */
    static Filter keys(Collection<String> keys) {
        Set<String> distinct = new HashSet<>(keys);
        distinct.forEach(key -> Attributes.requireText("a key", key));
        return new Expression.Keys(Collections.unmodifiableSet(distinct));
    }

    /** {@code version() = version}: passes a document that was not written since it was read at this version. */
    static Filter version(long version) {
        return new Expression.Version(version);
    }

    /** Passes the ids that the predicate accepts. It is only asked about live ids, maybe more than once. */
    static Filter matching(LongPredicate predicate) {
        return new Expression.Opaque(Objects.requireNonNull(predicate, "predicate"), Double.NaN, Double.NaN);
    }

    /** Like {@link #matching(LongPredicate)}, with the share expected to pass. A wrong hint costs only time. */
    static Filter matching(LongPredicate predicate, double passRateHint) {
        if (!(passRateHint >= 0 && passRateHint <= 1)) {
            throw new IllegalArgumentException("a pass rate must be from 0 to 1, not " + passRateHint);
        }
        return new Expression.Opaque(Objects.requireNonNull(predicate, "predicate"), passRateHint, Double.NaN);
    }

    /** {@code name = value}. */
    static Filter eq(String name, Object value) {
        return in(name, Collections.singletonList(value));
    }

    /** {@code name != value}. */
    static Filter ne(String name, Object value) {
        return not(eq(name, value));
    }

    /** {@code name < value}. */
    static Filter lt(String name, Object value) {
        return new Expression.Range(Attributes.requireName(name), null, literal(name, value), false);
    }

    /** {@code name <= value}. */
    static Filter le(String name, Object value) {
        return new Expression.Range(Attributes.requireName(name), null, literal(name, value), true);
    }

    /** {@code name > value}. */
    static Filter gt(String name, Object value) {
        return new Expression.Range(Attributes.requireName(name), literal(name, value), null, false);
    }

    /** {@code name >= value}. */
    static Filter ge(String name, Object value) {
        return new Expression.Range(Attributes.requireName(name), literal(name, value), null, true);
    }

    /** {@code name BETWEEN low AND high}, both ends included. */
    static Filter between(String name, Object low, Object high) {
        return new Expression.Range(Attributes.requireName(name), literal(name, low), literal(name, high), true);
    }

    /** {@code name IN (values)}. */
    static Filter in(String name, Collection<?> values) {
        return new Expression.In(
                Attributes.requireName(name),
                values.stream().map(value -> literal(name, value)).toList());
    }

    /** {@code name NOT IN (values)}. */
    static Filter notIn(String name, Collection<?> values) {
        return not(in(name, values));
    }

    /** Passes a text attribute that starts with the prefix. */
    static Filter startsWith(String name, String prefix) {
        return new Expression.Like(
                Attributes.requireName(name), LikePattern.startingWith(Attributes.requireText("a prefix", prefix)));
    }

    /** Passes a text attribute that contains the text. */
    static Filter contains(String name, String text) {
        return new Expression.Like(
                Attributes.requireName(name), LikePattern.containing(Attributes.requireText("a text", text)));
    }

    /** Passes the documents that have a main vector. */
    static Filter hasVector() {
        return new Expression.HasVector(null);
    }

    /** Passes the documents that have a vector in a named field. An index that has no such field refuses it. */
    static Filter hasVector(String field) {
        return new Expression.HasVector(Attributes.requireField(field));
    }

    /** Passes a text that has all the words, in any order. If analysis leaves no word, nothing passes. */
    static Filter words(String field, String words) {
        return text(field, TextPattern.Form.WORDS, words);
    }

    /** Passes a text that has the words next to each other and in order. */
    static Filter phrase(String field, String words) {
        return text(field, TextPattern.Form.PHRASE, words);
    }

    /** Passes a text with a word that starts with the prefix. Of several words, it is a phrase with its last unfinished. */
    static Filter prefix(String field, String prefix) {
        return text(field, TextPattern.Form.PREFIX, prefix);
    }

    private static Filter text(String field, TextPattern.Form form, String words) {
        return new Expression.Text(
                Attributes.requireField(field), new TextPattern.Words(form, Attributes.requireText("a text", words)));
    }

    /**
     * Passes a text that has a word for each place, with at most {@code slop} other words among them. It has no text
     * form that {@link #parse} reads.
     *
     * @param inOrder whether the words must come in the order of the places
     */
    static Filter near(String field, List<Terms> places, int slop, boolean inOrder) {
        IndexSettings.requireRange("the number of places", places.size(), 1, Limits.MAX_FILTER_TERMS);
        IndexSettings.requireRange("the slop", slop, 0, Integer.MAX_VALUE);
        return new Expression.Text(
                Attributes.requireField(field), new TextPattern.Near(List.copyOf(places), slop, inOrder));
    }

    /** {@code name IS NULL}: passes documents that lack the attribute. */
    static Filter isNull(String name) {
        return new Expression.IsNull(Attributes.requireName(name));
    }

    /** {@code name IS TEXT}, and so on: passes documents whose attribute has the type, or has an element of it. */
    static Filter isType(String name, AttributeType type) {
        return new Expression.IsType(Attributes.requireName(name), Objects.requireNonNull(type, "type"));
    }

    /** {@code name WITHIN CIRCLE(latitude, longitude, metres)}: passes a point at most this far from the centre. */
    static Filter withinRadius(String name, GeoPoint centre, double metres) {
        return new Expression.Within(Attributes.requireName(name), new Area.Circle(centre, metres));
    }

    /**
     * {@code name WITHIN BOX(south, west, north, east)}: passes a point in the box or on its edge. A box whose western
     * edge has the greater longitude crosses the date line.
     */
    static Filter withinBox(String name, GeoPoint southWest, GeoPoint northEast) {
        return new Expression.Within(Attributes.requireName(name), new Area.Box(southWest, northEast));
    }

    /** Passes what passes every part; with no parts, everything. */
    static Filter allOf(List<Filter> parts) {
        return Expression.Junction.of(true, parts);
    }

    /** Passes what passes any part; with no parts, nothing. */
    static Filter anyOf(List<Filter> parts) {
        return Expression.Junction.of(false, parts);
    }

    /** Passes what the given filter rejects. */
    static Filter not(Filter filter) {
        return Expression.Not.of((Expression) filter);
    }

    /** Passes what passes both this filter and the other. */
    default Filter and(Filter other) {
        return equals(all()) ? other : allOf(List.of(this, other));
    }

    /** Passes what passes this filter or the other. */
    default Filter or(Filter other) {
        return anyOf(List.of(this, other));
    }

    /** Returns the names of the attributes that the filter reads. */
    Set<String> attributeNames();

    /** Returns the names of the text fields whose words the filter reads. */
    Set<String> textFields();

    private static Object literal(String name, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("'" + name + "' cannot be compared with null: use isNull");
        }
        Object scalar = Attributes.scalar(name, value);
        return switch (AttributeType.of(scalar)) {
            case TIMESTAMP -> Times.toMicrosecond(scalar);
            case POINT ->
                throw new IllegalArgumentException(
                        "'" + name + "' cannot be compared with a point: use withinRadius or withinBox");
            case TEXT, INTEGER, DOUBLE, BOOLEAN -> scalar;
        };
    }
}
