#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"
#include "mutator/edit/stand_in.h"
#include "mutator/steps/step.h"

static bool remove_idle_call(struct step_context *cx, struct inst *site)
{
    struct inst *original = original_of(site);
    bool is_needless = inst_is_unused(site) && !value_is_stood_for(site);
    if ((!is_needless && original == site) || !call_is_idle(site))
        return false;
    if (!is_needless)
        return stand_in_for(cx->module, site, original);
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_idle_call = {
    .summary = "Removes a call without effects, whose result is unused or has a synonym.",
    .effect = EFFECT_SHRINKS,
    .weight = 8,
    .sites = site_is_call,
    .apply = remove_idle_call,
};
