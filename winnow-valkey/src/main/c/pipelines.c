/*
 * Keeps a pipeline going after one of its commands has blocked. Valkey 9.0 and 9.1 stop at a command that was half read
 * when the client blocked, even if the rest has come since, and wait for more input (valkey-io/valkey, pull request
 * 4531). A second pass over the input mends that, and only the server's own functions can ask for one.
 *
 * It is asked for just after the first pass, when no I/O thread can have the client. The request keeps them away.
 */
#include <dlfcn.h>

#include "module.h"

enum { FIRST_MENDED_VERSION = 0x090200, EVENT_LOOP = 15, BEFORE_SLEEP = 0 };

static void *(*find_client)(uint64_t id);
static void (*queue_for_reprocessing)(void *client);
static uint64_t (*client_id)(void *ctx);
static uint64_t (*create_timer)(void *ctx, long long millis, void (*callback)(void *ctx, void *data), void *data);
static void *(*reallocate)(void *memory, size_t bytes);

/* The clients that are unblocked in this turn of the event loop. */
static uint64_t *unblocked;
static size_t count, capacity;
static int is_timer_set;

void resume_pipeline(void *ctx) {
    uint64_t id = queue_for_reprocessing ? client_id(ctx) : 0;
    if (!id) return;
    if (count == capacity) {
        capacity = 2 * capacity + 16;
        unblocked = reallocate(unblocked, capacity * sizeof *unblocked);
    }
    unblocked[count++] = id;
}

static void on_timer(void *ctx, void *data) {
    (void)ctx, (void)data;
    is_timer_set = 0;
}

static void on_event_loop(void *ctx, struct event event, uint64_t subevent, void *data) {
    (void)event, (void)data;
    if (subevent != BEFORE_SLEEP || !count) return;
    for (size_t i = 0; i < count; i++) {
        void *client = find_client(unblocked[i]);
        if (client) queue_for_reprocessing(client);
    }
    count = 0;
    /* The queue is served in the next turn, which must come even if nothing else happens. */
    if (!is_timer_set) create_timer(ctx, 1, on_timer, NULL);
    is_timer_set = 1;
}

int register_pipelines(void *ctx) {
    int (*server_version)(void);
    int (*subscribe)(void *ctx, struct event event, void *callback);
    if (!(FIND("GetServerVersion", server_version) && FIND("SubscribeToServerEvent", subscribe) &&
          FIND("GetClientId", client_id) && FIND("CreateTimer", create_timer) && FIND("Realloc", reallocate))) {
        return 0;
    }
    if (server_version() >= FIRST_MENDED_VERSION) return 1;
    find_client = dlsym(RTLD_DEFAULT, "lookupClientByID");
    queue_for_reprocessing = find_client ? dlsym(RTLD_DEFAULT, "queueClientForReprocessing") : NULL;
    return subscribe(ctx, (struct event){EVENT_LOOP, 1}, on_event_loop) == OK;
}
