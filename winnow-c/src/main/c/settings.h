/* What the settings objects hold, in the forms that Java reads. */
#ifndef WINNOW_SETTINGS_H
#define WINNOW_SETTINGS_H

#include "checks.h"
#include "objects.h"

enum { MAX_DIMENSION = 32768 }; /* as in io.winnow.Limits */

struct algorithm {
    struct object object;
    svs_algorithm_type_t type;
    size_t degree, build_window, search_window;
    float alpha;
    bool uses_search_history;
};

/* A LeanVec projection. It never changes, so storage and builders share it. */
struct training {
    struct object object;
    size_t dimension, reduced;
    float numbers[]; /* the mean, and then each axis */
};

struct storage_choice {
    size_t kind, primary_bits, secondary_bits, reduced;
    struct training *training; /* a reference, or NULL */
};

struct storage {
    struct object object;
    struct storage_choice choice;
};

/* Mirrored by io.winnow.c.SearchParams. */
struct effort {
    size_t window;
    double recall;
    size_t plan;
    struct callbacks cancellation;
};

extern const struct object_type algorithm_type, training_type, storage_type, logger_type;

/* Copies search parameters. NULL gives zeros, which stand for the index's defaults. */
bool read_effort(svs_search_params_h params, struct effort *out, svs_error_h error);

/* A builder's state at one moment. Every field is one word, and io.winnow.c.Recipe reads them in this order. */
struct recipe {
    size_t metric, dimension, degree, build_window, search_window;
    double alpha;
    size_t storage_kind, primary_bits, secondary_bits, reduced;
    const float *projection; /* a training's numbers, or NULL */
    size_t pool_kind, threads;
    struct callbacks pool;
    struct callbacks allocator; /* NULLs for the default */
    svs_logger_h logger;        /* a handle of the recipe's own, or NULL */
    struct training *training;  /* a reference that keeps the projection */
};

/* On success the recipe must be dropped. */
bool recipe_take(svs_index_builder_h builder, struct recipe *out, svs_error_h error);
void recipe_drop(struct recipe *recipe);

/* Returns a reference to the default logger, or NULL. The caller holds the objects' lock. */
void *retain_default_logger(void);

/* Returns whether a logger takes lines of this level, and writes one if `message` is not NULL. NULL is the default. */
bool write_log(svs_logger_h logger, svs_log_level_t level, const char *message);

#endif
