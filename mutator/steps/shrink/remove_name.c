#include "mutator/steps/step.h"

static bool remove_name(struct step_context *cx, struct inst *site)
{
    /* Such a name marks what a step has made, and goes with it. */
    if (site->op == SpvOpName && annotation_names(operand(site, 0), GENERATED_PREFIX))
        return false;
    inst_remove(cx->module, site);
    return true;
}

const struct step step_remove_name = {
    .summary = "Removes a debug name.",
    .effect = EFFECT_SHRINKS,
    .scope = SCOPE_GLOBAL,
    .weight = 2,
    .sites = site_is_name,
    .apply = remove_name,
};
