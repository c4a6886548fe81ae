/* Writes a small index in the directory that is named, and searches it. The wheel's builder records what that loads. */
#include <stdio.h>
#include <stdlib.h>
#include <winnow.h>

/* Enough for the index to search on 1-bit codes. */
enum { ROWS = 1100, DIMENSION = 128, K = 10 };

static winnow_error_h error;

static void require(bool succeeded) {
    if (!succeeded) {
        fprintf(stderr, "%s\n", winnow_error_message(error));
        exit(1);
    }
}

int main(int argc, char **argv) {
    static float vectors[ROWS * DIMENSION], distances[2 * K];
    static int64_t ids[ROWS], nearest[2 * K];
    if (argc != 2) return 2;
    for (int i = 0; i < ROWS * DIMENSION; i++) vectors[i] = i % DIMENSION < 8 ? rand() % 100 - 50 : rand() % 3;
    for (int row = 0; row < ROWS; row++) ids[row] = row;

    error = winnow_error_create();
    winnow_index_h index = winnow_open(
        argv[1], WINNOW_OPTIONS(winnow_integer("dimension", DIMENSION), winnow_string("metric", "cosine")), error);
    require(index);
    winnow_batch_h batch = winnow_batch_create(index, error);
    const winnow_value_t *columns =
        WINNOW_OPTIONS(winnow_array("ids", WINNOW_INTEGERS, ids, ROWS),
                       winnow_array("vectors", WINNOW_FLOATS, vectors, ROWS * DIMENSION),
                       WINNOW_RECORD_OF("attributes", winnow_array("n", WINNOW_INTEGERS, ids, ROWS)));
    require(batch && winnow_batch_put(batch, ROWS, columns, error) && winnow_batch_commit(batch, NULL, error));
    winnow_batch_free(batch);
    require(winnow_compact(index, error) && winnow_close(index, error));

    index = winnow_open(argv[1], NULL, error);
    require(index);
    const winnow_value_t *filter =
        WINNOW_OPTIONS(winnow_string("where", "n < ? AND n != 3"), WINNOW_LIST_OF("params", winnow_integer(NULL, 500)));
    size_t found[2];
    require(winnow_search(index, vectors, 1, DIMENSION, K, NULL, nearest, distances, found, error));
    require(winnow_search(index, vectors, 2, DIMENSION, K, filter, nearest, distances, found, error));
    require(winnow_query(index, WINNOW_OPTIONS(winnow_array("vector", WINNOW_FLOATS, vectors, DIMENSION)), error));
    require(winnow_stats(index, error) && winnow_close(index, error));
}
