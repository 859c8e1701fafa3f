#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static bool merge_blocks(struct step_context *cx, struct inst *site)
{
    struct block *head = site->block;
    struct block *tail = operand(site, 0)->block;
    if (head == tail || block_merge(head) || head->function->opaque || block_is_loop_header(tail) ||
        tail->label->flags & INST_PINNED)
        return false;
    foreach_use (use, tail->label)
        if (use->user != site && use->user->op != SpvOpPhi)
            return false;
    for (const struct inst *inst = tail->label->next; inst_is_prologue(inst); inst = inst->next)
        if (inst->op == SpvOpPhi || inst->op == SpvOpVariable)
            return false;
    join_blocks(head, tail);
    return true;
}

const struct step step_merge_blocks = {
    .summary = "Joins a block to its only predecessor.",
    .covers = "merge_blocks",
    .effect = EFFECT_SHRINKS,
    .weight = 10,
    .sites = site_is_branch,
    .apply = merge_blocks,
};
