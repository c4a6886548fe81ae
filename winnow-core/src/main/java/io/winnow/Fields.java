package io.winnow;

import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a document that a hit carries; see {@link Query#withDocuments(Fields)}. Immutable. The id, the key and the
 * version always come. A vector that is left out is not read, which matters when it lies on disk.
 */
public final class Fields {
    private static final Fields ALL = new Fields(null, true, true, true, true);

    /** Null stands for every attribute. */
    private final @Nullable Set<String> names;

    private final boolean hasEveryField;
    private final boolean hasEveryText;
    private final boolean hasVector;
    private final boolean hasPayload;

    private Fields(
            @Nullable Set<String> names,
            boolean hasEveryField,
            boolean hasEveryText,
            boolean hasVector,
            boolean hasPayload) {
        this.names = names;
        this.hasEveryField = hasEveryField;
        this.hasEveryText = hasEveryText;
        this.hasVector = hasVector;
        this.hasPayload = hasPayload;
    }

    /** Returns the whole document. */
    public static Fields all() {
        return ALL;
    }

    /** Returns every attribute, and nothing else. */
    public static Fields attributes() {
        return new Fields(null, false, false, false, false);
    }

    /** Returns the attributes, text fields and named vectors with these names. A name that a document lacks is no error. */
    public static Fields named(String... names) {
        return new Fields(Set.copyOf(Arrays.asList(names)), false, false, false, false);
    }

    /** Returns a copy that has the main vector too. */
    public Fields andVector() {
        return new Fields(names, hasEveryField, hasEveryText, true, hasPayload);
    }

    /** Returns a copy that has every text field too. */
    public Fields andTexts() {
        return new Fields(names, hasEveryField, true, hasVector, hasPayload);
    }

    /** Returns a copy that has the payload too. */
    public Fields andPayload() {
        return new Fields(names, hasEveryField, hasEveryText, hasVector, true);
    }

    /** Returns whether an attribute is among these. */
    public boolean hasAttribute(String name) {
        return names == null || names.contains(name);
    }

    /** Returns whether a text field is among these. */
    public boolean hasText(String name) {
        return hasEveryText || hasField(name);
    }

    /** Returns whether a named vector is among these. A text field of that name then is too. */
    public boolean hasField(String name) {
        return names == null ? hasEveryField : names.contains(name);
    }

    /** Returns whether the main vector is among these. */
    public boolean hasVector() {
        return hasVector;
    }

    /** Returns whether the payload is among these. */
    public boolean hasPayload() {
        return hasPayload;
    }
}
