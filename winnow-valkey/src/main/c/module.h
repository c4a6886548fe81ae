/* What the module's C files share. The declarations of the server's functions follow valkeymodule.h of Valkey 9. */
#ifndef WINNOW_VALKEY_MODULE_H
#define WINNOW_VALKEY_MODULE_H

#include <stddef.h>
#include <stdint.h>

enum { OK, ERR };

struct event {
    uint64_t id, version;
};

/* Mirrored by io.winnow.valkey.Entry. */
enum call {
    LOAD,
    COMMAND,
    KEY_CHANGED,
    SERVER_EVENT,
    WAKE,
    LOAD_SAVED,
    LOAD_FOREIGN,
    INFO,
    MESSAGE,
    SEES_COMMAND,
    ABANDONED
};

/* One index's part of an RDB file. Mirrored by io.winnow.valkey.server.Shared. */
struct saved_index {
    /* A ValkeyModuleDict of the keys in the index, if it left some out at its creation; otherwise null. */
    void *members;
    /* The directory of a recent copy of the index, or null. */
    const char *copy;
};

/* Mirrored by io.winnow.valkey.server.Shared. */
extern struct shared {
    intptr_t (*java)(intptr_t call, intptr_t a, intptr_t b, intptr_t c, intptr_t d);
    int (*get_api)(const char *name, void *function);
    /* What a save writes. Java keeps it current, because a forked child cannot ask. */
    const char *definitions;
    size_t definitions_length;
    const struct saved_index *indexes;
    size_t index_count;
    /* Counts of the commands that may have moved keys to or from this node, or changed its slots. */
    uint64_t moves, cluster_commands;
    /* Whether a replica has asked for an RDB file that has not been begun. Java clears it. */
    uint64_t is_sync_wanted;
    void *callbacks[13];
} shared;

#define FIND(name, pointer) (shared.get_api("ValkeyModule_" name, &(pointer)) == OK)

intptr_t java(enum call call, const void *a, const void *b, intptr_t c, intptr_t d);

/* Each returns whether the server has all that it needs. */
int register_saving(void *ctx);
int register_filter(void *ctx);
int register_pipelines(void *ctx);

/* Takes the context of a client that is about to be unblocked. */
void resume_pipeline(void *ctx);

#endif
