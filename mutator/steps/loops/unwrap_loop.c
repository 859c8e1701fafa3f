#include "mutator/steps/loops/loop_step.h"

static bool never_repeats(const struct loop *loop)
{
    const struct inst *branch = loop->latch->last;
    bool truth;
    return loop->test == loop->latch && known_condition(operand(branch, 0), &truth) &&
           operand(branch, truth ? 1 : 2) == loop->merge->label;
}

static bool unwrap_loop(struct step_context *cx, struct inst *site)
{
    struct loop loop;
    if (!loop_find(site->block, &loop) || !never_repeats(&loop) || loop.continues_early ||
        !loop_next_block(&loop, loop.header))
        return false;

    phis_forget_source(loop.header, loop.latch);
    inst_rewrite(cx->module, loop.latch->last, SpvOpBranch, ARGS(ID(loop.merge->label)));
    dissolve_loop(loop.header);
    constructs_after_region_edit(loop.header, loop.merge);
    return true;
}

const struct step step_unwrap_loop = {
    .summary = "Replaces a loop that is known never to repeat by its code.",
    .effect = EFFECT_SHRINKS,
    .weight = 8,
    .sites = site_is_loop_merge,
    .apply = unwrap_loop,
};
