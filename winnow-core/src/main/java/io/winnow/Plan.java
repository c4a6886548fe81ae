package io.winnow;

/** A way to answer a search. The planner picks one unless the query {@linkplain Query#plan forces} it. */
public enum Plan {
    /** One pass over the Vamana graph. Wins when much passes the filter, or a predicate is costly. */
    GRAPH,
    /** Scores the matches of the nearest k-means cells. Wins when little passes, or what passes is far away. */
    CELLS,
    /** Scores every match. Wins when there are few. */
    SCAN
}
