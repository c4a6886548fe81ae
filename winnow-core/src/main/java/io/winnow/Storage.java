package io.winnow;

/**
 * How vectors are stored. Only {@link #FLOAT32} keeps the original floats. With any other kind, distances and recall
 * targets refer to the stored vectors.
 */
public enum Storage {
    /** The original floats, beside the small codes that searches run on. The default. */
    FLOAT32,
    /** Half-precision floats, beside the same codes. */
    FLOAT16,
    /** Eight bits a dimension, on one scale for all vectors. One that would overflow it gets a larger scale. */
    SQ8,
    /** Four bits a dimension, on a scale for each vector. */
    LVQ4,
    /** Eight bits a dimension, on a scale for each vector. */
    LVQ8,
    /** Searches on four bits a dimension and reranks with four more. */
    LVQ4X4,
    /** Searches on four bits a dimension and reranks with eight more. */
    LVQ4X8,
    /** Searches on a four-bit projection and reranks with four bits a dimension. */
    LEANVEC4X4,
    /** Searches on a four-bit projection and reranks with eight bits a dimension. */
    LEANVEC4X8,
    /** Searches on an eight-bit projection and reranks with eight bits a dimension. */
    LEANVEC8X8;

    /** Returns whether this kind searches on a projection to fewer dimensions. */
    public boolean isProjected() {
        return this == LEANVEC4X4 || this == LEANVEC4X8 || this == LEANVEC8X8;
    }
}
