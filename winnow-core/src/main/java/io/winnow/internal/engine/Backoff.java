package io.winnow.internal.engine;

/** Spaces out the tries of a step that keeps failing. It counts writes, so it needs no clock and no timer. */
final class Backoff {
    private static final int MAX_DOUBLINGS = 10;

    private int failures;
    private volatile long nextTry;

    boolean allows(long writes) {
        return writes >= nextTry;
    }

    void failed(long writes) {
        nextTry = writes + (1L << Math.min(failures++, MAX_DOUBLINGS));
    }

    void succeeded() {
        failures = 0;
    }
}
