#include "bridge.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "relay.h"
#include "settings.h"
#include "winnow_jvm.h"

/* Mirrored by io.winnow.c.Entry. The message lies here so that Java can report with its heap full. */
struct call {
    const char *function;
    const uintptr_t *arguments;
    svs_error_code_t code;
    char message[1024];
    uintptr_t result;
    const char *refusal; /* why Java was not reached */
};

/* One crossing from Java costs as much as several cheap callbacks, so a block of ids shares one. */
static uint64_t filter_block(bool (*is_member)(void *, size_t), void *self, const size_t *ids, uint64_t candidates) {
    uint64_t passing = 0;
    for (; candidates; candidates &= candidates - 1) {
        int bit = __builtin_ctzll(candidates);
        passing |= (uint64_t)is_member(self, ids[bit]) << bit;
    }
    return passing;
}

/* What a custom pool runs. Java notices by itself if a thread was refused. */
static void run_pool_job(void *job, UNUSED size_t number) { JAVA(NULL, job); }

/* Gives results new arrays of the library's own, from the allocator that svs_search_results_free uses. */
static bool allocate_results(svs_search_results_t *results, size_t offsets, size_t entries) {
    svs_search_results_free(results);
    results->owns_buffers = true;
    results->offsets = malloc(offsets * sizeof *results->offsets);
    results->indices = malloc(entries * sizeof *results->indices);
    results->distances = malloc(entries * sizeof *results->distances);
    results->offsets_capacity = offsets;
    results->results_capacity = entries;
    if (results->offsets && results->indices && results->distances) return true;
    svs_search_results_free(results);
    return false;
}

void svs_search_results_free(svs_search_results_t *results) {
    if (!results || !has_all_result_fields(results)) return;
    results->num_queries = results->total_results = 0;
    if (!results->owns_buffers) return;
    free(results->offsets);
    free(results->indices);
    free(results->distances);
    *results = (svs_search_results_t){.version = results->version, .struct_size = results->struct_size};
}

/* A callback's float would not survive call_host, so it travels as its bits. */
static uint32_t float_bits(float (*function)(void *), void *self) {
    float value = function(self);
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Java fills in the first word, and reads the others in the order of io.winnow.c.Helper. */
static struct {
    uintptr_t (*java)(struct call *call);
    void *helpers[10];
} table = {.helpers = {call_host, filter_block, float_bits, run_pool_job, allocate_results, svs_error_create,
                       svs_error_free, getcwd, write_log, svs_logger_free}};

SVS_API bool winnow_add_jvm_option(const char *option) { return option && winnow_jvm_add_option(option); }

/* The check costs more than the rest of a call, so a run of calls of one function makes it once a clock tick. */
static const char *check_host(const char *function) {
    static _Thread_local const char *last_function;
    static _Thread_local struct timespec last_time;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (function == last_function && now.tv_nsec == last_time.tv_nsec && now.tv_sec == last_time.tv_sec) return NULL;
    const char *refusal = winnow_jvm_check_host();
    last_function = refusal ? NULL : function;
    last_time = now;
    return refusal;
}

static void enter_java(void *pending) {
    struct call *call = pending;
    call->refusal = winnow_jvm_enter();
    if (!call->refusal) call->result = table.java(call);
}

uintptr_t call_java(const char *function, const uintptr_t *arguments, svs_error_h error) {
    struct call call;
    call.function = function;
    call.arguments = arguments;
    call.code = SVS_ERROR_UNKNOWN;
    call.message[0] = '\0';
    call.result = 0;
    call.refusal = winnow_jvm_start(WINNOW_JAR, "io.winnow.c.Entry", &table);
    if (!call.refusal) call.refusal = check_host(function);
    if (!call.refusal) {
        if (winnow_jvm_fits_stack()) enter_java(&call);
        else if (!relay(enter_java, &call)) call.refusal = "this stack cannot run Java, and no thread could be started";
    }
    if (call.result) succeed(error);
    else if (call.refusal) svs_error_set(error, SVS_ERROR_RUNTIME, call.refusal);
    else svs_error_set(error, call.code, call.message[0] ? call.message : "Java ran out of memory or of stack");
    return call.result;
}
