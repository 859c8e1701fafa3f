/* The structured constructs around each block, found when first asked for and then kept current. */
#pragma once

#include "mutator/ir/module.h"

void constructs_compute(struct function *function);

static inline const struct nest *nest_of(const struct block *block)
{
    if (!block->function->has_constructs)
        constructs_compute(block->function);
    return &block->nest;
}

/* How often the block may run per call of its function. */
static inline double block_runs_per_call(const struct block *block)
{
    double runs = nest_of(block)->runs;
    return block_is_loop_header(block) ? runs * block->trips : runs;
}

/* Constructs have changed in a closed region; those around `head` and `tail` have not. */
void constructs_after_region_edit(struct block *head, struct block *tail);
