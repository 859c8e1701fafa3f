#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

static bool remove_dead_exit(struct step_context *cx, struct inst *site)
{
    bool truth;
    struct block *block = site->block;
    if (block_merge(block) || block->function->opaque || !module_is_shader(cx->module) ||
        !known_condition(operand(site, 0), &truth))
        return false;
    struct block *loop = nest_of(block)->loop;
    struct inst *taken = operand(site, truth ? 1 : 2);
    struct block *exit = operand(site, truth ? 2 : 1)->block;
    if (exit == taken->block || !can_remove_loop_exit(block, exit))
        return false;

    phis_forget_source(exit, block);
    inst_rewrite(cx->module, site, SpvOpBranch, ARGS(ID(taken)));
    dominance_after_exit_edit(loop, exit);
    return true;
}

const struct step step_remove_dead_exit = {
    .summary = "Removes a break or continue that is never taken.",
    .effect = EFFECT_SHRINKS,
    .weight = 8,
    .sites = site_is_conditional,
    .apply = remove_dead_exit,
};
