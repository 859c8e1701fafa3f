/* The dominator tree of a function, made when first asked for and then kept current by edits.
 *
 * Blocks are numbered in tree order with wide gaps, so a query is two comparisons, and an edit
 * renumbers only the blocks that it touches. When a gap runs out, the tree is made again. */
#pragma once

#include "mutator/ir/module.h"

void dominance_compute(struct function *function);

static inline const struct dominance *dominance_of(const struct block *block)
{
    if (!block->function->has_dominance)
        dominance_compute(block->function);
    return &block->dominance;
}

/* NULL for an unreachable block; the function's signature for the entry block. */
static inline struct block *immediate_dominator(const struct block *block)
{
    return dominance_of(block)->parent;
}

static inline bool block_is_reachable(const struct block *block)
{
    return immediate_dominator(block) != NULL;
}

/* A block dominates itself. An unreachable one neither dominates nor is dominated. */
static inline bool dominates(const struct block *a, const struct block *b)
{
    return a->function == b->function && block_is_reachable(b) &&
           a->dominance.enter <= b->dominance.enter && b->dominance.enter <= a->dominance.exit;
}

/* For two reachable blocks. Climbs from `a`, so let that be the earlier one. */
struct block *common_dominator(struct block *a, const struct block *b);

/* `head` is the new first part of `tail`. */
void dominance_after_split(struct block *head, struct block *tail);
/* `tail` has taken in `head`, its only predecessor. */
void dominance_after_join(const struct block *head, struct block *tail);
/* Blocks and edges have changed in a region that is entered at `head` and left only to `tail`. */
void dominance_after_region_edit(struct block *head, struct block *tail);
/* An edge to the merge block or continue target of `loop` has come or gone. */
void dominance_after_exit_edit(struct block *loop, struct block *target);
