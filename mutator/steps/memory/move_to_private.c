#include "mutator/steps/memory/relocation.h"

/* Shaders have no recursion, so one variable serves every call. */
static bool move_to_private(struct step_context *cx, struct inst *site)
{
    struct builder b;
    if (!can_add_private_variable(cx->module) || !relocation_begin(cx, site, &b))
        return false;
    relocation_finish(&b, site, add_private_variable(cx->module, type_pointee(site->type)));
    return true;
}

const struct step step_move_to_private = {
    .summary = "Moves a local variable to Private storage.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_variable,
    .apply = move_to_private,
};
