package io.winnow.c;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A fresh error handle, for a host's callback to report through. */
final class CallbackError implements AutoCloseable {
    /** Where an {@code svs_error_desc} has its message. */
    private static final int MESSAGE = 8;

    final long handle = Callbacks.word(Helper.CREATE_ERROR.address(), 0, 0, 0, 0, 0);

    CallbackError() {
        if (handle == 0) {
            throw new OutOfMemoryError("no memory for an error handle");
        }
    }

    int code() {
        return Memory.integer(handle);
    }

    /** Quotes the callback's own code and text. */
    String describe(String what) {
        String message = new String(Memory.bytesBeforeZero(Memory.word(handle + MESSAGE)), UTF_8);
        return what + " failed" + (code() == 0 ? "" : " with code " + code() + ": " + message);
    }

    /** Returns a failure with the callback's code, if it gave one. */
    Failure toFailure(String what) {
        return new Failure(code() == 0 ? Failure.RUNTIME : code(), describe(what));
    }

    @Override
    public void close() {
        Callbacks.word(Helper.FREE_ERROR.address(), handle, 0, 0, 0, 0);
    }
}
