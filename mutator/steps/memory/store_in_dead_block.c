#include "mutator/steps/step.h"

static bool store_in_dead_block(struct step_context *cx, struct inst *site)
{
    if (!site->block->dead)
        return false;
    struct builder b = builder_before(site);
    struct inst *variable = pick_local_variable(cx, &b);
    if (!variable)
        return false;

    build_store(&b, variable, pick_value(cx, &b, type_pointee(variable->type)));
    return true;
}

const struct step step_store_in_dead_block = {
    .summary = "Overwrites a local variable in a block that never runs.",
    .covers = "store",
    .effect = EFFECT_GROWS,
    .weight = 6,
    .sites = site_ends_block,
    .apply = store_in_dead_block,
};
