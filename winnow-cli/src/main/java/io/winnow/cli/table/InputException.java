package io.winnow.cli.table;

import java.util.Objects;

/** A file that cannot be read as it is. The message names the file, the cause and, where there is one, the cure. */
public final class InputException extends RuntimeException {
    private static final int MAX_QUOTED = 60;

    public InputException(String file, String problem) {
        super(file + ": " + problem);
    }

    public InputException(Location place, String problem) {
        super(place + ": " + problem);
    }

    public InputException(String file, String problem, Throwable cause) {
        super(
                file + ": " + problem + " ("
                        + Objects.requireNonNullElse(cause.getMessage(), "it is damaged or ends too early") + ")",
                cause);
    }

    /** Returns a user's value as a message shows it. */
    public static String quote(Object value) {
        String text = value.toString();
        return "'" + (text.length() <= MAX_QUOTED ? text : text.substring(0, MAX_QUOTED) + "...") + "'";
    }
}
