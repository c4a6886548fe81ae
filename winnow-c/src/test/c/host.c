/* The host keeps its signals and its memory, and may call from any thread that can take it. */
#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static float *rows;
static svs_index_h shared;
static volatile sig_atomic_t signals;

static void on_signal(int number) { signals += number > 0; }

static void *churn(void *thread) {
    for (size_t i = 0; i < 200; i++) {
        size_t id = 100 + (size_t)thread * 200 + i;
        CHECK(svs_index_dynamic_add_points(shared, rows + id * DIM, &id, 1, NULL, NULL));
        CHECK(nearest(shared, rows + id * DIM) == id);
        CHECK(i % 2 || svs_index_dynamic_delete_points(shared, &id, 1, NULL, NULL));
    }
    return NULL;
}

static void *on_small_stack(void *unused) {
    CHECK(nearest(shared, rows + DIM) == 1);
    return unused;
}

static void threads(void) {
    pthread_t all[8];
    size_t size;
    for (size_t i = 0; i < 8; i++) pthread_create(&all[i], NULL, churn, (void *)i);
    for (size_t i = 0; i < 8; i++) pthread_join(all[i], NULL);
    OK(svs_index_get_size(shared, &size, E) && size == 900);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    pthread_create(&all[0], &small, on_small_stack, NULL);
    pthread_join(all[0], NULL);
}

static pthread_t main_thread;

static size_t pool_size(UNUSED void *self) {
    CHECK(pthread_equal(pthread_self(), main_thread));
    return 2;
}

static bool run_in_turn(void *self, void (*task)(void *, size_t), void *job, size_t count, UNUSED svs_error_h error) {
    for (size_t i = 0; i < count && pool_size(self); i++) task(job, i);
    return true;
}

/* Small writes to an index of this size leave their upkeep to the background. */
static void a_custom_pool_is_used_only_inside_calls(void) {
    main_thread = pthread_self();
    svs_index_builder_h builder = euclidean();
    svs_threadpool_ops_t ops = SVS_INIT_THREADPOOL_OPS(pool_size, run_in_turn);
    OK(svs_index_builder_set_threadpool_custom(builder, &(svs_threadpool_t){&ops, NULL}, E));
    svs_index_h index = svs_index_build_dynamic(builder, random_rows(2500), NULL, 2500, 0, E);
    for (size_t id = 2500; id < 3000; id++) OK(svs_index_dynamic_add_points(index, random_rows(1), &id, 1, NULL, E));
    OK(svs_index_dynamic_consolidate(index, E));
    svs_index_free(index);
}

static void forks(void) {
    pid_t child = fork();
    if (child == 0) {
        FAILS(RUNTIME, svs_index_build(euclidean(), rows, 10, E));
        CHECK(strstr(svs_error_get_message(E), "fork"));
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static long resident_after(int cycles) {
    for (int i = 0; i < cycles; i++) {
        svs_index_builder_h builder = euclidean();
        svs_index_h index = svs_index_build(builder, rows, 20, E);
        CHECK(nearest(index, rows + DIM) == 1);
        svs_index_free(index);
        svs_index_builder_free(builder);
    }
    long pages;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return pages * getpagesize();
}

/*
 * Each index takes 90 KB, so a leak of one in twenty would show in every run. The compiler's own memory rises too, but
 * only once, and on a busy machine that may be late.
 */
static bool memory_stays_level(void) {
    long before = resident_after(5000);
    for (int run = 0; run < 3; run++) {
        long after = resident_after(10000);
        if (after - before < 40 << 20) return true;
        before = after;
    }
    return false;
}

int main(void) {
    signal(SIGTERM, on_signal);
    signal(SIGINT, on_signal);
    rows = random_rows(2000);
    /* The start prints nothing. It would warn through the logger if it lacked SIMD. */
    FILE *printed = tmpfile();
    OK(dup2(fileno(printed), 2) == 2 && svs_set_default_logger(svs_logger_create(SVS_LOGGING_KIND_STDERR, NULL, E), E));
    shared = svs_index_build_dynamic(euclidean(), rows, NULL, 100, 0, E);
    CHECK(lseek(2, 0, SEEK_END) == 0);
    raise(SIGTERM);
    raise(SIGINT);
    CHECK(signals == 2);
    /* As a test framework does. Java's own faults must still not reach it. */
    signal(SIGSEGV, on_signal);
    threads();
    a_custom_pool_is_used_only_inside_calls();
    forks();
    CHECK(memory_stays_level() && signals == 2);
}
