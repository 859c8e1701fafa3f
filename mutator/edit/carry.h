/* Takes a value from the ends of some blocks to the starts of others, whatever dominates what. */
#pragma once

#include "mutator/ir/builder.h"

struct carrier {
    block_list blocks; /* a region: its entry first, and only back edges lead to earlier ones */
    struct inst *type; /* plain */
    struct carried *at;
    struct inst *variable;
    bool in_variable, is_settled;
};

/* It goes through a local variable, or else through phis. The region's edges must be final. It
 * takes the blocks' numbers, which carriers of one region share. */
struct carrier carrier_open(block_list blocks, struct inst *type, bool in_variable);
/* At most once for a block. All of these come before the first carrier_get. */
void carrier_set(struct carrier *carrier, struct block *block, struct inst *value);
/* As the block starts: the value that was last set. Every path that runs must have set one. */
struct inst *carrier_get(struct carrier *carrier, struct block *block);
