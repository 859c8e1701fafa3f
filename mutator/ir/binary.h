/* Between a module and its binary form. */
#pragma once

#include "mutator/ir/module.h"

/* A module's words in the host's byte order, with a sound header. */
struct binary {
    uint32_t *words;
    uint32_t count;
    bool big_endian; /* as it was read */
};

/* Ids to instructions, as they were when the module was parsed. */
struct id_table {
    struct inst **slots;
    uint32_t mask;
};

bool binary_read(struct arena *arena, const void *data, size_t size, struct binary *binary,
                 struct problem *problem);
void words_swap_bytes(uint32_t *words, uint32_t count);

/* Checks as much structure as steps need in order not to crash; it is no validator. The module
 * edits the binary's words in place. Returns NULL with a problem if they are malformed. */
struct module *module_parse(struct arena *arena, struct arena *scratch, struct binary binary,
                            struct id_table *ids, struct problem *problem);

/* Writes module->word_count words. */
void module_emit(const struct module *module, uint32_t *words);

/* Dense ids never collide. A second hash keeps sparse ones from forming long runs. */
static inline struct inst **id_table_slot(const struct id_table *table, uint32_t id)
{
    uint32_t at = id & table->mask;
    while (table->slots[at] && table->slots[at]->id != id)
        at = (at + ((uint32_t)(id * 0x9e3779b97f4a7c15U >> 32) | 1)) & table->mask;
    return &table->slots[at];
}
