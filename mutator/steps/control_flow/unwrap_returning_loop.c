#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

/* Whether it holds only that terminator, and only the loop's header names it. */
static bool is_stub(const struct block *block, SpvOp op, const struct block *header)
{
    if (block->size != 2 || block->last->op != op || block->label->flags & INST_PINNED)
        return false;
    foreach_use (use, block->label)
        if (use->user->block != header || use->user == header->last)
            return false;
    return true;
}

static bool unwrap_returning_loop(struct step_context *cx, struct inst *site)
{
    struct block *header = site->block;
    if (header->last->op != SpvOpBranch || site != block_merge(header) || header->function->opaque)
        return false;
    struct block *merge = merge_block_of(header);
    struct block *latch = continue_target_of(header);
    if (!is_stub(merge, SpvOpUnreachable, header) || !is_stub(latch, SpvOpBranch, header) ||
        operand(latch->last, 0) != header->label)
        return false;

    phis_forget_source(header, latch);
    inst_remove(cx->module, site);
    remove_block(latch);
    remove_block(merge);
    header->trips = 0;
    function_flow_edited(header->function);
    return true;
}

const struct step step_unwrap_returning_loop = {
    .summary = "Removes a loop whose continue target and merge block are unreachable and empty.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .is_costly = true,
    .sites = site_is_loop_merge,
    .apply = unwrap_returning_loop,
};
