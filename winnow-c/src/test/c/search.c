/* Recall under filters, duplicates, each metric's order, result buffers, and searches inside callbacks. */
#include "check.h"

enum { COUNT = 10000, QUERIES = 20 };

static bool divides(void *self, size_t id) { return id % *(size_t *)self == 0; }
static bool below(void *self, size_t id) { return id < *(size_t *)self; }
static float high_rate(void *self) { return self ? 0.9f : 2; }

/* Checks searches among the ids first, first + step, and so on, which the filter leaves of the live ones. */
static void expect_recall(svs_index_h index, float *rows, float *queries, svs_id_filter_i filter, size_t first,
                          size_t step) {
    svs_search_params_h params = svs_search_params_create_vamana(100, E);
    svs_search_results_t results = SVS_INIT_SEARCH_RESULTS();
    for (winnow_plan_t plan = WINNOW_PLAN_AUTO; plan <= WINNOW_PLAN_GRAPH; plan++) {
        OK(winnow_search_params_set_plan(params, plan, E));
        OK(svs_index_search_topk(index, queries, QUERIES, K, &results, params, filter, E));
        CHECK(results.total_results == QUERIES * K);
        int right = 0;
        for (size_t i = 0; i < results.total_results; i++) {
            float *query = queries + i / K * DIM, found = squared(query, rows + results.indices[i] * DIM);
            CHECK(results.indices[i] % step == first && fabsf(results.distances[i] - found) < 1e-4f);
            int nearer = 0;
            for (size_t id = first; id < COUNT; id += step) nearer += squared(query, rows + id * DIM) < found;
            right += nearer < K;
        }
        CHECK(right >= 0.95 * QUERIES * K);
    }
    svs_search_results_free(&results);
}

static void recall(float *rows, float *queries, size_t every) {
    svs_index_h index = svs_index_build_dynamic(euclidean(), rows, NULL, COUNT, 0, E);
    svs_id_filter_ops_t ops = SVS_INIT_ID_FILTER_OPS(divides);
    svs_id_filter_t filter = SVS_MAKE_INTERFACE(&every, ops);
    expect_recall(index, rows, queries, &filter, 0, every);
    size_t ids[COUNT], count = 0;
    for (size_t id = 0; id < COUNT; id += 2 * every) ids[count++] = id;
    OK(svs_index_dynamic_delete_points(index, ids, count, NULL, E));
    expect_recall(index, rows, queries, &filter, every, 2 * every);
    svs_index_free(index);
}

/* SVS's own test data: 40 copies each of 25 vectors. */
static void duplicates(void) {
    static float rows[1000 * DIM];
    for (int i = 0; i < 1000 * DIM; i++) rows[i] = (float)(7 * i % 100) / 100;
    svs_index_h index = svs_index_build_dynamic(euclidean(), rows, NULL, 1000, 0, E);
    svs_search_params_h params = svs_search_params_create_vamana(1, E);
    svs_search_results_t results = SVS_INIT_SEARCH_RESULTS();
    for (winnow_plan_t plan = WINNOW_PLAN_AUTO; plan <= WINNOW_PLAN_SCAN; plan++) {
        size_t limits[] = {100, 3, 0};
        for (int i = 0; i < 3; i++) {
            svs_id_filter_ops_t ops = SVS_INIT_ID_FILTER_OPS(below, high_rate);
            svs_id_filter_t filter = SVS_MAKE_INTERFACE(&limits[i], ops);
            OK(winnow_search_params_set_plan(params, plan, E));
            OK(svs_index_search_topk(index, rows, 5, K, &results, params, &filter, E));
            CHECK(results.num_queries == 5 && results.total_results == 5 * (limits[i] < K ? limits[i] : K));
            CHECK(i > 0 || (results.indices[0] == 0 && results.indices[3] == 75 && results.distances[4] > 0));
            filter.self = NULL;
            INVALID(svs_index_search_topk(index, rows, 5, K, &results, params, &filter, E));
            filter.ops = NULL;
            INVALID(svs_index_search_topk(index, rows, 5, K, &results, params, &filter, E));
        }
    }
    INVALID(winnow_search_params_set_plan(params, (winnow_plan_t)4, E));
    INVALID(winnow_search_params_set_recall(params, 1.5, E));
    OK(winnow_search_params_set_recall(params, 1, E));
    OK(svs_index_search_topk(index, rows, 1, SIZE_MAX, &results, params, NULL, E) && results.total_results == 1000);
}

static void similarities(svs_distance_metric_t metric, size_t best, float score) {
    static float rows[3][DIM] = {{1, 0}, {4, 3}, {-1, 0}}, query[DIM] = {2, 0};
    svs_index_h index = svs_index_build(builder_for(metric, NULL), rows[0], 3, E);
    svs_search_results_t results = {0};
    float distance;
    OK(svs_index_search_topk(index, query, 1, 5, &results, NULL, NULL, E) && results.total_results == 3);
    CHECK(results.indices[0] == best && results.distances[0] == score && results.distances[2] < 0 && !results.version);
    OK(svs_index_get_distance(index, best, query, &distance, E) && distance == score);
    FAILS(GENERIC, svs_index_get_distance(index, 3, query, &distance, E));
    INVALID(svs_index_get_distance(index, 0, NULL, &distance, E));
}

