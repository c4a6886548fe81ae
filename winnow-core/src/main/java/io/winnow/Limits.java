package io.winnow;

/** The largest inputs that an index takes. Anything past them is refused with an {@link IllegalArgumentException}. */
public final class Limits {
    /** Components of a vector. */
    public static final int MAX_DIMENSION = 32_768;
    /** The magnitude of a component. Past it a squared distance could overflow a float. */
    public static final float MAX_COMPONENT = 1e15f;
    /** Documents in one index. */
    public static final int MAX_VECTORS = 1_000_000_000;
    /** Results of one search, and its window. A {@link Cursor} goes on past it. */
    public static final int MAX_K = 10_000_000;
    /** Edges of a graph node. */
    public static final int MAX_DEGREE = 1024;
    /** The window with which new vectors look for their neighbours. */
    public static final int MAX_BUILD_WINDOW = 65_536;
    /** Attributes of one document. */
    public static final int MAX_ATTRIBUTES = 1024;
    /** Distinct attribute names in one namespace, or among the documents in none. */
    public static final int MAX_ATTRIBUTE_NAMES = 16_384;
    /** Characters of the name of an attribute, a field or a namespace. */
    public static final int MAX_NAME_LENGTH = 1024;
    /** Characters of a key, a text attribute (a tag), a field's text or a query's words. */
    public static final int MAX_TEXT_LENGTH = 1 << 20;
    /** Elements of one list. */
    public static final int MAX_TAG_VALUES = 65_536;
    /** Characters in all attributes of one document. In a list, a timestamp counts as 64 and other non-text as 16. */
    public static final int MAX_ATTRIBUTES_LENGTH = 16 << 20;
    /** Text fields of one document, and of all the documents of a namespace. */
    public static final int MAX_TEXT_FIELDS = 256;
    /** Characters in all the texts of one document. */
    public static final int MAX_TEXTS_LENGTH = 8 << 20;
    /** Named vector fields of one index. */
    public static final int MAX_VECTOR_FIELDS = 64;
    /** Parts of one query. */
    public static final int MAX_QUERY_PARTS = 64;
    /** Terms of one filter of text, or the places of a {@link Filter#near}. */
    public static final int MAX_FILTER_TERMS = 256;
    /** Bytes of a payload. */
    public static final int MAX_PAYLOAD_BYTES = 64 << 20;
    /** Bytes of all the parts of one document together. A tag counts as 4, and 3 more for each character. */
    public static final int MAX_DOCUMENT_BYTES = 192 << 20;
    /** Characters of a filter's text. */
    public static final int MAX_FILTER_LENGTH = 4 << 20;
    /** Levels of nesting in a filter. A flat chain of AND or of OR is one level. */
    public static final int MAX_FILTER_DEPTH = 200;

    /** The dimension times the reduced dimension of a LeanVec kind: 8,192 dimensions at the default of a quarter. */
    public static final int MAX_PROJECTION_SIZE = 1 << 24;

    /** Sample queries for calibration. A few hundred are enough. */
    public static final int MAX_SAMPLE_QUERIES = 10_000;

    /** Stored documents that one query is to be like or unlike. */
    public static final int MAX_EXAMPLES = 1024;

    private Limits() {}
}
