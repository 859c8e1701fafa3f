/* Control flow is read from terminators and from the uses of labels, so it is always current. */
#pragma once

#include "mutator/ir/operations.h"

/* The block that an operand names, if it is a label. */
static inline struct block *use_target(const struct use *use)
{
    return use->value && use->value->op == SpvOpLabel ? use->value->block : NULL;
}

static inline struct block *merge_block_of(const struct block *header)
{
    return operand(block_merge(header), 0)->block;
}

static inline struct block *continue_target_of(const struct block *loop)
{
    return operand(block_merge(loop), 1)->block;
}

/* Whether a use of a label is an edge to it. */
static inline bool use_is_edge(const struct use *use)
{
    return use->user->block && use->user == use->user->block->last &&
           op_has(use->user->op, OP_ENDS_BLOCK);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
/* A block that several edges lead to comes several times. The body must not use `break`. */
#define foreach_successor(name, of_block)                                                          \
    foreach_operand (name##_use, (of_block)->last)                                                 \
        for (struct block *name = use_target(name##_use); name; name = NULL)

#define foreach_phi(name, in_block)                                                                \
    for (struct inst *name = (in_block)->label->next; inst_is_prologue(name); name = name->next)   \
        if (name->op == SpvOpPhi)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Whether it returns, ends the invocation or is OpUnreachable. */
static inline bool block_leads_nowhere(const struct block *block)
{
    return block->last->op != SpvOpBranch && block->last->op != SpvOpBranchConditional &&
           block->last->op != SpvOpSwitch;
}

static inline bool block_starts_with_phi(const struct block *block)
{
    foreach_phi (phi, block)
        return true;
    return false;
}

/* NULL if the phi has no entry for that block. */
struct use *phi_entry_from(const struct inst *phi, const struct block *source);
/* The value of that entry, or NULL. */
static inline struct inst *phi_value_from(const struct inst *phi, const struct block *source)
{
    const struct use *entry = phi_entry_from(phi, source);
    return entry ? entry->value : NULL;
}

/* Whether so much refers to the block that a step which walks its edges would be slow. */
bool block_is_crowded(const struct block *block);

/* Each once, in scratch memory. Takes a new mark. */
block_list block_predecessors(const struct block *block);

/* Whether the binary has `block` at most a few dozen blocks after `earlier`. False is no proof. */
bool block_closely_follows(const struct block *block, const struct block *earlier);

/* The blocks that `start` leads to or declares, short of `stop`, with `start` first. They all get
 * the mark module->last_mark. Empty if there are more than MAX_REGION_BLOCKS. */
enum {
    MAX_REGION_BLOCKS = 48
};
block_list blocks_from(struct block *start, const struct block *stop);
block_list blocks_from_at_most(struct block *start, const struct block *stop, uint32_t most);

/* As blocks_from, but empty unless the only way in is `head` and the only way on is `tail`. */
block_list closed_region(struct block *head, const struct block *tail);
/* The same for a selection or loop of up to `most` blocks, and its merge block. */
block_list construct_region(struct block *header, uint32_t most);
