/*
 * The module's part of an RDB file. It is mostly written by a forked child, which must never call Java.
 *
 * Encoding 1 is one string, the definitions. Encoding 2 follows it with this for each index, in their order: a 0, or a
 * 1 and the list of its members; then the list of the files of its copy, each a name and the list of its pieces. A list
 * has a 1 before each string, and ends with a 0.
 *
 * Only a replica is sent the copies. A restart finds them on the disk.
 */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "module.h"

enum { ENCODING = 2, BEFORE_KEYS = 1, AFTER_KEYS = 2, PIECE = 1 << 18 };

static void (*save_string)(void *io, const char *bytes, size_t length);
static void (*save_number)(void *io, uint64_t number);
static void *(*start_iterator)(void *dict, const char *operation, void *key, size_t length);
static const char *(*next_key)(void *iterator, size_t *length, void **value);
static void (*stop_iterator)(void *iterator);

static void save_item(void *io, const char *bytes, size_t length) {
    save_number(io, 1);
    save_string(io, bytes, length);
}

static void save_members(void *io, void *members) {
    save_number(io, members != NULL);
    if (members) {
        void *iterator = start_iterator(members, "^", NULL, 0);
        size_t length;
        for (const char *key; (key = next_key(iterator, &length, NULL));) save_item(io, key, length);
        stop_iterator(iterator);
        save_number(io, 0);
    }
}

/* A file that cannot be read to its end fails its checksums when it is loaded, and the index is built from the keys. */
static void save_file(void *io, DIR *directory, const char *name) {
    static char piece[PIECE];
    save_item(io, name, strlen(name));
    int file = openat(dirfd(directory), name, O_RDONLY);
    for (ssize_t length; (length = read(file, piece, PIECE)) > 0;) save_item(io, piece, (size_t)length);
    save_number(io, 0);
    if (file >= 0) close(file);
}

static void save_copy(void *io, const char *path) {
    DIR *directory = path && shared.is_sync_wanted ? opendir(path) : NULL;
    if (directory) {
        for (struct dirent *entry; (entry = readdir(directory));) {
            if (entry->d_name[0] != '.') save_file(io, directory, entry->d_name);
        }
        closedir(directory);
    }
    save_number(io, 0);
}

/* With nothing written, the file also loads without the module. */
static void save(void *io, int when) {
    (void)when;
    if (shared.index_count) save_string(io, shared.definitions, shared.definitions_length);
    for (size_t i = 0; i < shared.index_count; i++) {
        save_members(io, shared.indexes[i].members);
        save_copy(io, shared.indexes[i].copy);
    }
}

static int load(void *io, int encoding, int when) {
    (void)when;
    return encoding <= ENCODING ? (int)java(LOAD_SAVED, io, NULL, encoding, 0) : ERR;
}

static int load_foreign(void *io, int encoding, int when) {
    (void)when;
    return encoding == 1 ? (int)java(LOAD_FOREIGN, io, NULL, 0, 0) : ERR;
}

int register_saving(void *ctx) {
    /* Version 5 of ValkeyModuleTypeMethods, for types that have no keys. */
    static struct {
        uint64_t version;
        void *for_keys[6], *aux_load, *aux_save;
        int aux_save_triggers;
        void *more_for_keys[8], *aux_save2;
    } own = {.version = 5, .aux_load = load, .aux_save_triggers = BEFORE_KEYS, .aux_save2 = save},
      foreign = {.version = 5, .aux_load = load_foreign, .aux_save_triggers = AFTER_KEYS};
    void *(*create_type)(void *ctx, const char *name, int encoding, void *methods);

    return FIND("CreateDataType", create_type) && FIND("SaveStringBuffer", save_string) &&
           FIND("SaveUnsigned", save_number) && FIND("DictIteratorStartC", start_iterator) &&
           FIND("DictNextC", next_key) && FIND("DictIteratorStop", stop_iterator) &&
           create_type(ctx, "winnow-ft", ENCODING, &own) && create_type(ctx, "Vk-Search", 1, &foreign);
}
