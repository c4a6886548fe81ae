package io.winnow.internal.attributes;

import io.winnow.AttributeType;
import java.util.List;

/**
 * What a column holds: single values of a type, or the elements of lists that have it. A name has a column for each
 * kind, in which a value is a long {@linkplain SortKeys key}. The order of these is part of the file format.
 */
public enum Kind {
    TAG(AttributeType.TEXT, false),
    TAGS(AttributeType.TEXT, true),
    INTEGER(AttributeType.INTEGER, false),
    DOUBLE(AttributeType.DOUBLE, false),
    BOOLEAN(AttributeType.BOOLEAN, false),
    TIME(AttributeType.TIMESTAMP, false),
    POINT(AttributeType.POINT, false),
    INTEGERS(AttributeType.INTEGER, true),
    DOUBLES(AttributeType.DOUBLE, true),
    BOOLEANS(AttributeType.BOOLEAN, true),
    TIMES(AttributeType.TIMESTAMP, true),
    POINTS(AttributeType.POINT, true),
    /** What the keys of a value leave out: its {@linkplain Values#formOf form}. Filters never see it. */
    FORM(AttributeType.TEXT, false);

    static final List<Kind> ALL = List.of(values());

    private final AttributeType type;
    private final boolean isList;

    Kind(AttributeType type, boolean isList) {
        this.type = type;
        this.isList = isList;
    }

    static Kind of(AttributeType type, boolean inList) {
        return switch (type) {
            case TEXT -> inList ? TAGS : TAG;
            case INTEGER -> inList ? INTEGERS : INTEGER;
            case DOUBLE -> inList ? DOUBLES : DOUBLE;
            case BOOLEAN -> inList ? BOOLEANS : BOOLEAN;
            case TIMESTAMP -> inList ? TIMES : TIME;
            case POINT -> inList ? POINTS : POINT;
        };
    }

    /** Returns the number that stands for this kind in files. */
    int code() {
        return ALL.indexOf(this);
    }

    public AttributeType type() {
        return type;
    }

    /** Returns whether a slot may have several keys. */
    public boolean isList() {
        return isList;
    }

    /** Returns whether the keys are numbers in the column's dictionary. */
    public boolean isText() {
        return type == AttributeType.TEXT;
    }
}
