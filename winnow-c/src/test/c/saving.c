/* Directories, streams, and the indexes that SVS saved beside SVS's own answers. */
#include "check.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void directories(float *rows, const char *scratch) {
    char *absent;
    CHECK(asprintf(&absent, "%s/absent", scratch) > 0);
    svs_index_h fixed = svs_index_build(euclidean(), rows, 100, E);
    FAILS(RUNTIME, svs_index_save(fixed, absent, E));
    FAILS(RUNTIME, svs_index_load(euclidean(), absent, E));
    INVALID(svs_index_save(fixed, NULL, E));
    OK(svs_index_save(fixed, scratch, E) && nearest(svs_index_load(euclidean(), scratch, E), rows + 9 * DIM) == 9);
    FAILS(GENERIC, svs_index_load_dynamic(euclidean(), scratch, 0, E));
    FAILS(GENERIC, svs_index_load(builder_for(0, svs_storage_create_simple(SVS_DATA_TYPE_FLOAT16, E)), scratch, E));
    float similarity;
    svs_index_h cosine = svs_index_load(builder_for(SVS_DISTANCE_METRIC_COSINE, NULL), scratch, E);
    OK(svs_index_get_distance(cosine, 0, rows, &similarity, E) && similarity > 0.999f);

    size_t ids[] = {70, 80};
    OK(svs_index_save(svs_index_build_dynamic(euclidean(), rows, ids, 2, 0, E), scratch, E));
    OK(nearest(svs_index_load_dynamic(euclidean(), scratch, 0, E), rows + DIM) == 80);
    OK(nearest(svs_index_load_dynamic_ex(euclidean(), scratch, NULL, E), rows) == 70);
    FAILS(GENERIC, svs_index_load(euclidean(), scratch, E));
}

/* A relative path follows the host's directory, and a name need not be UTF-8. */
static void paths(float *rows, const char *scratch) {
    const char *places[] = {"a", "b %41 caf\xe9"};
    for (size_t i = 0; i < 2; i++) {
        CHECK(chdir(scratch) == 0 && mkdir(places[i], 0700) == 0 && chdir(places[i]) == 0 && mkdir("\xff", 0700) == 0);
        OK(svs_index_save(svs_index_build(euclidean(), rows, 10 + i, E), ".//\xff/", E));
        OK(svs_logger_create(SVS_LOGGING_KIND_FILE_APPEND, "log", E) && access("log", F_OK) == 0);
    }
    CHECK(size_of(svs_index_load(euclidean(), "\xff", E)) == 11);
    CHECK(size_of(svs_index_load(euclidean(), "../a/\xff", E)) == 10);
    INVALID(svs_index_load(euclidean(), "", E));

    /* Nothing past a path's end may be read, as that need not be mapped. */
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(mprotect(pages + page, page, PROT_NONE) == 0);
    CHECK(size_of(svs_index_load(euclidean(), strcpy(pages + page - 2, "\xff"), E)) == 11);

    CHECK(mkdir("gone", 0700) == 0 && chdir("gone") == 0 && rmdir("../gone") == 0);
    FAILS(RUNTIME, svs_index_load(euclidean(), "\xff", E));
    CHECK(chdir(scratch) == 0);
}

struct writes {
    size_t calls, short_calls, last_size, failing_call;
};

static bool count_write(void *self, UNUSED const void *buffer, size_t count, UNUSED svs_error_h error) {
    struct writes *writes = self;
    writes->short_calls += count != 64 << 10;
    writes->last_size = count;
    return ++writes->calls != writes->failing_call;
}

static void whole_buffers(void) {
    svs_index_h index = svs_index_build(euclidean(), random_rows(1500), 1500, E);
    struct writes writes = {0};
    svs_stream_ops_t ops = SVS_INIT_STREAM_OPS(NULL, count_write);
    svs_stream_t stream = SVS_MAKE_INTERFACE(&writes, ops);
    OK(svs_index_save_stream(index, &stream, E) && writes.calls > 3 &&
       writes.short_calls == (writes.last_size < 64 << 10));
    writes = (struct writes){.failing_call = 2};
    FAILS(RUNTIME, svs_index_save_stream(index, &stream, E));
    CHECK(writes.calls == 2);
    INVALID(svs_index_load_stream(euclidean(), &stream, E));
}

static void streamed_by_svs(const char *folder) {
    const float last[8] = {81, 100, 20, 43, 68, 95, 23, 54};
    CHECK(chdir(folder) == 0);
    CHECK(nearest(svs_index_load_stream(euclidean(), stream_of(fopen("static.stream", "r")), E), last) == 39);
    CHECK(nearest(svs_index_load_stream_dynamic(euclidean(), stream_of(fopen("dynamic.stream", "r")), 0, E), last) ==
          1117);
    CHECK(nearest(svs_index_load_stream_dynamic(euclidean(), stream_of(fopen("packed.stream", "r")), 0, E), last) ==
          1117);
    FAILS(GENERIC, svs_index_load_stream(euclidean(), stream_of(fopen("dynamic.stream", "r")), E));
}

