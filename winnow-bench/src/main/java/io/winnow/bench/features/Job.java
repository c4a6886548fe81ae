package io.winnow.bench.features;

import java.io.IOException;

/** A piece of work that is timed by doing it again and again. */
public interface Job {
    /** What a job returns that cannot tell how many results it gave. */
    int UNCOUNTED = -1;

    /** Does the work once, on the input of this turn, and returns how many results it gave. */
    int run(int turn) throws IOException;

    /** Does the work of several turns, and returns the results of them all. */
    default long run(int firstTurn, int turns) throws IOException {
        long results = 0;
        for (int turn = firstTurn; turn < firstTurn + turns; turn++) {
            results += run(turn);
        }
        return results;
    }
}
