package io.winnow.c;

import io.winnow.CorruptIndexException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A call fails with one of {@code svs_error_code_t}. */
public final class Failure extends RuntimeException {
    static final int GENERIC = 1;
    static final int INVALID_ARGUMENT = 2;
    public static final int OUT_OF_MEMORY = 3;
    static final int NOT_IMPLEMENTED = 5;
    static final int RUNTIME = 7;
    static final int INVALID_OPERATION = 8;
    public static final int CANCELLED = 9;
    static final int UNKNOWN = 1000;

    private final int code;

    public Failure(int code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public static void require(boolean holds, String fault) {
        if (!holds) {
            throw new Failure(INVALID_ARGUMENT, fault);
        }
    }

    static int codeOf(Throwable thrown) {
        return switch (thrown) {
            case Failure failure -> failure.code;
            case IllegalArgumentException _ -> INVALID_ARGUMENT;
            case CorruptIndexException _ -> GENERIC;
            case UncheckedIOException _, IOException _ -> RUNTIME;
            case IllegalStateException _ -> INVALID_OPERATION;
            case OutOfMemoryError _ -> OUT_OF_MEMORY;
            default -> UNKNOWN;
        };
    }
}
