#include "mutator/steps/control_flow/dead_exit.h"
#include "mutator/steps/step.h"

static bool dead_break(struct step_context *cx, struct inst *site)
{
    /* Of a continue construct, only the block with the back edge may leave the loop. */
    const struct nest *nest = nest_of(site->block);
    if (!nest->loop || (nest->in_continue && operand(site, 0) != nest->loop->label))
        return false;
    return add_dead_exit(cx, site, merge_block_of(nest->loop));
}

const struct step step_dead_break = {
    .summary = "Adds a branch out of a loop that is never taken.",
    .covers = "add_dead_break",
    .effect = EFFECT_GROWS,
    .weight = 7,
    .sites = site_is_branch,
    .apply = dead_break,
};
