/* The module's entry point, and the callbacks that the server is given. They hand over to io.winnow.valkey.Entry. */
#include "module.h"

#include "winnow_jvm.h"

/* Clients look for the version of Redis's search module whose commands they send: 2.10.0. */
enum { VERSION = 21000 };

static int (*reply_with_error)(void *ctx, const char *message);
static void *(*blocked_client_handle)(void *ctx);
static void *(*hold_string)(void *ctx, void *string);
static void (*free_string)(void *ctx, void *string);

intptr_t java(enum call call, const void *a, const void *b, intptr_t c, intptr_t d) {
    return winnow_jvm_enter() ? ERR : shared.java(call, (intptr_t)a, (intptr_t)b, c, d);
}

static int on_command(void *ctx, void **argv, int argc) {
    if (java(COMMAND, ctx, argv, argc, 0) != OK) reply_with_error(ctx, "The search module could not run the command");
    return OK;
}

static int on_key_changed(void *ctx, int type, const char *event, void *key) {
    (void)type;
    java(KEY_CHANGED, ctx, key, 0, (intptr_t)event);
    return OK;
}

static void on_server_event(void *ctx, struct event event, uint64_t subevent, void *data) {
    java(SERVER_EVENT, ctx, data, (intptr_t)event.id, (intptr_t)subevent);
}

static void on_wake(void *unused) { java(WAKE, unused, NULL, 0, 0); }

static void on_info(void *info, int for_crash_report) {
    if (!for_crash_report) java(INFO, info, NULL, 0, 0);
}

static void on_message(void *ctx, const char *sender, uint8_t type, const unsigned char *payload, uint32_t length) {
    (void)type;
    java(MESSAGE, sender, payload, length, (intptr_t)ctx);
}

static void on_disconnect(void *ctx, void *blocked) { java(ABANDONED, ctx, blocked, 0, 0); }

static int on_timeout(void *ctx, void **argv, int argc) {
    (void)argv, (void)argc;
    on_disconnect(ctx, blocked_client_handle(ctx));
    resume_pipeline(ctx);
    return reply_with_error(ctx, "Search operation cancelled due to timeout");
}

static void on_unblocked(void *ctx, void *unused) {
    (void)unused;
    resume_pipeline(ctx);
}

/* A setting's value lies in a word that Java reads. A switch is a number too: only the word's low half counts. */
static long long get_number(const char *name, long long *word) {
    (void)name;
    return *word;
}

static int set_number(const char *name, long long value, long long *word, void **error) {
    (void)name, (void)error;
    *word = value;
    return OK;
}

static void *get_text(const char *name, void **word) {
    (void)name;
    return *word;
}

static int set_text(const char *name, void *value, void **word, void **error) {
    (void)name, (void)error;
    void *old = *word;
    *word = hold_string(NULL, value);
    if (old) free_string(NULL, old);
    return OK;
}

struct shared shared = {.callbacks = {on_command, on_key_changed, on_server_event, on_wake, on_info, on_message,
                                      on_disconnect, on_timeout, on_unblocked, get_number, set_number, get_text,
                                      set_text}};

__attribute__((visibility("default"))) int ValkeyModule_OnLoad(void *ctx, void **argv, int argc) {
    void (*set_module_attribs)(void *ctx, const char *name, int version, int api_version);
    void (*write_log)(void *ctx, const char *level, const char *format, ...);
    int (*is_name_busy)(const char *name);

    shared.get_api = *(void **)ctx;
    if (!(FIND("SetModuleAttribs", set_module_attribs) && FIND("Log", write_log) &&
          FIND("IsModuleNameBusy", is_name_busy) && FIND("ReplyWithError", reply_with_error) &&
          FIND("GetBlockedClientHandle", blocked_client_handle) && FIND("HoldString", hold_string) &&
          FIND("FreeString", free_string)) ||
        is_name_busy("search")) {
        return ERR;
    }
    set_module_attribs(ctx, "search", VERSION, 1);
    const char *failure = winnow_jvm_start(WINNOW_JAR, "io.winnow.valkey.Entry", &shared);
    if (failure) {
        write_log(ctx, "warning", "%s", failure);
        return ERR;
    }
    if (!(register_saving(ctx) && register_filter(ctx) && register_pipelines(ctx))) return ERR;
    return (int)java(LOAD, ctx, argv, argc, 0);
}