static size_t read_some(void *file, void *buffer, size_t count, svs_error_h error) {
    if (!file) return !svs_error_set(error, SVS_ERROR_OUT_OF_MEMORY, "no file");
    return fread(buffer, 1, count < 1000 ? count : 1000, file);
}

static bool write_all(void *file, const void *buffer, size_t count, svs_error_h error) {
    (void)error;
    return file && fwrite(buffer, 1, count, file) == count;
}

static void streams(float *rows) {
    FILE *file = tmpfile();
    svs_stream_ops_t ops = SVS_INIT_STREAM_OPS(read_some, write_all);
    svs_stream_t stream = SVS_MAKE_INTERFACE(file, ops), broken = SVS_MAKE_INTERFACE(NULL, ops);
    svs_index_h index = svs_index_build_dynamic(euclidean(), rows, NULL, 100, 0, E);
    OK(svs_index_save_stream(svs_index_build(euclidean(), rows, 50, E), &stream, E));
    OK(svs_index_save_stream(index, &stream, E) && svs_index_save_stream(index, &stream, E));
    rewind(file);
    OK(nearest(svs_index_load_stream(euclidean(), &stream, E), rows + 9 * DIM) == 9);
    OK(nearest(svs_index_load_stream_dynamic(euclidean(), &stream, 0, E), rows + 99 * DIM) == 99);
    OK(nearest(svs_index_load_stream_dynamic_ex(euclidean(), &stream, NULL, E), rows) == 0);
    FAILS(GENERIC, svs_index_load_stream(euclidean(), &stream, E));
    FAILS(RUNTIME, svs_index_save_stream(index, &broken, E));
    FAILS(OUT_OF_MEMORY, svs_index_load_stream(euclidean(), &broken, E));
    INVALID(svs_index_load_stream(euclidean(), NULL, E));
}

static void saved_by_svs(const char *folder, const char *name, svs_distance_metric_t metric, svs_storage_h storage) {
    char path[4096], line[200], saved[100];
    struct { int dimension; float vector[24]; } queries[5];
    snprintf(path, sizeof path, "%s/queries.fvecs", folder);
    CHECK(fread(queries, sizeof queries, 1, fopen(path, "r")) == 1);
    snprintf(path, sizeof path, "%s/%s", folder, name);
    svs_index_builder_h builder = builder_for(metric, storage);
    svs_index_h index = name[0] == 's' ? svs_index_load(builder, path, E) : svs_index_load_dynamic(builder, path, 0, E);
    CHECK(index);
    snprintf(path, sizeof path, "%s/expected.csv", folder);
    FILE *expected = fopen(path, "r");
    svs_search_results_t results = SVS_INIT_SEARCH_RESULTS();
    /* Scalar codes are taken again on import, and SVS coded its queries too. */
    bool is_coded = strstr(name, "sqint8");
    int checked = 0;
    while (fgets(line, sizeof line, expected)) {
        size_t query, rank, id;
        float distance;
        if (sscanf(line, "%99[^,],%zu,%zu,%zu,%f", saved, &query, &rank, &id, &distance) < 5 || strcmp(saved, name))
            continue;
        OK(svs_index_search_topk(index, queries[query].vector, 1, 5, &results, NULL, NULL, E));
        CHECK(is_coded || results.indices[rank - 1] == id);
        CHECK(fabsf(results.distances[rank - 1] - distance) < (is_coded ? 0.03f : 1e-4f) * fabsf(distance));
        checked++;
    }
    CHECK(checked == 25);
}

int main(int count, char **arguments) {
    float *rows = random_rows(100);
    CHECK(count > 2);
    char *saved;
    CHECK(asprintf(&saved, "%s/winnow-svs/src/test/resources/svs-saved", arguments[2]) > 0);
    directories(rows, arguments[1]);
    paths(rows, arguments[1]);
    streams(rows);
    whole_buffers();
    streamed_by_svs(saved);
    saved_by_svs(saved, "dynamic-f32-euclidean", SVS_DISTANCE_METRIC_EUCLIDEAN, NULL);
    saved_by_svs(saved, "static-f32-dot", SVS_DISTANCE_METRIC_DOT_PRODUCT, NULL);
    saved_by_svs(saved, "dynamic-f16-cosine", SVS_DISTANCE_METRIC_COSINE,
                 svs_storage_create_simple(SVS_DATA_TYPE_FLOAT16, E));
    saved_by_svs(saved, "dynamic-sqint8-euclidean", SVS_DISTANCE_METRIC_EUCLIDEAN,
                 svs_storage_create_sq(SVS_DATA_TYPE_INT8, E));
}
