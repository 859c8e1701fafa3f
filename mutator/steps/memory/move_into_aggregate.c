#include "mutator/steps/memory/relocation.h"

static bool move_into_aggregate(struct step_context *cx, struct inst *site)
{
    struct builder b;
    if (!relocation_begin(cx, site, &b))
        return false;
    uint32_t index;
    struct inst *outer = pick_composite_type(cx, type_pointee(site->type), &index);
    if (!outer)
        return false;

    struct inst *whole =
        build_local_variable(&b, type_pointer(cx->module, SpvStorageClassFunction, outer));
    struct inst *member = constant_uint32(cx->module, index);
    relocation_finish(&b, site, build(&b, SpvOpAccessChain, site->type, ID(whole), ID(member)));
    return true;
}

const struct step step_move_into_aggregate = {
    .summary = "Moves a local variable into a member of a new composite one.",
    .effect = EFFECT_GROWS,
    .weight = 3,
    .sites = site_is_variable,
    .apply = move_into_aggregate,
};
