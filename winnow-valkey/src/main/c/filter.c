/* The command filter. It runs for every command, so it picks out here the few that Java needs to see. */
#include <strings.h>

#include "module.h"

static int (*count_arguments)(void *filter);
static void *(*get_argument)(void *filter, int position);
static int (*replace_argument)(void *filter, int position, void *string);
static void *(*create_string)(void *ctx, const char *bytes, size_t length);
static const char *(*string_bytes)(void *string, size_t *length);

static const char *argument(void *filter, int position) {
    return position < count_arguments(filter) ? string_bytes(get_argument(filter, position), NULL) : "";
}

static int is(const char *text, const char *word) { return (*text | ' ') == *word && strcasecmp(text, word) == 0; }

/* Setting crash-log-enabled takes SIGSEGV away from the JVM, which needs it in normal running. */
static void refuse_crash_log(void *filter) {
    static const char REFUSED[] = "crash-log-enabled (it cannot be changed while the search module is loaded)";
    for (int i = 2; i < count_arguments(filter); i += 2) {
        if (is(argument(filter, i), "crash-log-enabled")) {
            replace_argument(filter, i, create_string(NULL, REFUSED, sizeof REFUSED - 1));
        }
    }
}

static void on_any_command(void *filter) {
    const char *name = argument(filter, 0);
    int changes_cluster = is(name, "cluster") && !is(argument(filter, 1), "nodes");
    shared.cluster_commands += changes_cluster;
    shared.moves += is(name, "migrate") || is(name, "restore-asking");
    shared.is_sync_wanted |= is(name, "psync") || is(name, "sync");
    if (is(name, "config") && is(argument(filter, 1), "set")) refuse_crash_log(filter);
    /* See io.winnow.valkey.server.SelectedDatabases. */
    if (changes_cluster || is(name, "copy") || is(name, "move") || is(name, "select") || is(name, "multi") ||
        is(name, "reset")) {
        java(SEES_COMMAND, filter, NULL, 0, 0);
    }
}

int register_filter(void *ctx) {
    void *(*register_command_filter)(void *ctx, void (*filter)(void *), int flags);
    return FIND("RegisterCommandFilter", register_command_filter) && FIND("CommandFilterArgsCount", count_arguments) &&
           FIND("CommandFilterArgGet", get_argument) && FIND("CommandFilterArgReplace", replace_argument) &&
           FIND("CreateString", create_string) && FIND("StringPtrLen", string_bytes) &&
           register_command_filter(ctx, on_any_command, 0);
}
