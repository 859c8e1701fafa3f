#include "mutator/edit/remove.h"
#include "mutator/ir/accesses.h"
#include "mutator/steps/step.h"

static bool remove_dead_store(struct step_context *cx, struct inst *site)
{
    const struct inst *type = operand(site, 0)->type;
    if (!site->block->dead ||
        (!type_is_private_pointer(type) && !type_points_into(type, SpvStorageClassWorkgroup)))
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
