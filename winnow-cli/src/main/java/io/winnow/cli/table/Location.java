package io.winnow.cli.table;

import java.util.function.Supplier;

/** Where a row stands: a line of a text file or a row of a binary one, counted from 1. */
public record Location(String file, String unit, long number) {
    public static Location line(String file, long number) {
        return new Location(file, "line", number);
    }

    public static Location row(String file, long number) {
        return new Location(file, "row", number);
    }

    /** Does something with the row, and names the row if the library refuses it. */
    public <T> T blame(Supplier<T> action) {
        try {
            return action.get();
        } catch (IllegalArgumentException e) {
            throw new InputException(this, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public String toString() {
        return file + ", " + unit + " " + number;
    }
}
