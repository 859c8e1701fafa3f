#include "mutator/steps/locations.h"
#include "mutator/steps/shapes/unused.h"

static bool add_unused_stage_variable(struct step_context *cx, struct inst *site)
{
    if (!interface_may_grow(cx, site))
        return false;
    SpvStorageClass storage = one_in(cx, 2) ? SpvStorageClassInput : SpvStorageClassOutput;
    struct location_range range = locations_free(cx->profile, site, storage);
    uint32_t gap = pick_below(cx, 3);
    if (gap >= range.count)
        return false;

    struct inst *variable = unused_variable(cx->module, storage, unused_pick_type(cx));
    add_literal_decoration(cx->module, variable, SpvDecorationLocation, range.first + gap);
    interface_append(cx->module, site, variable);
    return true;
}

const struct step step_add_unused_stage_variable = {
    .summary = "Gives a vertex or fragment stage an input or output that nothing uses.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .sites = site_is_entry_point,
    .apply = add_unused_stage_variable,
};