static void buffers(float *rows) {
    svs_index_h index = svs_index_build(euclidean(), rows, 100, E);
    size_t offsets[3], ids[2 * K], count;
    float distances[2 * K];
    const size_t *row;
    svs_search_results_t results = SVS_INIT_SEARCH_RESULTS_WITH_BUFFERS(offsets, ids, distances, 3, 2 * K);
    OK(svs_index_search_topk(index, rows, 2, K, &results, NULL, NULL, E) && !results.owns_buffers);
    svs_search_results_row(&results, 1, &row, NULL, &count);
    CHECK(row == ids + K && row[0] == 1 && count == K);
    INVALID(svs_index_search_topk(index, rows, 2, K + 1, &results, NULL, NULL, E));
    INVALID(svs_index_search_topk(index, rows, 3, 1, &results, NULL, NULL, E));
    INVALID(svs_index_search_topk(index, rows, 0, K, &results, NULL, NULL, E));
    INVALID(svs_index_search_topk(index, rows, 1, 0, &results, NULL, NULL, E));
    INVALID(svs_index_search_topk(NULL, rows, 1, K, &results, NULL, NULL, E));
    svs_search_results_free(&results);
    CHECK(results.indices == ids && results.total_results == 0);
    rows[3] = NAN;
    INVALID(svs_index_search_topk(index, rows, 1, K, &results, NULL, NULL, E));
    INVALID(svs_index_build(euclidean(), rows, 100, E));
    results.struct_size++;
    INVALID(svs_index_search_topk(index, rows + DIM, 1, K, &results, NULL, NULL, E));
}

/* An index of each interface, for the callbacks of another search to use. */
struct nested {
    svs_index_h index;
    winnow_index_h documents;
    const float *rows;
    size_t calls;
};

/* Row i must find itself, whatever search this thread is in the middle of. */
static void search_inside(struct nested *nested) {
    size_t row = nested->calls++ % 100, found;
    int64_t id;
    float distance;
    if (nested->calls > 50) return;
    CHECK(nearest(nested->index, nested->rows + row * DIM) == row);
    CHECK(winnow_search(nested->documents, nested->rows + row * DIM, 1, DIM, 1, NULL, &id, &distance, &found, NULL));
    CHECK(found == 1 && id == (int64_t)row);
}

static bool passes_after_searching(void *self, UNUSED size_t id) { return search_inside(self), true; }
static bool goes_on_after_searching(void *self) { return search_inside(self), false; }

static void callbacks_that_search(const float *rows, const float *query) {
    struct nested nested = {svs_index_build(euclidean(), rows, 3000, E), NULL, rows, 0};
    nested.documents =
        winnow_open(NULL, WINNOW_OPTIONS(winnow_integer("dimension", DIM), winnow_string("metric", "euclidean")), E);
    int64_t ids[100];
    for (int i = 0; i < 100; i++) ids[i] = i;
    winnow_batch_h batch = winnow_batch_create(nested.documents, E);
    OK(winnow_batch_put(batch, 100,
                        WINNOW_OPTIONS(winnow_array("ids", WINNOW_INTEGERS, ids, 100),
                                       winnow_array("vectors", WINNOW_FLOATS, rows, 100 * DIM)),
                        E) &&
       winnow_batch_commit(batch, NULL, E));

    svs_id_filter_ops_t ops = SVS_INIT_ID_FILTER_OPS(passes_after_searching);
    svs_id_filter_t filter = SVS_MAKE_INTERFACE(&nested, ops);
    svs_search_params_h params = svs_search_params_create_vamana(200, E);
    svs_search_results_t results = SVS_INIT_SEARCH_RESULTS();
    OK(svs_index_set_num_threads(nested.index, 1, E));
    OK(svs_search_params_set_cancel_callback(params, goes_on_after_searching, &nested, E));
    for (winnow_plan_t plan = WINNOW_PLAN_GRAPH; plan <= WINNOW_PLAN_SCAN; plan++) {
        nested.calls = 0;
        OK(winnow_search_params_set_plan(params, plan, E));
        OK(svs_index_search_topk(nested.index, query, 1, K, &results, params, &filter, E));
        CHECK(nested.calls > 1 && results.total_results == K && results.indices[0] == nearest(nested.index, query));
        for (int i = 0; i < K; i++) {
            CHECK(fabsf(results.distances[i] - squared(query, rows + results.indices[i] * DIM)) < 1e-4f);
        }
    }
}

int main(void) {
    float *rows = random_rows(COUNT), *queries = random_rows(QUERIES);
    recall(rows, queries, 2);
    recall(rows, queries, 10);
    recall(rows, queries, 100);
    duplicates();
    similarities(SVS_DISTANCE_METRIC_DOT_PRODUCT, 1, 8);
    similarities(SVS_DISTANCE_METRIC_COSINE, 0, 1);
    callbacks_that_search(rows, queries);
    buffers(rows);
}
