#include "mutator/edit/remove.h"
#include "mutator/steps/step.h"

static bool remove_dead_store(struct step_context *cx, struct inst *site)
{
    if (!site->block->dead || !type_is_private_pointer(operand(site, 0)->type))
        return false;
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_remove_dead_store = {
    .summary = "Removes a store from a block that never runs.",
    .effect = EFFECT_SHRINKS,
    .weight = 3,
    .sites = site_is_store,
    .apply = remove_dead_store,
};
