/* Copies code. Operands that have a copy, or get one later, refer to that copy. */
#pragma once

#include "mutator/ir/builder.h"

struct cloner {
    struct module *module;
    inst_list mapped; /* the instructions whose `copy` is set */
    inst_list cloned; /* those among them that were cloned, and so may refer forward */
};

/* Makes `copy` stand for `original` in the clones. */
void clone_as(struct cloner *cloner, struct inst *original, struct inst *copy);
/* Builds a copy at the cursor, with the same decorations. */
struct inst *clone_inst(struct cloner *cloner, struct builder *b, struct inst *original);
/* Carries over which values are equal. That suits a copy which runs under the same conditions,
 * and not a new function, whose facts must hold for any caller. */
void clone_synonyms(const struct cloner *cloner);
/* For copies that run in place of their originals: they equal what those do. */
void repeat_synonyms(const struct cloner *cloner);
/* Points the clones at each other, and forgets the copies. */
void clone_finish(struct cloner *cloner);

void copy_decorations(struct module *module, const struct inst *from, struct inst *to);
/* The words of a copy of it, with its decorations. */
uint32_t clone_words(const struct inst *inst);
