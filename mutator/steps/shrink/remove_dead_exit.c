#include "mutator/edit/blocks.h"
#include "mutator/steps/step.h"

/* Without the edge, the block gets nearer dominators. They come before it if a source does. */
static bool follows_another_source(const struct block *block, const struct block *excluded)
{
    foreach_use (use, block->label) {
        const struct block *source = use->user->block;
        if (use_is_edge(use) && source != excluded && block_is_reachable(source) &&
            !dominates(block, source) &&
            (source == immediate_dominator(block) || block_closely_follows(block, source)))
            return true;
    }
    return false;
}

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
    if (!loop || exit == loop || exit == taken->block || block_is_crowded(exit))
        return false;
    struct block *merge = merge_block_of(loop);
    if ((exit != merge && exit != continue_target_of(loop)) ||
        !follows_another_source(exit, block) ||
        (exit != merge && block_is_reachable(merge) && !follows_another_source(merge, NULL)))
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
