package io.winnow;

import io.winnow.internal.threads.SharedThreads;
import java.util.function.IntConsumer;

/** The threads that run bulk writes, maintenance and batches of queries. A single search runs on its caller. */
public interface Workers {
    /** Returns how many tasks can run at once. */
    int count();

    /** Runs {@code task} once for each number from 0 below {@code tasks}, and returns when all have ended. */
    void run(int tasks, IntConsumer task);

    /** Returns workers made of the calling thread and {@code threads - 1} daemon threads, which end when idle. */
    static Workers threads(int threads) {
        return new SharedThreads(IndexSettings.requireRange("threads", threads, 1, 65_536));
    }
}
