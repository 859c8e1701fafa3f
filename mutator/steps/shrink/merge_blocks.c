#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

/* Several steps add two blocks, so with one join a step, a full module would be mostly labels. */
enum {
    MOST_JOINS = 6
};

static bool can_join_successor(const struct block *head)
{
    if (head->last->op != SpvOpBranch || block_merge(head))
        return false;
    const struct block *tail = operand(head->last, 0)->block;
    if (head == tail || block_is_loop_header(tail) || tail->label->flags & INST_PINNED)
        return false;
    foreach_use (use, tail->label)
        if (use->user != head->last && use->user->op != SpvOpPhi)
            return false;
    for (const struct inst *inst = tail->label->next; inst_is_prologue(inst); inst = inst->next)
        if (inst->op == SpvOpPhi || inst->op == SpvOpVariable)
            return false;
    return true;
}

static bool merge_blocks(struct step_context *cx, struct inst *site)
{
    struct block *block = site->block;
    uint32_t joins = 0;
    for (; joins < MOST_JOINS && !block->function->opaque && can_join_successor(block); joins++) {
        struct block *tail = operand(block->last, 0)->block;
        join_blocks(block, tail);
        block = tail;
    }
    return joins > 0;
}

const struct step step_merge_blocks = {
    .summary = "Joins blocks that only lead to each other.",
    .covers = "merge_blocks",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = site_is_branch,
    .apply = merge_blocks,
};
