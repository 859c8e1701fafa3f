#include "mutator/steps/control_flow/dead_exit.h"
#include "mutator/steps/step.h"

static bool dead_continue(struct step_context *cx, struct inst *site)
{
    const struct nest *nest = nest_of(site->block);
    if (!nest->loop || nest->in_continue)
        return false;
    return add_dead_exit(cx, site, continue_target_of(nest->loop));
}

const struct step step_dead_continue = {
    .summary = "Adds a branch to a loop's continue target that is never taken.",
    .covers = "add_dead_continue",
    .effect = EFFECT_GROWS,
    .weight = 6,
    .sites = site_is_branch,
    .apply = dead_continue,
};
