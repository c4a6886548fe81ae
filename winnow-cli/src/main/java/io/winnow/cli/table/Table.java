package io.winnow.cli.table;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Rows of cells under named columns, which can be read more than once. */
public interface Table extends AutoCloseable {
    /** The name of the column that holds the vectors, in a format that names none. */
    String VECTOR = "vector";

    /** What a table is read for. */
    enum Use {
        /** Vectors to store, with their ids and attributes. */
        DOCUMENTS,
        /** Vectors to search with. */
        QUERIES,
        /** Columns without a vector, which always have a header. */
        ATTRIBUTES
    }

    /** Returns what messages call the table. */
    String name();

    /** Returns the names of the columns met so far. A column without a name has the empty one. */
    List<String> columns();

    Rows read();

    /** Returns the number of rows if the first shows all that there is to know about their types. */
    default OptionalLong uniformRows() {
        return OptionalLong.empty();
    }

    /** Returns the column that holds the ids unless the user names another. */
    default String idColumn() {
        return "id";
    }

    /** Returns whether 1.234 could mean over a thousand here, as it does in files that are saved with semicolons. */
    default boolean mayGroupWithPoints() {
        return false;
    }

    /** Returns what the file says about itself, by name. */
    default Map<String, String> metadata() {
        return Map.of();
    }

    @Override
    default void close() {}

    /** One pass over a table. */
    interface Rows extends AutoCloseable {
        /** Returns the next row, or null at the end. */
        @Nullable
        Row next();

        @Override
        default void close() {}
    }

    /**
     * A cell is null, {@link Untyped} text, a String, Long, Double, Float, Boolean, date or time, Duration, byte[], float[],
     * a List of cells, or {@link Unreadable}.
     *
     * @param isEmpty whether the row is only separators, which may be a gap in the table or a row with nothing to say
     */
    record Row(Location place, List<? extends @Nullable Object> cells, boolean isEmpty) {
        /** Returns null for a column that the row lacks, such as -1. */
        public @Nullable Object cell(int column) {
            return column >= 0 && column < cells.size() ? cells.get(column) : null;
        }
    }

    /** A value that no attribute can hold. The kind is in the plural, as in "intervals". */
    record Unreadable(String kind) {
        @Override
        public String toString() {
            return kind;
        }
    }
}
