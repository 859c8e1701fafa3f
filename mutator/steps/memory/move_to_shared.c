#include "mutator/steps/memory/relocation.h"
#include "mutator/steps/memory/workgroup.h"

static bool move_to_shared(struct step_context *cx, struct inst *site)
{
    struct builder b;
    if (!workgroup_entry_point(cx->module) || !relocation_begin(cx, site, &b))
        return false;
    struct inst *slot = workgroup_try_slot(cx, &b, type_pointee(site->type));
    if (slot)
        relocation_finish(&b, site, slot);
    return slot != NULL;
}

const struct step step_move_to_shared = {
    .summary = "Moves a local variable to shared memory, with an element for each invocation.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_variable,
    .apply = move_to_shared,
};
