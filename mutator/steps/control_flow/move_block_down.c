#include "mutator/steps/step.h"

static bool is_label(const struct inst *inst)
{
    return inst->op == SpvOpLabel;
}

static bool move_block_down(struct step_context *cx, struct inst *site)
{
    struct block *block = site->block;
    struct block *next = block_next(block);
    if (!next || !block_is_reachable(next) || dominates(block, next) || block->function->opaque)
        return false;
    inst_splice_after(block->label, block->last, next->last);
    return true;
}

const struct step step_move_block_down = {
    .summary = "Exchanges a block with the next one in the binary.",
    .covers = "move_block_down",
    .effect = EFFECT_KEEPS_SIZE,
    .weight = 5,
    .sites = is_label,
    .apply = move_block_down,
};
